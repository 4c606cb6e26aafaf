#include "base/yaml/loader.h"

#include <stdlib.h>
#include <yaml.h>

#include "base/memory/dictionary.h"
#include "base/memory/memory.h"
#include "base/yaml/mistakes.h"

/* A policy nests 7 deep, and libyaml takes quadratic time over deep nesting. */
enum { MOST_DEPTH = 32 };
/* A few hundred bytes of aliases can stand for billions of nodes. */
enum { NODE_WEIGHT = 16, MOST_WEIGHT = 16 << 20 };

/* A list or map whose end has not come yet. */
struct open_node {
    struct yaml_node *node;
    const char *anchor;
    const struct yaml_node *key; /* awaits its value */
    struct yaml_entry *entries;
    size_t count;
};

struct yaml_loader {
    struct yaml_source source;
    struct arena *arena;
    struct error *error;
    struct open_node frames[MOST_DEPTH];
    size_t depth;
    struct dictionary anchor_names;
    const struct yaml_node **anchors; /* by code */
    size_t anchor_count;
    const struct yaml_node *root;
};

static struct place place_of(const struct yaml_loader *loader, yaml_mark_t mark)
{
    if (loader->source.is_flag)
        return (struct place){.file = loader->source.name};
    return (struct place){loader->source.name, mark.line + 1, mark.column + 1};
}

static struct yaml_node *new_node(struct yaml_loader *loader, enum node_kind kind, yaml_mark_t mark)
{
    struct yaml_node *node = arena_array(loader->arena, 1, sizeof *node);
    *node = (struct yaml_node){
        .kind = kind, .place = place_of(loader, mark), .text = "", .weight = NODE_WEIGHT};
    return node;
}

/* An anchor is set only at the end of its node, so no alias can form a cycle. */
static void set_anchor(struct yaml_loader *loader, const char *name, const struct yaml_node *node)
{
    if (!name)
        return;
    uint32_t code = dictionary_add(&loader->anchor_names, name, strlen(name));
    if (code == loader->anchor_count)
        (void)ARRAY_APPEND(loader->anchors, loader->anchor_count);
    loader->anchors[code] = node;
}

/* The empty document that a closing `---` starts is harmless. */
static bool set_root(struct yaml_loader *loader, const struct yaml_node *node)
{
    if (!loader->root || loader->root->kind == NODE_NULL)
        loader->root = node;
    else if (node->kind != NODE_NULL)
        return error_at(loader->error, node->place,
                        "a second YAML document starts here; a policy is one, so remove the "
                        "'---' above");
    return true;
}

static bool attach(struct yaml_loader *loader, const struct yaml_node *node, struct place place)
{
    if (!loader->depth)
        return set_root(loader, node);
    struct open_node *frame = &loader->frames[loader->depth - 1];
    frame->node->weight += node->weight;
    if (frame->node->weight > MOST_WEIGHT)
        return error_at(loader->error, place,
                        "with its aliases written out, the policy is over 16 MiB; use fewer");
    if (frame->node->kind == NODE_MAP && !frame->key) {
        if (node->kind == NODE_LIST || node->kind == NODE_MAP)
            return error_at(loader->error, place,
                            "a key is a name, not a list or map; is this a template's {{ }} that "
                            "was never filled in?");
        frame->key = node;
        return true;
    }
    *ARRAY_APPEND(frame->entries, frame->count) = (struct yaml_entry){frame->key, node};
    frame->key = NULL;
    return true;
}

static bool add_alias(struct yaml_loader *loader, const yaml_event_t *event)
{
    const char *name = (const char *)event->data.alias.anchor;
    struct place place = place_of(loader, event->start_mark);
    uint32_t code = dictionary_find(&loader->anchor_names, name, strlen(name));
    if (code >= loader->anchor_count)
        return error_at(loader->error, place,
                        "'*%.60s' is an alias, but no anchor '&%.60s' ends before it; put a glob "
                        "that starts with * in quotes",
                        name, name);
    return attach(loader, loader->anchors[code], place);
}

static bool is_null_word(const char *text)
{
    return !*text || strcmp(text, "~") == 0 || strcmp(text, "null") == 0 ||
           strcmp(text, "Null") == 0 || strcmp(text, "NULL") == 0;
}

static bool add_scalar(struct yaml_loader *loader, const yaml_event_t *event)
{
    struct yaml_node *node = new_node(loader, NODE_TEXT, event->start_mark);
    if (!yaml_check_scalar(event, node->place, loader->error))
        return false;
    size_t length = event->data.scalar.length;
    node->text = arena_text(loader->arena, (const char *)event->data.scalar.value, length);
    node->weight += length;
    node->quoted = event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE || event->data.scalar.tag;
    if (!node->quoted && is_null_word(node->text))
        node->kind = NODE_NULL;
    set_anchor(loader, (const char *)event->data.scalar.anchor, node);
    return attach(loader, node, node->place);
}

static bool open_frame(struct yaml_loader *loader, enum node_kind kind, yaml_mark_t mark,
                       const yaml_char_t *anchor)
{
    if (loader->depth == MOST_DEPTH)
        return error_at(loader->error, place_of(loader, mark),
                        "lists and maps nest over %d deep; no policy needs that", MOST_DEPTH);
    loader->frames[loader->depth++] = (struct open_node){
        .node = new_node(loader, kind, mark),
        .anchor = anchor ? arena_string(loader->arena, (const char *)anchor) : NULL};
    return true;
}

