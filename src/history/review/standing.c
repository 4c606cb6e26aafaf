/* From a series' levels to its status. A worsening stands while the last level is worse than any
 * earlier one since the newest acceptance, so that neither a gain nor creep can hide it. */
#include "history/review/course_private.h"

#include "stats/numeric/distributions.h"
#include "stats/numeric/sample.h"

/* The band of a chart, in sds. */
static const double BAND_SDS = 2;

/* What holds in this many of the newest runs is no accident: a worsening, or an absence. */
enum { LASTING_RUNS = 3 };

struct judging {
    const struct course *course;
    struct series_review *series;
    size_t runs;
    double critical; /* Student's t for an interval */
};

/* A move from one level. `worsening` is its size on the side that counts as worse, and `proven` the
 * least that its interval allows; both are in the unit. */
struct move {
    struct change change;
    double from, worsening, proven;
};

static bool is_past(double size, struct tolerance tolerance, double level)
{
    return clearly_above(size, tolerance_at(tolerance, level));
}

/* A share of a level says nothing if that is zero, or if the move crosses zero. */
static struct move measure_move(const struct course *course, double from, double to, double margin)
{
    double start = course_value(course, from), end = course_value(course, to);
    double one = course_value(course, to - margin) - start;
    double other = course_value(course, to + margin) - start;
    bool relative = start != 0 && end * copysign(1, start) >= 0 &&
                    tolerance_at(course->fail, start) == course->fail.relative * fabs(start);
    double unit = relative ? fabs(start) : 1;
    double way = copysign(1, course->settings.better == BETTER_SAME ? end - start : course->factor);
    return (struct move){
        .change = {relative, (end - start) / unit, fmin(one, other) / unit,
                   fmax(one, other) / unit},
        .from = start,
        .worsening = way * (end - start),
        .proven = fmin(way * one, way * other),
    };
}

/* Where the runners' own level changed in between, the doubt about that counts too. */
static struct move move_between(const struct judging *judging, size_t earlier, size_t later)
{
    const struct course *course = judging->course;
    const struct segment *from = &course->levels.segments[earlier];
    const struct segment *to = &course->levels.segments[later];
    double error = hypot(from->error, to->error);
    if (course->runner) {
        const struct segment *then = levels_at(course->runner, from->last);
        const struct segment *now = levels_at(course->runner, to->first);
        if (then != now)
            error = hypot(error, course->loading * hypot(then->error, now->error));
    }
    return measure_move(course, from->level, to->level, judging->critical * error);
}

static bool warn_is_off(const struct settings *settings)
{
    return settings->source[SETTING_WARN].file && settings->warn.off;
}

static enum status status_of(const struct course *course, struct move move)
{
    if (!course->settings.fail.off && is_past(move.proven, course->fail, move.from))
        return STATUS_FAIL;
    if (is_past(-move.worsening, course->warn, move.from))
        return STATUS_IMPROVED;
    if (warn_is_off(&course->settings))
        return !course->settings.fail.off && is_past(move.worsening, course->fail, move.from)
                   ? STATUS_UNSURE
                   : STATUS_PASS;
    if (!is_past(move.worsening, course->warn, move.from))
        return STATUS_PASS;
    return move.proven > 0 ? STATUS_WARN : STATUS_UNSURE;
}

static void describe_plateaus(const struct judging *judging, struct arena *arena)
{
    const struct course *course = judging->course;
    struct series_review *series = judging->series;
    series->plateaus = arena_array(arena, course->levels.count, sizeof *series->plateaus);
    for (size_t k = 0; k < course->levels.count; k++) {
        const struct segment *segment = &course->levels.segments[k];
        double one = course_value(course, segment->level - BAND_SDS * segment->noise);
        double other = course_value(course, segment->level + BAND_SDS * segment->noise);
        double value = course->series->exact ? series->values[segment->first]
                                             : course_value(course, segment->level);
        series->plateaus[k] = (struct plateau){segment->first, segment->last, value,
                                               fmin(one, other), fmax(one, other)};
    }
}

