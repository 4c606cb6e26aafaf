/* The guesses become a draft policy, which is calibrated for its tolerances, and then gates the
 * samples against themselves to show what else it must allow. */
#include "calibrate/starter/starter.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "stats/numeric/interval.h"

static const struct place here = {.file = "init"};

/* The tolerances that may be proposed. A wider one would catch too little to be worth having. */
static const double shares[] = {STARTER_LEAST_SHARE, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5};
static const double points[] = {STARTER_LEAST_POINTS, 0.03, 0.05, 0.1, 0.15, 0.2, 0.25};

/* A floor under a share seen here, which another run of the same code will hardly ever break. */
static const double FLOOR_ALPHA = 1e-5;

static double floor_under(double share, size_t count)
{
    double low = interval_of_share(share, (double)count, FLOOR_ALPHA).low;
    return floor(100 * low) / 100;
}

static void add_metric(struct starter *starter, const struct column *column)
{
    size_t values = 0, missing = 0, ones = 0, zeros = 0;
    for (size_t row = 0; row < starter->rows; row++) {
        double value = column->numbers[row];
        values += !isnan(value);
        missing += isnan(value) && table_applies(value);
        ones += value == 1;
        zeros += value == 0;
    }
    bool success = column->role == ROLE_SUCCESS;
    if (!values || !column->name[strspn(column->name, " \t")] || (success && !zeros))
        return;
    bool rate = ones + zeros == values && !column->unit && !column->count_column &&
                column->exactness == EXACT_NEVER;
    enum better known = success ? BETTER_HIGHER : column->better;
    *ARRAY_APPEND(starter->metrics, starter->metric_count) = (struct starter_metric){
        .column = column,
        .better = known != BETTER_SAME ? known : guess_direction(column->name),
        .guessed = known == BETTER_SAME,
        .rate = rate,
        .relative = !rate,
        .tolerance = rate ? *points : *shares,
        .least_present =
            missing ? floor_under((double)values / (double)starter->rows, starter->rows) : NAN,
        .least_rate = success ? 1 : NAN,
    };
}

static bool is_listed(const struct starter *starter, const char *name)
{
    for (size_t i = 0; i < starter->metric_count; i++)
        if (name_same(starter->metrics[i].column->name, name))
            return true;
    return false;
}

static bool is_named(const struct policy *given, const char *name)
{
    for (size_t i = 0; i < given->metric_count; i++)
        if (name_same(given->metrics[i].column, name))
            return true;
    return false;
}

static void find_metrics(struct starter *starter, const struct policy *given,
                         const struct table *table)
{
    for (size_t i = 0; i < table->column_count; i++) {
        const struct column *column = table->columns[i];
        bool wanted = given->metric_count ? is_named(given, column->name)
                                          : column->role == ROLE_METRIC &&
                                                !starter_scores_use(starter, column->name);
        if (column->numbers && (wanted || column->role == ROLE_SUCCESS) &&
            !is_listed(starter, column->name))
            add_metric(starter, column);
    }
}

static struct metric draft_metric(const struct starter_metric *own)
{
    struct metric metric = metric_plain(own->column->name, here);
    struct settings *settings = &metric.settings;
    if (own->score.kind != SCORE_NONE)
        metric.score = own->score;
    settings->better = own->better;
    settings->fail = amount_blank("");
    *(own->relative ? &settings->fail.relative : &settings->fail.absolute) = own->tolerance;
    settings->source[SETTING_BETTER] = settings->source[SETTING_FAIL] = here;
    return metric;
}

static struct policy draft_policy(struct starter *starter)
{
    struct policy policy = starter->design;
    if (policy.pair_by.names.count)
        policy.pair_by.place = here;
    if (policy.cluster_by.names.count)
        policy.cluster_by.place = here;
    policy.metric_count = starter->metric_count;
    policy.metrics = arena_array(&starter->arena, policy.metric_count, sizeof *policy.metrics);
    for (size_t i = 0; i < policy.metric_count; i++)
        policy.metrics[i] = draft_metric(&starter->metrics[i]);
    return policy;
}

static int compare_proven(const void *left_item, const void *right_item)
{
    const struct sensitivity *left = *(const struct sensitivity *const *)left_item;
    const struct sensitivity *right = *(const struct sensitivity *const *)right_item;
    if (left->proven != right->proven)
        return left->proven > right->proven ? 1 : -1;
    return (left > right) - (left < right);
}

