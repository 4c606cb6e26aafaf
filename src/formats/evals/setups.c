#include "formats/evals/setups.h"

#include <stdio.h>

enum { LONGEST_VALUE = 24, LONGEST_COLUMN = 32 };

struct column_name {
    char text[LONGEST_COLUMN];
};

static struct column_name settings_column(const char *column)
{
    struct column_name name;
    (void)snprintf(name.text, sizeof name.text, "%s.settings", column);
    return name;
}

/* Runs that differ only in these are repeats of one thing. */
static bool is_incidental(const char *key)
{
    static const char *const keys[] = {"seed",
                                       "max_retries",
                                       "timeout",
                                       "attempt_timeout",
                                       "max_connections",
                                       "adaptive_connections",
                                       "num_concurrent",
                                       "batch",
                                       "batch_size",
                                       "cache",
                                       "cache_prompt",
                                       "device"};
    return span_among(span_of(key), keys, COUNT_OF(keys));
}

bool setting_is_credential(const char *key, const struct json *value)
{
    static const char *const endings[] = {
        "key",  "token",         "secret", "password",   "passwd",      "pwd",      "passphrase",
        "auth", "authorization", "cookie", "credential", "credentials", "signature"};
    size_t length = strlen(key);
    for (size_t i = 0; json_is_string(value) && i < COUNT_OF(endings); i++)
        if (length >= strlen(endings[i]) &&
            strcasecmp(key + length - strlen(endings[i]), endings[i]) == 0)
            return true;
    return false;
}

static json_t *short_text(const struct json *value)
{
    if (json_is_number(value))
        return json_sprintf("%.15g", json_number(value));
    if (json_is_boolean(value))
        return json_string(json_is_true(value) ? "true" : "false");
    if (json_is_string(value) && json_span(value).length <= LONGEST_VALUE)
        return json_string(json_text(value));
    return json_sprintf("#%.8s", tool_fingerprint(value).text);
}

void settings_add(json_t *settings, const char *key, const struct json *value)
{
    if (value && !json_is_null(value) && !json_is_object(value) &&
        !setting_is_credential(key, value))
        json_object_set_new(settings, key, short_text(value));
    const char *name;
    const struct json *member;
    JSON_EACH_MEMBER(value, name, member) {
        struct buffer path = {0};
        buffer_printf(&path, "%s%s%s", key, *key ? "." : "", name);
        if (!is_incidental(name))
            settings_add(settings, buffer_string(&path), member);
        buffer_release(&path);
    }
}

struct setup setup_make(const char *column, const char *name, json_t *settings, struct arena *arena)
{
    json_t *both = json_pack("[s?o]", name, settings);
    char *text = json_dumps(both, JSON_COMPACT | JSON_SORT_KEYS);
    struct setup setup = {column, name, arena_string(arena, text ? text : "")};
    free(text);
    json_decref(both);
    return setup;
}

void setup_put(struct table_builder *builder, const struct setup *setup)
{
    builder_put_string(builder, builder_keep_labels(builder, setup->column), setup->name);
    builder_put_string(builder, builder_keep_labels(builder, settings_column(setup->column).text),
                       setup->text);
}

/* Adds to the object `keys` those in which two setups, as parsed from their texts, differ. */
static void add_differences(json_t *keys, const json_t *left, const json_t *right)
{
    json_t *settings[] = {json_array_get(left, 1), json_array_get(right, 1)}, *value;
    const char *key;
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        json_object_foreach(settings[i], key, value) {
            if (!json_equal(value, json_object_get(settings[1 - i], key)))
                json_object_set_new(keys, key, json_true());
        }
    }
}

static void add_settings(struct buffer *label, const json_t *setup, const json_t *keys)
{
    size_t length = label->length;
    const char *key;
    json_t *value;
    json_object_foreach(json_array_get(setup, 1), key, value) {
        if (json_object_get(keys, key) && json_is_string(value))
            buffer_printf(label, "%s%s=%s", label->length > length ? ", " : " (", key,
                          json_string_value(value));
    }
    if (label->length > length)
        buffer_add_string(label, ")");
}

const char *setup_label(const struct setup *setup, const struct setup *all, size_t count,
                        struct arena *arena)
{
    if (!setup->name)
        return NULL;
    json_t *own = json_loads(setup->text, 0, NULL), *keys = json_object();
    for (size_t i = 0; i < count; i++) {
        if (!all[i].name || strcmp(all[i].name, setup->name) != 0)
            continue;
        json_t *other = json_loads(all[i].text, 0, NULL);
        add_differences(keys, own, other);
        json_decref(other);
    }
    struct buffer label = {0};
    buffer_add_string(&label, setup->name);
    add_settings(&label, own, keys);
    json_decref(own);
    json_decref(keys);
    return arena_take_buffer(arena, &label);
}

/* One side's setups while they are labelled. */
struct side_setups {
    const struct table *table;
    struct column *labels, *settings, *within; /* each may be NULL */
    json_t *parsed;                            /* by code in `settings` */
    json_t *differences;                       /* by group_of(); both sides share it */
};

static const json_t *setup_of(const struct side_setups *side, size_t row)
{
    return json_array_get(side->parsed, side->settings->labels[row]);
}