static void describe_steps(const struct judging *judging, struct arena *arena)
{
    const struct course *course = judging->course;
    struct series_review *series = judging->series;
    series->step_count = course->levels.count - 1;
    series->steps = arena_array(arena, series->step_count, sizeof *series->steps);
    for (size_t i = 0; i < series->step_count; i++) {
        const struct segment *after = &course->levels.segments[i + 1];
        struct move move = move_between(judging, i, i + 1);
        series->steps[i] = (struct step){
            .earliest = after->earliest,
            .latest = after->latest,
            .change = move.change,
            .worse = move.worsening > 0,
            .small = !is_past(fabs(move.worsening), course->warn, move.from),
            .accepted = series->accepted && series->accepted->run >= after->first,
        };
    }
}

/* From its level to one run, with the margin that noise allows over all runs and series. */
static struct move move_to_run(const struct course *course, size_t run)
{
    const struct segment *segment = levels_at(&course->levels, run);
    return measure_move(course, segment->level, course->adjusted[run],
                        course->levels.bar * segment->noise);
}

static bool is_far_off(const struct course *course, size_t run)
{
    if (isnan(course->adjusted[run]))
        return false;
    struct move move = move_to_run(course, run);
    return (move.change.low > 0 || move.change.high < 0) &&
           is_past(fabs(move.worsening), course->warn, move.from);
}

/* The newest runs are no spikes until one has come back. */
static void find_spikes(const struct judging *judging, struct arena *arena)
{
    const struct course *course = judging->course;
    struct series_review *series = judging->series;
    size_t end = last_plateau(series)->last + 1, count = 0;
    while (end && (isnan(course->adjusted[end - 1]) || is_far_off(course, end - 1)))
        end--;
    for (size_t run = 0; run < end; run++)
        count += is_far_off(course, run);
    series->spikes = arena_array(arena, count, sizeof *series->spikes);
    for (size_t run = 0; series->spike_count < count; run++)
        if (is_far_off(course, run))
            series->spikes[series->spike_count++] = run;
}

static void find_acceptance(const struct judging *judging, struct arena *arena)
{
    const struct series *stored = judging->course->series;
    struct accepted_level *newest = NULL;
    for (size_t i = 0; i < stored->accepted_count; i++) {
        if (newest && stored->accepted[i].run < newest->run)
            continue;
        newest = arena_array(arena, 1, sizeof *newest);
        *newest = (struct accepted_level){stored->accepted[i].run, stored->accepted[i].note};
    }
    judging->series->accepted = newest;
}

static void set_threshold(const struct judging *judging, struct move move)
{
    const struct course *course = judging->course;
    double unit = move.change.relative ? fabs(move.from) : 1;
    judging->series->threshold = (struct threshold){
        .fail_off = course->settings.fail.off,
        .warn_off = warn_is_off(&course->settings),
        .fail_size = course->settings.fail.off ? NAN : tolerance_at(course->fail, move.from) / unit,
        .warn_size =
            warn_is_off(&course->settings) ? NAN : tolerance_at(course->warn, move.from) / unit,
    };
}

static void adopt_move(const struct judging *judging, struct move move, enum status status)
{
    judging->series->change = move.change;
    judging->series->status = status;
    set_threshold(judging, move);
}

/* The reference is the first level that counts, unless a later one shows a worsening, or more. */
static void choose_reference(const struct judging *judging)
{
    const struct course *course = judging->course;
    struct series_review *series = judging->series;
    size_t run = series->accepted ? series->accepted->run : 0, last = series->step_count;
    size_t first = (size_t)(levels_at(&course->levels, run) - course->levels.segments);
    double level = course->levels.segments[last].level, proven = -INFINITY;
    series->reference = last;
    adopt_move(judging, measure_move(course, level, level, NAN), STATUS_PASS);
    for (size_t k = first; k < last; k++) {
        struct move move = move_between(judging, k, last);
        enum status status = status_of(course, move);
        bool is_worse =
            status > series->status || (status == series->status && move.proven > proven);
        if (k > first && !(status >= STATUS_UNSURE && is_worse))
            continue;
        series->reference = k;
        proven = move.proven;
        adopt_move(judging, move, status);
    }
    series->story = series->reference == last ? STORY_FLAT : STORY_STEPS;
}

static bool goes_along(const struct series_review *series, struct move move)
{
    return move.change.estimate * series->change.estimate > 0;
}

