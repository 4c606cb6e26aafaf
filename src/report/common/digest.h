/* What a report for people tells, and in which order. Text, Markdown, HTML and annotations all draw
 * from this, so they group and count alike.
 *
 * Checks that say the same thing make one entry. An entry that needs attention has a row, and the
 * others fold into a count. The worst entries also get a passage of words, which several may share.
 */
#ifndef STOCHGATE_REPORT_COMMON_DIGEST_H
#define STOCHGATE_REPORT_COMMON_DIGEST_H

#include "gate/result/result.h"

struct entry {
    const struct check *check; /* the worst of those that say the same */
    const struct check **twins;
    size_t twin_count;
    uint32_t slice; /* the same number in all entries of one slice, below `slice_count` */
    bool has_row, has_passage;
};

/* Entries of one status that share a sentence; most often there is one. */
struct passage {
    const struct entry **entries;
    size_t count;
    size_t example_count; /* to show, of the first entry's */
};

enum digest_depth {
    DIGEST_BRIEF,
    DIGEST_WHOLE, /* every check is an entry, with its own row and passage */
};

struct digest {
    const struct result *result;
    enum digest_depth depth;
    struct entry *entries; /* worst first */
    size_t count, slice_count;
    size_t counts[STATUS_COUNT]; /* of entries */
    size_t folded[STATUS_COUNT]; /* those that have numbers, but no row */
    struct passage *passages;    /* worst first */
    size_t passage_count;
    size_t unexplained; /* findings with no numbers, and no room for their passage */
    struct arena arena;
};

/* The result must outlive it. Its time is linear in the number of checks. */
struct digest digest_make(const struct result *result, enum digest_depth depth);
void digest_release(struct digest *digest);

/* Whether the check has numbers for a table. */
bool check_is_measured(const struct check *check);

/* Whether it is its metric's change, or its limit where there is no baseline. */
bool check_is_main(const struct result *result, const struct check *check);

/* Whether it is no plain pass, or tells of something that the policy lets through, such as a new
 * slice. */
bool check_is_finding(const struct check *check);

/* Whether it is left open, although its estimate is past its limit. */
bool check_is_large_and_unproven(const struct check *check);

/* In twins.c: whether its unit is a time, or an amount per time. */
bool check_is_of_speed(const struct check *check);

/* Whether one is an alarm and the other all clear, or the like. Such checks are told apart. */
bool statuses_disagree(enum status one, enum status other);

/* Whether a check says nothing that an earlier one of its slice, on another metric, does not. */
bool check_repeats(const struct check *check, const struct check *earlier);

#endif
