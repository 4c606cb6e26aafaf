#include "gate/checks/renames.h"

#include "base/text/span.h"

/* Fills `name` with what OLD=NEW or OLD*=NEW* makes of the label, if it applies. Names may hold
 * an equals sign themselves, so the label decides where OLD ends. */
static bool rename_label(const char *renaming, const char *label, struct buffer *name)
{
    size_t same = 0, length = strlen(renaming);
    while (label[same] && label[same] == renaming[same])
        same++;
    const char *rest = renaming + same;
    buffer_truncate(name, 0);
    if (!label[same] && *rest == '=')
        buffer_add_string(name, rest + 1);
    else if (span_starts(span_of(rest), "*=") && renaming[length - 1] == '*')
        buffer_printf(name, "%.*s%s", (int)(length - same - strlen("*=*")), rest + 2, label + same);
    return name->length > 0;
}

const char *renames_find(const struct names *renamings, const char *label,
                         const struct dictionary *candidates)
{
    struct buffer name = {0};
    uint32_t code = NO_CODE;
    for (size_t i = 0; code == NO_CODE && i < renamings->count; i++)
        if (rename_label(renamings->items[i], label, &name))
            code = dictionary_find(candidates, name.bytes, name.length);
    buffer_release(&name);
    return code == NO_CODE ? label : candidates->entries[code].text;
}

/* The labels keep their codes, so the rows need no change. */
static bool rename_column(const struct policy *policy, struct table *baseline,
                          struct column *column, const struct column *other, struct error *error)
{
    struct dictionary texts = {0};
    size_t renamed = 0;
    for (uint32_t code = 0; code < column->texts.count; code++) {
        const struct dictionary_entry *old = &column->texts.entries[code];
        const char *name = renames_find(&policy->rename, old->text, &other->texts);
        renamed += name != old->text;
        if (dictionary_add(&texts, name, name == old->text ? old->length : strlen(name)) != code) {
            dictionary_release(&texts);
            return error_at(error, policy->rename_source,
                            "'rename' would give two of the baseline's values of '%s' the name "
                            "'%.100s', and pool them; correct or remove that entry",
                            column->name, name);
        }
    }
    dictionary_release(&column->texts);
    column->texts = texts;
    if (renamed)
        table_note(baseline, "'rename' applies to %zu of the baseline's values of '%s'", renamed,
                   column->name);
    return true;
}

bool renames_apply(const struct policy *policy, struct table *baseline,
                   const struct table *candidate, struct error *error)
{
    for (size_t i = 0; policy->rename.count && i < baseline->column_count; i++) {
        struct column *column = baseline->columns[i];
        const struct column *other = columns_find(candidate, column->name, KEEP_LABELS);
        if (column->labels && other && !rename_column(policy, baseline, column, other, error))
            return false;
    }
    return true;
}

/* The distinct values of `column` among the slices, of that column alone, that one side lacks. */
static struct names list_absent(const struct findings *findings, enum absence absence,
                                const char *column)
{
    struct names values = {0};
    struct dictionary seen = {0};
    for (size_t i = 0; i < findings->count; i++) {
        const struct slice *slice = &findings->items[i].check.subject.slice;
        if (findings->items[i].grounds.absence == absence && slice->count == 1 &&
            name_same(*slice->columns, column) &&
            dictionary_add(&seen, *slice->values, strlen(*slice->values)) == values.count)
            names_add(&values, *slice->values);
    }
    dictionary_release(&seen);
    return values;
}

/* Where one slice went and one came, the names need not be alike. */
static const char *likely_new_name(const struct findings *findings, const struct slice *slice)
{
    struct names gone = list_absent(findings, ABSENT_SLICE, *slice->columns);
    struct names added = list_absent(findings, ABSENT_NEW_SLICE, *slice->columns);
    const char *name = gone.count == 1 && added.count == 1
                           ? added.items[0]
                           : name_nearest(*slice->values, added.items, added.count);
    names_release(&gone);
    names_release(&added);
    return name;
}

static void advise(const struct plan *plan, struct check *check, const char *name,
                   struct arena *arena)
{
    const char *hint = plan->grouping.defaults->join_hint;
    if (!name)
        check->message = arena_printf(arena,
                                      "%s; if it is gone for good, take a new baseline or set "
                                      "'missing_slice: pass'; if it was renamed, set 'rename'",
                                      check->message);
    else
        check->message = arena_printf(
            arena, "%s, but has '%s'; if that is its new name, say --rename '%s=%s'%s%s",
            check->message, name, check->subject.slice.values[0], name, hint ? "; " : "",
            hint ? hint : "");
}

void renames_suggest(const struct plan *plan, struct findings *findings)
{
    for (size_t i = 0, made = 0; i < findings->count; i++) {
        struct check *check = &findings->items[i].check;
        const struct slice *slice = &check->subject.slice;
        if (findings->items[i].grounds.absence != ABSENT_SLICE || !slice->count)
            continue;
        bool looks = slice->count == 1 && !check->candidate.present && made++ < MOST_SUGGESTIONS;
        advise(plan, check, looks ? likely_new_name(findings, slice) : NULL, &findings->arena);
    }
}
