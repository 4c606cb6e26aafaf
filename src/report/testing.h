/* Results built by hand, for the tests of the reports. */
#ifndef STOCHGATE_REPORT_TESTING_H
#define STOCHGATE_REPORT_TESTING_H

#include "base/testing.h"
#include "base/text/text.h"
#include "gate/checks/kinds.h"
#include "report/report.h"

static inline struct slice slice_of(struct result *result, const char *column, const char *value)
{
    const char **names = arena_array(&result->arena, 2, sizeof *names);
    names[0] = arena_string(&result->arena, column);
    names[1] = arena_string(&result->arena, value);
    return (struct slice){names, names + 1, 1};
}

/* A median of 40 ms that moves by `estimate`, give or take 10%. */
static inline struct check *add_change(struct result *result, enum status status,
                                       const char *region, double estimate)
{
    struct check *check = result_add_check(result, &change_check);
    result->alpha = 0.05;
    check->status = status;
    check->subject.metric = "latency";
    check->subject.slice = slice_of(result, "region", region);
    check->stat.unit = "ms";
    check->stat.better = BETTER_LOWER;
    check->test.method = METHOD_KS;
    check->test.why = "heavy tail";
    check->stat.name = "median";
    check->stat.form = FORM_POSITION;
    check->baseline.present = check->candidate.present = true;
    check->baseline.n = check->candidate.n = 300;
    check->baseline.value = 40;
    check->candidate.value = 40 * (1 + estimate);
    check->change = (struct change){true, estimate, estimate - 0.1, estimate + 0.1};
    check->test.p = 0.0004;
    check->test.p_adjusted = 0.0016;
    check->threshold.fail = "10%";
    check->threshold.fail_size = 0.1;
    check->threshold.source = (struct place){"policy.yaml", 14, 3};
    check->message = "median moved";
    return check;
}

static inline void add_changes(struct result *result, enum status status, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add_change(result, status, arena_printf(&result->arena, "%s%zu", status_name(status), i),
                   0.3);
}

static inline struct check *add_broken_rule(struct result *result, const char *name)
{
    struct check *check = result_add_check(result, &rule_check);
    check->layer = LAYER_INVARIANT;
    check->status = STATUS_FAIL;
    check->subject.name = name;
    check->message = "1 of 9 rows breaks it";
    check->threshold.source = (struct place){"policy.yaml", 20, 5};
    check->cases.violations = check->cases.example_count = 1;
    check->cases.examples = arena_array(&result->arena, 1, sizeof *check->cases.examples);
    check->cases.examples[0] = (struct example){{"new.csv", 7, 0}, "case-6", "41", "found 1.2"};
    return check;
}

/* Gives a side `count` values, evenly spaced from `low` to `high`, for the caller to alter. */
static inline double *add_sketch(struct result *result, struct side *side, size_t count, double low,
                                 double high)
{
    double *values = arena_array(&result->arena, count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = low + (high - low) / (double)(count - 1) * (double)i;
    side->sketch = values;
    side->sketch_count = side->n = count;
    return values;
}

/* The report lives in the result's arena. */
static inline const char *render_styled(struct result *result, const char *format,
                                        struct report_style style)
{
    struct error error;
    struct buffer out = {0};
    result_conclude(result);
    report_format_find(format, &error)->write(&out, result, &style);
    const char *text = arena_string(&result->arena, buffer_string(&out));
    buffer_release(&out);
    return text;
}

static inline const char *render(struct result *result, const char *format)
{
    return render_styled(result, format, (struct report_style){0});
}

static inline size_t count_parts(const char *text, const char *part)
{
    size_t count = 0, length = strlen(part);
    for (; *text; text++)
        count += *text == *part && strncmp(text, part, length) == 0;
    return count;
}

#endif
