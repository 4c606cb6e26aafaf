<?xml version="1.0"?>
<runs><run><time>11</time></run><run><time>12</time></run><run><time>13</time></run></runs>
