/* A score is an error over its series' scale. Each past run has a worst score, and the bar is a
 * high quantile of those, so it allows for the number of series, their correlation and their tails
 * with a model of none. A past score is taken on a scale that its own run has no part in.
 *
 * Few runs cannot show a high quantile, so the top quarter of the n worst scores is taken as an
 * exponential tail, of their logarithms or of themselves. With k excesses that sum to S over the
 * next score u, a new run's passes u + x with the chance (k + 1) / (n + 1) (1 + x / S)^-k, which
 * allows for S being an estimate. */
#include "history/judge/band.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "stats/numeric/distributions.h"

/* Shares of alpha. One run gets less than is left for it, as real runners also drift. */
static const double ONE_RUN_SHARE = 0.5, SEVERAL_RUNS_SHARE = 0.8, SHARED_SHARE = 0.2;

/* The tail has at least this many excesses, and as many again of the size that real histories show,
 * which steady a short one. No excess counts for more than MOST_EXCESS, or one broken run would
 * blind every check. */
enum { FEWEST_EXCESSES = 4 };
static const double USUAL_EXCESS = 0.3, MOST_EXCESS = 1;

/* The weight of the median series' variance in each one's own. */
static const double POOLED_WEIGHT = 0.25;

/* A series that has spiked will again, so its scale is at least this share of its worst error. A
 * lone spike counts as at most MOST_LONE_SPIKE times the next. */
static const double SPIKE_SHARE = 0.5, MOST_LONE_SPIKE = 3;

/* With this many series, the upper quartile of a run's errors shows how unsettled that run was. */
enum { FEWEST_FOR_UNREST = 5 };
/* In noise units; less means that most series are constant. */
static const double LEAST_USUAL_UNREST = 0.25;

enum { BISECTIONS = 50 };

struct tail {
    bool heavy;
    double threshold, chance; /* the chance of a score above the threshold */
    double sum, count;        /* of the excesses */
};

/* A bar is never inside the noise of one series, which is a score of 1. */
static struct tail fit_tail(const double *worst_scores, size_t past, bool heavy)
{
    struct sorted scores = sorted_present(worst_scores, past);
    size_t k = scores.count / 4 > FEWEST_EXCESSES ? scores.count / 4 : FEWEST_EXCESSES;
    struct tail tail = {.heavy = heavy,
                        .threshold = fmax(scores.values[scores.count - k - 1], 1),
                        .chance = (double)(k + 1) / (double)(scores.count + 1),
                        .sum = FEWEST_EXCESSES * USUAL_EXCESS,
                        .count = (double)(k + FEWEST_EXCESSES)};
    for (size_t i = scores.count - k; i < scores.count; i++) {
        double ratio = fmin(fmax(scores.values[i] / tail.threshold, 1), exp(MOST_EXCESS));
        tail.sum += heavy ? log(ratio) : ratio - 1;
    }
    free(scores.values);
    return tail;
}

static double tail_bar(const struct tail *tail, double chance)
{
    double excess = tail->sum * (pow(fmax(tail->chance / chance, 1), 1 / tail->count) - 1);
    return tail->threshold * (tail->heavy ? exp(excess) : 1 + excess);
}

size_t band_runs_needed(size_t runs)
{
    return runs - runs / 4;
}

/* The chance for each run at which enough of them are beyond the bar with the chance `level`. */
static double chance_for_each(size_t runs, double level)
{
    double low = 0, high = 1;
    for (int i = 0; runs > 1 && i < BISECTIONS; i++) {
        double middle = (low + high) / 2;
        bool too_likely =
            binomial_tail((double)band_runs_needed(runs), (double)runs, middle) > level;
        *(too_likely ? &high : &low) = middle;
    }
    return runs > 1 ? low : level;
}

static size_t candidate_runs(const struct track *track)
{
    return count_present(track->values + track->past, track->count - track->past);
}

/* Noise on the better side has no spikes, so Student's t serves. */
static void set_reach(struct track *track, double alpha)
{
    double sd = track->noise / gsl_cdf_ugaussian_Pinv((1 + NOISE_QUANTILE) / 2);
    double degrees = (double)count_present(track->errors, track->past) - 1;
    track->reach = sd * student_critical(alpha / 2, degrees);
}

static double size_of(const struct track *track, double error)
{
    return track->two_sided ? fabs(error) : error;
}

static double own_noise(const struct track *track, size_t run)
{
    bool among_largest = run < track->past && fabs(track->errors[run]) >= track->noise;
    return fmax(among_largest ? track->noise_but_one : track->noise, track->least_noise);
}

/* Series whose scores are compared with one bar. */
struct family {
    struct tracks tracks;
    size_t past, count;
    double typical_noise; /* NaN unless the tracks are logarithmic, and so on one scale */
    double *unrest;       /* by run: what its errors are divided by, at least 1 */
    double *worst_scores; /* by past run */
};

/* As it would be without that run. */
static double pooled_noise(const struct family *family, const struct track *track, size_t run)
{
    double own = own_noise(track, run), typical = family->typical_noise;
    if (isnan(typical))
        return own;
    return sqrt((1 - POOLED_WEIGHT) * own * own + POOLED_WEIGHT * typical * typical);
}

static double error_at_run(const struct track *track, size_t run)
{
    if (run < track->past)
        return track->errors[run];
    return track->adjusted[run] - track_level_for(track, track->level, track->adjusted[run]);
}

