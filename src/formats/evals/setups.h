/* Things of one name that are set up differently: a model at two temperatures, a task with two sets
 * of arguments. Each row has its thing's name in a column, and its settings in COLUMN.settings.
 * Only settings that differ within a side join the name, so that a change of setting from one side
 * to the other is still compared. */
#ifndef STOCHGATE_FORMATS_EVALS_SETUPS_H
#define STOCHGATE_FORMATS_EVALS_SETUPS_H

#include "formats/common/tool.h"

/* Adds a value to the flat object `settings` under `key`, and an object's members under `key.name`,
 * or their own names if `key` is "". A long value is added as its fingerprint. Credentials, seeds
 * and options of the connection are left out. */
void settings_add(json_t *settings, const char *key, const struct json *value);

bool setting_is_credential(const char *key, const struct json *value);

struct setup {
    const char *column, *name; /* the name may be NULL */
    const char *text;          /* for COLUMN.settings; the same for the same name and settings */
};

/* Frees `settings`. */
struct setup setup_make(const char *column, const char *name, json_t *settings,
                        struct arena *arena);

void setup_put(struct table_builder *builder, const struct setup *setup);

/* The setup's name, with the settings in which those of that name among `all` differ. */
const char *setup_label(const struct setup *setup, const struct setup *all, size_t count,
                        struct arena *arena);

/* For reconcile(). */

struct setup_column {
    const char *name;
    const char *within; /* setups are told apart only within each label of this column; or NULL */
    bool is_judged;     /* a lone one of the candidate's is compared with the baseline's lone one */
};

/* Labels the setups of both sides alike. Says whether a side has several, and both have labels. */
bool setups_label(const struct sides *sides, struct setup_column column);

/* Rows that differ in the column get checks of their own. */
void setups_keep_apart(const struct sides *sides, const char *column);

/* Whether the table has rows, but was recorded or written without the column's settings. */
bool setups_are_unknown(const struct table *table, const char *column);

#endif