static bool is_merge(const struct yaml_entry *entry)
{
    return !entry->key->quoted && strcmp(entry->key->text, "<<") == 0;
}

static size_t key_code(struct dictionary *keys, const struct yaml_entry *entry)
{
    return dictionary_add(keys, entry->key->text, strlen(entry->key->text));
}

static bool check_distinct(const struct open_node *frame, struct dictionary *keys,
                           struct error *error)
{
    for (size_t i = 0; i < frame->count; i++) {
        const struct yaml_node *key = frame->entries[i].key;
        size_t first = key_code(keys, &frame->entries[i]);
        if (first != i)
            return error_at(error, key->place, "'%.60s' is already set on line %zu; keep one",
                            key->text, frame->entries[first].key->place.line);
    }
    return true;
}

/* A map's own keys win, and then those of the maps merged first. */
static bool merge(struct open_node *frame, struct yaml_entry merging, struct dictionary *keys,
                  struct error *error)
{
    bool several = merging.value->kind == NODE_LIST;
    for (size_t i = 0; i < (several ? merging.value->count : 1); i++) {
        const struct yaml_node *map = several ? merging.value->entries[i].value : merging.value;
        if (map->kind != NODE_MAP)
            return error_at(error, merging.key->place,
                            "'<<' takes a map or a list of maps, as in '<<: *defaults'");
        for (size_t j = 0; j < map->count; j++)
            if (key_code(keys, &map->entries[j]) == frame->count)
                *ARRAY_APPEND(frame->entries, frame->count) = map->entries[j];
    }
    return true;
}

static bool finish_map(struct open_node *frame, struct error *error)
{
    struct dictionary keys = {0};
    bool done = check_distinct(frame, &keys, error);
    size_t at = 0;
    while (at < frame->count && !is_merge(&frame->entries[at]))
        at++;
    if (done && at < frame->count) {
        done = merge(frame, frame->entries[at], &keys, error);
        frame->count--;
        memmove(frame->entries + at, frame->entries + at + 1,
                (frame->count - at) * sizeof *frame->entries);
    }
    dictionary_release(&keys);
    return done;
}

static bool close_frame(struct yaml_loader *loader)
{
    struct open_node *frame = &loader->frames[loader->depth - 1];
    if (frame->node->kind == NODE_MAP && !finish_map(frame, loader->error))
        return false;
    struct yaml_entry *entries = arena_array(loader->arena, frame->count, sizeof *entries);
    for (size_t i = 0; i < frame->count; i++)
        entries[i] = frame->entries[i];
    frame->node->entries = entries;
    frame->node->count = frame->count;
    free(frame->entries);
    loader->depth--;
    set_anchor(loader, frame->anchor, frame->node);
    return attach(loader, frame->node, frame->node->place);
}

static bool add_event(struct yaml_loader *loader, const yaml_event_t *event)
{
    switch (event->type) {
    case YAML_ALIAS_EVENT:
        return add_alias(loader, event);
    case YAML_SCALAR_EVENT:
        return add_scalar(loader, event);
    case YAML_SEQUENCE_START_EVENT:
        return open_frame(loader, NODE_LIST, event->start_mark, event->data.sequence_start.anchor);
    case YAML_MAPPING_START_EVENT:
        return open_frame(loader, NODE_MAP, event->start_mark, event->data.mapping_start.anchor);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        return !loader->depth || close_frame(loader);
    default:
        return true;
    }
}

static bool add_events(struct yaml_loader *loader, yaml_parser_t *parser)
{
    for (yaml_event_t event; yaml_parser_parse(parser, &event);) {
        bool ended = event.type == YAML_STREAM_END_EVENT, added = add_event(loader, &event);
        yaml_event_delete(&event);
        if (ended || !added)
            return added;
    }
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem)
        memory_exhausted();
    return yaml_explain_syntax(parser, loader->source.text.text,
                               place_of(loader, parser->problem_mark), loader->error);
}

static bool load(struct yaml_loader *loader)
{
    yaml_parser_t parser;
    struct span text = loader->source.text;
    if (!yaml_parser_initialize(&parser))
        memory_exhausted();
    yaml_parser_set_input_string(&parser, (const unsigned char *)text.text, text.length);
    bool done = add_events(loader, &parser);
    while (loader->depth)
        free(loader->frames[--loader->depth].entries);
    free(loader->anchors);
    dictionary_release(&loader->anchor_names);
    yaml_parser_delete(&parser);
    return done;
}

const struct yaml_node *yaml_load(struct yaml_source source, struct arena *arena,
                                  struct error *error)
{
    struct yaml_loader loader = {.source = source, .arena = arena, .error = error};
    loader.root = new_node(&loader, NODE_NULL, (yaml_mark_t){0});
    return load(&loader) ? loader.root : NULL;
}

const struct yaml_node *yaml_find(const struct yaml_node *map, const char *key)
{
    for (size_t i = 0; map->kind == NODE_MAP && i < map->count; i++)
        if (strcmp(map->entries[i].key->text, key) == 0)
            return map->entries[i].value;
    return NULL;
}