/* On some runners every benchmark strays further. Half of that is allowed for, on a log scale, and
 * never more than the past has shown, as a change to many benchmarks looks the same. */
static void measure_unrest(struct family *family, double *scratch)
{
    struct tracks tracks = family->tracks;
    for (size_t run = 0; run < family->count; run++) {
        for (size_t i = 0; i < tracks.count; i++)
            scratch[i] = fabs(error_at_run(tracks.items[i], run)) /
                         pooled_noise(family, tracks.items[i], family->past);
        bool shows = !isnan(family->typical_noise) &&
                     count_present(scratch, tracks.count) >= FEWEST_FOR_UNREST;
        family->unrest[run] = shows ? quantile_of_present(scratch, tracks.count, 0.75) : NAN;
    }
    double usual = fmax(quantile_of_present(family->unrest, family->past, 0.5), LEAST_USUAL_UNREST);
    double most = fmax(quantile_of_present(family->unrest, family->past, 1), usual);
    for (size_t run = 0; run < family->count; run++)
        family->unrest[run] = sqrt(fmin(fmax(family->unrest[run], usual), most) / usual);
}

static void score_track(struct family *family, struct track *track)
{
    double worst = 0, second = 0;
    for (size_t run = 0; run < family->past; run++) {
        double size = size_of(track, track->errors[run]) / family->unrest[run];
        second = size > worst ? worst : fmax(second, size);
        worst = fmax(worst, size);
    }
    double noise = pooled_noise(family, track, family->past);
    double spike = fmin(worst, MOST_LONE_SPIKE * fmax(noise, second));
    track->scale = fmax(noise, SPIKE_SHARE * spike);
    for (size_t run = 0; run < family->past; run++) {
        double error = size_of(track, track->errors[run]), size = error / family->unrest[run];
        double scale =
            fmax(pooled_noise(family, track, run), SPIKE_SHARE * (size >= spike ? second : spike));
        family->worst_scores[run] =
            fmax(family->worst_scores[run], error < track->harmless ? 0 : size / scale);
    }
}

static double *no_scores(size_t past)
{
    double *scores = memory_array(past, sizeof *scores);
    for (size_t run = 0; run < past; run++)
        scores[run] = NAN;
    return scores;
}

static struct family family_open(struct tracks tracks)
{
    const struct track *first = tracks.items[0];
    struct family family = {tracks,
                            first->past,
                            first->count,
                            NAN,
                            memory_array(first->count, sizeof(double)),
                            no_scores(first->past)};
    double *scratch = memory_array(tracks.count, sizeof *scratch);
    for (size_t i = 0; i < tracks.count; i++)
        scratch[i] = own_noise(tracks.items[i], family.past);
    if (first->logarithmic)
        family.typical_noise = quantile_of_present(scratch, tracks.count, 0.5);
    measure_unrest(&family, scratch);
    free(scratch);
    return family;
}

static void set_family(struct tracks tracks, double alpha, double share)
{
    struct family family = family_open(tracks);
    for (size_t i = 0; i < tracks.count; i++)
        score_track(&family, tracks.items[i]);
    struct tail tail = fit_tail(family.worst_scores, family.past, true);
    double unrest =
        quantile_of_present(family.unrest + family.past, family.count - family.past, 0.5);
    for (size_t i = 0; i < tracks.count; i++) {
        struct track *track = tracks.items[i];
        size_t runs = candidate_runs(track);
        double level = alpha * share * (runs > 1 ? SEVERAL_RUNS_SHARE : ONE_RUN_SHARE);
        track->band = tail_bar(&tail, chance_for_each(runs, level)) * track->scale * unrest;
        set_reach(track, alpha);
    }
    free(family.unrest);
    free(family.worst_scores);
}

/* A count that is nearly always 0 scores very high whenever it is not. Such series cannot take
 * logarithms, so those that cannot have a bar of their own, and do not raise that of the times. */
void band_set_own(struct tracks tracks, double alpha)
{
    struct tracks families[2] = {{0}};
    for (size_t i = 0; i < tracks.count; i++) {
        struct tracks *family = &families[tracks.items[i]->logarithmic];
        *ARRAY_APPEND(family->items, family->count) = tracks.items[i];
    }
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        if (families[i].count)
            set_family(families[i], alpha, families[1 - i].count ? 0.5 : 1);
        free(families[i].items);
    }
}

/* A pool has only so many kinds of runner, so this tail is the lighter one. */
void band_set_shared(struct tracks tracks, double alpha)
{
    if (!tracks.count)
        return;
    size_t past = tracks.items[0]->past;
    double *worst_scores = no_scores(past);
    for (size_t i = 0; i < tracks.count; i++) {
        const struct track *track = tracks.items[i];
        for (size_t run = 0; run < past; run++)
            worst_scores[run] =
                fmax(worst_scores[run], size_of(track, track->errors[run]) / own_noise(track, run));
    }
    struct tail tail = fit_tail(worst_scores, past, false);
    for (size_t i = 0; i < tracks.count; i++) {
        struct track *track = tracks.items[i];
        double chance = chance_for_each(candidate_runs(track), alpha * SHARED_SHARE);
        track->scale = own_noise(track, past);
        track->band = tail_bar(&tail, chance) * track->scale;
        set_reach(track, alpha);
    }
    free(worst_scores);
}
