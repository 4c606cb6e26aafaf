/* Words about a passage: one entry, or several that share a sentence. */
#include "report/common/phrases.h"

#include "base/text/text.h"
#include "gate/verdict/decide.h"

/* In columns. What is missing is named nowhere else; an unsure check that moved has a row. */
enum { ROOM_FOR_MISSING = 400, ROOM_FOR_UNSURE = 40 };

enum { MOST_METRICS = 4 };

static const char *list_metrics(struct arena *arena, const struct check *const *checks,
                                size_t count)
{
    struct dictionary metrics = {0};
    const char *text = "";
    for (size_t i = 0; i < count; i++) {
        const char *metric = checks[i]->subject.metric;
        size_t known = metrics.count;
        if (dictionary_add(&metrics, metric, strlen(metric)) == known && known < MOST_METRICS)
            text = phrase_join(arena, text, ", ", phrase_visible(arena, metric));
    }
    if (metrics.count > MOST_METRICS)
        text = arena_printf(arena, "%s and %zu more", text, metrics.count - MOST_METRICS);
    dictionary_release(&metrics);
    return text;
}

const char *phrase_twins(struct arena *arena, const struct entry *entry)
{
    if (!entry->twin_count || !check_is_measured(entry->check))
        return "";
    return arena_printf(arena, "The same shows in %s.",
                        list_metrics(arena, entry->twins, entry->twin_count));
}

static bool is_of_all_metrics(const struct entry *entry)
{
    return entry->twin_count && !check_is_measured(entry->check);
}

const char *phrase_entry(struct arena *arena, const struct entry *entry)
{
    return (is_of_all_metrics(entry) ? phrase_slice : phrase_label)(arena, entry->check);
}

const char *phrase_finding(struct arena *arena, const struct entry *entry)
{
    const char *label = phrase_entry(arena, entry), *layer = phrase_layer(entry->check);
    return phrase_join(arena, *layer ? arena_printf(arena, "%s [%s]", label, layer) : label, ": ",
                       phrase_message(arena, entry->check));
}

/* A metric is named once for a run of its slices. */
static const char *name_after(struct arena *arena, const struct entry *entry,
                              const struct entry *before)
{
    const char *label = phrase_entry(arena, entry), *subject = phrase_subject(arena, entry->check);
    bool follows = before->check->subject.slice.count && entry->check->subject.slice.count &&
                   strcmp(subject, phrase_subject(arena, before->check)) == 0 &&
                   !is_of_all_metrics(before) && !is_of_all_metrics(entry);
    return follows ? label + strlen(subject) + 1 : label;
}

const char *phrase_passage_labels(struct arena *arena, const struct passage *passage)
{
    const struct entry **entries = passage->entries;
    bool unsure = entries[0]->check->doubt.unsure;
    const char *text = phrase_entry(arena, entries[0]);
    for (size_t i = 1; i < passage->count; i++) {
        const char *longer =
            phrase_join(arena, text, ", ", name_after(arena, entries[i], entries[i - 1]));
        if (text_width(longer) > (unsure ? ROOM_FOR_UNSURE : ROOM_FOR_MISSING))
            return unsure ? arena_printf(arena, "%zu checks", passage->count)
                          : arena_printf(arena, "%s and %zu more", text, passage->count - i);
        text = longer;
    }
    return text;
}

/* The worst that the interval allows; NaN for a `min` or `max`. */
static double reach(const struct check *check)
{
    double worst =
        check->kind->shows == SHOWS_SPREAD ? check->change.high : decide_worst_case(check);
    return check->kind->shows == SHOWS_VALUE ? NAN : worst;
}

static bool have_one_scale(const struct check *one, const struct check *other)
{
    if (one->kind->shows != other->kind->shows || one->change.relative != other->change.relative)
        return false;
    const char *unit = one->stat.unit ? one->stat.unit : one->subject.metric;
    const char *other_unit = other->stat.unit ? other->stat.unit : other->subject.metric;
    return one->change.relative || strcmp(unit, other_unit) == 0;
}

