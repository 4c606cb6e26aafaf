/* A dotted name that reaches into JSON held as text, as answer.status does into a model's reply. */
#include "read/builder/table_builder.h"
#include "read/builder/table_builder_private.h"

#include "base/memory/memory.h"
#include "base/redaction/marker.h"
#include "read/stream/limits.h"

/* What follows the holder's name and a dot; NULL if the name does not start so. */
static const char *path_inside(const char *name, const char *holder)
{
    size_t length = strlen(holder);
    if (!length || strlen(name) <= length + 1 || name[length] != '.')
        return NULL;
    struct buffer start = {0};
    buffer_add(&start, name, length);
    bool same = name_same(buffer_string(&start), holder);
    buffer_release(&start);
    return same ? name + length + 1 : NULL;
}

static void bind_name(struct table_builder *builder, struct field *holder, const char *name)
{
    const char *path = path_inside(name, holder->name);
    if (!path || !builder->read_inner_key)
        return;
    *ARRAY_APPEND(builder->inner_keys, builder->inner_key_count) =
        (struct inner_key){holder, name, path, NULL};
    builder_want(builder, holder, 0);
}

void inner_keys_index(struct multimap *requested, const char *name, size_t position)
{
    struct buffer holder = {0};
    for (const char *dot = name; (dot = strchr(dot, '.')) && dot - name <= LONGEST_NAME; dot++) {
        buffer_truncate(&holder, 0);
        buffer_add(&holder, name, (size_t)(dot - name));
        name_index_add(requested, buffer_string(&holder), position);
    }
    buffer_release(&holder);
}

void inner_keys_bind(struct table_builder *builder, struct field *holder)
{
    struct positions inside = name_index_find(&builder->requested, holder->name);
    for (size_t i = 0; i < inside.count; i++)
        bind_name(builder, holder, builder->request->columns[inside.items[i]].name);
    for (size_t i = 0; i < builder->filter.filter_count; i++)
        bind_name(builder, holder, builder->filter.filters[i].column);
}

/* Rules must see a reply that is not JSON. Otherwise text that never looks like JSON makes no
 * column, so that a misspelt name is refused as unknown. */
static struct field *find_target(struct table_builder *builder, struct inner_key *key)
{
    struct span text = cell_span(&key->holder->cell);
    if (!key->target)
        key->target = builder_find(builder, key->name);
    if (!key->target &&
        (builder_is_observed(builder) || span_count(text, '{') || span_count(text, '[')))
        key->target = builder_field(builder, span_of(key->name));
    return key->target;
}

/* A stored reply may be unreadable only because a secret was taken out of it. A rule then gets its
 * markers, by which it recalls what it made of the real one. */
static void put_unparsed(struct field *target, const struct cell *holder)
{
    if (!target->keep && holder->length && marker_hiding(cell_span(holder)) != HIDES_NOTHING)
        field_put_copy(target, *holder);
    else
        field_put(target, (struct cell){.type = CELL_MISSING, .text = CELL_NOT_JSON});
}

void builder_reach_inside(struct table_builder *builder, inner_key_reader *read)
{
    builder->read_inner_key = read;
}

void inner_keys_fill(struct table_builder *builder)
{
    for (size_t i = 0; i < builder->inner_key_count; i++) {
        /* A copy, as a new column may add to the list. */
        struct inner_key key = builder->inner_keys[i];
        const struct cell *holder = &key.holder->cell;
        if (holder->type != CELL_TEXT)
            continue;
        struct field *target = find_target(builder, &key);
        builder->inner_keys[i].target = target;
        if (target && target->cell.type == CELL_ABSENT &&
            !(holder->length && builder->read_inner_key(target, cell_span(holder), key.path)))
            put_unparsed(target, holder);
    }
}
