/* A row is spliced from objects that the JSON writer has made, so no record is parsed again. */
#include <stdlib.h>

#include "base/memory/memory.h"
#include "read/json/json.h"
#include "run/records/response.h"

/* Both are JSON text, and the key has no quotes. */
struct member_text {
    struct span key, value;
};

/* Its keys are in the order first set, and the last value set for each holds. */
struct output_row {
    struct dictionary keys;
    struct span *values;
    size_t count;
};

const char *run_side_name(enum run_side side)
{
    return side == RUN_BASELINE ? RUN_BASELINE_NAME : RUN_CANDIDATE_NAME;
}

/* Takes a member, with the brace or comma before it, off a compact object. False at its end. */
static bool take_member(struct span *object, struct member_text *member)
{
    if (object->length <= strlen("{}"))
        return false;
    struct span key = span_after(*object, strlen(","));
    size_t key_size = json_extent(key);
    struct span value = span_after(key, key_size + strlen(":"));
    *member = (struct member_text){{key.text + 1, key_size - 2}, {value.text, json_extent(value)}};
    *object = span_after(value, member->value.length);
    return true;
}

/* Empty if the object lacks the key. */
static struct span find_member(struct span object, struct span key)
{
    for (struct member_text member; take_member(&object, &member);)
        if (span_equal(member.key, key))
            return member.value;
    return span_of("");
}

bool response_has_form(const struct response *response)
{
    return strncmp(response->records, RUN_FORM_START, strlen(RUN_FORM_START)) == 0;
}

/* Besides false, a value such as 0 or "no" denies it. */
bool response_is_ok(const struct response *response)
{
    struct span records = span_of(response->records);
    bool denies = *response->error;
    while (records.length && !denies) {
        struct error ignored;
        struct span text = find_member(span_take_line(&records), span_of(RUN_OK));
        struct json *ok = text.length ? json_read(text, (struct place){0}, &ignored) : NULL;
        denies = json_to_number(ok) == 0;
        free(ok);
    }
    return !denies;
}

/* The columns that stochgate itself gives each row of a run. */
static void write_head(struct buffer *out, const struct run *run, bool ok,
                       struct row_context context)
{
    struct json_writer writer = {.out = out, .compact = true};
    json_open_object(&writer, NULL, LAYOUT_ONE_LINE);
    if (context.sided)
        json_put_string(&writer, RUN_SIDE, run_side_name(run->side));
    json_put_count(&writer, RUN_SEED, run->seed);
    if (run->input)
        (run->input->id_is_number ? json_put_literal : json_put_string)(
            &writer, RUN_CASE, context.stored ? run->input->id : run->input->real_id);
    json_put_boolean(&writer, RUN_OK, ok);
    json_close_object(&writer);
}

/* `record` counts from 1, and is 0 for a run's only one. */
static void write_details(struct buffer *out, const struct run *run,
                          const struct response *response, struct row_context context,
                          size_t record)
{
    struct json_writer writer = {.out = out, .compact = true};
    json_open_object(&writer, RUN_DETAILS, LAYOUT_ONE_LINE);
    json_put_count(&writer, RUN_VERSION,
                   response_has_form(response) ? RUN_FORMAT_VERSION : RUN_PLAIN_VERSION);
    json_put_count(&writer, RUN_RUNS, context.shard.runs);
    if (context.timed)
        json_put_boolean(&writer, RUN_TIMED, true);
    if (context.paired)
        json_put_boolean(&writer, RUN_PAIRED, true);
    if (context.same_seeds)
        json_put_boolean(&writer, RUN_SAME_SEEDS, true);
    if (context.in_rounds)
        json_put_count(&writer, RUN_ROUND, run->round);
    if (context.shard.parts > 1) {
        json_open_object(&writer, RUN_SHARD, LAYOUT_ONE_LINE);
        json_put_count(&writer, RUN_PART, context.shard.part);
        json_put_count(&writer, RUN_PARTS, context.shard.parts);
        json_put_string(&writer, RUN_PLAN, context.shard.plan);
        json_close_object(&writer);
    }
    if (*response->error)
        json_put_string(&writer, RUN_ERROR, response->error);
    if (*response->diagnostics)
        json_put_string(&writer, RUN_STDERR, response->diagnostics);
    if (record)
        json_put_count(&writer, RUN_RECORD, record);
    json_close_object(&writer);
}

static void set_member(struct output_row *row, struct member_text member)
{
    size_t code = dictionary_add(&row->keys, member.key.text, member.key.length);
    if (code == row->count)
        (void)ARRAY_APPEND(row->values, row->count);
    row->values[code] = member.value;
}

static void set_members(struct output_row *row, struct span object)
{
    for (struct member_text member; take_member(&object, &member);)
        set_member(row, member);
}

/* A printed value never replaces one of the head. It is dropped if it says the same, and else kept
 * under a new name. Where a run printed several records, each one's "ok" is kept. */
static void set_printed(struct output_row *row, struct span record, struct span head, bool several)
{
    struct buffer renamed = {0};
    for (struct member_text member; take_member(&record, &member);) {
        buffer_truncate(&renamed, 0);
        buffer_printf(&renamed, RUN_RENAMED_PREFIX "%.*s", (int)member.key.length, member.key.text);
        bool reserved = run_column_is_reserved(renamed.bytes + strlen(RUN_RENAMED_PREFIX));
        struct span ours = reserved ? find_member(head, member.key) : span_of("");
        if (!reserved || (span_is(member.key, RUN_CASE) && !ours.length))
            set_member(row, member);
        else if (!span_equal(member.value, ours) || (several && span_is(member.key, RUN_OK)))
            set_member(row, (struct member_text){span_of_buffer(&renamed), member.value});
    }
    buffer_release(&renamed);
}

bool rows_add(struct buffer *out, const struct run *run, const struct response *response,
              struct row_context context)
{
    struct span records = span_of(response->records);
    bool ok = response_is_ok(response), several = span_count(records, '\n') > 1;
    struct buffer head = {0};
    write_head(&head, run, ok, context);
    for (size_t record = 1; record == 1 || records.length; record++) {
        struct output_row row = {0};
        set_members(&row, span_of_buffer(&head));
        if (run->input)
            set_members(&row,
                        span_of(context.stored ? run->input->columns : run->input->real_columns));
        set_printed(&row, span_take_line(&records), span_of_buffer(&head), several);
        buffer_add_string(out, "{");
        for (size_t i = 0; i < row.count; i++)
            buffer_printf(out, "\"%s\":%.*s,", row.keys.entries[i].text, (int)row.values[i].length,
                          row.values[i].text);
        write_details(out, run, response, context, several ? record : 0);
        buffer_add_string(out, "}\n");
        dictionary_release(&row.keys);
        free(row.values);
    }
    buffer_release(&head);
    return ok;
}
