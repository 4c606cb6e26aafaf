/* The lines of a history file, and which runs they leave. */
#include "history/file/history_file.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "read/json/json.h"

static struct span without_byte_order_mark(struct span text)
{
    static const char mark[] = "\xef\xbb\xbf";
    return span_starts(text, mark) ? span_after(text, strlen(mark)) : text;
}

/* Where `part` first stands in the text, or NULL. */
static const char *find_part(struct span text, const char *part)
{
    for (; text.length; text = span_after(text, 1))
        if (*text.text == *part && span_starts(text, part))
            return text.text;
    return NULL;
}

static bool is_conflict_marker(struct span line)
{
    return span_starts(line, "<<<<<<<") || span_starts(line, "=======") ||
           span_starts(line, "|||||||") || span_starts(line, ">>>>>>>");
}

bool records_detect(struct span head)
{
    head = span_trim(without_byte_order_mark(head));
    if (is_conflict_marker(head))
        span_take_line(&head);
    return !head.length ||
           (*head.text == '{' && find_part(span_take_line(&head), "\"" HISTORY_MARK "\""));
}

/* The checks are nearly all of a line, and we write them last. Leaving them unparsed takes the gate
 * on 1,000 runs of 1,000 benchmarks from seconds to a fraction of one. */
static json_t *parse_head(struct span line, struct place place, struct error *error)
{
    const char *checks = find_part(line, ",\"checks\":[");
    json_t *head = NULL;
    if (checks && memcmp(line.text + line.length - strlen("]}"), "]}", strlen("]}")) == 0) {
        struct buffer text = {0};
        buffer_add(&text, line.text, (size_t)(checks - line.text));
        buffer_add_string(&text, "}");
        head = json_loadb(text.bytes, text.length, JSON_REJECT_DUPLICATES, NULL);
        buffer_release(&text);
    }
    if (json_object_get(head, HISTORY_MARK) && json_object_get(head, "time"))
        return head;
    json_decref(head);
    return json_parse(line, place, error);
}

static const char *copy_member(const json_t *object, const char *key, struct arena *arena)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? arena_string(arena, text) : NULL;
}

/* Times are compared as text, which needs them all in one form. */
static bool is_time(const char *text)
{
    static const char form[] = "0000-00-00T00:00:00Z";
    for (size_t i = 0; i < sizeof form; i++)
        if (form[i] == '0' ? !byte_is_digit(text[i]) : text[i] != form[i])
            return false;
    return true;
}

static bool read_head(struct records *records, struct record *record, const json_t *head,
                      struct error *error)
{
    struct place place = {.file = records->path, .line = record->line};
    double version = json_number_value(json_object_get(head, HISTORY_MARK));
    if (version > HISTORY_VERSION)
        return error_at(error, place, "this line is of version %g, which needs a newer stochgate",
                        version);
    if (version != HISTORY_VERSION)
        return error_at(error, place, "this is no line of a history; remove it");
    for (enum record_kind kind = RECORD_RUN; kind < RECORD_KIND_COUNT && !record->name; kind++) {
        record->kind = kind;
        record->name = copy_member(head, record_key(kind), &records->arena);
    }
    record->time = copy_member(head, "time", &records->arena);
    record->note = copy_member(head, "note", &records->arena);
    return (record->name && record->time && is_time(record->time)) ||
           error_at(error, place,
                    "a line needs a 'run', 'drop' or 'accept', and a 'time' such as "
                    "2026-01-31T02:00:00Z; mend or remove it");
}

static bool add_line(struct records *records, struct span line, size_t number, struct error *error)
{
    struct place place = {.file = records->path, .line = number};
    if (is_conflict_marker(line))
        return error_at(error, place,
                        "git left a conflict here; delete the marker lines and keep both sides. "
                        "With 'merge=union' for this file in .gitattributes, git does that itself");
    json_t *head = parse_head(line, place, error);
    if (!head)
        return error_append(error, "; if the line was cut short, remove it");
    struct record *record = ARRAY_APPEND(records->items, records->count);
    *record = (struct record){.text = line, .line = number};
    bool sound = read_head(records, record, head, error);
    json_decref(head);
    return sound;
}

static int compare_records(const void *left_item, const void *right_item)
{
    const struct record *left = left_item, *right = right_item;
    int order = strcmp(left->time, right->time);
    return order ? order : (left->line > right->line) - (left->line < right->line);
}

static void replay(struct records *records)
{
    records->alive = arena_array(&records->arena, records->count, sizeof(const struct record *));
    for (size_t i = 0; i < records->count; i++) {
        const struct record *record = &records->items[i];
        if (record->kind != RECORD_ACCEPT)
            records->alive[dictionary_add(&records->names, record->name, strlen(record->name))] =
                record->kind == RECORD_RUN ? record : NULL;
    }
}

bool records_parse(struct records *records, struct span text, const char *path, struct error *error)
{
    records->path = path;
    for (size_t number = 1; text.length; number++) {
        struct span line = span_trim(without_byte_order_mark(span_take_line(&text)));
        if (line.length && !add_line(records, line, number, error))
            return false;
    }
    if (records->count)
        qsort(records->items, records->count, sizeof *records->items, compare_records);
    replay(records);
    return true;
}

const struct record *records_find(const struct records *records, const char *name)
{
    uint32_t code = dictionary_find(&records->names, name, strlen(name));
    return code == NO_CODE ? NULL : records->alive[code];
}

void records_release(struct records *records)
{
    free(records->items);
    dictionary_release(&records->names);
    arena_release(&records->arena);
    *records = (struct records){0};
}
