/* The plan's tasks and the history's series, as trials. */
#include "history/judge/judge.h"

#include <float.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "gate/plan/amounts.h"
#include "history/judge/trial_private.h"
#include "history/sources/labels.h"
#include "stats/numeric/sample.h"

/* A quiet stretch is no proof that a series is exact, so its noise is at least this share of its
 * size. Under a tight tolerance that is less: a sixth of `warn`, as it is by default. */
static const double LEAST_NOISE = 0.004, LEAST_NOISE_OF_WARN = 1.0 / 6, ROUNDING = 1e-9;

static bool runs_are_same(struct history *left, size_t left_run, const struct history *right,
                          size_t right_run)
{
    size_t compared = 0;
    for (size_t i = 0; i < right->series_count; i++) {
        const struct series *own = &right->series[i], *other = history_find(left, own);
        if (!other || isnan(own->values[right_run]) || isnan(other->values[left_run]))
            continue;
        if (!nearly_equal(own->values[right_run], other->values[left_run]))
            return false;
        compared++;
    }
    return compared > 0;
}

/* 0 if there is none. */
static size_t newest_accepted(const struct series *series)
{
    size_t run = 0;
    for (size_t i = 0; series && i < series->accepted_count; i++)
        run = series->accepted[i].run > run ? series->accepted[i].run : run;
    return run;
}

/* A candidate that was added before it was gated would be excused by itself. Only where no two
 * neighbouring runs are alike is it safe to take sameness for that. An accepted run stays. */
static bool ends_with_candidate(struct history *past, const struct history *candidate)
{
    if (past->run_count < FEWEST_RUNS ||
        !runs_are_same(past, past->run_count - 1, candidate, candidate->run_count - 1))
        return false;
    for (size_t i = 0; i < past->series_count; i++)
        if (newest_accepted(&past->series[i]) == past->run_count - 1)
            return false;
    for (size_t run = 1; run < past->run_count; run++)
        if (runs_are_same(past, run - 1, past, run))
            return false;
    return true;
}

static void choose_window(struct hearing *hearing)
{
    struct history *past = hearing->sides->past;
    const struct history *candidate = hearing->sides->candidate;
    struct arena *arena = &hearing->result->arena;
    if (ends_with_candidate(past, candidate))
        result_note(hearing->result,
                    "the history's run %s has the candidate's very values, so it is left out",
                    past->runs[--past->run_count].name);
    size_t window = hearing->plan->policy->window;
    hearing->first = past->run_count > window ? past->run_count - window : 0;
    hearing->past = past->run_count - hearing->first;
    hearing->count = hearing->past + candidate->run_count;
    hearing->run_names = arena_array(arena, hearing->count, sizeof *hearing->run_names);
    for (size_t run = 0; run < hearing->count; run++) {
        const char *name = run < hearing->past ? past->runs[hearing->first + run].name
                                               : candidate->runs[run - hearing->past].name;
        hearing->run_names[run] = redactor_string(hearing->sides->redactor, name, arena);
    }
}

/* The window's values and then the candidate's, in the candidate's unit. */
static double *gather_values(struct hearing *hearing, struct trial *trial,
                             const struct series *before, const struct series *after)
{
    double factor = 1,
           *values = arena_array(&hearing->result->arena, hearing->count, sizeof *values);
    if (before && !series_unit_factor(before->unit, after->unit, &factor))
        trial->old_unit = before->unit;
    for (size_t run = 0; run < hearing->past; run++)
        values[run] =
            before && !trial->old_unit ? factor * before->values[hearing->first + run] : NAN;
    memcpy(values + hearing->past, after->values,
           (hearing->count - hearing->past) * sizeof *values);
    return values;
}

