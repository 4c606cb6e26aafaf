/* Rules that look at the baseline's row of the same case. Where an id repeats, the candidate's
 * first row meets the baseline's first, its second the second, and so on round. */
#include <stdlib.h>

#include "base/memory/memory.h"
#include "gate/grouping/group_index.h"
#include "gate/rules/rule_set.h"
#include "read/builder/cell_text.h"

/* A table's kept labels, read back as the cells of a request. */
struct replay {
    const struct table *table;
    struct source_column {
        const struct column *column; /* NULL unless it was kept as labels */
        enum decimal_mark mark;
    } * columns;
    struct cell *cells;
    size_t count;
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

static const struct column *find_labels(const struct table *table, const char *name)
{
    const struct column *column = table_find(table, name);
    return column && column->labels ? column : NULL;
}

static void replay_open(struct replay *replay, const struct request *request, struct arena *arena)
{
    replay->count = request->column_count;
    replay->columns = arena_array(arena, replay->count, sizeof *replay->columns);
    replay->cells = arena_array(arena, replay->count, sizeof *replay->cells);
    for (size_t i = 0; i < replay->count; i++) {
        const struct column *column = find_labels(replay->table, request->columns[i].name);
        replay->columns[i] =
            (struct source_column){column, column ? find_mark(column) : MARK_UNKNOWN};
    }
}

static struct cell label_cell(const struct column *column, size_t row)
{
    if (!column || column->labels[row] == NO_CODE)
        return (struct cell){.type = column ? CELL_MISSING : CELL_ABSENT, .text = ""};
    const struct dictionary_entry *label = &column->texts.entries[column->labels[row]];
    return (struct cell){.type = CELL_TEXT, .text = label->text, .length = label->length};
}

/* A label has lost its type, so it takes the one that its text suggests if the column has that. */
static void restore_type(struct cell *cell, const struct source_column *source)
{
    struct meaning meaning = cell_interpret(cell_span(cell), source->mark);
    if (*cell->text == '[' || *cell->text == '{')
        meaning.type = CELL_NESTED;
    if (source->column->types >> meaning.type & 1) {
        cell->type = meaning.type;
        cell->number = meaning.number;
    }
}

static const struct cell *replay_row(struct replay *replay, size_t row)
{
    for (size_t i = 0; i < replay->count; i++) {
        replay->cells[i] = label_cell(replay->columns[i].column, row);
        if (replay->cells[i].type == CELL_TEXT)
            restore_type(&replay->cells[i], &replay->columns[i]);
    }
    return replay->cells;
}

/* Whether an id is wanted by the rule's `where`, and met by a row of the candidate. */
struct sighting {
    bool wanted : 1, met : 1;
};

/* The baseline's ids come first, and the rows of each form a ring, through `next_rows`. */
struct matching {
    struct replay baseline, candidate;
    struct group_index ids;
    size_t ring_count;
    uint32_t *next_rows;
    uint32_t *last_given;       /* by id */
    struct sighting *sightings; /* by id */
    struct arena arena;
};

/* The gate's design has seen to it that both sides have these columns. */
static bool open_sides(struct matching *matching, const struct rule_set *rules,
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
    replay_open(&matching->baseline, rules->request, &matching->arena);
    replay_open(&matching->candidate, rules->request, &matching->arena);
    return true;
}

static void link_baseline(struct matching *matching, struct bound_rule *tally)
{
    struct replay *baseline = &matching->baseline;
    uint32_t *next = matching->next_rows = memory_array(baseline->table->row_count, sizeof *next);
    uint32_t *last = matching->last_given = memory_array(matching->ids.count, sizeof *last);
    matching->sightings = memory_zeroed(matching->ids.count, sizeof *matching->sightings);
    for (uint32_t row = 0; row < baseline->table->row_count; row++) {
        uint32_t id = group_index_of_row(&matching->ids, BASELINE, row);
        next[row] = row;
        if (id == matching->ring_count)
            last[matching->ring_count++] = row;
        next[row] = next[last[id]];
        next[last[id]] = row;
        last[id] = row;
        if (!tally->where.count || bound_rule_selects(tally, replay_row(baseline, row)))
            matching->sightings[id].wanted = true;
    }
}

/* NULL if the baseline lacks the row's id. */
static const struct cell *take_partner(struct matching *matching, size_t row)
{
    uint32_t id = group_index_of_row(&matching->ids, CANDIDATE, row);
    if (id >= matching->ring_count)
        return NULL;
    matching->sightings[id].met = true;
    matching->last_given[id] = matching->next_rows[matching->last_given[id]];
    return replay_row(&matching->baseline, matching->last_given[id]);
}

static bool try_rows(struct matching *matching, struct rule_set *rules, struct bound_rule *tally,
                     struct error *error)
{
    const struct table *table = matching->candidate.table;
    struct pairing *pairing = &tally->found.pairing;
    pairing->used = true;
    for (size_t i = 0; i < table->row_count; i++) {
        const struct row row = {replay_row(&matching->candidate, i), take_partner(matching, i),
                                table_place(table, i)};
        if (!bound_rule_selects(tally, row.cells))
            continue;
        pairing->matched += row.baseline != NULL;
        pairing->candidate_only += row.baseline == NULL;
        if (!example_try_row(rules, tally, &row, error))
            return false;
    }
    for (size_t i = 0; i < matching->ring_count; i++)
        pairing->baseline_only += matching->sightings[i].wanted && !matching->sightings[i].met;
    return true;
}

bool paired_tally(struct rule_set *rules, struct bound_rule *tally,
                  const struct table *const *tables, struct error *error)
{
    struct matching matching = {.baseline.table = tables[BASELINE],
                                .candidate.table = tables[CANDIDATE]};
    bound_rule_restart(tally);
    bool done = open_sides(&matching, rules, tally->rule, error);
    if (done) {
        link_baseline(&matching, tally);
        done = try_rows(&matching, rules, tally, error);
        tally->found.ids_repeat = matching.ring_count < tables[BASELINE]->row_count;
    }
    group_index_release(&matching.ids);
    free(matching.last_given);
    free(matching.sightings);
    free(matching.next_rows);
    arena_release(&matching.arena);
    return done;
}
