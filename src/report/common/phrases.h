/* The wording that the reports for people share. Unless it says otherwise, each string is one line
 * of valid UTF-8 with no control characters, lives in the arena, and is "" where there is nothing
 * to say. A format still escapes its own markup. */
#ifndef STOCHGATE_REPORT_COMMON_PHRASES_H
#define STOCHGATE_REPORT_COMMON_PHRASES_H

#include "report/common/digest.h"

/* Users' bytes, or "" for NULL. Text far longer than any name is cut in the middle, where a hash of
 * the whole keeps it distinct. */
const char *phrase_visible(struct arena *arena, const char *text);

/* Like phrase_visible(), of a whole format string, but never cut. */
const char *phrase_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

/* The two, with the separator between them unless either is empty. */
const char *phrase_join(struct arena *arena, const char *left, const char *separator,
                        const char *right);

/* "policy.yaml:14" */
const char *phrase_place(struct arena *arena, struct place place);

/* The name of a history's run; a commit's hash is cut as git cuts it. */
const char *phrase_run_name(struct arena *arena, const char *name);

/* "41.2 ms", and a change's estimate: "+30.8%". */
const char *phrase_value(struct arena *arena, double value, const char *unit);
const char *phrase_change(struct arena *arena, struct change change, const char *unit);

/* Words about one check. */

/* The metric, or the rule's name; then "region=eu" or a benchmark's name; then both together. */
const char *phrase_subject(struct arena *arena, const struct check *check);
const char *phrase_slice(struct arena *arena, const struct check *check);
const char *phrase_label(struct arena *arena, const struct check *check);

/* "schema" or "invariant"; "" for the distribution layer, which goes without saying. */
const char *phrase_layer(const struct check *check);

/* The message, with its final stop. */
const char *phrase_message(struct arena *arena, const struct check *check);

/* Sentences on what set the threshold, which test ran and why, and on how many values. Only the
 * whole has the figures of the shape, and the p-value. */
const char *phrase_grounds(struct arena *arena, const struct check *check, enum digest_depth depth);

/* phrase_status(), but "better?" for an improvement that may be drift. */
const char *phrase_check_status(const struct check *check);

/* "new.csv:12, id 7, seed 41: 0.92 to 0.05" */
const char *phrase_example(struct arena *arena, const struct example *example);

/* The statistic; "" if it is a plain mean or rate, or the metric's name already has it. */
const char *phrase_stat(struct arena *arena, const struct check *check);

enum check_field {
    FIELD_BASELINE,
    FIELD_CANDIDATE,
    FIELD_CHANGE,
    FIELD_INTERVAL,
    FIELD_LIMIT,
    FIELD_TEST,
    FIELD_COUNT,
};

const char *phrase_field(struct arena *arena, const struct check *check, enum check_field field);

/* Words about the parts of a digest. */

/* Its check's label, or only the slice if several metrics lack that. */
const char *phrase_entry(struct arena *arena, const struct entry *entry);

/* That, its layer and its message. */
const char *phrase_finding(struct arena *arena, const struct entry *entry);

/* "The same shows in MB/s." */
const char *phrase_twins(struct arena *arena, const struct entry *entry);

/* A passage reads "LABELS: MESSAGE GROUNDS". Past a few, the labels are counted. */
const char *phrase_passage_labels(struct arena *arena, const struct passage *passage);
const char *phrase_passage_message(struct arena *arena, const struct passage *passage);
const char *phrase_passage_grounds(struct arena *arena, const struct passage *passage,
                                   enum digest_depth depth);

/* "Checked: time, memory, for each benchmark (12)" */
const char *phrase_scope(struct arena *arena, const struct digest *digest);

/* "2 unsure, 12 passed", of the entries that have no row. */
const char *phrase_folded(struct arena *arena, const struct digest *digest);

/* Words about the whole run. */

const char *phrase_heading(struct arena *arena, const struct result *result,
                           enum check_field field);

/* A check's fields under their headings: "baseline 40 ms, candidate 52 ms, change +30%, ..." */
const char *phrase_numbers(struct arena *arena, const struct result *result,
                           const struct check *check);

/* An entry's sentence, numbers, grounds and examples, with `separator` between them. */
const char *phrase_details(struct arena *arena, const struct digest *digest,
                           const struct entry *entry, const char *separator);

/* "FAIL" and "WARN" stand out; the others are in lower case. */
const char *phrase_status(enum status status);

/* "PASS", "WARN" or "FAIL" */
const char *phrase_verdict(const struct result *result);

/* "1 failed, 2 unsure, 9 passed (12 checks)" */
const char *phrase_status_counts(struct arena *arena, const struct digest *digest);

/* "failed", "warned", "unsure", "not compared", "improved" or "passed" */
const char *phrase_outcome(enum status status);

/* What stands beside the verdict: the counts, the worst finding, and what is missing, pooled or
 * unproven. It is made terser until it fits the width, if it can. It may hold users' names. */
const char *phrase_summary(struct arena *arena, const struct digest *digest, size_t width);

/* "one sitting a side: confirm with ...", for a result in which some check has that doubt. */
const char *phrase_one_sitting(struct arena *arena, const struct result *result);

/* "old.csv (900 rows)" */
const char *phrase_input(struct arena *arena, const struct result_input *input);

/* The shell command that repeats the worst run. It must be shown whole, and on one line. */
const char *phrase_replay(struct arena *arena, const struct result *result);

/* "2 open: time Sort, time Hash", of the checks that more values could settle; "" if none. */
const char *phrase_open_checks(struct arena *arena, const struct result *result);

/* Sentences: the geometric means, pairing, missing values, skipped columns and the
 * result's notes. The caller releases the list. */
struct names phrase_notes(struct arena *arena, const struct digest *digest);

#endif
