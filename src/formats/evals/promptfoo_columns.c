#include "formats/evals/promptfoo_columns.h"

/* A prompt's label may be all of its text. */
enum { LONGEST_LABEL = 60 };

static const char *provider_path(const struct json *row)
{
    return tool_text(row, "provider.label") ? "provider.label" : "provider.id";
}

static const char *provider_name(const struct json *row)
{
    return tool_text(row, provider_path(row));
}

static const char *prompt_path(const struct json *row)
{
    return tool_text(row, "prompt.label") ? "prompt.label" : "prompt.display";
}

static const char *prompt_name(const struct json *row, struct arena *arena)
{
    const char *label = tool_text(row, prompt_path(row));
    if (!label)
        return NULL;
    struct buffer prompt = {0};
    text_add_shortened(&prompt, label, strlen(label), LONGEST_LABEL);
    if (strcmp(buffer_string(&prompt), label) != 0)
        buffer_printf(&prompt, " #%.8s", tool_fingerprint(json_at(row, prompt_path(row))).text);
    return arena_take_buffer(arena, &prompt);
}

size_t promptfoo_column_of(struct promptfoo_columns *columns, const struct json *row)
{
    const struct json *parts[] = {json_at(row, "promptIdx"),
                                  provider_name(row) ? json_at(row, provider_path(row)) : NULL,
                                  json_at(row, prompt_path(row))};
    struct fingerprint_text key = tool_fingerprint_items(parts, COUNT_OF(parts));
    size_t index = dictionary_add(&columns->keys, key.text, sizeof key.text);
    if (index == columns->count)
        *ARRAY_APPEND(columns->first_rows, columns->count) = row;
    return index;
}

static struct setup prompt_of(const struct json *row, const struct reading *reading)
{
    size_t index = (size_t)json_whole(json_at(row, "promptIdx"));
    const struct json *prompt = json_item(json_at(reading->document, "results.prompts"), index);
    json_t *settings = json_object();
    settings_add(settings, "", json_at(prompt, "config"));
    settings_add(settings, "text", json_at(prompt, "raw"));
    return setup_make("prompt", prompt_name(row, reading->arena), settings, reading->arena);
}

/* Counts the key, and gives how often it had come before. */
static size_t count_in(json_t *counts, const char *key)
{
    json_int_t before = json_integer_value(json_object_get(counts, key));
    json_object_set_new(counts, key, json_integer(before + 1));
    return (size_t)before;
}

/* Gives each column's provider a number, in the order of the configuration, and says how many there
 * are. A name that comes again with the same prompt is another provider's. */
static size_t number_providers(const struct promptfoo_columns *columns, size_t *numbers,
                               struct arena *arena)
{
    json_t *uses = json_object();
    struct dictionary providers = {0};
    for (size_t i = 0; i < columns->count; i++) {
        const char *name = provider_name(columns->first_rows[i]);
        name = name ? name : "";
        size_t use = count_in(uses, arena_printf(arena, "%s %s", columns->prompts[i].text, name));
        const char *key = arena_printf(arena, "%zu %s", use, name);
        numbers[i] = dictionary_add(&providers, key, strlen(key));
    }
    size_t count = providers.count;
    dictionary_release(&providers);
    json_decref(uses);
    return count;
}

/* `entry` is the provider's in the configuration, or NULL. Twins that no setting tells apart are
 * numbered by `uses`. */
static struct setup provider_of(const struct json *row, const struct json *entry, json_t *uses,
                                struct arena *arena)
{
    json_t *settings = json_object();
    const struct json *config = json_at(entry, "config");
    settings_add(settings, "", config ? config : json_at(row, "provider.config"));
    settings_add(settings, "id", json_at(row, "provider.id"));
    struct setup provider =
        setup_make("provider", provider_name(row), json_incref(settings), arena);
    size_t use = count_in(uses, provider.text);
    if (use)
        json_object_set_new(settings, "position", json_sprintf("%zu", use + 1));
    return setup_make("provider", provider.name, settings, arena);
}

/* --split-by and --where see a row as it is read, so twins need their labels by then. */
static void label_twins(struct setup *setups, size_t count, struct arena *arena)
{
    struct dictionary texts = {0};
    struct setup *distinct = arena_array(arena, count, sizeof *distinct);
    uint32_t *codes = arena_array(arena, count, sizeof *codes);
    for (size_t i = 0; i < count; i++) {
        codes[i] = dictionary_add(&texts, setups[i].text, strlen(setups[i].text));
        distinct[codes[i]] = setups[i];
    }
    const char **labels = arena_array(arena, texts.count, sizeof *labels);
    for (size_t i = 0; i < texts.count; i++)
        labels[i] = setup_label(&distinct[i], distinct, texts.count, arena);
    for (size_t i = 0; i < count; i++)
        setups[i].name = labels[codes[i]];
    dictionary_release(&texts);
}

/* The configuration's providers are those of the table only if they are as many. */
void promptfoo_columns_describe(struct promptfoo_columns *columns, const struct reading *reading)
{
    struct arena *arena = reading->arena;
    size_t count = columns->count, *numbers = arena_array(arena, count, sizeof *numbers);
    columns->prompts = arena_array(arena, count, sizeof *columns->prompts);
    columns->providers = arena_array(arena, count, sizeof *columns->providers);
    for (size_t i = 0; i < count; i++)
        columns->prompts[i] = prompt_of(columns->first_rows[i], reading);
    const struct json *entries = json_at(reading->document, "config.providers");
    if (number_providers(columns, numbers, arena) != json_item_count(entries))
        entries = NULL;
    struct setup *providers = arena_array(arena, count, sizeof *providers);
    json_t *uses = json_object();
    for (size_t i = 0; i < count; i++) {
        struct setup *provider = &providers[numbers[i]];
        if (!provider->text)
            *provider =
                provider_of(columns->first_rows[i], json_item(entries, numbers[i]), uses, arena);
        columns->providers[i] = *provider;
    }
    json_decref(uses);
    label_twins(columns->providers, count, arena);
    label_twins(columns->prompts, count, arena);
}

void promptfoo_columns_release(struct promptfoo_columns *columns)
{
    dictionary_release(&columns->keys);
    free(columns->first_rows);
}
