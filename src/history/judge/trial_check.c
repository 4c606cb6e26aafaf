/* From a track and its band to a check's numbers and status. */
#include "history/judge/trial_private.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/text/quantity.h"
#include "stats/numeric/sample.h"

/* The candidate's runs on the track: their median, and the values that enough of them reach. */
struct position {
    double median, at_least, at_most;
};

static struct position position_of(const struct track *track, const double *values)
{
    struct sorted runs = sorted_present(values + track->past, track->count - track->past);
    size_t needed = band_runs_needed(runs.count);
    struct position position = {sorted_quantile(runs, 0.5), runs.values[runs.count - needed],
                                runs.values[needed - 1]};
    free(runs.values);
    return position;
}

/* Two runs that are both better by more than noise are the level, or undoing them would pass. */
static double choose_level(const struct trial *trial, double candidate)
{
    const struct track *track = &trial->track;
    struct level level = track->level;
    if (trial->basis == TRIAL_EXACT)
        return track->newest;
    if (trial->basis != TRIAL_BY_NOISE)
        return level.median;
    if (level.median - level.lower > track->band)
        return level.lower;
    return level.upper - level.median > track->band ? level.upper
                                                    : track_level_for(track, level, candidate);
}

/* A change in one of two series cannot be told from the opposite change in the other, on another
 * runner. So it counts only if it shows as measured too, and fails only if no runner explains it.
 */
static bool is_one_of_two(const struct trial *trial)
{
    return trial->whole && trial->whole->followers == 2;
}

/* `way` is 1 for a move up the track and -1 for one down. */
static double measured_move(const struct trial *trial, double way)
{
    return way * (position_of(&trial->track, trial->track.values).median - trial->level);
}

static enum excuse find_excuse(const struct trial *trial, double way, double reached)
{
    const struct track *track = &trial->track;
    double jump = fmin(JUMP * track->scale, track->band);
    if (way * (track->newest - trial->level) > jump &&
        way * (reached - track->newest) < fmax(JUMP * track->scale, track->harmless))
        return EXCUSE_EARLIER;
    if (is_one_of_two(trial) && measured_move(trial, way) <= track->harmless)
        return EXCUSE_RELATIVE;
    return EXCUSE_NONE;
}

void trial_decide(struct trial *trial)
{
    const struct track *track = &trial->track;
    struct position position = position_of(track, track->adjusted);
    trial->level = choose_level(trial, position.median);
    double way = position.median < trial->level ? -1 : 1;
    double reached = way > 0 ? position.at_least : position.at_most;
    bool beyond = trial->basis != TRIAL_TOO_FEW && way * (reached - trial->level) > track->band;
    if (beyond && trial->basis == TRIAL_BY_NOISE && !trial->is_counted)
        trial->excuse = find_excuse(trial, way, reached);
    trial->may_be_other =
        is_one_of_two(trial) && measured_move(trial, way) <= trial->whole->track.band;
    trial->beyond_noise = beyond && trial->excuse == EXCUSE_NONE;
}

static double change_to(const struct trial *trial, const struct check *check, double on_track)
{
    double level = trial_value(trial, trial->level), value = trial_value(trial, on_track);
    if (nearly_equal(level, value))
        return 0;
    return check->change.relative ? (value - level) / fabs(level) : value - level;
}

double trial_size(const struct trial *trial, const struct check *check, double distance)
{
    return fabs(change_to(trial, check, trial->level + distance));
}

/* A share of a level says nothing if the values lie on both sides of zero. */
static bool is_relative(const struct trial *trial, double level)
{
    for (size_t run = 0; run < trial->track.count; run++)
        if (trial_value(trial, trial->track.values[run]) * copysign(1, level) < 0)
            return false;
    return level != 0 && tolerance_at(trial->fail, level) == trial->fail.relative * fabs(level);
}

static void set_threshold(const struct trial *trial, struct check *check, struct arena *arena)
{
    const struct settings *settings = &trial->settings;
    struct threshold *threshold = &check->threshold;
    bool warn_is_set = settings->source[SETTING_WARN].file;
    double level = check->baseline.value, unit = check->change.relative ? fabs(level) : 1;
    double fail = tolerance_at(trial->fail, level) / unit;
    threshold->fail = settings->fail.text;
    threshold->fail_off = settings->fail.off;
    threshold->warn_off = warn_is_set && settings->warn.off;
    threshold->fail_size = threshold->fail_off ? NAN : fail;
    threshold->warn_size = fmin(tolerance_at(trial->warn, level) / unit, fail);
    threshold->source =
        settings->source[threshold->fail_off && warn_is_set ? SETTING_WARN : SETTING_FAIL];
    if (warn_is_set && (threshold->warn_off || threshold->fail_off || threshold->warn_size < fail))
        threshold->warn = settings->warn.text;
    else if (!isnan(level))
        threshold->warn = arena_string(
            arena,
            quantity_size(threshold->warn_size, check->change.relative, check->stat.unit).text);
}

/* Where an alarm or an improvement is in question, the band decides it, and so gives the end that
 * is towards no change. */
static void set_interval(const struct trial *trial, struct check *check, struct position position)
{
    const struct track *track = &trial->track;
    double low = position.median - track->reach, high = position.median + track->reach;
    double excused = trial->excuse == EXCUSE_NONE && !trial->may_be_other ? NAN : trial->level;
    bool rose = position.median > trial->level;
    bool in_question = check->status != STATUS_PASS &&
                       (rose || trial->beyond_noise || track->two_sided) &&
                       fabs(check->change.estimate) > check->threshold.warn_size;
    if (in_question && rose)
        low = fmin(position.at_least - track->band, excused);
    else if (in_question)
        high = fmax(position.at_most + track->band, excused);
    if (trial->is_counted) { /* a rate lies between 0 and 1 */
        low = fmax(low, fmin(trial->sign, 0));
        high = fmin(high, fmax(trial->sign, 0));
    }
    check->change.low = fmin(change_to(trial, check, low), change_to(trial, check, high));
    check->change.high = fmax(change_to(trial, check, low), change_to(trial, check, high));
}