/* A rate cannot move by less than one case, so half of that is its least noise. */
static void set_least_moves(struct trial *trial, const double *values)
{
    struct track *track = &trial->track;
    double size = 0, largest = 0;
    for (size_t run = 0; run < track->count; run++) {
        largest = fmax(largest, fabs(values[run]));
        size = run < track->past && !isnan(values[run]) ? fabs(values[run]) : size;
    }
    double unit = track->logarithmic && size > 0 ? size : 1;
    double warn = fmin(tolerance_at(trial->warn, size), tolerance_at(trial->fail, size)) / unit;
    track->harmless = track->logarithmic ? log1p(warn) : warn;
    track->least_noise = fmax(fmin(LEAST_NOISE * size / unit, LEAST_NOISE_OF_WARN * warn),
                              track->logarithmic ? ROUNDING : fmax(ROUNDING * largest, DBL_MIN));
    double cases = trial->task->sides[CANDIDATE].values / (double)(track->count - track->past);
    if (trial->task->bound->rate)
        track->least_noise = fmax(track->least_noise, 0.5 / fmax(cases, 1));
}

static void make_track(struct hearing *hearing, struct trial *trial)
{
    struct track *track = &trial->track;
    const double *measured = trial->measured;
    double *values = arena_array(&hearing->arena, hearing->count, sizeof *values);
    *track =
        (struct track){.values = values,
                       .adjusted = arena_array(&hearing->arena, hearing->count, sizeof(double)),
                       .errors = arena_array(&hearing->arena, hearing->past, sizeof(double)),
                       .past = hearing->past,
                       .count = hearing->count,
                       .logarithmic = !trial->task->bound->rate,
                       .two_sided = trial->settings.better == BETTER_SAME};
    for (size_t run = 0; run < track->count; run++)
        track->logarithmic &= !(measured[run] <= 0);
    track->logarithmic &= trial->basis == TRIAL_BY_NOISE;
    set_least_moves(trial, measured);
    trial->sign = trial->settings.better == BETTER_HIGHER ? -1 : 1;
    for (size_t run = 0; run < track->count; run++)
        track->adjusted[run] = values[run] =
            trial->sign * (track->logarithmic ? log(measured[run]) : measured[run]);
}

/* Whether all the values are one of these two. */
static bool are_either(const double *values, size_t count, double one, double other)
{
    for (size_t run = 0; run < count; run++)
        if (!isnan(values[run]) && values[run] != one && values[run] != other)
            return false;
    return true;
}

/* A test that only sometimes fails in the candidate is flaky, whatever its past. */
static bool is_exact(const struct hearing *hearing, const struct trial *trial)
{
    const struct bound_metric *bound = trial->task->bound;
    const double *values = trial->measured, *after = values + hearing->past;
    size_t new_runs = hearing->count - hearing->past;
    if (bound->exactness != EXACT_WHEN_CONSTANT)
        return bound->exactness == EXACT_ALWAYS;
    return track_only_steps(values, hearing->past) &&
           (bound->rate ? are_either(after, new_runs, 0, 0) || are_either(after, new_runs, 1, 1)
                        : count_present(values, hearing->past) > 1);
}

static void choose_basis(const struct hearing *hearing, struct trial *trial)
{
    size_t runs = count_present(trial->measured, hearing->past);
    if (runs && trial->settings.judge != JUDGE_PROVEN && is_exact(hearing, trial)) {
        trial->basis = TRIAL_EXACT;
    } else if (runs && trial->settings.judge == JUDGE_OBSERVED) {
        trial->basis = TRIAL_OBSERVED;
    } else {
        trial->basis = runs < FEWEST_RUNS ? TRIAL_TOO_FEW : TRIAL_BY_NOISE;
        trial->is_counted = trial->basis == TRIAL_BY_NOISE && trial_is_of_test(trial) &&
                            are_either(trial->measured, hearing->past, 0, 1);
    }
}

