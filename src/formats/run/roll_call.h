/* Every run of one command on one case should give the same benchmarks and metrics, in the same
 * format. One that gives fewer may have stopped half way, and the others would hide that. */
#ifndef STOCHGATE_FORMATS_RUN_ROLL_CALL_H
#define STOCHGATE_FORMATS_RUN_ROLL_CALL_H

#include "formats/common/format.h"

/* A zeroed one is empty. */
struct roll_call {
    struct dictionary group_keys, item_keys;
    struct roll_group *groups; /* by code in `group_keys` */
    struct roll_item *items;   /* by code in `item_keys` */
    uint32_t group;            /* of the latest run */
    struct dictionary told;
    struct buffer key;
    struct arena arena;
};

/* "the baseline's runs", for the value of a row's `side`, which may be NULL. */
const char *roll_call_whose(const char *side);

/* For each run that did not fail, with its first row. `sampling` is the same for the files of one
 * command line, and `form` is NULL if the run has none. */
void roll_call_start_run(struct roll_call *call, const char *sampling, const struct json *row,
                         const struct json *form);
void roll_call_see_row(struct roll_call *call, const struct json *row, const struct json *form);

/* Adds an omission for each gap that it has not told of before. */
void roll_call_tell(struct roll_call *call, struct table *table);
void roll_call_release(struct roll_call *call);

#endif
