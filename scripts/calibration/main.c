/* The calibration harness: scripts/calibration/run builds and runs it. */
#include <gsl/gsl_errno.h>
#include <stdio.h>
#include <string.h>

#include "base/system/parallel.h"
#include "base/text/names.h"
#include "stats/numeric/distributions.h"
#include "study.h"
#include "trial.h"

/* With some two thousand cells, a promise that holds looks broken in one run of fifty at worst. */
static const double BEYOND_ERROR = 1e-5;

/* A cell stops early once it is this certain to keep its promise. */
static const double SETTLED = 0.02;

bool share_is_above(struct share share, double chance)
{
    return binomial_tail((double)share.hits, (double)share.runs, chance) < BEYOND_ERROR;
}

bool share_is_below(struct share share, double chance)
{
    return share_is_above((struct share){share.runs - share.hits, share.runs}, 1 - chance);
}

bool share_is_open(struct share share, double chance, size_t most)
{
    double runs = (double)share.runs;
    return share.runs < most &&
           (share.runs < most / 10 ||
            binomial_tail(runs - (double)share.hits, runs, 1 - chance) > SETTLED);
}

bool study_includes(const struct study_options *study, const char *shape)
{
    return !study->shape || strstr(shape, study->shape);
}

bool study_broken(const char *what, const char *where, struct share share)
{
    fprintf(stderr, "BROKEN: %s: %s: %.1f%% of %zu runs\n", what, where, share_percent(share),
            share.runs);
    return false;
}

static const struct {
    const char *name;
    bool (*run)(const struct study_options *study);
} studies[] = {
    {"alarms", study_alarms}, {"coverage", study_coverage}, {"power", study_power},
    {"forks", study_forks},   {"looks", study_looks},       {"budget", study_budget},
    {"scores", study_scores}, {"hard", study_hard_cases},   {"steps", study_steps},
    {"golden", study_golden},
};

static bool is_study(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(studies); i++)
        if (strcmp(name, studies[i].name) == 0)
            return true;
    return false;
}

int main(int count, char **arguments)
{
    struct study_options study = {.timings = "scripts/calibration/hyperfine.csv",
                                  .threads = parallel_processors()};
    struct names chosen = {0};
    for (int i = 1; i < count; i++) {
        if (strcmp(arguments[i], "--quick") == 0)
            study.quick = true;
        else if (strcmp(arguments[i], "--small") == 0)
            study.small = true;
        else if (strcmp(arguments[i], "-v") == 0)
            study.verbose = true;
        else if (strcmp(arguments[i], "--shape") == 0 && i + 1 < count)
            study.shape = arguments[++i];
        else if (strcmp(arguments[i], "--forks") == 0 && i + 1 < count)
            study.forks = arguments[++i];
        else if (strcmp(arguments[i], "--timings") == 0 && i + 1 < count)
            study.timings = arguments[++i];
        else if (is_study(arguments[i]))
            names_add(&chosen, arguments[i]);
        else
            harness_stop("unknown argument; the head of scripts/calibration/run has the usage");
    }
    gsl_set_error_handler_off();
    bool held = true;
    for (size_t i = 0; i < COUNT_OF(studies); i++) {
        if (!chosen.count || names_contain(&chosen, studies[i].name))
            held &= studies[i].run(&study);
        fflush(stdout);
    }
    names_release(&chosen);
    puts(held ? "The promises held." : "A promise is broken.");
    return !held;
}