/* All rows, or else the median benchmark. */
static const struct sensitivity *find_typical(const struct calibration *calibration,
                                              const char *metric)
{
    const struct sensitivity *alike[CALIBRATE_MOST_CHECKS];
    size_t count = 0;
    for (size_t i = 0; i < calibration->check_count; i++) {
        const struct sensitivity *check = &calibration->checks[i];
        if (strcmp(check->metric, metric) == 0 && !isnan(check->proven) &&
            check->slice.count == calibration->checks->slice.count &&
            (check->relative || !check->slice.count))
            alike[count++] = check;
    }
    qsort(alike, count, sizeof(const struct sensitivity *), compare_proven);
    return count ? alike[count / 2] : NULL;
}

static double step_up(double size, const double *steps, size_t count)
{
    size_t i = 0;
    while (i + 1 < count && steps[i] < size)
        i++;
    return steps[i];
}

static void fit_tolerance(struct starter_metric *metric, const struct calibration *calibration)
{
    const struct sensitivity *typical = find_typical(calibration, metric->column->name);
    metric->typical = typical;
    if (!typical)
        return;
    if (metric->rate) {
        metric->tolerance = step_up(typical->proven, points, COUNT_OF(points));
    } else if (typical->relative) {
        metric->tolerance = step_up(typical->proven, shares, COUNT_OF(shares));
    } else if (isfinite(typical->proven) && typical->proven > typical->tolerance) {
        double unit = pow(10, floor(log10(typical->proven)));
        metric->tolerance = ceil(typical->proven / unit) * unit;
        metric->relative = false;
    }
}

static void learn_from_self_gate(struct starter_metric *metric, const struct result *result)
{
    bool tested = false;
    for (size_t i = 0; i < result->check_count; i++) {
        const struct check *check = &result->checks[i];
        if (!check_is_change(check) || strcmp(check->subject.metric, metric->column->name) != 0)
            continue;
        metric->too_few |=
            (check->doubt.unsure || (metric->score.label && isnan(check->baseline.value))) &&
            check->status == STATUS_WARN;
        tested |= check->baseline.n > 1;
        if (!isnan(metric->least_rate))
            metric->least_rate =
                fmin(metric->least_rate, floor_under(check->baseline.mean, check->baseline.n));
    }
    metric->single = metric->too_few && !tested;
}

/* Gates the samples against themselves. A `learner`, unless NULL, notes what it must allow. */
static bool judge_itself(const struct policy *policy, const struct table *table,
                         const struct gate_options *options, struct starter *learner,
                         struct error *error)
{
    struct result result = {0};
    struct gate *gate = gate_open(policy, error);
    bool judged =
        gate && gate_judge(gate, (struct gate_sides){table, table}, options, &result, error);
    for (size_t i = 0; learner && i < learner->metric_count; i++)
        learn_from_self_gate(&learner->metrics[i], &result);
    result_release(&result);
    gate_close(gate);
    return judged;
}

bool starter_make(struct starter *starter, const struct policy *given, const struct table *table,
                  const struct gate_options *options, struct error *error)
{
    starter->rows = table->row_count;
    starter_add_scores(starter, given, table);
    find_metrics(starter, given, table);
    /* Only to get the gate's message if the samples or the flags are bad. */
    if ((given->metric_count || !starter->metric_count) &&
        !judge_itself(given, table, options, NULL, error))
        return false;
    if (!starter->metric_count)
        return error_at(error, (struct place){.file = table->files->path},
                        "no column with a name holds measurements; add a header, or use --metric");
    guess_grouping(starter, given, table);
    struct policy policy = draft_policy(starter);
    struct calibrate_options terms = {options->seed, options->threads, .proven_only = true};
    /* Samples that cannot be calibrated, such as summaries, keep the default tolerances. */
    if (calibrate(&starter->calibration, &policy, table, &terms, error))
        for (size_t i = 0; i < starter->metric_count; i++)
            fit_tolerance(&starter->metrics[i], &starter->calibration);
    policy = draft_policy(starter);
    return judge_itself(&policy, table, options, starter, error);
}

void starter_release(struct starter *starter)
{
    free(starter->metrics);
    calibration_release(&starter->calibration);
    arena_release(&starter->arena);
}
