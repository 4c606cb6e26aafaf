/* A format is one file that defines a struct format, and one row in a registry: tools/registry.c
 * for a tool's output, format.c for plain data. Tools are tried first, in their order. */
#ifndef STOCHGATE_FORMATS_COMMON_FORMAT_H
#define STOCHGATE_FORMATS_COMMON_FORMAT_H

#include "read/builder/table_builder.h"
#include "read/json/json.h"

/* One file, or one directory that a format claimed, on its way into a builder. */
struct reading {
    const char *path;           /* for messages, and to find files beside this one */
    struct text_window *window; /* nothing is taken from it before read(); NULL for a directory */
    struct table_builder *builder;
    struct error *error;
    const char *rows; /* --rows, or NULL */
    bool forced;      /* --input-format named the format, so detect() may not have agreed */

    /* For detect(). The spans hold only until the window is read. */
    struct span head;       /* the first 64 KiB or more; it may end within a line */
    struct span first_line; /* the first that is not blank, trimmed */
    /* The file's first JSON record: its only object, its first line of JSON Lines, or the first
     * item of its top-level array. NULL if there is none, which jansson's getters accept. */
    json_t *first;
    bool is_array;    /* the file starts with [ */
    json_t *document; /* all of the file, if it is a single object; see reading_document() */
};

struct format {
    const char *name; /* for --input-format and reports */

    /* Whether the content is this format's. NULL if it is never detected. */
    bool (*detect)(const struct reading *reading);

    /* Puts the rows in the builder, or fills the error. A file that gives no rows is an error, for
     * which a format may have better words than the caller. */
    bool (*read)(struct reading *reading);

    /* Both NULL, unless the format's unit is a directory tree, whose files are then not shards. */
    bool (*claims_directory)(const char *path);
    bool (*read_directory)(struct reading *reading);
};

/* The whole file as one JSON value, which the reading owns. NULL, with the error, if it is not. */
json_t *reading_document(struct reading *reading);

/* Fills the error for a line of the file, or 0 for all of it, and gives false. */
#define reading_fail(reading, at, ...)                                                             \
    error_at((reading)->error, ((struct place){.file = (reading)->path, .line = (at)}), __VA_ARGS__)

/* The tools' formats, ended by NULL. */
extern const struct format *const tool_formats[];

extern const struct format baseline_format, json_format, json_lines_format, numbers_format,
    csv_format, tsv_format;

/* Every format, tools first; NULL past the last. */
const struct format *format_at(size_t index);

/* Looks at the window and reads it as `format`, or as the one detected if that is NULL. The caller
 * has set the reading's first five members. `label` is the file's value in the column `file`. */
bool format_read(const struct format *format, struct reading *reading, const char *label);

#endif
