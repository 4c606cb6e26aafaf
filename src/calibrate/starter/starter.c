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

static bool names_a_score(const struct starter *starter, const char *name)
{
    for (size_t i = 0; i < starter->score_count; i++)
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
            !names_a_score(starter, column->name))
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

/* The metrics' names, numbered as the metrics are. */
static struct dictionary number_metrics(const struct starter *starter)
{
    struct dictionary names = {0};
    for (size_t i = 0; i < starter->metric_count; i++) {
        const char *name = starter->metrics[i].column->name;
        dictionary_add(&names, name, strlen(name));
    }
    return names;
}

static struct starter_metric *find_metric(struct starter *starter, const struct dictionary *names,
                                          const char *name)
{
    uint32_t code = dictionary_find(names, name, strlen(name));
    return code == NO_CODE ? NULL : &starter->metrics[code];
}

static int compare_checks(const void *left_item, const void *right_item)
{
    const struct sensitivity *left = *(const struct sensitivity *const *)left_item;
    const struct sensitivity *right = *(const struct sensitivity *const *)right_item;
    int order = strcmp(left->metric, right->metric);
    if (order)
        return order;
    if (left->proven != right->proven)
        return left->proven > right->proven ? 1 : -1;
    return (left > right) - (left < right);
}

/* Gives each metric its check of all rows, or else that of its median benchmark. */
static void find_typical(struct starter *starter, const struct dictionary *names)
{
    const struct calibration *calibration = &starter->calibration;
    const struct sensitivity **sized =
        memory_array(calibration->check_count, sizeof(const struct sensitivity *));
    size_t count = 0;
    for (size_t i = 0; i < calibration->check_count; i++) {
        const struct sensitivity *check = &calibration->checks[i];
        if (!isnan(check->proven) && check->slice.count == calibration->checks->slice.count &&
            (check->relative || !check->slice.count))
            sized[count++] = check;
    }
    qsort(sized, count, sizeof(const struct sensitivity *), compare_checks);
    for (size_t first = 0, end = 1; first < count; end++) {
        if (end < count && strcmp(sized[end]->metric, sized[first]->metric) == 0)
            continue;
        struct starter_metric *metric = find_metric(starter, names, sized[first]->metric);
        if (metric)
            metric->typical = sized[first + (end - first) / 2];
        first = end;
    }
    free(sized);
}

static double step_up(double size, const double *steps, size_t count)
{
    size_t i = 0;
    while (i + 1 < count && steps[i] < size)
        i++;
    return steps[i];
}

static void fit_tolerance(struct starter_metric *metric)
{
    const struct sensitivity *typical = metric->typical;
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

static void learn_from_check(struct starter_metric *metric, const struct check *check)
{
    metric->too_few |=
        (check->doubt.unsure || (metric->score.label && isnan(check->baseline.value))) &&
        check->status == STATUS_WARN;
    metric->tested |= check->baseline.n > 1;
    if (!isnan(metric->least_rate))
        metric->least_rate =
            fmin(metric->least_rate, floor_under(check->baseline.mean, check->baseline.n));
}

/* The caller releases the result whatever the outcome. */
static bool judge_itself(const struct policy *policy, const struct table *table,
                         const struct calibrate_options *options, struct result *result,
                         struct error *error)
{
    struct gate_options terms = {.seed = options->seed, .threads = options->threads};
    struct gate *gate = gate_open(policy, error);
    bool judged =
        gate && gate_judge(gate, (struct gate_sides){table, table}, &terms, result, error);
    gate_close(gate);
    return judged;
}

/* Only to get the gate's message if the samples or the flags are bad. */
static bool try_given(const struct policy *given, const struct table *table,
                      const struct calibrate_options *options, struct error *error)
{
    struct result result = {0};
    bool judged = judge_itself(given, table, options, &result, error);
    result_release(&result);
    return judged;
}

/* Samples that cannot be calibrated, such as summaries, keep the default tolerances. */
static void fit_tolerances(struct starter *starter, const struct dictionary *names,
                           const struct table *table, struct calibrate_options options)
{
    struct policy policy = draft_policy(starter);
    struct error ignored;
    options.proven_only = true;
    if (calibrate(&starter->calibration, &policy, table, &options, &ignored))
        find_typical(starter, names);
    for (size_t i = 0; i < starter->metric_count; i++)
        fit_tolerance(&starter->metrics[i]);
}

static bool learn_what_to_allow(struct starter *starter, const struct dictionary *names,
                                const struct table *table, const struct calibrate_options *options,
                                struct error *error)
{
    struct policy policy = draft_policy(starter);
    struct result result = {0};
    meter_start(options->meter, "trying the policy", 0);
    bool judged = judge_itself(&policy, table, options, &result, error);
    for (size_t i = 0; i < result.check_count; i++) {
        const struct check *check = &result.checks[i];
        struct starter_metric *metric =
            check_is_change(check) ? find_metric(starter, names, check->subject.metric) : NULL;
        if (metric)
            learn_from_check(metric, check);
    }
    result_release(&result);
    return judged;
}

bool starter_make(struct starter *starter, const struct policy *given, const struct table *table,
                  const struct calibrate_options *options, struct error *error)
{
    starter->rows = table->row_count;
    starter_add_scores(starter, given, table);
    find_metrics(starter, given, table);
    if (starter->unscored && !starter->metric_count) {
        *error = starter->why_unscored;
        return false;
    }
    if ((given->metric_count || !starter->metric_count) && !try_given(given, table, options, error))
        return false;
    if (!starter->metric_count)
        return error_at(error, (struct place){.file = table->files->path},
                        "no column with a name holds measurements; add a header, or use --metric");
    guess_grouping(starter, given, table);
    struct dictionary names = number_metrics(starter);
    fit_tolerances(starter, &names, table, *options);
    bool judged = learn_what_to_allow(starter, &names, table, options, error);
    dictionary_release(&names);
    return judged;
}

void starter_release(struct starter *starter)
{
    free(starter->metrics);
    calibration_release(&starter->calibration);
    arena_release(&starter->arena);
}
