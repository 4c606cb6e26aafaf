#include "run/records/rows.h"

#include "base/memory/memory.h"
#include "formats/run/run_file.h"
#include "run/records/dump.h"

#define RENAMED_PREFIX "printed_"

/* What all the rows of a run share. */
struct common {
    json_t *head, *details;
    const struct run *run;
    size_t count;
};

const char *run_side_name(enum run_side side)
{
    return side == RUN_BASELINE ? RUN_BASELINE_NAME : RUN_CANDIDATE_NAME;
}

/* The text is our own, so only memory can be wanting. */
static json_t *parse_own(struct span text)
{
    struct error ignored;
    json_t *value = json_parse(text, (struct place){0}, &ignored);
    if (!value)
        memory_exhausted();
    return value;
}

static bool denies_success(struct span records)
{
    bool denies = false;
    if (!strstr(records.text, "\"" RUN_OK "\":"))
        return false;
    while (records.length && !denies) {
        json_t *record = parse_own(span_take_line(&records));
        denies = json_to_number(json_object_get(record, RUN_OK)) == 0;
        json_decref(record);
    }
    return denies;
}

static json_t *make_head(const struct run *run, bool ok, struct rows_form form)
{
    json_t *head = json_object();
    const struct run_case *input = run->input;
    if (form.sided)
        json_object_set_new(head, RUN_SIDE, json_string(run_side_name(run->side)));
    json_object_set_new(head, RUN_SEED, json_integer(run->seed));
    if (input)
        json_object_set_new(head, RUN_CASE,
                            input->id_is_number ? parse_own(span_of(input->id))
                                                : json_string(input->id));
    json_object_set_new(head, RUN_OK, json_boolean(ok));
    return head;
}

static json_t *make_shard(const struct shard_claim *shard)
{
    return json_pack("{sI sI ss}", RUN_PART, (json_int_t)shard->part, RUN_PARTS,
                     (json_int_t)shard->parts, RUN_PLAN, shard->plan);
}

static json_t *make_details(const struct response *response, struct rows_form form)
{
    json_t *details = json_pack("{si sI}", RUN_VERSION, RUN_FORMAT_VERSION, RUN_RUNS,
                                (json_int_t)form.shard.runs);
    if (form.timed)
        json_object_set_new(details, RUN_TIMED, json_true());
    if (form.paired)
        json_object_set_new(details, RUN_PAIRED, json_true());
    if (form.shard.parts > 1)
        json_object_set_new(details, RUN_SHARD, make_shard(&form.shard));
    if (*response->error)
        json_object_set_new(details, RUN_ERROR, json_string(response->error));
    if (*response->diagnostics)
        json_object_set_new(details, RUN_STDERR, json_string(response->diagnostics));
    return details;
}

/* A printed value never displaces ours, and is dropped only if it says the same. */
static void put_printed(json_t *row, const char *key, json_t *value, const struct common *common)
{
    if (!run_column_is_reserved(key) || (strcmp(key, RUN_CASE) == 0 && !common->run->input)) {
        json_object_set(row, key, value);
        return;
    }
    bool one_of_many = common->count > 1 && strcmp(key, RUN_OK) == 0;
    if (!one_of_many && json_equal(value, json_object_get(common->head, key)))
        return;
    struct buffer name = {0};
    buffer_printf(&name, RENAMED_PREFIX "%s", key);
    json_object_set(row, name.bytes, value);
    buffer_release(&name);
}

static void add_row(struct buffer *out, struct span line, const struct common *common)
{
    json_t *row = json_object(), *record = line.length ? parse_own(line) : NULL, *value;
    const char *key;
    json_object_update(row, common->head);
    if (common->run->input)
        json_object_update(row, common->run->input->columns);
    json_object_foreach(record, key, value) put_printed(row, key, value, common);
    json_object_set(row, RUN_DETAILS, common->details);
    dump_value(out, row, NULL);
    buffer_add_string(out, "\n");
    json_decref(row);
    json_decref(record);
}

bool rows_add(struct buffer *out, const struct run *run, const struct response *response,
              struct rows_form form)
{
    struct span records = span_of(response->records);
    bool ok = !*response->error && !denies_success(records);
    struct common common = {make_head(run, ok, form), make_details(response, form), run,
                            span_count(records, '\n')};
    json_int_t number = 0;
    do {
        if (common.count > 1)
            json_object_set_new(common.details, RUN_RECORD, json_integer(++number));
        add_row(out, span_take_line(&records), &common);
    } while (records.length);
    json_decref(common.head);
    json_decref(common.details);
    return ok;
}