static const char *group_of(const struct side_setups *side, size_t row, const char *name,
                            struct buffer *group)
{
    const char *within = side->within ? table_label(side->within, row) : NULL;
    buffer_truncate(group, 0);
    buffer_printf(group, "%s\n%s", within ? within : "", name ? name : "");
    return buffer_string(group);
}

static bool has_several(const struct side_setups *side)
{
    const struct column *column = side->settings ? side->settings : side->labels;
    struct dictionary groups = {0}, setups = {0};
    for (size_t row = 0; column && row < side->table->row_count; row++) {
        uint32_t codes[] = {side->within ? side->within->labels[row] : 0, column->labels[row]};
        dictionary_add(&groups, codes, sizeof *codes);
        dictionary_add(&setups, codes, sizeof codes);
    }
    bool several = setups.count > groups.count;
    dictionary_release(&groups);
    dictionary_release(&setups);
    return several;
}

static void find_differences(const struct side_setups *side)
{
    json_t *firsts = json_object();
    struct buffer buffer = {0};
    for (size_t row = 0; side->settings && row < side->table->row_count; row++) {
        const char *group = group_of(side, row, table_label(side->labels, row), &buffer);
        const json_t *own = setup_of(side, row), *first = json_object_get(firsts, group);
        if (!first)
            json_object_set(firsts, group, (json_t *)own);
        if (!first || !own || first == own)
            continue;
        if (!json_object_get(side->differences, group))
            json_object_set_new(side->differences, group, json_object());
        add_differences(json_object_get(side->differences, group), first, own);
    }
    buffer_release(&buffer);
    json_decref(firsts);
}

static void restore_name(struct buffer *label, size_t row, const void *context)
{
    const char *name = json_string_value(json_array_get(setup_of(context, row), 0));
    if (!name)
        return;
    buffer_truncate(label, 0);
    buffer_add_string(label, name);
}

static void extend_name(struct buffer *label, size_t row, const void *context)
{
    const struct side_setups *side = context;
    struct buffer group = {0};
    const json_t *keys =
        json_object_get(side->differences, group_of(side, row, buffer_string(label), &group));
    add_settings(label, setup_of(side, row), keys);
    buffer_release(&group);
}

/* A recorded baseline's labels may hold settings already, so each starts from the bare name. */
static struct side_setups start_side(const struct table *table, struct setup_column column,
                                     json_t *differences)
{
    struct side_setups side = {.table = table,
                               .labels = labels_find(table, column.name),
                               .within = column.within ? labels_find(table, column.within) : NULL,
                               .parsed = json_array(),
                               .differences = differences};
    side.settings = side.labels ? labels_find(table, settings_column(column.name).text) : NULL;
    for (size_t i = 0; side.settings && i < side.settings->texts.count; i++) {
        json_t *setup = json_loads(side.settings->texts.entries[i].text, 0, NULL);
        json_array_append_new(side.parsed, setup ? setup : json_null());
    }
    if (side.settings)
        labels_rewrite(table, side.labels, restore_name, &side);
    return side;
}

bool setups_are_unknown(const struct table *table, const char *column)
{
    return table->row_count && !table_find(table, settings_column(column).text);
}

static void warn_of_pooling(const struct sides *sides, const char *column)
{
    table_omit(sides->tables[CANDIDATE], NULL,
               "one side has several kinds of %s that the other does not tell apart, so they are "
               "pooled; record the baseline again, from the tool's own files",
               column);
}

/* Without the other side's settings, longer names would match none of its own. */
static void label_sides(const struct sides *sides, struct setup_column column,
                        const struct side_setups both[SIDE_COUNT])
{
    if (column.is_judged)
        sides_join_lone_labels(sides, column.name);
    for (size_t i = 0; i < SIDE_COUNT; i++)
        find_differences(&both[i]);
    if (!json_object_size(both->differences))
        return;
    if (setups_are_unknown(both[0].table, column.name) ||
        setups_are_unknown(both[1].table, column.name)) {
        warn_of_pooling(sides, column.name);
        return;
    }
    for (size_t i = 0; i < SIDE_COUNT; i++)
        if (both[i].settings)
            labels_rewrite(both[i].table, both[i].labels, extend_name, &both[i]);
    if (column.is_judged)
        sides_join_lone_labels(sides, column.name);
}

bool setups_label(const struct sides *sides, struct setup_column column)
{
    json_t *differences = json_object();
    struct side_setups both[SIDE_COUNT];
    bool several = false, labelled = true;
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        both[i] = start_side(sides->tables[i], column, differences);
        several |= has_several(&both[i]);
        labelled &= both[i].labels || !both[i].table->row_count;
    }
    if (several && labelled)
        label_sides(sides, column, both);
    else if (several && column.is_judged)
        warn_of_pooling(sides, column.name);
    for (size_t i = 0; i < SIDE_COUNT; i++)
        json_decref(both[i].parsed);
    json_decref(differences);
    return several && labelled;
}

void setups_keep_apart(const struct sides *sides, const char *column)
{
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        struct table_defaults *defaults = &sides->tables[i]->defaults;
        if (!sides->tables[i]->row_count)
            continue;
        if (!defaults->identity)
            defaults->identity = column;
        if (name_same(defaults->identity, column))
            continue;
        defaults->firm_slice = column;
        if (!names_contain(&defaults->slice_by, column))
            names_add(&defaults->slice_by, column);
    }
}
