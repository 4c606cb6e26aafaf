/* Each test calibrates one sample, and then gates new samples from the true distribution, made
 * worse by the predicted size, to see whether 80% of them are caught. The samples are large, since
 * one of 50 misjudges its own sd by enough to move the power by 8 points. */
#include "calibrate/calibrate.h"

#include <gsl/gsl_cdf.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/testing.h"
#include "base/text/number.h"
#include "stats/numeric/random.h"

enum { TRIALS = 500, SLICES = 4 };
static const double PROMISED_WITHIN = 0.1;

/* The `group` of a row is its number over `group_size`. */
struct world {
    double (*draw)(struct random *random, double worsening);
    size_t rows, group_size;
    const char *flag; /* what the groups are to the gate, or NULL */
    double group_sd;  /* of a factor that a group's rows share */
};

static double deviate(struct random *random)
{
    return gsl_cdf_ugaussian_Pinv(random_unit(random));
}

static double normal(struct random *random, double worsening)
{
    return (100 + 15 * deviate(random)) * (1 + worsening);
}

static double skewed(struct random *random, double worsening)
{
    return exp(0.25 * deviate(random)) * (1 + worsening);
}

static double heavy(struct random *random, double worsening)
{
    return exp(deviate(random)) * (1 + worsening);
}

static double spiky(struct random *random, double worsening)
{
    return normal(random, worsening) * (random_unit(random) < 0.05 ? 10 : 1);
}

static double failing(struct random *random, double worsening)
{
    return random_unit(random) < 0.3 * (1 + worsening);
}

static bool has_flag(const struct world *world, const char *flag)
{
    return world->flag && strcmp(world->flag, flag) == 0;
}

/* A case keeps its factor from run to run, and only the first slice gets worse. */
static void fill(struct table *table, const struct world *world, double worsening,
                 struct random *random)
{
    struct column *values = table_add_column(table, "value");
    struct column *groups = table_add_column(table, "group");
    values->numbers = memory_array(world->rows, sizeof *values->numbers);
    groups->labels = memory_array(world->rows, sizeof *groups->labels);
    table_add_file(table, "world", "test");
    struct random cases = {0}, *factors = has_flag(world, "--pair-by") ? &cases : random;
    double factor = 1;
    for (size_t row = 0; row < world->rows; row++) {
        size_t group = row / world->group_size;
        if (row % world->group_size == 0) {
            struct number_text name = number_exact((double)group);
            dictionary_add(&groups->texts, name.text, strlen(name.text));
            factor = exp(world->group_sd * deviate(factors));
        }
        groups->labels[row] = (uint32_t)group;
        values->numbers[row] =
            factor * world->draw(random, group && has_flag(world, "--slice-by") ? 0 : worsening);
        table_count_row(table, 0);
    }
}

static void make_policy(struct policy *policy, const struct world *world)
{
    struct error error;
    policy_init(policy);
    assert_true(policy_set_flag(policy, "--metric", "value", &error));
    assert_true(policy_set_flag(policy, "--better", "lower", &error));
    assert_true(!world->flag || policy_set_flag(policy, world->flag, "group", &error));
    assert_true(!has_flag(world, "--slice-by") ||
                policy_set_flag(policy, "--overall", "false", &error));
    assert_true(policy_finish(policy, &error));
}

static double true_power(const struct policy *policy, const struct world *world, double worsening,
                         enum status wanted)
{
    struct error error;
    struct gate *gate = gate_open(policy, &error);
    struct random random = {wanted};
    double caught = 0;
    for (size_t i = 0; i < TRIALS; i++) {
        struct table baseline = {0}, candidate = {0};
        struct result result = {0};
        fill(&baseline, world, 0, &random);
        fill(&candidate, world, worsening, &random);
        assert_true(
            gate_judge(gate, (struct gate_sides){&baseline, &candidate},
                       &(struct gate_options){.seed = i, .threads = 1, .verdict_only = true},
                       &result, &error));
        caught += result.verdict >= wanted;
        result_release(&result);
        table_release(&baseline);
        table_release(&candidate);
    }
    gate_close(gate);
    return caught / TRIALS;
}

