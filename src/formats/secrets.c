#include "formats/secrets.h"

#include "formats/common/tool.h"
#include "formats/run/run_file.h"

static bool has_markers(const struct column *column)
{
    for (size_t i = 0; i < column->texts.count; i++)
        if (marker_hiding(span_of(column->texts.entries[i].text)))
            return true;
    return false;
}

static bool needs_secrets(const struct table *table)
{
    for (size_t i = 0; table->redacted && i < table->column_count; i++)
        if (marker_hiding(span_of(table->columns[i]->name)) || has_markers(table->columns[i]))
            return true;
    return false;
}

static void restore_label(struct buffer *label, size_t row, const void *redactor)
{
    struct buffer stored = *label;
    (void)row;
    *label = (struct buffer){0};
    redactor_restore(redactor, label, span_of_buffer(&stored));
    buffer_release(&stored);
}

static void restore_table(const struct redactor *redactor, struct table *table)
{
    for (size_t i = 0; i < table->column_count; i++) {
        struct column *column = table->columns[i];
        struct buffer name = {0};
        redactor_restore(redactor, &name, span_of(column->name));
        column->name = arena_take_buffer(&table->arena, &name);
        if (column->labels && has_markers(column))
            labels_rewrite(table, column, restore_label, redactor);
    }
    table_index_columns(table);
}

/* The first release named a case by the start of a SHA-256 if its id or line held a secret. */
struct former_names {
    struct dictionary starts; /* of those digests */
    struct names present;     /* by code in `starts` */
};

static void add_former(struct former_names *former, struct span start, const char *present)
{
    if (dictionary_add(&former->starts, start.text, start.length) == former->present.count)
        names_add(&former->present, present);
}

static void rename_case(struct buffer *label, size_t row, const void *context)
{
    const struct former_names *former = context;
    (void)row;
    if (label->length != RUN_CASE_DIGITS || label->bytes[strspn(label->bytes, "0123456789abcdef")])
        return;
    uint32_t code = NO_CODE;
    for (size_t size = RUN_CASE_DIGITS; code == NO_CODE && size; size--)
        code = dictionary_find(&former->starts, label->bytes, size);
    if (code == NO_CODE)
        return;
    buffer_truncate(label, 0);
    buffer_add_string(label, former->present.items[code]);
}

static void rename_cases(const struct sides *sides, const struct names *renamed)
{
    struct column *old = labels_find(sides->tables[BASELINE], RUN_CASE);
    const struct column *new = labels_find(sides->tables[CANDIDATE], RUN_CASE);
    struct former_names former = {0};
    for (size_t i = 0; old && new &&i < new->texts.count; i++) {
        const char *name = new->texts.entries[i].text;
        struct span rest = span_of(name);
        if (dictionary_find(&old->texts, name, rest.length) != NO_CODE)
            continue;
        add_former(&former, (struct span){digest_of_bytes(name, rest.length).text, RUN_CASE_DIGITS},
                   name);
        struct marker marker = marker_take(&rest);
        if (marker.tag.length && !marker.before.length && !rest.length)
            add_former(&former, marker.tag, name);
    }
    for (size_t i = 0; old && i + 1 < renamed->count; i += 2)
        add_former(&former, span_of(renamed->items[i]), renamed->items[i + 1]);
    if (former.present.count)
        labels_rewrite(sides->tables[BASELINE], old, rename_case, &former);
    dictionary_release(&former.starts);
    names_release(&former.present);
}

void sides_restore_secrets(const struct sides *sides, struct redactor *redactor,
                           const struct names *renamed_cases)
{
    struct table *const *tables = sides->tables;
    tables[BASELINE]->redacted |= sides->split && tables[CANDIDATE]->redacted;
    if (redactor && (needs_secrets(tables[BASELINE]) || needs_secrets(tables[CANDIDATE]))) {
        for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
            table_learn_secrets(tables[side], redactor);
        for (enum side_index side = BASELINE; side < SIDE_COUNT; side++)
            if (tables[side]->redacted)
                restore_table(redactor, tables[side]);
    }
    if (tables[BASELINE]->redacted)
        rename_cases(sides, renamed_cases);
}
