#include "base/yaml/loader.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "base/memory/dictionary.h"
#include "base/memory/memory.h"
#include "base/yaml/mistakes.h"

/* A policy nests 7 deep, and libyaml takes quadratic time over deep nesting. */
enum { MOST_DEPTH = 32 };
/* A few hundred bytes of aliases can stand for billions of nodes. */
enum { NODE_WEIGHT = 16, MOST_WEIGHT = 16 << 20 };

/* A list or map whose end has not come yet. */
struct frame {
    struct node *node;
    const char *anchor;
    const struct node *key; /* awaits its value */
    struct entry *entries;
    size_t count;
};

struct builder {
    struct yaml_source source;
    struct arena *arena;
    struct error *error;
    bool verbatim;
    struct frame frames[MOST_DEPTH];
    size_t depth;
    struct dictionary anchor_names;
    const struct node **anchors; /* by code */
    size_t anchor_count;
    const struct node *root;
};

static struct place place_of(const struct builder *builder, yaml_mark_t mark)
{
    if (builder->source.is_flag)
        return (struct place){.file = builder->source.name};
    return (struct place){builder->source.name, mark.line + 1, mark.column + 1};
}

static struct node *new_node(struct builder *builder, enum node_kind kind, yaml_mark_t mark)
{
    struct node *node = arena_array(builder->arena, 1, sizeof *node);
    *node = (struct node){
        .kind = kind, .place = place_of(builder, mark), .text = "", .weight = NODE_WEIGHT};
    return node;
}

/* An anchor is set only at the end of its node, so no alias can form a cycle. */
static void set_anchor(struct builder *builder, const char *name, const struct node *node)
{
    if (!name)
        return;
    uint32_t code = dictionary_add(&builder->anchor_names, name, strlen(name));
    if (code == builder->anchor_count)
        (void)ARRAY_APPEND(builder->anchors, builder->anchor_count);
    builder->anchors[code] = node;
}

/* The empty document that a closing `---` starts is harmless. */
static bool set_root(struct builder *builder, const struct node *node)
{
    if (!builder->root || builder->root->kind == NODE_NULL)
        builder->root = node;
    else if (node->kind != NODE_NULL)
        return error_at(builder->error, node->place,
                        "a second YAML document starts here; a policy is one, so remove the "
                        "'---' above");
    return true;
}

static bool attach(struct builder *builder, const struct node *node, struct place place)
{
    if (!builder->depth)
        return set_root(builder, node);
    struct frame *frame = &builder->frames[builder->depth - 1];
    frame->node->weight += node->weight;
    if (!builder->verbatim && frame->node->weight > MOST_WEIGHT)
        return error_at(builder->error, place,
                        "with its aliases written out, the policy is over 16 MiB; use fewer");
    if (frame->node->kind == NODE_MAP && !frame->key) {
        if (!builder->verbatim && (node->kind == NODE_LIST || node->kind == NODE_MAP))
            return error_at(builder->error, place,
                            "a key is a name, not a list or map; is this a template's {{ }} that "
                            "was never filled in?");
        frame->key = node;
        return true;
    }
    *ARRAY_APPEND(frame->entries, frame->count) = (struct entry){frame->key, node};
    frame->key = NULL;
    return true;
}

static bool add_alias(struct builder *builder, const yaml_event_t *event)
{
    const char *name = (const char *)event->data.alias.anchor;
    struct place place = place_of(builder, event->start_mark);
    uint32_t code = dictionary_find(&builder->anchor_names, name, strlen(name));
    if (code >= builder->anchor_count)
        return error_at(builder->error, place,
                        "'*%.60s' is an alias, but no anchor '&%.60s' ends before it; put a glob "
                        "that starts with * in quotes",
                        name, name);
    return attach(builder, builder->anchors[code], place);
}

static bool is_null_word(const char *text)
{
    return !*text || strcmp(text, "~") == 0 || strcmp(text, "null") == 0 ||
           strcmp(text, "Null") == 0 || strcmp(text, "NULL") == 0;
}

static bool add_scalar(struct builder *builder, const yaml_event_t *event)
{
    struct node *node = new_node(builder, NODE_TEXT, event->start_mark);
    if (!builder->verbatim && !syntax_check_scalar(event, node->place, builder->error))
        return false;
    size_t length = event->data.scalar.length;
    node->text = arena_text(builder->arena, (const char *)event->data.scalar.value, length);
    node->weight += length;
    node->quoted = event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE || event->data.scalar.tag;
    if (!builder->verbatim && !node->quoted && is_null_word(node->text))
        node->kind = NODE_NULL;
    set_anchor(builder, (const char *)event->data.scalar.anchor, node);
    return attach(builder, node, node->place);
}

static bool open_frame(struct builder *builder, struct node *node, const yaml_char_t *anchor)
{
    if (builder->depth == MOST_DEPTH)
        return error_at(builder->error, node->place,
                        "lists and maps nest over %d deep; no policy needs that", MOST_DEPTH);
    builder->frames[builder->depth++] = (struct frame){
        .node = node, .anchor = anchor ? arena_string(builder->arena, (const char *)anchor) : NULL};
    return true;
}

static bool is_merge(const struct entry *entry)
{
    return !entry->key->quoted && strcmp(entry->key->text, "<<") == 0;
}

static size_t key_code(struct dictionary *keys, const struct entry *entry)
{
    return dictionary_add(keys, entry->key->text, strlen(entry->key->text));
}

