/* Words about one check. */
#include "report/common/phrases.h"

#include "base/text/quantity.h"
#include "base/text/text.h"

const char *phrase_subject(struct arena *arena, const struct check *check)
{
    const char *name = check->subject.name ? check->subject.name : check->subject.metric;
    return name ? phrase_visible(arena, name) : check->kind->name;
}

const char *phrase_slice(struct arena *arena, const struct check *check)
{
    const char *text = "";
    for (size_t i = 0; i < check->subject.slice.count; i++) {
        const char *column = check->subject.slice.columns[i];
        const char *part = phrase_visible(arena, check->subject.slice.values[i]);
        if (strcmp(column, "benchmark") != 0 || !*part)
            part = arena_printf(arena, "%s=%s", phrase_visible(arena, column), part);
        text = phrase_join(arena, text, " ", part);
    }
    return text;
}

const char *phrase_label(struct arena *arena, const struct check *check)
{
    const char *label =
        phrase_join(arena, phrase_subject(arena, check), " ", phrase_slice(arena, check));
    return check->kind->tag
               ? phrase_join(arena, label, " ", arena_printf(arena, "(%s)", check->kind->tag))
               : label;
}

const char *phrase_layer(const struct check *check)
{
    return check->layer == LAYER_DISTRIBUTION ? "" : layer_name(check->layer);
}

const char *phrase_message(struct arena *arena, const struct check *check)
{
    if (!check->message)
        return "";
    const char *question = strrchr(check->message, '?');
    return phrase_printf(arena, "%s%s", check->message, question && !question[1] ? "" : ".");
}

static const char *describe_source(struct arena *arena, const struct check *check)
{
    const struct threshold *threshold = &check->threshold;
    if (threshold->source.file)
        return arena_printf(arena, "Set %s %s.", threshold->source.line ? "at" : "by",
                            phrase_place(arena, threshold->source));
    return threshold->fail ? "The limit is the default." : "";
}

static const char *describe_sizes(struct arena *arena, const struct check *check)
{
    const struct side *baseline = &check->baseline, *candidate = &check->candidate;
    if (!check_is_measured(check) || !candidate->present)
        return "";
    size_t pairs = check->cases.pairing.matched;
    if (check->cases.pairing.used && pairs == candidate->n)
        return arena_printf(arena, "%zu pair%s", pairs, text_plural(pairs));
    if (check->cases.pairing.used)
        return arena_printf(arena, "n = %zu from %zu pairs", candidate->n, pairs);
    if (!baseline->present)
        return arena_printf(arena, "n = %zu", candidate->n);
    return arena_printf(arena, "n = %zu and %zu", baseline->n, candidate->n);
}

/* A reason's figures follow its colon. */
static const char *describe_reason(struct arena *arena, const char *why, bool whole)
{
    const char *colon = strrchr(why, ':');
    bool cut = !whole && colon && strpbrk(colon, "0123456789");
    return cut ? arena_text(arena, why, (size_t)(colon - why)) : why;
}

/* The p-value is about the `fail` tolerance, so beside any other status it would mislead. So
 * would one that leaves out the drift between sittings. */
static const char *describe_test(struct arena *arena, const struct check *check, bool whole)
{
    if (check->test.method == METHOD_NONE && (!check->test.why || !check_is_measured(check)))
        return "";
    const char *text =
        arena_printf(arena, "Test: %s",
                     whole && check->test.method == METHOD_KS ? "Kolmogorov-Smirnov"
                                                              : method_name(check->test.method));
    if (check->test.why)
        text =
            phrase_printf(arena, "%s (%s)", text, describe_reason(arena, check->test.why, whole));
    text = phrase_join(arena, text, ", ", describe_sizes(arena, check));
    if (!whole)
        return arena_printf(arena, "%s.", text);
    if (check_may_be_drift(check)) {
        text = arena_printf(arena, "%s, from one sitting a side", text);
    } else if (check->status == STATUS_FAIL && !check->raised_by && check->test.p_adjusted < 1) {
        struct number_text p = quantity_p(check->test.p_adjusted);
        text = arena_printf(arena, "%s, adjusted p %s%s", text, *p.text == '<' ? "" : "= ", p.text);
    }
    return arena_printf(arena, "%s.", text);
}

