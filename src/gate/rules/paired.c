/* Rules that look at the baseline's row of the same case. Where an id repeats, the candidate's
 * first row meets the baseline's first, its second the second, starting over when the baseline has
 * no more. */
#include "gate/grouping/grouping.h"
#include "gate/rules/rule_set.h"
#include "read/builder/cell_text.h"

/* A table's kept labels, read back as the cells of a request. */
struct label_reader {
    const struct table *table;
    struct source_column {
        const struct column *column; /* NULL unless it was kept as labels */
        enum decimal_mark mark;
    } * columns;
    struct cell *cells;
    size_t count;
    const struct dictionary *unparsed; /* as in struct rule_set; NULL for the baseline */
};

static enum decimal_mark find_mark(const struct column *column)
{
    enum decimal_mark mark = MARK_UNKNOWN;
    for (size_t code = 0; mark == MARK_UNKNOWN && code < column->texts.count; code++) {
        const struct dictionary_entry *label = &column->texts.entries[code];
        mark = cell_interpret((struct span){label->text, label->length}, MARK_UNKNOWN).mark;
    }
    return mark;
}

static void reader_open(struct label_reader *reader, const struct request *request,
                        struct arena *arena)
{
    reader->count = request->column_count;
    reader->columns = arena_array(arena, reader->count, sizeof *reader->columns);
    reader->cells = arena_array(arena, reader->count, sizeof *reader->cells);
    for (size_t i = 0; i < reader->count; i++) {
        const struct column *column =
            columns_find(reader->table, request->columns[i].name, KEEP_LABELS);
        reader->columns[i] =
            (struct source_column){column, column ? find_mark(column) : MARK_UNKNOWN};
    }
}

/* A label has lost its type, so it takes the one that its text suggests if the column has that. */
static struct cell label_cell(const struct source_column *source, size_t row)
{
    const struct column *column = source->column;
    if (!column || column->labels[row] == NO_CODE)
        return (struct cell){.type = column ? CELL_MISSING : CELL_ABSENT, .text = ""};
    const struct dictionary_entry *label = &column->texts.entries[column->labels[row]];
    struct cell cell = {.type = CELL_TEXT, .text = label->text, .length = label->length};
    struct meaning meaning = cell_interpret(cell_span(&cell), source->mark);
    if (*cell.text == '[' || *cell.text == '{')
        meaning.type = CELL_NESTED;
    if (column->types >> meaning.type & 1) {
        cell.type = meaning.type;
        cell.number = meaning.number;
    }
    return cell;
}

static const struct cell *read_row(struct label_reader *reader, size_t row)
{
    for (size_t i = 0; i < reader->count; i++) {
        const size_t key[] = {row, i};
        reader->cells[i] = label_cell(&reader->columns[i], row);
        if (!reader->cells[i].length && reader->unparsed &&
            dictionary_find(reader->unparsed, key, sizeof key) != NO_CODE)
            reader->cells[i].text = CELL_NOT_JSON;
    }
    return reader->cells;
}

/* Whether an id is wanted by the rule's `where`, and met by a row of the candidate. */
struct id_state {
    bool wanted : 1, met : 1;
};

/* The baseline's ids come first, and the rows of each form a ring, through `next_rows`. */
struct row_matching {
    struct label_reader baseline, candidate;
    struct group_index ids;
    size_t ring_count;
    uint32_t *next_rows;
    uint32_t *last_given;       /* by id */
    struct id_state *id_states; /* by id */
    struct arena arena;
};

/* grouping_make() has checked that both sides have the id columns. */
static bool open_sides(struct row_matching *matching, const struct rule_set *rules,
                       const struct rule *rule, struct error *error)
{
    const struct table *const tables[] = {matching->baseline.table, matching->candidate.table};
    const struct table_defaults *defaults = &tables[CANDIDATE]->defaults;
    const struct key_columns *pair_by = &rules->policy->pair_by;
    const struct names *names = pair_by->place.file ? &pair_by->names : &defaults->pair_by;
    if (!names->count)
        return error_at(error, rule->place,
                        "{baseline: ...} needs to know which rows belong together; set 'pair_by' "
                        "to the column of the ids");
    struct names columns = {0};
    for (size_t i = 0; i < names->count; i++)
        names_add(&columns, names->items[i]);
    if (defaults->identity)
        names_add(&columns, defaults->identity);
    group_index_make(&matching->ids, tables, &columns);
    names_release(&columns);
    reader_open(&matching->baseline, rules->request, &matching->arena);
    reader_open(&matching->candidate, rules->request, &matching->arena);
    return true;
}

static void link_baseline(struct row_matching *matching, struct bound_rule *bound)
{
    struct label_reader *baseline = &matching->baseline;
    struct arena *arena = &matching->arena;
    uint32_t *next = matching->next_rows =
        arena_array(arena, baseline->table->row_count, sizeof *next);
    uint32_t *last = matching->last_given = arena_array(arena, matching->ids.count, sizeof *last);
    matching->id_states = arena_array(arena, matching->ids.count, sizeof *matching->id_states);
    for (uint32_t row = 0; row < baseline->table->row_count; row++) {
        uint32_t id = group_index_of_row(&matching->ids, BASELINE, row);
        next[row] = row;
        if (id == matching->ring_count)
            last[matching->ring_count++] = row;
        next[row] = next[last[id]];
        next[last[id]] = row;
        last[id] = row;
        if (!bound->where.count || bound_rule_selects(bound, read_row(baseline, row)))
            matching->id_states[id].wanted = true;
    }
}

/* NULL if the baseline lacks the row's id. */
static const struct cell *take_partner(struct row_matching *matching, size_t row)
{
    uint32_t id = group_index_of_row(&matching->ids, CANDIDATE, row);
    if (id >= matching->ring_count)
        return NULL;
    matching->id_states[id].met = true;
    matching->last_given[id] = matching->next_rows[matching->last_given[id]];
    return read_row(&matching->baseline, matching->last_given[id]);
}

static bool try_rows(struct row_matching *matching, struct rule_set *rules,
                     struct bound_rule *bound, struct error *error)
{
    const struct table *table = matching->candidate.table;
    struct pairing *pairing = &bound->found.pairing;
    bool stored = table->redacted || matching->baseline.table->redacted;
    pairing->used = true;
    for (size_t i = 0; i < table->row_count; i++) {
        struct rule_row row = {.cells = read_row(&matching->candidate, i),
                               .baseline = take_partner(matching, i),
                               .place = table_place(table, i),
                               .outcomes = stored ? "" : NULL};
        if (!hidden_selects(bound, &row))
            continue;
        pairing->matched += row.baseline != NULL;
        pairing->candidate_only += row.baseline == NULL;
        if (!rule_try_row(rules, bound, &row, error))
            return false;
    }
    for (size_t i = 0; i < matching->ring_count; i++)
        pairing->baseline_only += matching->id_states[i].wanted && !matching->id_states[i].met;
    return true;
}

bool rule_try_paired(struct rule_set *rules, struct bound_rule *bound,
                     const struct table *const *tables, struct error *error)
{
    struct row_matching matching = {.baseline.table = tables[BASELINE],
                                    .candidate = {tables[CANDIDATE], .unparsed = &rules->unparsed}};
    bound_rule_restart(bound);
    bool done = open_sides(&matching, rules, bound->rule, error);
    if (done) {
        link_baseline(&matching, bound);
        done = try_rows(&matching, rules, bound, error);
        bound->found.ids_repeat = matching.ring_count < tables[BASELINE]->row_count;
    }
    group_index_release(&matching.ids);
    arena_release(&matching.arena);
    return done;
}
