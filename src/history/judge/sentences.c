/* What a check against a history says. */
#include "history/judge/trial_private.h"

#include "base/text/quantity.h"
#include "base/text/text.h"
#include "gate/verdict/explain.h"

/* A smaller difference between the value that is judged and the one measured goes unmentioned. */
static const double NOTABLE_ADJUSTMENT = 0.005;

struct sentence {
    struct buffer text;
    const struct trial *trial;
    struct check *check;
};

static struct number_text value_text(const struct check *check, double value)
{
    return quantity_value(value, check->stat.unit);
}

static struct number_text band_text(const struct trial *trial, const struct check *check)
{
    bool down_the_track = trial->track.two_sided && check->change.estimate < 0;
    return check_size_text(check,
                           trial_size(trial, check, (down_the_track ? -1 : 1) * trial->track.band));
}

static void tell_move(struct sentence *sentence)
{
    const struct check *check = sentence->check;
    const struct trial *trial = sentence->trial;
    double measured = check->candidate.median;
    buffer_add_string(&sentence->text, check->stat.name);
    if (trial->followers)
        buffer_printf(&sentence->text, " of %zu series", trial->followers);
    explain_move(&sentence->text, check);
    if (trial->whole && fabs(measured / check->candidate.value - 1) > NOTABLE_ADJUSTMENT)
        buffer_printf(&sentence->text,
                      " (%s as measured, before the whole run's share is taken out)",
                      value_text(check, measured).text);
}

static void tell_limit(struct sentence *sentence, const char *before)
{
    buffer_add_string(&sentence->text, before);
    explain_tolerance(&sentence->text, sentence->check);
}

static void tell_confirmation(struct sentence *sentence)
{
    size_t runs = trial_new_runs(sentence->trial);
    if (runs == 1)
        buffer_add_string(&sentence->text,
                          "; one run can be a spike, and a second run would confirm it");
    else if (band_runs_needed(runs) == runs)
        buffer_printf(&sentence->text, "; each of the %zu runs shows it", runs);
    else
        buffer_printf(&sentence->text, "; at least %zu of the %zu runs show it",
                      band_runs_needed(runs), runs);
}

static void tell_alarm(struct sentence *sentence)
{
    const struct check *check = sentence->check;
    const struct trial *trial = sentence->trial;
    bool by_noise = trial->basis == TRIAL_BY_NOISE;
    if (by_noise)
        buffer_printf(&sentence->text, "; noise between runs explains up to %s",
                      band_text(trial, check).text);
    if (check->status == STATUS_FAIL && !check->raised_by) {
        tell_limit(sentence, by_noise ? ", and the rest is past the limit of " : "; the limit is ");
    } else {
        buffer_printf(&sentence->text, "%s the warning level is %s", by_noise ? ", and" : ";",
                      check->threshold.warn);
        if (!check->threshold.fail_off)
            tell_limit(sentence, by_noise ? ", but it is not proven past the limit of "
                                          : ", and the limit is ");
    }
    if (trial->may_be_other)
        buffer_add_string(&sentence->text, ", as it may be the other series that changed");
    if (by_noise && !trial->is_counted)
        tell_confirmation(sentence);
    if (trial->settings.better == BETTER_SAME && !trial->settings.source[SETTING_BETTER].file)
        buffer_printf(&sentence->text, "; if a %s is good, say --better %s",
                      check->change.estimate > 0 ? "rise" : "fall",
                      check->change.estimate > 0 ? "higher" : "lower");
}

static const char *newest_name(const struct trial *trial)
{
    size_t run = trial->track.past - 1;
    while (isnan(trial->track.values[run]))
        run--;
    return trial->run_names[run];
}

