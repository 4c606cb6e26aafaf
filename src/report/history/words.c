#include "report/history/writers.h"

#include "base/text/quantity.h"
#include "base/text/text.h"

struct wording wording_of(const struct review *review, struct arena *arena)
{
    struct wording words = {review, arena, true};
    for (size_t i = 1; i < review->series_count; i++)
        words.one_metric &=
            strcmp(review->series[i].subject.metric, review->series->subject.metric) == 0;
    return words;
}

const char *words_run(const struct wording *words, size_t run)
{
    return phrase_run_name(words->arena, words->review->run_names[run]);
}

const char *words_label(const struct wording *words, const struct series_review *series)
{
    struct arena *arena = words->arena;
    const char *label = phrase_slice(arena, &(struct check){.subject = series->subject});
    if (!words->one_metric || !*label)
        label = phrase_join(arena, phrase_visible(arena, series->subject.metric), " ", label);
    if (strcmp(series->stat, "mean") == 0 || strstr(series->subject.metric, series->stat))
        return label;
    return arena_printf(arena, "%s (%s)", label, phrase_visible(arena, series->stat));
}

static const char *size_of(const struct wording *words, const struct series_review *series,
                           double size, bool relative)
{
    return phrase_visible(words->arena, quantity_size(size, relative, series->unit).text);
}

const char *words_change(const struct wording *words, const struct series_review *series)
{
    return series->story == STORY_FLAT || series->status == STATUS_SKIPPED
               ? ""
               : phrase_change(words->arena, series->change, series->unit);
}

/* Two digits are all that it is good for. */
const char *words_noise(const struct wording *words, const struct series_review *series)
{
    const struct plateau *last = last_plateau(series);
    if (isnan(series->noise))
        return "";
    if (last->high - last->low <= 1e-6 * fmax(fabs(last->value), 1e-2))
        return "none";
    double digit = pow(10, floor(log10(series->noise)) - 1);
    return size_of(words, series, round(series->noise / digit) * digit, series->noise_is_relative);
}

static const char *interval_of(const struct wording *words, struct change change, const char *unit)
{
    const char *low =
        phrase_change(words->arena, (struct change){change.relative, .estimate = change.low}, unit);
    const char *high = phrase_change(
        words->arena, (struct change){change.relative, .estimate = change.high}, unit);
    return strcmp(low, high) == 0 ? "" : arena_printf(words->arena, "%s to %s", low, high);
}

/* "+30% (+28% to +32%), from 10 ms to 13 ms" */
static const char *tell_move(const struct wording *words, const struct series_review *series,
                             double to)
{
    struct arena *arena = words->arena;
    const char *interval = interval_of(words, series->change, series->unit);
    return arena_printf(
        arena, "%s%s, from %s to %s", phrase_change(arena, series->change, series->unit),
        *interval ? arena_printf(arena, " (%s)", interval) : "",
        phrase_value(arena, series->plateaus[series->reference].value, series->unit),
        phrase_value(arena, to, series->unit));
}

static const char *tell_limit(const struct wording *words, const struct series_review *series)
{
    const struct threshold *threshold = &series->threshold;
    bool fails = series->status == STATUS_FAIL || threshold->warn_off;
    bool proven = false;
    for (size_t i = series->reference; i < series->step_count; i++)
        proven |= series->steps[i].stands;
    if (series->status < STATUS_UNSURE)
        return "";
    return arena_printf(words->arena, " That is past the %s that %s%s.",
                        size_of(words, series, fails ? threshold->fail_size : threshold->warn_size,
                                series->change.relative),
                        fails ? "fails" : "warns", proven ? "" : ", but unproven");
}

static const char *tell_steps(const struct wording *words, const struct series_review *series)
{
    const struct plateau *from = &series->plateaus[series->reference], *to = last_plateau(series);
    const char *move = tell_move(words, series, to->value), *limit = tell_limit(words, series);
    if (to - from == 1)
        return arena_printf(words->arena, "It stepped by %s, between the runs %s and %s.%s", move,
                            words_run(words, from->last), words_run(words, to->first), limit);
    return arena_printf(words->arena, "It %s by %s, in %td steps between the runs %s and %s.%s%s",
                        series->story == STORY_CREEP ? "crept" : "moved", move, to - from,
                        words_run(words, from->last), words_run(words, to->first), limit,
                        series->story == STORY_CREEP ? " No one step is." : "");
}

static const char *tell_status(const struct wording *words, const struct series_review *series)
{
    struct arena *arena = words->arena;
    const struct plateau *last = last_plateau(series);
    switch (series->story) {
    case STORY_FLAT:
        return arena_printf(arena, "No step was found since the run %s.",
                            words_run(words, last->first));
    case STORY_NEWEST:
    case STORY_UNSETTLED:
        return arena_printf(
            arena, "The newest run, %s, is off the level by %s. %s", words_run(words, last->last),
            tell_move(words, series, series->adjusted[last->last]),
            series->story == STORY_NEWEST ? "That may be a spike; a step takes three runs to show."
                                          : "The two before it are worse too, at no steady level.");
    case STORY_TOO_FEW:
        return arena_printf(arena, "It has %zu run%s, too few to tell a step from noise.",
                            series->value_count, text_plural(series->value_count));
    case STORY_GONE:
        return arena_printf(arena, "No run after %s has it, so it is not judged.",
                            words_run(words, last->last));
    default:
        return tell_steps(words, series);
    }
}