static void set_status(const struct trial *trial, struct check *check, struct position position)
{
    const struct track *track = &trial->track;
    const struct threshold *threshold = &check->threshold;
    bool rose = position.median >= trial->level, worse = rose || track->two_sided;
    double reached = rose ? position.at_least : position.at_most;
    double proven = fabs(change_to(trial, check, reached + (rose ? -track->band : track->band)));
    bool moved = trial->beyond_noise &&
                 clearly_above(fabs(change_to(trial, check, reached)), threshold->warn_size);
    double worst = trial->sign * change_to(trial, check, position.median + track->reach);
    if (track->two_sided)
        worst = fmax(worst, -change_to(trial, check, position.median - track->reach));
    bool open = clearly_above(worst, check_tolerance(check));
    if (worse && trial->beyond_noise && !trial->may_be_other &&
        clearly_above(proven, threshold->fail_size))
        check->status = STATUS_FAIL;
    else if (worse && moved && !threshold->warn_off)
        check->status = STATUS_WARN;
    else if (open && trial->basis == TRIAL_BY_NOISE)
        check->status = STATUS_UNSURE;
    else if (!worse && moved)
        check->status = STATUS_IMPROVED;
    check->doubt.unsure = check->status == STATUS_UNSURE ||
                          (check->status == STATUS_WARN && open && !threshold->fail_off &&
                           trial->settings.unsure == ACTION_FAIL);
    if (check->doubt.unsure)
        check_raise(check, SETTING_UNSURE, trial->settings.unsure);
}

/* A logarithm and back leaves 105 as 105.00000000000003. */
static double tidy_value(const struct trial *trial, double on_track)
{
    struct number_text digits;
    double value = trial_value(trial, on_track);
    snprintf(digits.text, sizeof digits.text, "%.13g", value);
    return trial->track.logarithmic ? strtod(digits.text, NULL) : value;
}

static const double *values_in_unit(const struct trial *trial, const double *on_track,
                                    struct arena *arena)
{
    double *values = arena_array(arena, trial->track.count, sizeof *values);
    for (size_t run = 0; run < trial->track.count; run++)
        values[run] = trial_value(trial, on_track[run]);
    return values;
}

static struct trend *make_trend(const struct trial *trial, struct arena *arena)
{
    const struct track *track = &trial->track;
    double band = trial->basis == TRIAL_TOO_FEW ? NAN : trial->sign * track->band;
    struct trend *trend = arena_array(arena, 1, sizeof *trend);
    *trend = (struct trend){.names = trial->run_names,
                            .values = trial->measured ? trial->measured
                                                      : values_in_unit(trial, track->values, arena),
                            .adjusted = values_in_unit(trial, track->adjusted, arena),
                            .past_count = track->past,
                            .count = track->count,
                            .level = tidy_value(trial, trial->level),
                            .low = trial_value(trial, trial->level - band),
                            .high = trial_value(trial, trial->level + band)};
    return trend;
}

static void describe_side(struct side *side, const double *values, size_t count, double value)
{
    struct sorted runs = sorted_present(values, count);
    struct sample sample = sample_describe(runs.values, runs.count);
    side->present = runs.count;
    side->n = side->rows = runs.count;
    side->value = value;
    side->mean = sample.mean;
    side->sd = sample.sd;
    side->median = sample.median;
    free(runs.values);
}

static void set_subject(const struct trial *trial, struct check *check, struct arena *arena)
{
    const struct series *form = &trial->form;
    bool is_mean = strcmp(form->stat, "mean") == 0;
    bool is_rate = is_mean && form->unit && strcmp(form->unit, UNIT_RATE) == 0;
    check->subject = (struct subject){.metric = form->metric, .slice = form->slice};
    check->stat.name = is_rate ? "rate" : arena_string(arena, form->stat);
    check->stat.form = is_rate ? FORM_RATE : is_mean ? FORM_MEAN : FORM_OTHER;
    check->stat.unit = form->unit;
    check->stat.better = trial->settings.better;
}

static void set_test(const struct trial *trial, struct check *check)
{
    static const char *const reasons[] = {
        [TRIAL_BY_NOISE] = "against the noise between past runs",
        [TRIAL_EXACT] = "an exact count, against the last run",
        [TRIAL_OBSERVED] = "judged as observed",
        [TRIAL_TOO_FEW] = "too few runs",
    };
    check->test.why = reasons[trial->basis];
    check->test.method = trial->basis == TRIAL_BY_NOISE ? METHOD_HISTORY : METHOD_NONE;
}

void trial_fill(const struct trial *trial, struct check *check, struct arena *arena)
{
    const struct track *track = &trial->track;
    struct position position = position_of(track, track->adjusted);
    const struct trend *trend = check->trend = make_trend(trial, arena);
    set_subject(trial, check, arena);
    set_test(trial, check);
    describe_side(&check->baseline, trend->values, track->past, trend->level);
    describe_side(&check->candidate, trend->values + track->past, track->count - track->past,
                  tidy_value(trial, position.median));
    check->change.relative = is_relative(trial, trend->level);
    check->change.estimate = isnan(trend->level) ? NAN : change_to(trial, check, position.median);
    set_threshold(trial, check, arena);
    if (trial->basis != TRIAL_TOO_FEW && !threshold_is_off(&check->threshold))
        set_status(trial, check, position);
    if (trial->basis == TRIAL_BY_NOISE)
        set_interval(trial, check, position);
}
