/* Properties of the whole gate, on random tables. */
#include "gate/gate.h"

#include <stdio.h>

#include "base/memory/memory.h"
#include "gate/verdict/decide.h"
#include "stats/testing.h"

enum { SLICES = 4, MOST_ROWS = SLICES * 60, TRIALS = 150 };

struct row {
    unsigned slice, id;
    double value;
};

struct scene {
    struct row rows[SIDE_COUNT][MOST_ROWS];
    size_t count;
    const char *grouping_flag, *better, *stat;
    double fail, factor;
    struct gate_options options;
};

static double draw_value(struct random *random, unsigned shape, double scale)
{
    double p = random_unit(random);
    if (shape == 0)
        return p < 0.6 * scale;
    if (shape == 1)
        return round(8 * scale * pareto_quantile(p));
    return scale * (shape == 2   ? normal_quantile(p)
                    : shape == 3 ? skewed_quantile(p)
                                 : pareto_quantile(p));
}

static struct scene draw_scene(uint64_t seed)
{
    static const char *const designs[] = {NULL, NULL, "--pair-by", "--cluster-by"};
    static const char *const betters[] = {"lower", "higher", "same"};
    static const char *const stats[] = {"auto", "auto", "auto", "mean", "median", "sd"};
    static const size_t counts[] = {5, 12, 60};
    struct random random = random_stream(1, seed);
    struct scene scene = {.factor = 1, .options = {.seed = 1, .threads = 1}};
    unsigned shape = random_below(&random, 5);
    scene.count = SLICES * counts[random_below(&random, COUNT_OF(counts))];
    scene.grouping_flag = designs[random_below(&random, COUNT_OF(designs))];
    scene.better = betters[random_below(&random, COUNT_OF(betters))];
    scene.stat = stats[random_below(&random, COUNT_OF(stats))];
    scene.fail = 15 * random_unit(&random);
    double change = 1.2 * random_unit(&random) - 0.6;
    for (unsigned i = 0; i < scene.count; i++) {
        unsigned slice = i % SLICES, id = i / (2 * SLICES) * SLICES + slice;
        scene.rows[BASELINE][i] = (struct row){slice, id, draw_value(&random, shape, 1)};
        scene.rows[CANDIDATE][i] =
            (struct row){slice, id, draw_value(&random, shape, 1 + change * slice / (SLICES - 1))};
    }
    return scene;
}

static uint32_t label(struct column *column, unsigned number)
{
    char text[16];
    return dictionary_add(&column->texts, text, (size_t)snprintf(text, sizeof text, "%u", number));
}

static void fill_table(struct table *table, const struct scene *scene, enum side_index side)
{
    struct column *value = table_add_column(table, "value"),
                  *slice = table_add_column(table, "slice");
    struct column *id = table_add_column(table, "id");
    value->numbers = memory_array(scene->count, sizeof *value->numbers);
    slice->labels = memory_array(scene->count, sizeof *slice->labels);
    id->labels = memory_array(scene->count, sizeof *id->labels);
    table_add_file(table, "random", "csv");
    for (size_t i = 0; i < scene->count; i++) {
        value->numbers[i] = scene->rows[side][i].value * scene->factor;
        slice->labels[i] = label(slice, scene->rows[side][i].slice);
        id->labels[i] = label(id, scene->rows[side][i].id);
        table_count_row(table, i + 1);
    }
}

static void make_policy(struct policy *policy, const struct scene *scene)
{
    struct error error;
    policy_init(policy);
    const char *const flags[][2] = {{"--metric", "value"},
                                    {"--slice-by", "slice"},
                                    {"--better", scene->better},
                                    {"--stat", scene->stat},
                                    {"--fail", arena_printf(&policy->arena, "%f%%", scene->fail)},
                                    {scene->grouping_flag, "id"}};
    for (size_t i = 0; i < COUNT_OF(flags) && flags[i][0]; i++)
        assert_true(policy_set_flag(policy, flags[i][0], flags[i][1], &error));
    assert_true(policy_finish(policy, &error));
}

/* By slice, and then all rows. Only their numbers and statuses may be read. */
struct changes {
    struct check checks[SLICES + 1];
    enum status verdict;
};

static struct changes judge(const struct scene *scene)
{
    struct table tables[SIDE_COUNT] = {{0}, {0}};
    struct policy policy;
    struct result result = {0};
    struct error error;
    fill_table(&tables[BASELINE], scene, BASELINE);
    fill_table(&tables[CANDIDATE], scene, CANDIDATE);
    make_policy(&policy, scene);
    struct gate *gate = gate_open(&policy, &error);
    assert_true(gate_judge(gate, (struct gate_sides){&tables[BASELINE], &tables[CANDIDATE]},
                           &scene->options, &result, &error));
    struct changes changes = {.verdict = result.verdict};
    for (const struct check *check = result.checks; check < result.checks + result.check_count;
         check++)
        if (check_is_change(check))
            changes.checks[check->subject.slice.count ? check->subject.slice.values[0][0] - '0'
                                                      : SLICES] = *check;
    result_release(&result);
    gate_close(gate);
    policy_release(&policy);
    table_release(&tables[BASELINE]);
    table_release(&tables[CANDIDATE]);
    return changes;
}