/* A step that was undone is not to blame, although an earlier one may be. */
static void blame_steps(const struct judging *judging)
{
    struct series_review *series = judging->series;
    const struct course *course = judging->course;
    struct tolerance broken = series->status == STATUS_FAIL ? course->fail : course->warn;
    bool creeps = true;
    for (size_t i = series->reference; i < series->step_count; i++) {
        struct move move = move_between(judging, i, i + 1);
        struct move since = move_between(judging, i, series->step_count);
        series->steps[i].stands =
            goes_along(series, move) && goes_along(series, since) && since.proven > 0;
        creeps = creeps && !(series->steps[i].stands && is_past(move.worsening, broken, move.from));
    }
    if (creeps)
        series->story = STORY_CREEP;
}

/* The mildest status among the newest runs that nobody has accepted; a pass if there are too few.
 */
static enum status status_of_newest(const struct judging *judging, size_t count)
{
    const struct series_review *series = judging->series;
    size_t first = series->accepted ? series->accepted->run + 1 : 0;
    enum status mildest = STATUS_FAIL;
    for (size_t run = judging->runs; count && run-- > first;) {
        if (isnan(series->values[run]))
            continue;
        enum status status = status_of(judging->course, move_to_run(judging->course, run));
        mildest = status < mildest ? status : mildest;
        count--;
    }
    return count ? STATUS_PASS : mildest;
}

/* Runs that get worse and worse form no level, so it is enough that each is off the old one. */
static void check_newest(const struct judging *judging)
{
    struct series_review *series = judging->series;
    if (status_of_newest(judging, 1) < STATUS_WARN)
        return;
    enum status lasting = status_of_newest(judging, LASTING_RUNS);
    adopt_move(judging, move_to_run(judging->course, last_plateau(series)->last),
               lasting >= STATUS_WARN ? lasting : STATUS_UNSURE);
    series->story = lasting >= STATUS_WARN ? STORY_UNSETTLED : STORY_NEWEST;
    series->reference = series->step_count;
}

/* A series that has had so long a gap before may only be waiting its turn. */
static bool is_gone(const struct judging *judging)
{
    const struct series_review *series = judging->series;
    size_t last = last_plateau(series)->last, missing = judging->runs - 1 - last;
    for (size_t run = series->plateaus->first, gap = 0; run < last; run++) {
        gap = isnan(series->values[run]) ? gap + 1 : 0;
        if (gap >= missing)
            return false;
    }
    return missing >= LASTING_RUNS;
}

static void decide(const struct judging *judging)
{
    struct series_review *series = judging->series;
    choose_reference(judging);
    bool gone = is_gone(judging);
    if (gone || isnan(series->noise)) {
        series->status = STATUS_SKIPPED;
        series->story = gone ? STORY_GONE : STORY_TOO_FEW;
    } else if (series->status >= STATUS_WARN) {
        blame_steps(judging);
    } else {
        check_newest(judging);
    }
    enum status raised = action_status(judging->course->settings.unsure);
    if (series->status == STATUS_UNSURE && raised > STATUS_UNSURE)
        series->status = raised;
}

static const double *adjusted_values(const struct course *course, size_t runs, struct arena *arena)
{
    if (!course->runner)
        return course->series->values;
    double *values = arena_array(arena, runs, sizeof *values);
    for (size_t run = 0; run < runs; run++)
        values[run] = course_value(course, course->adjusted[run]);
    return values;
}

void course_review(const struct course *course, const struct review *review,
                   struct series_review *series, struct arena *arena)
{
    const struct series *stored = course->series;
    struct judging judging = {course, series, review->run_count, NAN};
    if (!isnan(course->levels.degrees))
        judging.critical = student_critical(review->alpha / 2, course->levels.degrees);
    *series = (struct series_review){
        .subject = {.metric = stored->metric, .slice = stored->slice},
        .stat = stored->stat,
        .unit = stored->unit,
        .better = course->settings.better,
        .values = stored->values,
        .adjusted = adjusted_values(course, review->run_count, arena),
        .noise = course->levels.noise * fabs(course->factor),
        .noise_is_relative = course->logarithmic,
    };
    for (size_t run = 0; run < review->run_count; run++)
        series->value_count += !isnan(stored->values[run]);
    find_acceptance(&judging, arena);
    describe_plateaus(&judging, arena);
    describe_steps(&judging, arena);
    find_spikes(&judging, arena);
    decide(&judging);
}
