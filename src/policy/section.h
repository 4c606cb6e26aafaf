/* The kinds of map that a policy holds, each read by its table of keys. */
#ifndef STOCHGATE_POLICY_SECTION_H
#define STOCHGATE_POLICY_SECTION_H

#include "policy/key_table.h"
#include "policy/settings.h"

struct section {
    const char *position; /* for messages: "in a rule" */
    const struct key *keys;
    size_t count;
    size_t settings; /* the offset of its struct settings; 0 if it takes no settings */
};

extern const struct section top_section, metric_section, slice_section, gap_section, rule_section,
    operand_section;

/* By enum setting. */
extern const struct key setting_keys[SETTING_COUNT];
extern const struct choices action_choices, overlap_choices;

/* Reads every key of the clause's map into the section's struct. */
bool section_read(const struct section *section, const struct clause *clause, void *target);

/* The same for one key and its value. */
bool section_set(const struct section *section, const struct clause *clause, struct entry entry,
                 void *target);

/* The section's own key or setting of this name, or NULL. */
const struct key *section_find(const struct section *section, const char *name);

/* Readers of the keys that hold sections, by the type of their target. */
bool clause_where(const struct clause *clause, void *where);
bool clause_slices(const struct clause *clause, void *overrides);
bool clause_metrics(const struct clause *clause, void *policy);
bool clause_rules(const struct clause *clause, void *policy);

#endif