const char *phrase_grounds(struct arena *arena, const struct check *check, enum digest_depth depth)
{
    return phrase_join(arena, describe_source(arena, check), " ",
                       describe_test(arena, check, depth == DIGEST_WHOLE));
}

const char *phrase_check_status(const struct check *check)
{
    bool doubtful = check->status == STATUS_IMPROVED && check->doubt.one_sitting;
    return doubtful ? "better?" : phrase_status(check->status);
}

static const char *name_part(struct arena *arena, const char *name, const char *value)
{
    return value ? arena_printf(arena, "%s %s", name, phrase_visible(arena, value)) : "";
}

const char *phrase_example(struct arena *arena, const struct example *example)
{
    const char *text = phrase_place(arena, example->place);
    text = phrase_join(arena, text, ", ", name_part(arena, "id", example->id));
    text = phrase_join(arena, text, ", ", name_part(arena, "seed", example->seed));
    return phrase_join(arena, text, ": ", phrase_visible(arena, example->text));
}

static const char *show_value(struct arena *arena, const struct check *check, double value)
{
    return isnan(value) ? "" : phrase_visible(arena, check_limited_text(check, value).text);
}

static const char *show_side(struct arena *arena, const struct check *check,
                             const struct side *side)
{
    bool exists = side->present && !isnan(side->value);
    return exists ? phrase_visible(arena, check_side_text(check, side).text) : "";
}

/* A number on the scale of the check's `change`. */
static const char *show_change(struct arena *arena, const struct check *check, double value)
{
    if (check->kind->shows == SHOWS_VALUE || isnan(value))
        return show_value(arena, check, value);
    return phrase_visible(arena, quantity_signed(value, check_size_text(check, value)).text);
}

static const char *show_interval(struct arena *arena, const struct check *check)
{
    if (isnan(check->change.low) || isnan(check->change.high))
        return "";
    return arena_printf(arena, "%s to %s", show_change(arena, check, check->change.low),
                        show_change(arena, check, check->change.high));
}

static const char *show_limit(struct arena *arena, const struct check *check)
{
    const struct threshold *threshold = &check->threshold;
    if (check->kind->shows == SHOWS_VALUE && threshold->min && threshold->max)
        return phrase_printf(arena, "%s to %s", threshold->min, threshold->max);
    if (check->kind->shows == SHOWS_VALUE && (threshold->min || threshold->max))
        return phrase_join(arena, name_part(arena, "min", threshold->min), " ",
                           name_part(arena, "max", threshold->max));
    if (threshold->fail && !threshold->fail_off)
        return phrase_visible(arena, threshold->fail);
    return name_part(arena, "warn", threshold->warn);
}

const char *phrase_stat(struct arena *arena, const struct check *check)
{
    const char *stat = check->stat.name;
    if (!stat || check->stat.form == FORM_MEAN || check->stat.form == FORM_RATE ||
        (check->subject.metric && strstr(check->subject.metric, stat)))
        return "";
    return phrase_visible(arena, stat);
}

static const char *show_test(struct arena *arena, const struct check *check)
{
    const char *test = method_name(check->test.method), *stat = phrase_stat(arena, check);
    return *stat ? arena_printf(arena, "%s (%s)", test, stat) : test;
}

const char *phrase_field(struct arena *arena, const struct check *check, enum check_field field)
{
    bool is_limit = check->kind->shows == SHOWS_VALUE;
    switch (field) {
    case FIELD_BASELINE:
        return is_limit ? "" : show_side(arena, check, &check->baseline);
    case FIELD_CANDIDATE:
        return is_limit && !isnan(check->change.estimate)
                   ? show_value(arena, check, check->change.estimate)
                   : show_side(arena, check, &check->candidate);
    case FIELD_CHANGE:
        return is_limit ? "" : show_change(arena, check, check->change.estimate);
    case FIELD_INTERVAL:
        return show_interval(arena, check);
    case FIELD_LIMIT:
        return show_limit(arena, check);
    default:
        return show_test(arena, check);
    }
}
