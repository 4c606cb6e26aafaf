/* The reports of `history show`, and what they share. Strings are as in report/common/phrases.h. */
#ifndef STOCHGATE_REPORT_HISTORY_WRITERS_H
#define STOCHGATE_REPORT_HISTORY_WRITERS_H

#include "history/result/review.h"
#include "report/common/writers.h"

typedef void review_writer(struct buffer *out, const struct review *review,
                           const struct report_style *style);

review_writer review_write_text, review_write_json, review_write_markdown, review_write_html;

/* What the wording needs to know of a whole review. */
struct wording {
    const struct review *review;
    struct arena *arena;
    bool one_metric; /* so a slice alone names a series */
};

struct wording wording_of(const struct review *review, struct arena *arena);

const char *words_run(const struct wording *words, size_t run);
const char *words_label(const struct wording *words, const struct series_review *series);

/* The change that its status rests on, and its noise; "" where there is none. */
const char *words_change(const struct wording *words, const struct series_review *series);
const char *words_noise(const struct wording *words, const struct series_review *series);

/* Sentences on why it has its status. */
const char *words_story(const struct wording *words, const struct series_review *series);

/* One step. */
struct step_words {
    const char *change;
    const char *interval; /* "+9% to +11%"; "" for an exact count */
    const char *before, *after;
    const char *range; /* "41 to 44"; "" if its run is certain */
    const char *state; /* "stands", "accepted", "undone", "worse", "better" or "slight" */
};

struct step_words words_step(const struct wording *words, struct event_step member);

/* "2 worse, 1 better, 4 slight", and "after 41", the run before it, with any time. */
const char *words_event(const struct wording *words, const struct event *event);
const char *words_event_place(const struct wording *words, const struct event *event);

/* "PASS", "WARN" or "FAIL"; what stands beside that; and what to do next, if anything. */
const char *words_verdict(const struct wording *words);
const char *words_summary(const struct wording *words);
const char *words_advice(const struct wording *words);

/* "200 runs, 0 to 199" */
const char *words_span(const struct wording *words);

/* In excerpts.c. */

static inline const struct step *step_of(struct event_step member)
{
    return &member.series->steps[member.index];
}

/* The events that a short report tells, oldest first. */
struct chosen_events {
    const struct event **items; /* in the arena */
    size_t count;
};

/* At most `most` of those with a step that is more than slight: first by the worst series that
 * stands from them, and then the newest. */
struct chosen_events choose_events(const struct wording *words, size_t most);

/* The shape of a series in at most `columns`: heights from 0 to 1, or NaN where it has no value. */
struct profile {
    double *heights;
    size_t count;
};

struct profile profile_of(const struct wording *words, const struct series_review *series,
                          size_t columns);

/* The same as one character a column. */
const char *sparkline_of(const struct wording *words, struct profile profile, bool unicode);

#endif
