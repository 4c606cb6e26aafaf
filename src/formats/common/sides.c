#include "formats/common/tool.h"

struct column *labels_find(const struct table *table, const char *name)
{
    struct column *column = table_find(table, name);
    return column && column->labels ? column : NULL;
}

void labels_rewrite(const struct table *table, struct column *column,
                    void (*rewrite)(struct buffer *label, size_t row, const void *context),
                    const void *context)
{
    struct dictionary texts = {0};
    struct buffer label = {0};
    for (size_t row = 0; row < table->row_count; row++) {
        if (column->labels[row] == NO_CODE)
            continue;
        buffer_truncate(&label, 0);
        buffer_add_string(&label, table_label(column, row));
        rewrite(&label, row, context);
        column->labels[row] = dictionary_add(&texts, buffer_string(&label), label.length);
    }
    buffer_release(&label);
    dictionary_release(&column->texts);
    column->texts = texts;
}

const char *sides_lone_label(const struct sides *sides, size_t side, const char *name)
{
    const struct column *column = labels_find(sides->tables[side], name);
    const struct column *other = labels_find(sides->tables[1 - side], name);
    const char *lone = NULL;
    for (size_t i = 0; column && other && i < column->texts.count; i++) {
        const struct dictionary_entry *label = &column->texts.entries[i];
        if (dictionary_find(&other->texts, label->text, strlen(label->text)) != NO_CODE)
            continue;
        if (lone)
            return NULL;
        lone = label->text;
    }
    return lone;
}

struct renaming {
    const char *from, *to;
};

static void rename_label(struct buffer *label, size_t row, const void *context)
{
    const struct renaming *renaming = context;
    (void)row;
    if (strcmp(buffer_string(label), renaming->from) != 0)
        return;
    buffer_truncate(label, 0);
    buffer_add_string(label, renaming->to);
}

void sides_join_lone_labels(const struct sides *sides, const char *name)
{
    struct renaming renaming = {sides_lone_label(sides, 0, name), sides_lone_label(sides, 1, name)};
    if (!renaming.from || !renaming.to)
        return;
    table_note(sides->tables[1], "the baseline's %s '%s' is compared with the candidate's '%s'",
               name, cell_excerpt(span_of(renaming.from)).text,
               cell_excerpt(span_of(renaming.to)).text);
    labels_rewrite(sides->tables[0], labels_find(sides->tables[0], name), rename_label, &renaming);
}

bool sides_have_one_label(const struct sides *sides, const char *name)
{
    const struct column *before = labels_find(sides->tables[0], name);
    const struct column *after = labels_find(sides->tables[1], name);
    return (!before || before->texts.count <= 1) && (!after || after->texts.count <= 1);
}

bool sides_drop_single_slices(const struct sides *sides)
{
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        struct names *slices = &sides->tables[side]->defaults.slice_by;
        size_t kept = 0;
        for (size_t i = 0; i < slices->count; i++)
            if (!sides_have_one_label(sides, slices->items[i]))
                slices->items[kept++] = slices->items[i];
        slices->count = kept;
    }
    return true;
}