static void tell_doubt(struct sentence *sentence)
{
    struct check *check = sentence->check;
    const struct trial *trial = sentence->trial;
    size_t runs = trial_new_runs(trial);
    if (trial->excuse == EXCUSE_NONE) {
        check->doubt.cause = DOUBT_NOISE;
        check->doubt.advice = runs == 1 ? "a second run would narrow that"
                                        : "a wider limit or steadier runs would settle them";
    }
    if (trial->excuse == EXCUSE_EARLIER) {
        buffer_printf(
            &sentence->text,
            "; the run %s had moved already, so this one is not blamed; if that was meant, "
            "'stochgate history accept' says so",
            newest_name(trial));
    } else if (trial->excuse == EXCUSE_RELATIVE) {
        buffer_add_string(&sentence->text, "; it moved only against the other series, which may be "
                                           "what changed; another run would tell");
    } else if (trial_size(trial, check, trial->track.band) > check_tolerance(check)) {
        tell_limit(sentence, "; it is too noisy for its limit of ");
        buffer_printf(&sentence->text, ": %zu run%s can show only a change of over %s; %s", runs,
                      text_plural(runs), band_text(trial, check).text,
                      runs == 1 ? "a second run would narrow that"
                                : "widen the limit, or steady it");
    } else {
        tell_limit(sentence,
                   "; noise between runs leaves it open whether that is past the limit of ");
        buffer_add_string(&sentence->text, "; another run may tell");
    }
}

const char *trial_message(const struct trial *trial, struct check *check, struct arena *arena)
{
    struct sentence sentence = {.trial = trial, .check = check};
    tell_move(&sentence);
    if (threshold_is_off(&check->threshold))
        buffer_add_string(&sentence.text, "; the change is not gated");
    else if (check->doubt.unsure && !trial->beyond_noise)
        tell_doubt(&sentence);
    else if (check->doubt.unsure && check->status < STATUS_WARN)
        tell_limit(&sentence, "; that is beyond noise, but not proven past the limit of ");
    else if (check->status >= STATUS_WARN)
        tell_alarm(&sentence);
    else if (check->status == STATUS_PASS)
        tell_limit(&sentence, "; the limit is ");
    return arena_take_buffer(arena, &sentence.text);
}

/* A time, a rate per time, or a benchmark's bare number. */
static bool is_speed(const struct trial *whole)
{
    const char *name = whole->form.unit;
    if (!name)
        return whole->settings.better != BETTER_SAME && whole->task->slice->count &&
               name_same(whole->task->slice->columns[0], "benchmark");
    name = strchr(name, '/') ? strchr(name, '/') + 1 : name;
    const struct unit *unit = unit_find(name, strlen(name));
    return unit && unit->dimension == DIMENSION_TIME && whole->settings.better != BETTER_SAME;
}

void trial_note_whole_run(const struct trial *whole, const struct check *check,
                          struct result *result)
{
    double estimate = check->change.estimate;
    if (fabs(estimate) <= NOTABLE_ADJUSTMENT ||
        (whole->beyond_noise && fabs(estimate) <= check->threshold.warn_size))
        return;
    const char *metric = whole->form.metric;
    struct number_text size = check_size_text(check, estimate);
    if (whole->beyond_noise)
        result_note(result,
                    "the whole run's %s %s %s, which is more than runs differ by here, so nothing "
                    "is taken out of its checks",
                    metric, estimate > 0 ? "rose" : "fell", size.text);
    else if (whole->excuse != EXCUSE_NONE)
        result_note(
            result,
            "the whole run's %s %s %s, as it had in the run %s; that is taken out of its %zu "
            "checks",
            metric, estimate > 0 ? "rose" : "fell", size.text, newest_name(whole),
            whole->followers);
    else if (is_speed(whole))
        result_note(
            result,
            "this runner was %s %s, which is usual here; that is taken out of %zu checks of %s",
            size.text, whole->sign * estimate > 0 ? "slower" : "faster", whole->followers, metric);
    else
        result_note(
            result,
            "the whole run's %s was %s %s, which is usual here; that is taken out of its %zu "
            "checks",
            metric, size.text, estimate > 0 ? "higher" : "lower", whole->followers);
}