/* PILOT_SEED picks another sample, to see how the figures vary. */
static struct sensitivity predict(const struct policy *policy, const struct world *world)
{
    const char *seed = getenv("PILOT_SEED");
    struct random random = random_stream(seed ? strtoull(seed, NULL, 10) : 1, world->rows);
    struct table pilot = {0};
    struct calibration calibration = {0};
    struct error error;
    fill(&pilot, world, 0, &random);
    assert_true(calibrate(
        &calibration, policy, &pilot,
        &(struct calibrate_options){.seed = 1, .threads = 1, .meter = &(struct meter){0}}, &error));
    const struct false_alarms *counts = &calibration.false_alarms;
    assert_true((double)counts->alarms <= policy->alpha * (double)counts->splits);
    struct sensitivity first = calibration.checks[0];
    calibration_release(&calibration);
    table_release(&pilot);
    return first;
}

static void assert_prediction_holds(const char *name, struct world world)
{
    struct policy policy;
    make_policy(&policy, &world);
    struct sensitivity predicted = predict(&policy, &world);
    if (has_flag(&world, "--pair-by")) {
        world.rows /= 2;
        world.group_size /= 2;
    }
    double warns = true_power(&policy, &world, predicted.warns, STATUS_WARN);
    double fails = true_power(&policy, &world, predicted.fails, STATUS_FAIL);
    policy_release(&policy);
    print_message("# %s: %.0f%% warn at %.1f%%, %.0f%% fail at %.1f%%\n", name, 100 * warns,
                  100 * predicted.warns, 100 * fails, 100 * predicted.fails);
    assert_true(fabs(warns - CALIBRATE_POWER) <= PROMISED_WITHIN);
    assert_true(fabs(fails - CALIBRATE_POWER) <= PROMISED_WITHIN);
}

TEST(power_is_as_predicted_for_each_shape)
{
    assert_prediction_holds("normal", (struct world){normal, 600, .group_size = 600});
    assert_prediction_holds("skewed", (struct world){skewed, 600, .group_size = 600});
    assert_prediction_holds("heavy", (struct world){heavy, 600, .group_size = 600});
    assert_prediction_holds("spiky", (struct world){spiky, 600, .group_size = 600});
    assert_prediction_holds("rate", (struct world){failing, 600, .group_size = 600});
}

TEST(power_is_as_predicted_for_clusters)
{
    assert_prediction_holds("clusters", (struct world){normal, 1200, 3, "--cluster-by", 0.1});
}

TEST(power_is_as_predicted_for_pairs)
{
    assert_prediction_holds("pairs", (struct world){normal, 1000, 2, "--pair-by", 0.3});
}

TEST(power_is_as_predicted_for_one_slice_among_several)
{
    assert_prediction_holds("slices",
                            (struct world){normal, (size_t)SLICES * 400, 400, "--slice-by", 0});
}

TEST(power_is_as_predicted_beyond_the_simulated_size)
{
    assert_prediction_holds("large", (struct world){normal, 3000, .group_size = 3000});
}

TEST(the_n_needed_catches_a_worsening_of_the_tolerance)
{
    struct world world = {normal, 600, .group_size = 600};
    struct policy policy;
    make_policy(&policy, &world);
    struct sensitivity predicted = predict(&policy, &world);
    world.rows = world.group_size = predicted.needed;
    double warns = true_power(&policy, &world, predicted.tolerance, STATUS_WARN);
    policy_release(&policy);
    print_message("# needed: %.0f%% warn at n = %zu\n", 100 * warns, predicted.needed);
    assert_true(fabs(warns - CALIBRATE_POWER) <= PROMISED_WITHIN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(power_is_as_predicted_for_each_shape),
        cmocka_unit_test(power_is_as_predicted_for_clusters),
        cmocka_unit_test(power_is_as_predicted_for_pairs),
        cmocka_unit_test(power_is_as_predicted_for_one_slice_among_several),
        cmocka_unit_test(power_is_as_predicted_beyond_the_simulated_size),
        cmocka_unit_test(the_n_needed_catches_a_worsening_of_the_tolerance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
