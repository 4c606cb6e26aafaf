#include "run/records/stored.h"

#include "formats/input.h"
#include "read/json/json.h"

bool storer_open(struct storer *storer, const struct policy *policy, struct redactor *redactor,
                 struct error *error)
{
    *storer = (struct storer){.redactor = redactor};
    return rule_set_open(&storer->rules, policy, &storer->request, error);
}

/* Ends the line of a compact object, which may be empty, with its outcomes if it has any. */
static void end_record(struct buffer *out, size_t start, const char *outcomes)
{
    if (outcomes && *outcomes) {
        bool empty = out->length - start <= strlen("{}");
        buffer_truncate(out, empty ? start : out->length - 1);
        buffer_add_string(out, empty ? "{" : ",");
        json_put_string(&(struct json_writer){.out = out, .compact = true}, RUN_OUTCOMES, outcomes);
        buffer_add_string(out, "}");
    }
    buffer_add_string(out, "\n");
}

const char *records_hide(const char *records, struct redactor *redactor, struct arena *arena)
{
    struct buffer out = {0};
    for (struct span rest = span_of(records); rest.length;) {
        struct error ignored;
        json_t *record = json_parse(span_take_line(&rest), (struct place){0}, &ignored);
        json_t *outcomes = json_incref(json_object_get(record, RUN_OUTCOMES));
        size_t start = out.length;
        json_object_del(record, RUN_OUTCOMES);
        json_put_value(&(struct json_writer){.out = &out,
                                             .compact = true,
                                             .filter = redactor_json_filter(redactor)},
                       NULL, record);
        end_record(&out, start, json_string_value(outcomes));
        json_decref(outcomes);
        json_decref(record);
    }
    return arena_take_buffer(arena, &out);
}

/* The rows of one run are read as the gate will read them: first the real ones, for each rule's
 * outcome, and then the stored ones, for its key. */
struct outcome_finder {
    struct storer *storer;
    struct buffer outcomes; /* a byte for each row and rule */
    size_t taken;           /* of those */
    struct span records;    /* that are yet to get theirs */
    struct buffer out;
};

static bool see_real_row(void *context, const struct cell *cells, struct place place,
                         struct error *error)
{
    struct outcome_finder *finder = context;
    struct rule_set *rules = &finder->storer->rules;
    (void)place, (void)error;
    for (size_t i = 0; i < rules->policy->rule_count; i++)
        buffer_add_repeated(&finder->outcomes, hidden_outcome(&rules->bound_rules[i], cells), 1);
    return true;
}

static bool see_stored_row(void *context, const struct cell *cells, struct place place,
                           struct error *error)
{
    struct outcome_finder *finder = context;
    struct rule_set *rules = &finder->storer->rules;
    struct buffer kept = {0};
    struct digest_text key;
    (void)place, (void)error;
    for (size_t i = 0; i < rules->policy->rule_count; i++, finder->taken++)
        if (hidden_key(&rules->bound_rules[i], cells, &key))
            buffer_printf(&kept, "%s%c", key.text, finder->outcomes.bytes[finder->taken]);
    size_t start = finder->out.length;
    struct span record = span_take_line(&finder->records);
    buffer_add(&finder->out, record.length ? record.text : "{}", record.length ? record.length : 2);
    end_record(&finder->out, start, kept.bytes);
    buffer_release(&kept);
    return true;
}

static bool observe(struct outcome_finder *finder, const struct buffer *rows,
                    struct row_observer observer)
{
    struct request request = finder->storer->request;
    struct input_options input = {.held = {.name = "(run)", .bytes = span_of_buffer(rows)},
                                  .threads = 1};
    struct table none = {0}, table = {0};
    struct error ignored;
    request.observer = observer;
    bool sound = input_read(&input, &request, &none, &table, &ignored);
    table_release(&table);
    return sound;
}

/* If the rows cannot be read, the gate will say why. */
static const char *add_outcomes(struct storer *storer, const struct buffer rows[2],
                                const char *records, struct arena *arena)
{
    struct outcome_finder finder = {.storer = storer, .records = span_of(records)};
    if (observe(&finder, &rows[0],
                (struct row_observer){.see = see_real_row, .context = &finder}) &&
        observe(&finder, &rows[1],
                (struct row_observer){.see = see_stored_row, .context = &finder}))
        records = arena_string(arena, buffer_string(&finder.out));
    buffer_release(&finder.outcomes);
    buffer_release(&finder.out);
    return records;
}

struct response response_to_store(struct storer *storer, const struct run *run,
                                  const struct response *response, struct arena *arena)
{
    struct response stored = *response;
    stored.records = records_hide(response->records, storer->redactor, arena);
    if (!storer->rules.policy->rule_count || strstr(stored.records, "\"" RUN_OUTCOMES "\":") ||
        (run->replayed && marker_hiding(span_of(response->records))))
        return stored;
    struct buffer rows[2] = {{0}};
    rows_add(&rows[1], run, &stored, (struct row_context){.stored = true});
    if (marker_hiding(span_of_buffer(&rows[1]))) {
        rows_add(&rows[0], run, response, (struct row_context){0});
        stored.records = add_outcomes(storer, rows, stored.records, arena);
    }
    buffer_release(&rows[0]);
    buffer_release(&rows[1]);
    return stored;
}

void storer_close(struct storer *storer)
{
    if (storer->rules.policy)
        rule_set_release(&storer->rules);
    request_release(&storer->request);
}
