/* What stands beside the verdict: the counts, the worst finding, and what must not go unsaid. */
#include "report/common/phrases.h"

#include "base/text/text.h"
#include "report/common/short_names.h"

/* A name is never cut to fewer columns, even if the line then runs over. */
enum { LEAST_NAME_WIDTH = 16 };

/* Each form of the line leaves out more of what the rest of a report says too. */
enum form { FORM_FULL, FORM_NO_STEP, FORM_TERSE, FORM_TERSEST };

struct headlines {
    const struct entry *worst;    /* the first alarm that is more than a doubt */
    const struct check *unproven; /* the largest estimate that is past its limit, unproven */
    size_t unproven_count;
    size_t missing, pooled; /* alarms of those kinds, beside the worst */
    bool too_few;           /* a lack of samples raised an alarm */
    bool one_sitting;
};

static void add_alarm(struct headlines *lines, const struct entry *entry)
{
    const struct check *check = entry->check;
    if (check->doubt.unsure) {
        lines->too_few |= check->doubt.cause == DOUBT_TOO_FEW;
    } else if (!lines->worst) {
        lines->worst = entry;
    } else {
        lines->missing += strcmp(check->kind->name, "missing") == 0;
        lines->pooled += strcmp(check->kind->name, "pooled") == 0;
    }
}

static struct headlines find_headlines(const struct digest *digest)
{
    struct headlines lines = {0};
    bool brief = digest->depth == DIGEST_BRIEF;
    for (size_t i = 0; i < digest->count; i++) {
        const struct check *check = digest->entries[i].check;
        lines.one_sitting |= brief ? check->doubt.one_sitting : check_may_be_drift(check);
        if (brief && check->status >= STATUS_WARN)
            add_alarm(&lines, &digest->entries[i]);
        if (check_is_large_and_unproven(check) &&
            (!lines.unproven_count++ ||
             check_relative_size(check) > check_relative_size(lines.unproven)))
            lines.unproven = check;
    }
    return lines;
}

struct summary {
    struct arena *arena;
    const struct digest *digest;
    struct headlines lines;
    enum form form;
    size_t name_width;
    struct word_counts words; /* once names are cut */
};

/* "time Sort +23%". A slice's name is kept before its metric's. */
static const char *name_finding(const struct summary *summary, const struct entry *entry)
{
    struct arena *arena = summary->arena;
    const struct check *check = entry->check;
    const char *label = phrase_entry(arena, entry), *slice = phrase_slice(arena, check);
    if (text_width(label) > summary->name_width)
        label = shortest_name(arena, &summary->words, *slice ? slice : label, summary->name_width);
    if (check->kind->shows == SHOWS_VALUE)
        return phrase_join(arena, label, " at ", phrase_field(arena, check, FIELD_CANDIDATE));
    if (check_is_measured(check))
        return phrase_join(arena, label, " ", phrase_field(arena, check, FIELD_CHANGE));
    if (strcmp(label, check->kind->name) == 0)
        return label;
    return arena_printf(arena, "%s (%s)", label,
                        check->kind->counts_rows ? "broken" : check->kind->name);
}

static const char *tell_worst(const struct summary *summary)
{
    if (!summary->lines.worst)
        return "";
    return arena_printf(summary->arena, "%s%s", summary->form < FORM_TERSEST ? "worst: " : "",
                        name_finding(summary, summary->lines.worst));
}

/* Beside a failure, the count of unsure checks may have to do. */
static const char *tell_unproven(const struct summary *summary)
{
    const struct headlines *lines = &summary->lines;
    bool failed = lines->worst && lines->worst->check->status == STATUS_FAIL;
    if (!lines->unproven || (failed && summary->form == FORM_TERSEST))
        return "";
    if (failed && summary->form == FORM_TERSE)
        return arena_printf(summary->arena, "%zu unproven", lines->unproven_count);
    const char *text = name_finding(summary, &(struct entry){.check = lines->unproven});
    if (lines->unproven_count > 1 && summary->form < FORM_TERSEST)
        text = arena_printf(summary->arena, "%s, and %zu more", text, lines->unproven_count - 1);
    return arena_printf(summary->arena, "%sunproven: %s",
                        summary->form < FORM_TERSE ? "past the limit but " : "", text);
}

const char *phrase_one_sitting(struct arena *arena, const struct result *result)
{
    return arena_printf(arena, "one sitting a side: confirm with %s", result->confirm_with);
}

static const char *tell_sitting(const struct summary *summary)
{
    if (!summary->lines.one_sitting)
        return "";
    if (summary->form == FORM_FULL)
        return phrase_one_sitting(summary->arena, summary->digest->result);
    return summary->form < FORM_TERSEST ? "one sitting a side" : "one sitting";
}

static const char *tell_count(struct arena *arena, size_t count, const char *word)
{
    return count ? arena_printf(arena, "%zu %s", count, word) : "";
}

static const char *tell_others(const struct summary *summary, size_t count, const char *kind)
{
    bool more = count && strcmp(summary->lines.worst->check->kind->name, kind) == 0;
    return tell_count(summary->arena, count,
                      phrase_join(summary->arena, more ? "more" : "", " ", kind));
}

const char *phrase_status_counts(struct arena *arena, const struct digest *digest)
{
    const char *text = "";
    for (int status = STATUS_FAIL; status >= STATUS_PASS; status--)
        text = phrase_join(
            arena, text, ", ",
            tell_count(arena, digest->counts[status], phrase_outcome((enum status)status)));
    return phrase_join(
        arena, text, " ",
        arena_printf(arena, "(%zu check%s)", digest->count, text_plural(digest->count)));
}

static const char *write_summary(const struct summary *summary)
{
    struct arena *arena = summary->arena;
    const struct result_run *run = summary->digest->result->run;
    const char *const clauses[] = {
        tell_worst(summary),
        tell_others(summary, summary->lines.missing, "missing"),
        tell_others(summary, summary->lines.pooled, "pooled"),
        summary->lines.too_few ? "too few samples" : "",
        tell_unproven(summary),
        run && run->trees.identical ? "no tracked file differs between the sides" : "",
        tell_sitting(summary),
    };
    const char *text = phrase_status_counts(arena, summary->digest);
    for (size_t i = 0; i < COUNT_OF(clauses); i++)
        text = phrase_join(arena, text, "; ", clauses[i]);
    return text;
}

const char *phrase_summary(struct arena *arena, const struct digest *digest, size_t width)
{
    struct summary summary = {
        .arena = arena, .digest = digest, .lines = find_headlines(digest), .name_width = SIZE_MAX};
    const char *text = write_summary(&summary);
    while (text_width(text) > width && summary.form < FORM_TERSEST) {
        summary.form++;
        text = write_summary(&summary);
    }
    if (text_width(text) <= width)
        return text;
    summary.words = word_counts_make(digest);
    for (summary.name_width = width;
         text_width(text) > width && summary.name_width >= LEAST_NAME_WIDTH; summary.name_width--)
        text = write_summary(&summary);
    word_counts_release(&summary.words);
    return text;
}
