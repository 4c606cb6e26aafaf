/* The file of --cases to a list of cases. */
#include "base/memory/memory.h"
#include "formats/run/run_file.h"
#include "read/builder/cell_text.h"
#include "read/json/json.h"
#include "run/schedule/schedule.h"

/* 48 bits: two of a million cases share one with a chance of 0.2%, and are then refused. */
enum { ID_DIGITS = 12 };

static const char *const ID_KEYS[] = {"id", "case", "name"};

struct case_loader {
    struct cases *cases;
    const struct cases_source *source;
    struct dictionary ids;
    struct error *error;
};

static const json_t *find_id(const json_t *value)
{
    for (size_t i = 0; i < COUNT_OF(ID_KEYS); i++) {
        const json_t *id = json_object_get(value, ID_KEYS[i]);
        if (json_is_number(id) || json_string_length(id))
            return id;
    }
    return NULL;
}

/* A case is named by a digest if it has no id, since a line number would pair the wrong cases once
 * a line is added; and if its id holds a secret, since redacted ids would all be alike. */
static void name_case(struct case_loader *loader, struct run_case *item, const json_t *id)
{
    struct arena *arena = loader->source->arena;
    if (!id) {
        item->id = arena_text(arena, item->sha256.text, ID_DIGITS);
        return;
    }
    struct buffer text = {0};
    struct cell cell = json_cell(id);
    item->id_is_number = cell.type == CELL_NUMBER;
    if (item->id_is_number)
        json_put_value(&(struct json_writer){.out = &text, .compact = true}, NULL, id);
    else
        redactor_add(loader->source->redactor, &text, cell_span(&cell));
    bool hidden = strlen(buffer_string(&text)) < text.length || strstr(text.bytes, MARKER_REDACTED);
    item->id = hidden ? arena_text(arena, digest_of_bytes(cell.text, cell.length).text, ID_DIGITS)
                      : arena_string(arena, text.bytes);
    buffer_release(&text);
}

/* A nested member is asked for by its dotted path. */
static const char *pick_columns(const json_t *value, const struct cases_source *source)
{
    json_t *picked = json_object();
    for (size_t i = 0; json_is_object(value) && i < source->request->column_count; i++) {
        const char *name = source->request->columns[i].name;
        if (!run_column_is_reserved(name) && json_at(value, name))
            json_object_set(picked, name, json_at(value, name));
    }
    struct buffer text = {0};
    struct json_writer writer = {
        .out = &text, .compact = true, .filter = redactor_json_filter(source->redactor)};
    json_put_value(&writer, NULL, picked);
    json_decref(picked);
    return arena_take_buffer(source->arena, &text);
}

static bool add_case(struct case_loader *loader, struct span line, struct place place)
{
    struct cases *cases = loader->cases;
    json_t *value = json_parse(line, place, loader->error);
    if (!value)
        return error_append(loader->error, ", and write one case a line");
    struct run_case *item = ARRAY_APPEND(cases->items, cases->count);
    item->input =
        span_of(arena_printf(loader->source->arena, "%.*s\n", (int)line.length, line.text));
    item->sha256 = digest_of_bytes(line.text, line.length);
    item->line = place.line;
    item->columns = pick_columns(value, loader->source);
    name_case(loader, item, find_id(value));
    json_decref(value);
    size_t first = dictionary_add(&loader->ids, item->id, strlen(item->id));
    if (first + 1 < cases->count)
        return error_at(loader->error, place,
                        "the case '%s' is already on line %zu; give each its own \"id\", and "
                        "repeat cases with -n",
                        cell_excerpt(span_of(item->id)).text, cases->items[first].line);
    return true;
}

static bool add_cases(struct case_loader *loader, struct text_window *text)
{
    for (struct line line; window_line(text, &line);)
        if (span_trim(line.span).length &&
            !add_case(loader, line.span, (struct place){text->path, line.number, 1}))
            return false;
    if (text->failed)
        *loader->error = text->error;
    else if (!loader->cases->count)
        return error_at(loader->error, (struct place){.file = text->path},
                        "it has no cases; write one JSON value a line");
    return !text->failed;
}

bool cases_load(struct cases *cases, const struct cases_source *source, struct error *error)
{
    struct text_window text;
    if (!window_open(&text, source->path, error))
        return false;
    struct case_loader loader = {.cases = cases, .source = source, .error = error};
    bool sound = add_cases(&loader, &text);
    dictionary_release(&loader.ids);
    window_close(&text);
    return sound;
}
