/* Whole files, read and written. */
#ifndef STOCHGATE_BASE_SYSTEM_FILE_H
#define STOCHGATE_BASE_SYSTEM_FILE_H

#include "base/error.h"
#include "base/memory/buffer.h"

/* Appends all of a file or pipe. More than `most` bytes is an error. */
bool file_read(const char *path, size_t most, struct buffer *contents, struct error *error);

/* Replaces a regular file in one step, so that a kill or a full disk leaves the old one whole.
 * Links are followed and permissions kept. A pipe, a device, "-" (standard output) or a file that
 * is open as standard output or error is written in place. */
bool file_write(const char *path, const struct buffer *contents, struct error *error);

/* Finds, before any work is spent, the usual reasons why file_write() would fail. */
bool file_check_writable(const char *path, struct error *error);

/* Whether both paths exist, and are one file. */
bool file_same(const char *left, const char *right);

/* Whether file_write() would write to standard output. */
bool file_is_standard_output(const char *path);

/* Whether file_write(path) would replace `other`, or put a file inside it if it is a directory.
 * Neither need exist. As `other`, "-" is standard input. */
bool file_would_change(const char *path, const char *other);

#endif