static void assert_statuses_survive(void (*alter)(struct scene *scene))
{
    size_t seen[STATUS_COUNT] = {0};
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        struct scene scene = draw_scene(seed);
        struct changes before = judge(&scene);
        alter(&scene);
        struct changes after = judge(&scene);
        assert_int_equal(before.verdict, after.verdict);
        for (size_t i = 0; i <= SLICES; i++) {
            seen[before.checks[i].status]++;
            if (before.checks[i].status != after.checks[i].status)
                fail_msg("seed %d, slice %zu: %s became %s", (int)seed, i,
                         status_name(before.checks[i].status), status_name(after.checks[i].status));
        }
    }
    for (enum status status = STATUS_PASS; status < STATUS_COUNT; status++)
        assert_int_equal(seen[status] > 0, status != STATUS_SKIPPED);
}

static void shuffle_rows(struct scene *scene)
{
    struct random random = {scene->count};
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
        for (uint32_t i = 1; i < scene->count; i++) {
            struct row *other = &scene->rows[side][random_below(&random, i + 1)], kept = *other;
            *other = scene->rows[side][i];
            scene->rows[side][i] = kept;
        }
    }
}

/* A rate has no unit to change. */
static void change_unit(struct scene *scene)
{
    for (size_t i = 0; i < scene->count; i++)
        if (scene->rows[BASELINE][i].value > 1)
            scene->factor = 1e-7 / 3;
}

static void use_threads(struct scene *scene)
{
    scene->options.threads = 4;
}

TEST(row_order_changes_no_status)
{
    assert_statuses_survive(shuffle_rows);
}

TEST(the_unit_changes_no_status)
{
    assert_statuses_survive(change_unit);
}

TEST(threads_change_no_status)
{
    assert_statuses_survive(use_threads);
}

TEST(a_simulation_gets_the_verdict_that_a_user_gets)
{
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        struct scene scene = draw_scene(seed);
        enum status verdict = judge(&scene).verdict;
        scene.options.verdict_only = true;
        assert_int_equal(judge(&scene).verdict, verdict);
    }
}

TEST(a_looser_tolerance_fails_nothing_new)
{
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        struct scene scene = draw_scene(seed);
        struct changes tight = judge(&scene);
        scene.fail += (double)(seed % 10 + 1);
        struct changes loose = judge(&scene);
        for (size_t i = 0; i <= SLICES; i++)
            if (loose.checks[i].status == STATUS_FAIL)
                assert_int_equal(tight.checks[i].status, STATUS_FAIL);
    }
}

static bool status_fits_interval(const struct check *check)
{
    double least = fmax(direction_is_worse(UP, check->stat.better) ? check->change.low : NAN,
                        direction_is_worse(DOWN, check->stat.better) ? -check->change.high : NAN);
    double most = decide_worst_case(check), limit = check->threshold.fail_size;
    if (check->status == STATUS_FAIL)
        return least > limit;
    if (least > limit && !check->doubt.spared)
        return false;
    if (check->doubt.unsure)
        return most > limit;
    if (check->status == STATUS_WARN)
        return least > 0 && decide_worsening(check) > check->threshold.warn_size;
    if (check->status == STATUS_IMPROVED)
        return most < 0;
    return most <= limit || (check->baseline.value == 0 && check->candidate.value == 0);
}

TEST(a_status_never_contradicts_its_interval)
{
    for (uint64_t seed = 0; seed < 4 * TRIALS; seed++) {
        struct scene scene = draw_scene(seed);
        struct changes changes = judge(&scene);
        for (const struct check *check = changes.checks; check <= changes.checks + SLICES; check++)
            if (check->test.method != METHOD_NONE && !status_fits_interval(check))
                fail_msg("seed %d: %s by %s, with %g in [%g, %g] and a limit of %g", (int)seed,
                         status_name(check->status), method_name(check->test.method),
                         check->change.estimate, check->change.low, check->change.high,
                         check->threshold.fail_size);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(row_order_changes_no_status),
        cmocka_unit_test(the_unit_changes_no_status),
        cmocka_unit_test(threads_change_no_status),
        cmocka_unit_test(a_simulation_gets_the_verdict_that_a_user_gets),
        cmocka_unit_test(a_looser_tolerance_fails_nothing_new),
        cmocka_unit_test(a_status_never_contradicts_its_interval),
    };
    return run_stats_tests(tests);
}
