/* A format is one file that defines a struct format, and one row in formats/registry.c. The file
 * says how the format is recognised and read, what it refuses, and what it does with two sides. */
#ifndef STOCHGATE_FORMATS_COMMON_FORMAT_H
#define STOCHGATE_FORMATS_COMMON_FORMAT_H

#include <stdlib.h>

#include "base/memory/memory.h"
#include "read/builder/table_builder.h"
#include "read/json/json.h"

/* One file, or one directory that a format claimed, on its way into a builder. */
struct reading {
    const char *path;           /* for messages and to find files; it outlives `side_state` */
    const char *label;          /* its value in FILE_COLUMN */
    struct byte_stream *stream; /* for read_bytes(); NULL for a directory */
    struct text_window *window; /* for detect() and read(), before which nothing is taken from it */
    struct table_builder *builder;
    const struct request *request;
    struct error *error;
    struct arena *arena;        /* for what must last only until the reading ends */
    const char *rows;           /* --rows, or NULL */
    const struct format *named; /* by --input-format, so detect() may not agree; or NULL */
    bool unredacted;            /* as in struct input_text */
    bool one_run;               /* as in struct input_options */
    void *side_state;           /* see struct format */

    /* For detect(). The spans hold only until the window is read. */
    struct span head;       /* the first 64 KiB or more; it may end within a line */
    struct span first_line; /* the first that is not blank, trimmed */
    /* The file's first JSON record: its only object, its first line of JSON Lines, or the first
     * item of its top-level array. NULL if there is none, which the getters accept. */
    struct json *first;
    bool is_array;         /* the file starts with [ */
    struct json *document; /* all of the file, if it is a single object; see reading_document() */
};

enum { MOST_SIGNS = 3 };

/* A file that a tool writes and that cannot be gated. Read as a plain table, it would pool
 * different benchmarks, or pass summaries off as samples. It is known by having all the signs. */
struct refusal {
    enum {
        JSON_KEYS,  /* the signs are paths in the first JSON record */
        FIRST_LINE, /* the line starts with the first sign, and holds the others */
        ANY_LINE,   /* the same, for some line near the start */
    } where;
    const char *signs[MOST_SIGNS];
    const char *what, *advice;
};

/* Both sides, once they are read. */
struct sides {
    struct table *tables[SIDE_COUNT]; /* the baseline's may be empty */
    bool split, ignore_procs;         /* as in struct input_options */
    struct error *error;
    const struct request *request;
};

/* Only the name and one way to read are required. Each read function puts the rows in the builder,
 * or fills the error. To give no rows is an error too, which the caller words if the format has
 * not. */
struct format {
    const char *name; /* for --input-format and reports */
    enum sitting sitting;

    /* Text, which has been turned into UTF-8. */
    bool (*detect)(const struct reading *reading);
    bool (*read)(struct reading *reading);

    /* Raw bytes, such as an archive. `head` is the first STREAM_BLOCK of them, with gzip undone. */
    bool (*detect_bytes)(struct span head);
    bool (*read_bytes)(struct reading *reading);

    /* A directory tree that is one input, rather than a folder of shards. */
    bool (*claims_directory)(const char *path, struct arena *scratch);
    bool (*read_directory)(struct reading *reading);

    /* Tried before any detect(), and ended by one with no `what`. */
    const struct refusal *refusals;

    /* For files that must add up: each reading of a side gets the same `side_state` of this size,
     * at first zeroed, which is checked after the side's last file. */
    size_t side_state_size;
    bool (*check_side)(const void *state, struct error *error);
    void (*release_side)(void *state);

    /* If either side has a file of this format: matches up their names, or refuses them. */
    bool (*reconcile)(const struct sides *sides);
    const char *join_hint; /* as in struct table_defaults */

    bool has_priority; /* its refusals and reconcile() come before those of other formats */
};

/* The whole file as one JSON value, which the reading owns. NULL, with the error, if it is not. */
static inline const struct json *reading_document(struct reading *reading)
{
    if (!reading->document)
        reading->document = json_read_window(reading->window, reading->error);
    return reading->document;
}

/* Frees `first` and `document`, which may be one value. */
static inline void reading_release_json(struct reading *reading)
{
    if (reading->document != reading->first)
        free(reading->document);
    free(reading->first);
}

/* Starts the message for a file that no format knows. */
#define NOT_A_FORMAT "not a format that stochgate reads"

/* Fills the error for a line of the file, or 0 for all of it, and gives false. */
#define reading_fail(reading, at, ...)                                                             \
    error_at((reading)->error, ((struct place){.file = (reading)->path, .line = (at)}), __VA_ARGS__)

#endif
