/* The one table from which options are parsed, explained and completed. */
#ifndef STOCHGATE_CLI_OPTIONS_OPTION_TABLE_H
#define STOCHGATE_CLI_OPTIONS_OPTION_TABLE_H

#include <stdint.h>

#include "base/memory/arena.h"
#include "base/text/names.h"

/* What becomes of a value, and the type of the field that takes it. */
enum storage {
    STORE_SWITCH,     /* bool */
    STORE_TEXT,       /* const char *; the last one given wins */
    STORE_ONCE,       /* the same, but a second is an error, as it would hide the first */
    STORE_LIST,       /* struct names */
    STORE_NUMBER,     /* uint64_t, from `least` to `most` */
    STORE_POLICY_KEY, /* no field: policy_set_flag() takes it, and checks it */
};

struct option_row {
    const char *name;     /* with its dashes */
    char letter;          /* or 0 */
    const char *argument; /* NULL for a switch; "FILE" completes as a file name */
    const char *help;
    unsigned commands;  /* command bits. Rows for different commands may share a name */
    unsigned prominent; /* the commands whose short help explains it; the rest only name it */

    enum storage storage;
    size_t offset; /* of the field in struct options */
    uint64_t least, most;

    /* The values on offer, as words with spaces between or from a registry. A text option takes
     * no others. */
    const char *words;
    const char *(*registry)(size_t index);
};

/* By index; NULL past the last. */
const struct option_row *option_row_at(size_t index);

/* Appends the values on offer, if any. */
void option_row_choices(const struct option_row *row, struct arena *arena, struct names *choices);

#endif
