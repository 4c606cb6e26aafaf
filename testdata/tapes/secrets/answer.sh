#!/bin/sh
# What the other files here were recorded from. They are of a released format: never record them again.
echo '{"score": 1, "text": "ask someone@example.com"}'
