/* A policy file's bytes, however an editor saved them, as UTF-8. */
#ifndef STOCHGATE_POLICY_FILE_H
#define STOCHGATE_POLICY_FILE_H

#include "base/error.h"
#include "base/memory/buffer.h"

/* Fills an empty buffer, which the caller releases whatever the outcome, with valid UTF-8 that has
 * no byte order mark and no control characters but tabs and line ends. */
bool policy_file_read(const char *path, struct buffer *text, struct error *error);

#endif
