/* For programs. man/history-report.schema.json describes it, and its keys never change. */
#include "report/history/writers.h"

#include "report/common/json_parts.h"

enum { SCHEMA_VERSION = 1 };

static void put_change(struct json_writer *writer, struct change change)
{
    json_open_object(writer, "change", LAYOUT_ONE_LINE);
    json_put_boolean(writer, "relative", change.relative);
    json_put_number(writer, "estimate", change.estimate);
    json_put_number(writer, "low", change.low);
    json_put_number(writer, "high", change.high);
    json_close_object(writer);
}

static void put_levels(struct json_writer *writer, const char *const *names,
                       const struct series_review *series)
{
    json_open_array(writer, "levels", LAYOUT_INDENTED);
    for (const struct plateau *level = series->plateaus; level <= last_plateau(series); level++) {
        json_open_object(writer, NULL, LAYOUT_ONE_LINE);
        json_put_string(writer, "first", names[level->first]);
        json_put_string(writer, "last", names[level->last]);
        json_put_number(writer, "value", level->value);
        json_put_number(writer, "low", level->low);
        json_put_number(writer, "high", level->high);
        json_close_object(writer);
    }
    json_close_array(writer);
}

static void put_steps(struct json_writer *writer, const char *const *names,
                      const struct series_review *series)
{
    json_open_array(writer, "steps", LAYOUT_INDENTED);
    for (size_t i = 0; i < series->step_count; i++) {
        const struct step *step = &series->steps[i];
        json_open_object(writer, NULL, LAYOUT_ONE_LINE);
        json_put_string(writer, "before", names[series->plateaus[i].last]);
        json_put_string(writer, "run", names[series->plateaus[i + 1].first]);
        json_put_string(writer, "earliest", names[step->earliest]);
        json_put_string(writer, "latest", names[step->latest]);
        put_change(writer, step->change);
        json_put_boolean(writer, "worse", step->worse);
        json_put_boolean(writer, "slight", step->small);
        json_put_boolean(writer, "accepted", step->accepted);
        json_put_boolean(writer, "stands", step->stands);
        json_close_object(writer);
    }
    json_close_array(writer);
}

static void put_acceptance(struct json_writer *writer, const char *const *names,
                           const struct accepted_level *accepted)
{
    if (!accepted) {
        json_put_null(writer, "accepted");
        return;
    }
    json_open_object(writer, "accepted", LAYOUT_ONE_LINE);
    json_put_string(writer, "run", names[accepted->run]);
    json_put_string(writer, "note", accepted->note);
    json_close_object(writer);
}

static void put_standing(struct json_writer *writer, const struct series_review *series)
{
    static const char *const stories[] = {
        [STORY_FLAT] = "flat",           [STORY_STEPS] = "steps",     [STORY_CREEP] = "creep",
        [STORY_NEWEST] = "newest",       [STORY_TOO_FEW] = "too_few", [STORY_GONE] = "gone",
        [STORY_UNSETTLED] = "unsettled",
    };
    json_put_string(writer, "status", status_name(series->status));
    json_put_string(writer, "finding", stories[series->story]);
    json_put_count(writer, "reference", series->reference);
    put_change(writer, series->change);
    json_open_object(writer, "tolerance", LAYOUT_ONE_LINE);
    json_put_number(writer, "fail", series->threshold.fail_size);
    json_put_number(writer, "warn", series->threshold.warn_size);
    json_close_object(writer);
    json_open_object(writer, "noise", LAYOUT_ONE_LINE);
    json_put_boolean(writer, "relative", series->noise_is_relative);
    json_put_number(writer, "sd", series->noise);
    json_put_boolean(writer, "adjusted", series->adjusted != series->values);
    json_close_object(writer);
}

static void put_series(struct json_writer *writer, const struct review *review,
                       const struct series_review *series)
{
    struct arena arena = {0};
    struct wording words = {.review = review, .arena = &arena};
    json_open_object(writer, NULL, LAYOUT_INDENTED);
    json_put_metric_and_slice(writer, series->subject.metric, &series->subject.slice);
    json_put_string(writer, "stat", series->stat);
    json_put_string(writer, "unit", series->unit);
    json_put_string(writer, "better", better_name(series->better));
    json_put_count(writer, "runs", series->value_count);
    put_standing(writer, series);
    json_put_string(writer, "message", words_story(&words, series));
    put_acceptance(writer, review->run_names, series->accepted);
    put_levels(writer, review->run_names, series);
    put_steps(writer, review->run_names, series);
    json_open_array(writer, "spikes", LAYOUT_ONE_LINE);
    for (size_t i = 0; i < series->spike_count; i++)
        json_put_string(writer, NULL, review->run_names[series->spikes[i]]);
    json_close_array(writer);
    json_close_object(writer);
    arena_release(&arena);
}

static void put_event(struct json_writer *writer, const struct review *review,
                      const struct event *event)
{
    json_open_object(writer, NULL, LAYOUT_ONE_LINE);
    json_put_string(writer, "run", review->run_names[event->run]);
    json_put_string(writer, "time", review->run_times[event->run]);
    json_open_array(writer, "steps", LAYOUT_ONE_LINE);
    for (size_t i = 0; i < event->count; i++) {
        json_open_object(writer, NULL, LAYOUT_ONE_LINE);
        json_put_count(writer, "series", (size_t)(event->steps[i].series - review->series));
        json_put_count(writer, "step", event->steps[i].index);
        json_close_object(writer);
    }
    json_close_array(writer);
    json_close_object(writer);
}

static void put_verdict(struct json_writer *writer, const struct review *review)
{
    json_put_count(writer, "schema", SCHEMA_VERSION);
    json_put_string(writer, "verdict", status_name(review->verdict));
    json_put_count(writer, "exit_code", (uint64_t)review->exit_code);
    json_put_number(writer, "alpha", review->alpha);
    json_put_string(writer, "version", STOCHGATE_VERSION);
    json_put_string(writer, "policy", review->policy_path);
    json_put_string(writer, "history", review->path);
    json_open_object(writer, "counts", LAYOUT_ONE_LINE);
    for (int status = STATUS_FAIL; status >= STATUS_PASS; status--)
        json_put_count(writer, status_name((enum status)status), review->status_counts[status]);
    json_close_object(writer);
}

void review_write_json(struct buffer *out, const struct review *review,
                       const struct report_style *style)
{
    (void)style;
    struct json_writer writer = {.out = out};
    json_open_object(&writer, NULL, LAYOUT_INDENTED);
    put_verdict(&writer, review);
    json_put_names(&writer, "runs", &(struct names){review->run_names, review->run_count},
                   LAYOUT_ONE_LINE);
    json_open_array(&writer, "series", LAYOUT_INDENTED);
    for (size_t i = 0; i < review->series_count; i++)
        put_series(&writer, review, &review->series[i]);
    json_close_array(&writer);
    json_open_array(&writer, "changes", LAYOUT_INDENTED);
    for (size_t i = 0; i < review->event_count; i++)
        put_event(&writer, review, &review->events[i]);
    json_close_array(&writer);
    json_put_names(&writer, "notes", &review->notes, LAYOUT_INDENTED);
    json_close_object(&writer);
}
