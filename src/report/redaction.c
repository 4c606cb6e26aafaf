#include "report/redaction.h"

struct hider {
    struct redactor *redactor;
    struct arena *arena;
};

/* The secrets in names are numbered, or two checks could look like one. */
static void hide_name(const struct hider *hider, const char **name)
{
    *name = redactor_hide(hider->redactor, *name, REDACT_NUMBERED, hider->arena);
}

static void hide_text(const struct hider *hider, const char **text)
{
    *text = redactor_hide(hider->redactor, *text, REDACT_PLAIN, hider->arena);
}

static void hide_texts(const struct hider *hider, const struct names *texts)
{
    for (size_t i = 0; i < texts->count; i++)
        hide_text(hider, &texts->items[i]);
}

struct slice slice_redact(const struct slice *slice, struct redactor *redactor,
                          enum redaction redaction, struct arena *arena)
{
    struct slice copy = {arena_array(arena, slice->count, sizeof *copy.columns),
                         arena_array(arena, slice->count, sizeof *copy.values), slice->count};
    for (size_t i = 0; i < slice->count; i++) {
        struct buffer value = {0};
        redactor_add(redactor, &value,
                     (struct keyed_text){span_of(slice->values[i]), slice->columns[i]}, redaction);
        copy.values[i] = arena_take_buffer(arena, &value);
        copy.columns[i] = redactor_hide(redactor, slice->columns[i], redaction, arena);
    }
    return copy;
}

static void hide_check(const struct hider *hider, struct check *check)
{
    hide_name(hider, &check->subject.name);
    hide_name(hider, &check->subject.metric);
    check->subject.slice =
        slice_redact(&check->subject.slice, hider->redactor, REDACT_NUMBERED, hider->arena);
    hide_text(hider, &check->stat.unit);
    hide_text(hider, &check->threshold.source.file);
    hide_text(hider, &check->test.why);
    hide_text(hider, &check->message);
    for (size_t i = 0; i < check->cases.example_count; i++) {
        struct example *example = &check->cases.examples[i];
        hide_name(hider, &example->place.file);
        hide_name(hider, &example->id);
        hide_name(hider, &example->seed);
        hide_text(hider, &example->text);
    }
}

/* The checks share one list of run names, so `last` keeps it, before and after. */
static void hide_trend(const struct hider *hider, struct check *check, struct trend last[2])
{
    if (!check->trend)
        return;
    struct trend *copy = arena_array(hider->arena, 1, sizeof *copy);
    *copy = *check->trend;
    if (copy->names != last[0].names) {
        const char **names = arena_array(hider->arena, copy->count, sizeof *names);
        for (size_t run = 0; run < copy->count; run++)
            names[run] =
                redactor_hide(hider->redactor, copy->names[run], REDACT_NUMBERED, hider->arena);
        last[0].names = copy->names;
        last[1].names = names;
    }
    copy->names = last[1].names;
    check->trend = copy;
}

static void hide_input(const struct hider *hider, const struct result_input *input)
{
    for (size_t i = 0; i < input->count; i++)
        hide_name(hider, &input->files[i].path);
}

/* The commands are redacted already. */
static const struct result_run *hide_run(const struct hider *hider, const struct result_run *run)
{
    struct result_run *copy = arena_array(hider->arena, 1, sizeof *copy);
    *copy = *run;
    hide_name(hider, &copy->cases);
    if (copy->cases != run->cases)
        hide_text(hider, &copy->replay);
    hide_name(hider, &copy->tape.path);
    hide_text(hider, &copy->tape.note);
    hide_text(hider, &copy->trees.against);
    hide_text(hider, &copy->trees.build);
    return copy;
}

void result_redact(struct result *result, struct redactor *redactor)
{
    const struct hider hider = {redactor, &result->arena};
    struct trend last[2] = {0};
    for (size_t i = 0; i < result->check_count; i++) {
        hide_check(&hider, &result->checks[i]);
        hide_trend(&hider, &result->checks[i], last);
    }
    for (size_t i = 0; i < result->geomean_count; i++) {
        hide_name(&hider, &result->geomeans[i].metric);
        hide_text(&hider, &result->geomeans[i].unit);
    }
    hide_name(&hider, &result->policy_path);
    hide_input(&hider, &result->baseline);
    hide_input(&hider, &result->candidate);
    hide_texts(&hider, &result->skipped);
    hide_texts(&hider, &result->notes);
    if (result->run)
        result->run = hide_run(&hider, result->run);
}

void calibration_redact(struct calibration *calibration, struct redactor *redactor)
{
    const struct hider hider = {redactor, &calibration->arena};
    for (size_t i = 0; i < calibration->check_count; i++) {
        struct sensitivity *check = &calibration->checks[i];
        hide_name(&hider, &check->metric);
        hide_text(&hider, &check->unit);
        check->slice = slice_redact(&check->slice, redactor, REDACT_NUMBERED, hider.arena);
    }
    hide_text(&hider, &calibration->false_alarms.reason);
    hide_texts(&hider, &calibration->notes);
}

void review_redact(struct review *review, struct redactor *redactor)
{
    const struct hider hider = {redactor, &review->arena};
    for (size_t i = 0; i < review->series_count; i++) {
        struct series_review *series = &review->series[i];
        hide_name(&hider, &series->subject.metric);
        series->subject.slice =
            slice_redact(&series->subject.slice, redactor, REDACT_NUMBERED, hider.arena);
        hide_text(&hider, &series->stat);
        hide_text(&hider, &series->unit);
        if (series->accepted)
            hide_text(&hider, &series->accepted->note);
    }
    for (size_t run = 0; run < review->run_count; run++) {
        hide_name(&hider, &review->run_names[run]);
        hide_text(&hider, &review->run_times[run]);
    }
    hide_name(&hider, &review->path);
    hide_name(&hider, &review->policy_path);
    hide_texts(&hider, &review->notes);
}
