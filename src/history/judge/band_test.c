#include "base/testing.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#include "base/compiler.h"
#include "history/judge/band.h"

enum { MOST_SERIES = 20, MOST_RUNS = 64 };
static const double ALPHA = 0.05;

struct suite {
    struct track tracks[MOST_SERIES], *pointers[MOST_SERIES];
    double values[MOST_SERIES][MOST_RUNS], errors[MOST_SERIES][MOST_RUNS];
};

static void set_bands(struct suite *suite, size_t series, size_t past, size_t count)
{
    for (size_t i = 0; i < series; i++) {
        suite->tracks[i] = (struct track){.values = suite->values[i],
                                          .adjusted = suite->values[i],
                                          .errors = suite->errors[i],
                                          .past = past,
                                          .count = count,
                                          .logarithmic = true,
                                          .least_noise = 0.004};
        suite->pointers[i] = &suite->tracks[i];
        track_fit(&suite->tracks[i]);
    }
    band_set_own((struct tracks){suite->pointers, series}, ALPHA);
}

/* With no noise the scale is the least noise and every excess is 0. So of 60 runs, k is 15 + 4 and
 * S is 4 x 0.3, and the bar is exp(S ((16 / 61 / 0.025)^(1 / 19) - 1)) = 1.1712044. */
TEST(a_constant_series_has_the_band_of_the_formula)
{
    struct suite suite = {0};
    set_bands(&suite, 1, 60, 61);
    assert_close(suite.tracks[0].band, 0.004 * 1.1712044, 1e-6);
    assert_true(suite.tracks[0].reach == 0);
}

static bool raises_alarm(const struct suite *suite, size_t series)
{
    for (const struct track *track = suite->tracks; track < suite->tracks + series; track++) {
        size_t beyond = 0;
        for (size_t run = track->past; run < track->count; run++)
            beyond += track->values[run] - track->level.upper > track->band;
        if (beyond >= band_runs_needed(track->count - track->past))
            return true;
    }
    return false;
}

struct design {
    size_t series, past, new_runs;
    double spikes; /* the share of values that are 10% to 50% higher */
};

static double alarm_rate(struct design design, gsl_rng *random)
{
    enum { TRIALS = 600 };
    struct suite suite;
    size_t alarms = 0, count = design.past + design.new_runs;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        for (size_t i = 0; i < design.series; i++)
            for (size_t run = 0; run < count; run++)
                suite.values[i][run] =
                    gsl_ran_gaussian(random, 0.03) +
                    (gsl_rng_uniform(random) < design.spikes ? gsl_ran_flat(random, 0.1, 0.5) : 0);
        set_bands(&suite, design.series, design.past, count);
        alarms += raises_alarm(&suite, design.series);
    }
    return (double)alarms / TRIALS;
}

TEST(unchanged_series_stay_within_alpha)
{
    static const struct design designs[] = {
        {1, 8, 1, 0},      {1, 60, 1, 0}, {20, 8, 1, 0},     {20, 60, 1, 0}, {1, 60, 1, 0.05},
        {20, 60, 1, 0.05}, {1, 60, 2, 0}, {20, 60, 2, 0.05}, {20, 20, 4, 0}, {1, 8, 2, 0},
    };
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    for (size_t i = 0; i < COUNT_OF(designs); i++)
        assert_true(alarm_rate(designs[i], random) <= ALPHA);
    gsl_rng_free(random);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_constant_series_has_the_band_of_the_formula),
        cmocka_unit_test(unchanged_series_stay_within_alpha),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
