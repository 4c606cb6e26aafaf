/* Decided trials as a result's checks and notes. */
#include "history/judge/trial_private.h"

#include "base/text/quantity.h"

static const struct check_kind
    change_check = {.name = "change", .shows = SHOWS_CHANGE, .gives_verdict = true},
    whole_check = {.name = "change", .tag = "whole run", .shows = SHOWS_CHANGE},
    too_few_check = {.name = "change",
                     .shows = SHOWS_CHANGE,
                     .gives_verdict = true,
                     .shares_sentence = true},
    new_check = {
        .name = "missing", .gives_verdict = true, .tells_absence = true, .shares_sentence = true};

static const char *describe_shortage(const struct hearing *hearing, const struct trial *trial)
{
    const struct history *past = hearing->sides->past;
    struct arena *arena = &hearing->result->arena;
    size_t runs = trial_past_runs(trial);
    if (trial->old_unit)
        return arena_printf(arena,
                            "the history has this in %s and the candidate in %s, so it is not "
                            "compared; its series starts afresh once this run is added",
                            trial->old_unit, trial->form.unit);
    if (!hearing->past)
        return arena_printf(
            arena,
            "nothing was compared, as %s %s; add runs with 'stochgate history add', "
            "and the gate works from %d",
            past->path, past->absent ? "does not exist yet" : "has no runs", FEWEST_RUNS);
    if (!runs)
        return "only the candidate has this, so it is not compared";
    return arena_printf(arena,
                        "%zu past run%s too few to tell noise from change; add %zu more, or set "
                        "'judge: observed' to go by the numbers alone",
                        runs, runs == 1 ? " is" : "s are", FEWEST_RUNS - runs);
}

/* What the checks that could be judged show together. */
struct overview {
    size_t judged, noisy, exact;
    double *bands; /* by trial: the least change that would warn, as a share; or NaN */
    double widest;
};

/* A young series in a grown history counts as new, or each new benchmark would warn for a week. But
 * it warns if it has worsened by more than the noise of any other series could explain. */
static void add_shortage(const struct hearing *hearing, const struct trial *trial,
                         const struct overview *overview)
{
    bool is_new = hearing->past && !trial_past_runs(trial) && !trial->old_unit;
    struct check *check = result_add_check(hearing->result, is_new ? &new_check : &too_few_check);
    trial_fill(trial, check, &hearing->result->arena);
    check->message = describe_shortage(hearing, trial);
    if (threshold_is_off(&check->threshold))
        return;
    double worsening = (check->candidate.value - check->baseline.value) * trial->sign;
    worsening = trial->track.two_sided ? fabs(worsening) : worsening;
    bool glaring = worsening > tolerance_at(trial->fail, check->baseline.value) +
                                   overview->widest * fabs(check->baseline.value);
    bool is_grown = overview->judged || (trial_is_of_test(trial) && overview->exact &&
                                         (is_new || hearing->past >= FEWEST_RUNS));
    if (is_new && trial_is_of_test(trial) && check->candidate.mean < 1) {
        check->message = "this new test failed, and has no past runs to be compared with; mend "
                         "it, or add this run to the history";
        glaring = true;
    }
    bool young = is_grown && !glaring && !trial->old_unit;
    check->status = is_new ? STATUS_SKIPPED : STATUS_UNSURE;
    check->doubt.unsure = !is_new;
    if (!is_new && !trial->old_unit && hearing->past) {
        check->doubt.cause = DOUBT_TOO_FEW;
        check->doubt.advice = check->message;
    }
    if (is_new || young)
        check_raise(check, SETTING_NEW_SLICE, trial->settings.new_slice);
    if (!young)
        check_raise(check, SETTING_TOO_FEW, trial->settings.too_few);
    if (is_new)
        check->test.why = "new slice";
    else
        check_raise(check, SETTING_UNSURE, trial->settings.unsure);
}

static struct check *add_judged(const struct hearing *hearing, const struct trial *trial)
{
    struct result *result = hearing->result;
    struct check *check = result_add_check(result, trial->followers ? &whole_check : &change_check);
    trial_fill(trial, check, &result->arena);
    check->message = trial_message(trial, check, &result->arena);
    return check;
}

