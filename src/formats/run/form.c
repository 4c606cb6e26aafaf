#include "formats/run/form.h"

#include "base/json/writer.h"
#include "formats/common/tool.h"
#include "formats/run/run_keys.h"

/* A kept column is no metric, but the format reads its numbers once it has both sides. */
enum form_role { FORM_GATED, FORM_SUCCESS, FORM_ON_REQUEST, FORM_KEPT };

static const char *const ROLES[] = {"gated", "success", "on_request", "kept", NULL};
static const char *const DIRECTIONS[] = {"same", "lower", "higher", NULL};
static const char *const EXACTNESS[] = {"never", "always", "when_constant", NULL};

const char *form_column_name(const char *name, struct arena *arena)
{
    bool taken = name && (name_same(name, RUN_SIDE) || name_same(name, RUN_SEED));
    return taken ? arena_printf(arena, RUN_RENAMED_PREFIX "%s", name) : name;
}

static bool is_described(const struct column *column)
{
    return column->numbers ? column->role != ROLE_IDENTIFIER
                           : column->unit || column->better != BETTER_SAME || column->count_column;
}

bool form_is_measurement(const struct table *table, const struct column *column)
{
    for (size_t i = 0; i < table->column_count; i++) {
        const char *sd = table->columns[i]->sd_column;
        if (sd && strcmp(sd, column->name) == 0)
            return true;
    }
    return is_described(column);
}

static void put_names(struct json_writer *writer, const char *key, const struct names *names,
                      struct arena *arena)
{
    if (!names->count)
        return;
    json_open_array(writer, key, LAYOUT_ONE_LINE);
    for (size_t i = 0; i < names->count; i++)
        json_put_string(writer, NULL, form_column_name(names->items[i], arena));
    json_close_array(writer);
}

static enum form_role role_of(const struct column *column, const struct request *request)
{
    if (column->role != ROLE_NONE)
        return column->role == ROLE_SUCCESS ? FORM_SUCCESS : FORM_GATED;
    bool requested = tool_requested(request, column->name) & KEEP_NUMBERS;
    return column->numbers && !requested ? FORM_KEPT : FORM_ON_REQUEST;
}

static void put_metric(struct json_writer *writer, const struct column *column, enum form_role role,
                       struct arena *arena)
{
    json_open_object(writer, NULL, LAYOUT_ONE_LINE);
    json_put_string(writer, "name", form_column_name(column->name, arena));
    json_put_if_set(writer, "role", role == FORM_GATED ? NULL : ROLES[role]);
    json_put_if_set(writer, "unit", column->unit);
    json_put_if_set(writer, "better", column->better ? DIRECTIONS[column->better] : NULL);
    json_put_if_set(writer, "exact", column->exactness ? EXACTNESS[column->exactness] : NULL);
    json_put_if_set(writer, "count", column->count_column);
    json_put_if_set(writer, "sd", column->sd_column);
    json_close_object(writer);
}

static void put_columns(struct json_writer *writer, const struct table *table,
                        const struct request *request, struct arena *arena)
{
    struct names labels = {0};
    json_open_array(writer, FORM_METRICS, LAYOUT_ONE_LINE);
    for (size_t i = 0; i < table->column_count; i++) {
        const struct column *column = table->columns[i];
        if (is_described(column) && !name_same(column->name, RUN_OK))
            put_metric(writer, column, role_of(column, request), arena);
        if (column->labels && strcmp(column->name, FILE_COLUMN) != 0)
            names_add(&labels, column->name);
    }
    json_close_array(writer);
    put_names(writer, "labels", &labels, arena);
    names_release(&labels);
}

static void put_omissions(struct json_writer *writer, const struct table *table)
{
    if (!table->omission_count)
        return;
    json_open_array(writer, "omissions", LAYOUT_ONE_LINE);
    for (size_t i = 0; i < table->omission_count; i++) {
        json_open_object(writer, NULL, LAYOUT_ONE_LINE);
        json_put_if_set(writer, "metric", table->omissions[i].metric);
        json_put_string(writer, "message", table->omissions[i].message);
        json_close_object(writer);
    }
    json_close_array(writer);
}

