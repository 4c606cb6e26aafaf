/* What `record` says of a new baseline: what it holds, and how it differs from the old one. */
#include "baseline/record.h"

#include "base/text/quantity.h"
#include "base/text/text.h"
#include "report/common/phrases.h"

enum { MOST_MOVES = 20 };

/* Messages read "what happened; what to do", and the advice is not meant for an update. */
static const char *without_advice(struct arena *arena, const char *message)
{
    return arena_text(arena, message, strcspn(message, ";"));
}

static const char *describe_change(struct arena *arena, const struct check *check)
{
    const struct side *old = &check->baseline, *new = &check->candidate;
    if (old->n == new->n && (nearly_equal(old->value, new->value) || !old->n))
        return NULL;
    const char *count =
        old->n == new->n ? "" : phrase_printf(arena, ", n %zu to %zu", old->n, new->n);
    return phrase_printf(
        arena, "%s %s to %s (%s)%s", check->stat.name ? check->stat.name : "value",
        quantity_value(old->value, check->stat.unit).text,
        quantity_value(new->value, check->stat.unit).text,
        quantity_change(check->change.estimate, check->change.relative, check->stat.unit).text,
        count);
}

/* NULL for a check that tells of no move. */
static const char *describe_move(struct arena *arena, const struct check *check)
{
    if (check_is_change(check))
        return describe_change(arena, check);
    bool about_data =
        !check_is_measured(check) && !check->kind->counts_rows && check->subject.metric;
    if (about_data && !check->baseline.n != !check->candidate.n)
        return check->candidate.n ? "new" : "gone";
    bool tells = about_data || check->kind->follows_change;
    return tells ? without_advice(arena, check->message) : NULL;
}

void baseline_describe_moves(struct buffer *out, const struct result *result, bool all)
{
    struct arena arena = {0};
    size_t moves = 0;
    for (size_t i = 0; i < result->check_count; i++) {
        const struct check *check = &result->checks[i];
        const char *move = describe_move(&arena, check);
        if (move && (++moves <= MOST_MOVES || all))
            buffer_printf(out, "  %-8s  %s: %s\n", phrase_status(check->status),
                          phrase_label(&arena, check), phrase_visible(&arena, move));
    }
    if (!moves)
        buffer_add_string(out, "  no metric moved\n");
    else if (moves > MOST_MOVES && !all)
        buffer_printf(out, "  and %zu more, which -v lists\n", moves - MOST_MOVES);
    arena_release(&arena);
}

static void add_line(struct buffer *out, struct arena *arena, const char *opening, const char *rest)
{
    buffer_printf(out, "  %s\n", phrase_printf(arena, "%s%s", opening, rest));
}

void baseline_describe_no_moves(struct buffer *out, const struct error *error)
{
    struct arena arena = {0};
    add_line(out, &arena, "what moved is not known: ", without_advice(&arena, error->message));
    arena_release(&arena);
}

void baseline_describe_header(struct buffer *out, struct new_baseline *stored,
                              const struct recording *old)
{
    const struct recording *new = &stored->recording;
    for (size_t i = 0; i < old->dependency_count; i++) {
        const struct dependency *was = &old->dependencies[i];
        const char *news = "no longer depends on ";
        for (size_t j = 0; j < new->dependency_count; j++)
            if (strcmp(was->path, new->dependencies[j].path) == 0)
                news = strcmp(was->sha256.text, new->dependencies[j].sha256.text) != 0
                           ? "has the new digest of "
                           : NULL;
        if (news)
            add_line(out, &stored->arena, news, dependency_locate(was, old->path, &stored->arena));
    }
    if (old->note && !new->note)
        add_line(out, &stored->arena, "no longer has the note: ", old->note);
    if (old->summary != new->summary)
        add_line(out, &stored->arena, "now holds ",
                 new->summary ? "only a summary" : "every value");
}

void baseline_describe(struct buffer *out, struct new_baseline *stored)
{
    size_t rows = stored->table->row_count, columns = stored->table->column_count;
    buffer_printf(out, "%s: %s%zu row%s, in %zu of %zu column%s\n",
                  phrase_visible(&stored->arena, stored->recording.path),
                  stored->recording.summary ? "a summary of " : "", rows, text_plural(rows),
                  stored->stored_count, columns, text_plural(columns));
    if (stored->kept_count)
        buffer_printf(out, "  kept %zu row%s that --where does not choose\n", stored->kept_count,
                      text_plural(stored->kept_count));
}