static void add_to_overview(struct overview *overview, size_t index, const struct trial *trial,
                            const struct check *check)
{
    overview->exact += trial->basis == TRIAL_EXACT;
    if (trial->basis != TRIAL_BY_NOISE)
        return;
    double band = trial_size(trial, check, trial->track.band);
    double shared = trial->whole ? trial->track.loading * trial->whole->track.band : 0;
    overview->judged++;
    overview->noisy += band > check_tolerance(check);
    if (trial->track.logarithmic) {
        double least = fmax(band, check->threshold.warn_size);
        overview->bands[index] = check->change.relative ? least : least / check->baseline.value;
        overview->widest = fmax(overview->widest, expm1(hypot(trial->track.band, shared)));
    }
}

static void note_window(const struct hearing *hearing, const struct overview *overview)
{
    if (!overview->judged)
        return;
    struct buffer text = {0};
    buffer_printf(&text, "judged against %zu past runs, up to %s", hearing->past,
                  hearing->run_names[hearing->past - 1]);
    double typical = quantile_of_present(overview->bands, hearing->trials.count, 0.5);
    if (!isnan(typical))
        buffer_printf(&text, "; they can detect a worsening of over %s%s",
                      quantity_size(typical, true, NULL).text,
                      overview->judged > 1 ? " in the median check" : "");
    if (overview->noisy && overview->judged > 1)
        buffer_printf(&text, ", and %zu of %zu checks %s too noisy for the limit", overview->noisy,
                      overview->judged, overview->noisy == 1 ? "is" : "are");
    result_note(hearing->result, "%s", buffer_string(&text));
    buffer_release(&text);
}

static void add_all(struct hearing *hearing)
{
    const struct trials *trials = &hearing->trials;
    struct overview overview = {.bands =
                                    arena_array(&hearing->arena, trials->count, sizeof(double))};
    for (size_t i = 0; i < trials->count; i++) {
        const struct trial *trial = &trials->items[i];
        overview.bands[i] = NAN;
        if (trial->basis != TRIAL_TOO_FEW)
            add_to_overview(&overview, i, trial, add_judged(hearing, trial));
    }
    for (size_t i = 0; i < trials->count; i++)
        if (trials->items[i].basis == TRIAL_TOO_FEW)
            add_shortage(hearing, &trials->items[i], &overview);
    note_window(hearing, &overview);
    for (size_t i = 0; i < trials->whole_count; i++)
        trial_note_whole_run(&trials->wholes[i], add_judged(hearing, &trials->wholes[i]),
                             hearing->result);
}

static void add_notes(const struct hearing *hearing)
{
    const struct history *past = hearing->sides->past;
    struct result *result = hearing->result;
    for (size_t i = 0; i < past->notes.count; i++)
        result_note(result, "%s", past->notes.items[i]);
    if (hearing->unit_is_guessed)
        result_note(result, "only one side gives a unit for %s; both are taken to be in it",
                    hearing->unit_is_guessed);
    if (hearing->plan->policy->shape_source.file)
        result_note(result, "'shape' needs a baseline's columns, so it is not checked");
    for (size_t i = 0; i < hearing->trials.count; i++) {
        const struct settings *settings = &hearing->trials.items[i].settings;
        if (settings->better != BETTER_SAME || settings->source[SETTING_BETTER].file)
            continue;
        result_note(result,
                    "which way is better is not known for %s, so a change either way counts; say "
                    "--better lower or --better higher",
                    hearing->trials.items[i].form.metric);
        break;
    }
}

static void describe_history(const struct hearing *hearing)
{
    const struct history *past = hearing->sides->past;
    struct arena *arena = &hearing->result->arena;
    struct table_file *file = arena_array(arena, 1, sizeof *file);
    *file =
        (struct table_file){arena_string(arena, past->path), arena_string(arena, past->format), 0};
    for (size_t i = 0; i < past->series_count; i++)
        file->rows += count_present(past->series[i].values + hearing->first, hearing->past);
    hearing->result->baseline = (struct result_input){file, 1};
}

void checks_add(struct hearing *hearing)
{
    add_all(hearing);
    add_notes(hearing);
    describe_history(hearing);
}
