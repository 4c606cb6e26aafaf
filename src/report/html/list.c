/* The entries that a large page does not draw: a folded list for each status, with a line for each
 * slice, so that a benchmark's name is written once for all its metrics. */
#include "report/html/html.h"

#include <stdlib.h>

#include "base/memory/memory.h"

struct html_list {
    struct buffer *out;
    const struct digest *digest;
    const bool *drawn;
    size_t end;
    size_t *next;  /* by entry: the next of its slice and status, or 0 */
    size_t *first; /* by slice: one more than its first entry of the status in hand, or 0 */
};

static void write_item(struct buffer *out, struct arena *arena, const struct check *check)
{
    const char *text = phrase_subject(arena, check);
    if (check->kind->tag)
        text = arena_printf(arena, "%s (%s)", text, check->kind->tag);
    enum check_field field = check->kind->shows == SHOWS_VALUE ? FIELD_CANDIDATE : FIELD_CHANGE;
    markup_add(out, "%s %s", text,
               check_is_measured(check) ? phrase_field(arena, check, field) : check->kind->name);
}

/* Returns the number of entries in the line, or 0 if it found no room. */
static size_t write_line(const struct html_list *list, size_t index)
{
    struct arena arena = {0};
    size_t count = 0, mark = list->out->length;
    const char *slice = phrase_slice(&arena, list->digest->entries[index].check);
    markup_add(list->out, "<li>%s%s", slice, *slice ? ": " : "");
    do {
        buffer_add_string(list->out, count++ ? ", " : "");
        write_item(list->out, &arena, list->digest->entries[index].check);
        index = list->next[index];
    } while (index);
    buffer_add_string(list->out, "\n");
    arena_release(&arena);
    if (list->out->length <= list->end)
        return count;
    buffer_truncate(list->out, mark);
    return 0;
}

/* The entries from `from` up to `to` have one status. */
static void write_status(const struct html_list *list, size_t from, size_t to)
{
    const struct entry *entries = list->digest->entries;
    size_t count = 0, written = 0;
    memset(list->first, 0, list->digest->slice_count * sizeof *list->first);
    for (size_t i = to; i-- > from;) {
        size_t *first = &list->first[entries[i].slice];
        if (list->drawn[i])
            continue;
        list->next[i] = *first ? *first - 1 : 0;
        *first = i + 1;
        count++;
    }
    if (!count)
        return;
    enum status status = entries[from].check->status;
    buffer_printf(list->out,
                  "<details class=\"fold %s\"><summary><span class=\"status\">%zu %s</span>"
                  "</summary><ul>\n",
                  status_name(status), count, phrase_outcome(status));
    for (size_t i = from, added = 1; i < to && added; i++)
        if (list->first[entries[i].slice] == i + 1) {
            added = write_line(list, i);
            written += added;
        }
    if (written < count)
        buffer_printf(list->out, "<li>No room for %zu more; the JSON report has all.\n",
                      count - written);
    buffer_add_string(list->out, "</ul></details>\n");
}

void html_list(struct buffer *out, const struct digest *digest, const bool *drawn, size_t end)
{
    if (!memchr(drawn, false, digest->count))
        return;
    struct html_list list = {out,
                             digest,
                             drawn,
                             end,
                             memory_array(digest->count, sizeof *list.next),
                             memory_array(digest->slice_count, sizeof *list.first)};
    buffer_add_string(out, "<section><h2>The other checks <small>Only the worst are drawn above."
                           "</small></h2>\n");
    size_t from = 0;
    for (int status = STATUS_FAIL; status >= STATUS_PASS; status--) {
        write_status(&list, from, from + digest->counts[status]);
        from += digest->counts[status];
    }
    buffer_add_string(out, "</section>\n");
    free(list.next);
    free(list.first);
}