/* Where the candidate's format knows no direction or unit, the history's serve. */
static void add_trial(struct hearing *hearing, const struct task *task, const struct series *after,
                      const struct series *before)
{
    struct bound_metric bound = *task->bound;
    if (before && bound.better == BETTER_SAME)
        bound.better = before->better;
    struct trial *trial = ARRAY_APPEND(hearing->trials.items, hearing->trials.count);
    *trial = (struct trial){.task = task, .run_names = hearing->run_names, .level = NAN};
    trial->settings = bound_metric_settings(&bound, hearing->plan->policy, task->slice);
    trial->form = reduce_form(task, &trial->settings, &hearing->arena);
    if (before && unit_is_bare(after->unit) != unit_is_bare(before->unit))
        hearing->unit_is_guessed = task->bound->metric->name;
    if (before && unit_is_bare(after->unit) && !unit_is_bare(before->unit))
        trial->form.unit = arena_string(&hearing->result->arena, before->unit);
    else if (unit_is_bare(trial->form.unit) && !unit_is_bare(after->unit))
        trial->form.unit = arena_string(&hearing->result->arena, after->unit);
    else if (before && task->bound->rate && !before->unit)
        trial->form.unit = NULL;
    trial->fail = amounts_fail(&trial->settings, task->bound);
    trial->warn = amounts_warn(&trial->settings, task->bound);
    trial->measured = gather_values(hearing, trial, before, after);
    choose_basis(hearing, trial);
    make_track(hearing, trial);
    if (newest_accepted(before) > hearing->first)
        trial->track.accepted = newest_accepted(before) - hearing->first;
}

static bool add_task(struct hearing *hearing, const struct task *task, struct error *error)
{
    struct settings settings =
        bound_metric_settings(task->bound, hearing->plan->policy, task->slice);
    if (!isnan(settings.max_distance))
        return error_at(error, settings.source[SETTING_MAX_DISTANCE],
                        "'max_distance' needs a baseline's values, and a history has one a run; "
                        "say --max-distance off");
    struct series form = reduce_form(task, &settings, &hearing->arena);
    const struct series *after = history_find(hearing->sides->candidate, &form);
    const struct series *before = history_find(hearing->sides->past, &form);
    if (!after)
        return true;
    if (before)
        hearing->matched[before - hearing->sides->past->series] = true;
    if (!names_contain(&hearing->stats, form.stat))
        names_add(&hearing->stats, form.stat);
    add_trial(hearing, task, after, before);
    return true;
}

/* A history of something else must not read as one that is merely young. */
static bool require_a_match(struct hearing *hearing, struct error *error)
{
    const struct history *past = hearing->sides->past;
    bool any = !past->series_count || !hearing->trials.count;
    for (size_t i = 0; i < past->series_count; i++)
        any |= hearing->matched[i];
    if (any)
        return true;
    const struct series *theirs = &past->series[past->series_count - 1];
    const struct series *ours = &hearing->trials.items[hearing->trials.count - 1].form;
    return error_at(error, (struct place){.file = past->path},
                    "nothing to compare: it has the %s of '%s', and the candidate the %s of '%s', "
                    "but no check is in both; gate with the policy and options that added the runs",
                    theirs->stat, series_name(theirs, &hearing->arena), ours->stat,
                    series_name(ours, &hearing->arena));
}

static bool add_tasks(struct hearing *hearing, struct error *error)
{
    const struct plan *plan = hearing->plan;
    hearing->matched =
        arena_array(&hearing->arena, hearing->sides->past->series_count, sizeof(bool));
    for (size_t slicing = 0; slicing < plan->grouping.slicing_count; slicing++)
        for (size_t i = 0; i < plan->tasks[slicing].count; i++)
            if (!add_task(hearing, &plan->tasks[slicing].items[i], error))
                return false;
    return require_a_match(hearing, error);
}

bool history_judge(void *context, const struct plan *plan, struct result *result,
                   struct error *error)
{
    const struct history_case *sides = context;
    struct hearing hearing = {.sides = sides, .plan = plan, .result = result};
    if (!reduce_plan(plan, sides->runs, sides->candidate, error) ||
        !labels_match(sides->past, sides->candidate, plan->policy, sides->redactor, error))
        return false;
    choose_window(&hearing);
    bool judged = add_tasks(&hearing, error);
    if (judged) {
        trials_decide(&hearing.trials, plan, &hearing.arena);
        checks_add(&hearing);
        absent_add_checks(&hearing);
        listed_add_check(&hearing);
    }
    free(hearing.trials.items);
    names_release(&hearing.stats);
    arena_release(&hearing.arena);
    return judged;
}