static bool check_distinct(const struct frame *frame, struct dictionary *keys, struct error *error)
{
    for (size_t i = 0; i < frame->count; i++) {
        const struct node *key = frame->entries[i].key;
        size_t first = key_code(keys, &frame->entries[i]);
        if (first != i)
            return error_at(error, key->place, "'%.60s' is already set on line %zu; keep one",
                            key->text, frame->entries[first].key->place.line);
    }
    return true;
}

/* A map's own keys win, and then those of the maps merged first. */
static bool merge(struct frame *frame, struct entry merging, struct dictionary *keys,
                  struct error *error)
{
    bool several = merging.value->kind == NODE_LIST;
    for (size_t i = 0; i < (several ? merging.value->count : 1); i++) {
        const struct node *map = several ? merging.value->entries[i].value : merging.value;
        if (map->kind != NODE_MAP)
            return error_at(error, merging.key->place,
                            "'<<' takes a map or a list of maps, as in '<<: *defaults'");
        for (size_t j = 0; j < map->count; j++)
            if (key_code(keys, &map->entries[j]) == frame->count)
                *ARRAY_APPEND(frame->entries, frame->count) = map->entries[j];
    }
    return true;
}

static bool finish_map(struct frame *frame, struct error *error)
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

static bool close_frame(struct builder *builder)
{
    struct frame *frame = &builder->frames[builder->depth - 1];
    if (!builder->verbatim && frame->node->kind == NODE_MAP && !finish_map(frame, builder->error))
        return false;
    struct entry *entries = arena_array(builder->arena, frame->count, sizeof *entries);
    for (size_t i = 0; i < frame->count; i++)
        entries[i] = frame->entries[i];
    frame->node->entries = entries;
    frame->node->count = frame->count;
    free(frame->entries);
    builder->depth--;
    set_anchor(builder, frame->anchor, frame->node);
    return attach(builder, frame->node, frame->node->place);
}

static bool add_event(struct builder *builder, const yaml_event_t *event)
{
    switch (event->type) {
    case YAML_DOCUMENT_START_EVENT:
        return !builder->verbatim || !builder->frames[0].count;
    case YAML_ALIAS_EVENT:
        return !builder->verbatim && add_alias(builder, event);
    case YAML_SCALAR_EVENT:
        return add_scalar(builder, event);
    case YAML_SEQUENCE_START_EVENT:
        return open_frame(builder, new_node(builder, NODE_LIST, event->start_mark),
                          event->data.sequence_start.anchor);
    case YAML_MAPPING_START_EVENT:
        return open_frame(builder, new_node(builder, NODE_MAP, event->start_mark),
                          event->data.mapping_start.anchor);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        return !builder->depth || close_frame(builder);
    default:
        return true;
    }
}

/* Ends a verbatim tree with a broken node, which is also the value of any key that awaits one. */
static void break_off(struct builder *builder, yaml_mark_t mark, const char *reason)
{
    struct node *broken = new_node(builder, NODE_BROKEN, mark);
    broken->text = reason;
    attach(builder, broken, broken->place);
    while (builder->depth) {
        if (builder->frames[builder->depth - 1].key)
            attach(builder, broken, broken->place);
        close_frame(builder);
    }
}

static bool add_events(struct builder *builder, yaml_parser_t *parser)
{
    for (yaml_event_t event; yaml_parser_parse(parser, &event);) {
        bool ended = event.type == YAML_STREAM_END_EVENT, added = add_event(builder, &event);
        if (!added && builder->verbatim)
            break_off(builder, event.start_mark, "");
        yaml_event_delete(&event);
        if (ended || !added)
            return added;
    }
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem)
        memory_exhausted();
    if (builder->verbatim)
        break_off(builder, parser->problem_mark, parser->problem);
    return syntax_explain(parser, builder->source.text.text,
                          place_of(builder, parser->problem_mark), builder->error);
}

static bool load(struct builder *builder)
{
    yaml_parser_t parser;
    struct span text = builder->source.text;
    if (!yaml_parser_initialize(&parser))
        memory_exhausted();
    yaml_parser_set_input_string(&parser, (const unsigned char *)text.text, text.length);
    bool done = add_events(builder, &parser);
    if (done && builder->depth)
        close_frame(builder); /* the list that yaml_load_verbatim() opened */
    while (builder->depth)
        free(builder->frames[--builder->depth].entries);
    free(builder->anchors);
    dictionary_release(&builder->anchor_names);
    yaml_parser_delete(&parser);
    return done;
}

const struct node *yaml_load(struct yaml_source source, struct arena *arena, struct error *error)
{
    struct builder builder = {.source = source, .arena = arena, .error = error};
    builder.root = new_node(&builder, NODE_NULL, (yaml_mark_t){0});
    return load(&builder) ? builder.root : NULL;
}

const struct node *yaml_load_verbatim(struct yaml_source source, struct arena *arena)
{
    struct error unused;
    struct builder builder = {.source = source, .arena = arena, .error = &unused, .verbatim = true};
    open_frame(&builder, new_node(&builder, NODE_LIST, (yaml_mark_t){0}), NULL);
    load(&builder);
    return builder.root;
}

const struct node *node_find(const struct node *map, const char *key)
{
    for (size_t i = 0; map->kind == NODE_MAP && i < map->count; i++)
        if (strcmp(map->entries[i].key->text, key) == 0)
            return map->entries[i].value;
    return NULL;
}