const char *words_story(const struct wording *words, const struct series_review *series)
{
    struct arena *arena = words->arena;
    const char *text = tell_status(words, series);
    if (series->spike_count)
        text = arena_printf(arena, "%s %zu spike%s did not last.", text, series->spike_count,
                            text_plural(series->spike_count));
    if (series->accepted)
        text = arena_printf(arena, "%s Accepted up to the run %s.", text,
                            phrase_join(arena, words_run(words, series->accepted->run), ": ",
                                        phrase_visible(arena, series->accepted->note)));
    return text;
}

static const char *state_of(struct event_step member)
{
    const struct step *step = step_of(member);
    if (step->stands || step->small || !step->worse)
        return step->stands ? "stands" : step->small ? "slight" : "better";
    if (step->accepted)
        return "accepted";
    bool is_settled =
        member.series->status != STATUS_UNSURE && member.series->status != STATUS_SKIPPED;
    return is_settled && member.index + 1 < member.series->step_count ? "undone" : "worse";
}

struct step_words words_step(const struct wording *words, struct event_step member)
{
    struct arena *arena = words->arena;
    const struct step *step = step_of(member);
    const struct plateau *before = &member.series->plateaus[member.index];
    const char *unit = member.series->unit;
    return (struct step_words){
        .change = phrase_change(arena, step->change, unit),
        .interval = interval_of(words, step->change, unit),
        .before = phrase_value(arena, before->value, unit),
        .after = phrase_value(arena, before[1].value, unit),
        .range = step->earliest == step->latest
                     ? ""
                     : arena_printf(arena, "%s to %s", words_run(words, step->earliest),
                                    words_run(words, step->latest)),
        .state = state_of(member),
    };
}

static const char *add_count(struct arena *arena, const char *text, size_t count, const char *what)
{
    return count ? phrase_join(arena, text, ", ", arena_printf(arena, "%zu %s", count, what))
                 : text;
}

const char *words_event(const struct wording *words, const struct event *event)
{
    size_t worse = 0, slight = 0;
    for (size_t i = 0; i < event->count; i++) {
        const struct step *step = step_of(event->steps[i]);
        slight += step->small && !step->stands;
        worse += step->stands || (step->worse && !step->small);
    }
    const char *text = add_count(words->arena, "", worse, "worse");
    text = add_count(words->arena, text, event->count - worse - slight, "better");
    return add_count(words->arena, text, slight, "slight");
}

/* A series with holes may last have been seen before the run next to this one. */
const char *words_event_place(const struct wording *words, const struct event *event)
{
    size_t before = 0;
    for (size_t i = 0; i < event->count; i++) {
        size_t last = event->steps[i].series->plateaus[event->steps[i].index].last;
        before = last > before ? last : before;
    }
    return phrase_join(words->arena,
                       arena_printf(words->arena, "after %s", words_run(words, before)), ", ",
                       phrase_visible(words->arena, words->review->run_times[event->run]));
}

const char *words_verdict(const struct wording *words)
{
    return phrase_verdict(&(struct result){.verdict = words->review->verdict});
}

const char *words_summary(const struct wording *words)
{
    const struct review *review = words->review;
    struct arena *arena = words->arena;
    const char *text = "";
    size_t steps = 0;
    for (int status = STATUS_FAIL; status >= STATUS_PASS; status--)
        text = add_count(arena, text, review->status_counts[status],
                         phrase_outcome((enum status)status));
    for (size_t i = 0; i < review->event_count; i++)
        steps += review->events[i].count;
    return arena_printf(arena, "%s (%zu series); %s", text, review->series_count,
                        steps ? arena_printf(arena, "%zu step%s at %zu of %zu runs", steps,
                                             text_plural(steps), review->event_count,
                                             review->run_count)
                              : arena_printf(arena, "no step in %zu run%s", review->run_count,
                                             text_plural(review->run_count)));
}

const char *words_advice(const struct wording *words)
{
    const struct review *review = words->review;
    if (review->status_counts[STATUS_SKIPPED] == review->series_count)
        return "No series can be judged yet: each needs eight runs, and one of the newest.";
    return review->verdict == STATUS_PASS
               ? ""
               : "A worsening stands until it is undone or accepted. 'stochgate history accept' "
                 "accepts the levels in a history file, and its --where chooses which.";
}

const char *words_span(const struct wording *words)
{
    size_t count = words->review->run_count;
    return arena_printf(words->arena, "%zu run%s, %s to %s", count, text_plural(count),
                        words_run(words, 0), words_run(words, count - 1));
}