/* The format's own clusters are left out, since they lie within the run. */
void form_write(struct buffer *out, const struct table *table, const struct request *request)
{
    struct arena arena = {0};
    struct json_writer writer = {.out = out, .compact = true};
    json_open_object(&writer, NULL, LAYOUT_ONE_LINE);
    json_put_string(&writer, FORM_FORMAT, table->files->format);
    json_put_if_set(&writer, FORM_IDENTITY, table->defaults.identity);
    put_names(&writer, "slice_by", &table->defaults.slice_by, &arena);
    put_names(&writer, FORM_PAIR_BY, &table->defaults.pair_by, &arena);
    put_columns(&writer, table, request, &arena);
    put_names(&writer, "notes", &table->notes, &arena);
    put_omissions(&writer, table);
    json_close_object(&writer);
    arena_release(&arena);
}

/* The index of the word under `key`, which is 0 if there is none, or -1 if it is unknown. */
static int find_word(const struct json *metric, const char *key, const char *const *words)
{
    const char *word = tool_text(metric, key);
    for (int i = 0; word && words[i]; i++)
        if (strcmp(word, words[i]) == 0)
            return i;
    return json_member(metric, key) ? -1 : 0;
}

const char *form_gated_name(const struct json *metric)
{
    return find_word(metric, "role", ROLES) == FORM_GATED ? tool_text(metric, "name") : NULL;
}

static bool declare_metric(struct table_builder *builder, const struct json *metric)
{
    const char *name = tool_text(metric, "name");
    int role = find_word(metric, "role", ROLES), better = find_word(metric, "better", DIRECTIONS),
        exactness = find_word(metric, "exact", EXACTNESS);
    if (!name || role < 0 || better < 0 || exactness < 0)
        return false;
    struct metric_form form = {.name = name,
                               .unit = tool_text(metric, "unit"),
                               .better = (enum better)better,
                               .exactness = (enum exactness)exactness,
                               .on_request = role >= FORM_ON_REQUEST,
                               .success = role == FORM_SUCCESS,
                               .count_column = tool_text(metric, "count"),
                               .sd_column = tool_text(metric, "sd")};
    struct field *field = builder_metric(builder, &form);
    if (role == FORM_KEPT)
        builder_want(builder, field, KEEP_NUMBERS);
    return true;
}

static void keep_labels(struct table_builder *builder, const char *name)
{
    builder_keep_labels(builder, name);
}

static void add_note(struct table_builder *builder, const char *note)
{
    builder_note(builder, "%s", note);
}

static bool declare_lists(struct table_builder *builder, const struct json *form)
{
    static const struct {
        const char *key;
        void (*declare)(struct table_builder *builder, const char *text);
    } lists[] = {{"slice_by", builder_slice_by},
                 {FORM_PAIR_BY, builder_pair_by},
                 {"labels", keep_labels},
                 {"notes", add_note}};
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        const struct json *items = json_member(form, lists[list].key);
        for (size_t i = 0; i < json_item_count(items); i++) {
            if (!json_is_string(json_item(items, i)))
                return false;
            lists[list].declare(builder, json_text(json_item(items, i)));
        }
    }
    return true;
}

bool form_declare(const struct reading *reading, const struct json *form, const char *whose,
                  size_t line)
{
    struct table_builder *builder = reading->builder;
    const struct json *metrics = json_member(form, FORM_METRICS);
    const struct json *omissions = json_member(form, "omissions");
    bool sound =
        tool_text(form, FORM_FORMAT) && json_is_array(metrics) && declare_lists(builder, form);
    for (size_t i = 0; sound && i < json_item_count(metrics); i++)
        sound = declare_metric(builder, json_item(metrics, i));
    if (!sound)
        return reading_fail(reading, line,
                            "this row's '" RUN_FORM "' is damaged; take the runs again");
    builder_restate_format(builder, tool_text(form, FORM_FORMAT));
    if (tool_text(form, FORM_IDENTITY))
        builder_identity(builder, tool_text(form, FORM_IDENTITY));
    for (size_t i = 0; i < json_item_count(omissions); i++) {
        const struct json *omission = json_item(omissions, i);
        table_omit(builder_table(builder), tool_text(omission, "metric"), "in %s, %s", whose,
                   tool_span(omission, "message").text);
    }
    return true;
}
