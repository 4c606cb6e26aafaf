/* The file of --cases to a list of cases. */
#include "base/memory/memory.h"
#include "formats/run/run_file.h"
#include "read/builder/cell_text.h"
#include "read/json/json.h"
#include "run/schedule/schedule.h"

static const char *const ID_KEYS[] = {"id", "case", "name"};

struct case_loader {
    struct cases *cases;
    const struct cases_source *source;
    struct dictionary ids;
    struct error *error;
};

static const struct json *find_id(const struct json *value)
{
    for (size_t i = 0; i < COUNT_OF(ID_KEYS); i++) {
        const struct json *id = json_member(value, ID_KEYS[i]);
        if (json_is_number(id) || json_span(id).length)
            return id;
    }
    return NULL;
}

/* A case is named by a digest if it has no id, since a line number would pair the wrong cases once
 * a line is added. No digest that is written is of a secret, as it could be guessed from that. */
static void name_case(const struct cases_source *source, struct run_case *item,
                      const struct json *id)
{
    struct arena *arena = source->arena;
    struct buffer text = {0};
    struct cell cell = json_cell(id);
    item->id_is_number = cell.type == CELL_NUMBER;
    json_t *tree = json_tree(id);
    if (item->id_is_number)
        json_put_value(&(struct json_writer){.out = &text, .compact = true}, NULL, tree);
    else if (id)
        buffer_add(&text, cell.text, cell.length);
    else
        buffer_add(&text, item->sha256.text, RUN_CASE_DIGITS);
    item->former_id =
        arena_text(arena, (id ? digest_of_bytes(text.bytes, text.length) : item->real_sha256).text,
                   RUN_CASE_DIGITS);
    item->id = item->real_id =
        strlen(text.bytes) < text.length ? item->former_id : arena_string(arena, text.bytes);
    if (id && !item->id_is_number)
        item->id = redactor_hide(source->redactor, item->real_id, REDACT_STAND_IN, arena);
    item->tape_id = item->id;
    json_decref(tree);
    buffer_release(&text);
}

/* A nested member is asked for by its dotted path. */
static const char *pick_columns(const struct json *value, const struct cases_source *source,
                                struct json_filter filter)
{
    json_t *picked = json_object();
    for (size_t i = 0; json_is_object(value) && i < source->request->column_count; i++) {
        const char *name = source->request->columns[i].name;
        if (!run_column_is_reserved(name) && json_at(value, name))
            json_object_set_new(picked, name, json_tree(json_at(value, name)));
    }
    struct buffer text = {0};
    struct json_writer writer = {.out = &text, .compact = true, .filter = filter};
    json_put_value(&writer, NULL, picked);
    json_decref(picked);
    return arena_take_buffer(source->arena, &text);
}

/* Every secret is learnt before any case is named, so that no order of the lines changes a name. */
static bool add_case(struct case_loader *loader, struct span line, struct place place)
{
    const struct cases_source *source = loader->source;
    struct json *value = json_read(line, place, loader->error);
    if (!value)
        return error_append(loader->error, ", and write one case a line");
    *ARRAY_APPEND(loader->cases->items, loader->cases->count) = (struct run_case){
        .input = span_of(arena_printf(source->arena, "%.*s\n", (int)line.length, line.text)),
        .real_sha256 = digest_of_bytes(line.text, line.length),
        .line = place.line,
        .real_columns = pick_columns(value, source, (struct json_filter){0}),
    };
    redactor_learn(source->redactor, (struct keyed_text){line, NULL});
    free(value);
    return true;
}

static bool finish_case(struct case_loader *loader, size_t index)
{
    const struct cases_source *source = loader->source;
    struct run_case *item = &loader->cases->items[index];
    struct place place = {source->path, item->line, 1};
    struct span line = {item->input.text, item->input.length - 1};
    struct buffer hidden = {0};
    redactor_add(source->redactor, &hidden, (struct keyed_text){line, NULL}, REDACT_STAND_IN);
    item->sha256 = digest_of_bytes(hidden.bytes, hidden.length);
    buffer_release(&hidden);
    struct json *value = json_read(line, place, loader->error);
    item->columns = pick_columns(value, source, redactor_json_filter(source->redactor));
    name_case(source, item, find_id(value));
    free(value);
    size_t first = dictionary_add(&loader->ids, item->id, strlen(item->id));
    return first == index ||
           error_at(loader->error, place,
                    "the case '%s' is already on line %zu; give each its own \"id\", and "
                    "repeat cases with -n",
                    cell_excerpt(span_of(item->id)).text, loader->cases->items[first].line);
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
    for (size_t i = 0; sound && i < cases->count; i++)
        sound = finish_case(&loader, i);
    dictionary_release(&loader.ids);
    window_close(&text);
    return sound;
}