/* What the samples can rule out: in all the checks if they have one scale, or else in the first. */
static const char *tell_reach(struct arena *arena, const struct passage *passage)
{
    const struct check *first = passage->entries[0]->check, *widest = first;
    const char *limit = phrase_field(arena, first, FIELD_LIMIT);
    bool one_scale = true, one_limit = true;
    for (size_t i = 1; i < passage->count; i++) {
        const struct check *check = passage->entries[i]->check;
        one_scale = one_scale && have_one_scale(first, check);
        one_limit = one_limit && strcmp(limit, phrase_field(arena, check, FIELD_LIMIT)) == 0;
        widest = reach(check) > reach(widest) ? check : widest;
    }
    widest = one_scale ? widest : first;
    const char *limits = one_limit ? arena_printf(arena, "the limit of %s", limit) : "their limits";
    const char *what = widest->kind->shows == SHOWS_SPREAD ? "gap" : "worsening";
    if (!isfinite(reach(widest)))
        return arena_printf(arena, "too noisy to rule out a breach of %s", limits);
    return phrase_printf(arena, "too noisy for %s; the samples rule out only a %s of over %s%s%s",
                         limits, what, check_size_text(widest, reach(widest)).text,
                         one_scale ? "" : " in ", one_scale ? "" : phrase_label(arena, widest));
}

/* The largest number of samples that is in reach, which serves all that need fewer. */
static const char *tell_step(struct arena *arena, const struct passage *passage)
{
    const struct doubt *most = NULL;
    size_t settled = 0;
    for (size_t i = 0; i < passage->count; i++) {
        const struct doubt *doubt = &passage->entries[i]->check->doubt;
        if (doubt->enough && (!settled++ || doubt->samples_needed > most->samples_needed))
            most = doubt;
    }
    if (!most)
        return passage->entries[0]->check->doubt.advice;
    const char *which = settled < passage->count ? arena_printf(arena, "%zu of ", settled) : "";
    return phrase_join(arena, arena_printf(arena, "%s would settle %sthem", most->enough, which),
                       "; ", most->advice ? most->advice : "");
}

/* The advice for the check with the fewest samples holds for them all. */
static const char *tell_too_few(struct arena *arena, const struct passage *passage)
{
    const struct check *fewest = passage->entries[0]->check;
    bool differ = false;
    for (size_t i = 1; i < passage->count; i++) {
        const struct check *check = passage->entries[i]->check;
        differ |= decide_count(check) != decide_count(fewest);
        fewest = decide_count(check) < decide_count(fewest) ? check : fewest;
    }
    return phrase_printf(arena, "%s%s.", differ ? "in the smallest, " : "", fewest->doubt.advice);
}

const char *phrase_passage_message(struct arena *arena, const struct passage *passage)
{
    const struct check *check = passage->entries[0]->check;
    if (passage->count == 1 || !check->doubt.unsure || check->doubt.cause == DOUBT_OTHER)
        return phrase_message(arena, check);
    if (check->doubt.cause == DOUBT_TOO_FEW)
        return tell_too_few(arena, passage);
    return phrase_printf(arena, "%s, and %s.", tell_reach(arena, passage),
                         tell_step(arena, passage));
}

const char *phrase_passage_grounds(struct arena *arena, const struct passage *passage,
                                   enum digest_depth depth)
{
    const struct entry *entry = passage->entries[0];
    if (passage->count > 1 && entry->check->doubt.unsure)
        return "";
    return phrase_join(arena, phrase_twins(arena, entry), " ",
                       phrase_grounds(arena, entry->check, depth));
}

const char *phrase_scope(struct arena *arena, const struct digest *digest)
{
    const struct result *result = digest->result;
    const struct check **checks = arena_array(arena, result->check_count, sizeof(struct check *));
    const char *column = NULL;
    size_t count = 0;
    bool all_rows = false;
    for (size_t i = 0; i < digest->count; i++) {
        const struct check *check = digest->entries[i].check;
        const struct slice *slice = &check->subject.slice;
        all_rows |= !slice->count;
        if (check_is_measured(check))
            checks[count++] = check;
        if (slice->count)
            column = slice->count == 1 && (!column || strcmp(column, slice->columns[0]) == 0)
                         ? slice->columns[0]
                         : "slice";
    }
    const char *text = arena_printf(arena, "Checked: %s", list_metrics(arena, checks, count));
    return column ? phrase_printf(arena, "%s, for each %s (%zu)", text,
                                  phrase_visible(arena, column), digest->slice_count - all_rows)
                  : text;
}

const char *phrase_folded(struct arena *arena, const struct digest *digest)
{
    const char *text = "";
    for (int status = STATUS_FAIL; status >= STATUS_PASS; status--)
        if (digest->folded[status])
            text = phrase_join(arena, text, ", ",
                               arena_printf(arena, "%zu %s", digest->folded[status],
                                            phrase_outcome((enum status)status)));
    return text;
}
