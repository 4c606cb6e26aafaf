#include "formats/run/roll_call.h"

#include "formats/common/tool.h"
#include "formats/run/form.h"
#include "formats/run/run_keys.h"

static const char PLAIN_RECORDS[] = "plain records or nothing";

/* The runs of one command on one case. */
struct roll_group {
    const char *whose;
    const char *format, *other_format; /* of the first run, and of one that differs or NULL */
    size_t runs;
};

/* One metric of one benchmark, in a group. */
struct roll_item {
    uint32_t group;
    const char *benchmark, *metric; /* the first is "" if the format names none */
    size_t runs, last_run;
};

const char *roll_call_whose(const char *side)
{
    if (!side)
        return "the runs";
    return strcmp(side, RUN_BASELINE_NAME) == 0 ? "the baseline's runs" : "the candidate's runs";
}

static void start_key(struct roll_call *call, const char *first, const char *second)
{
    buffer_truncate(&call->key, 0);
    buffer_add(&call->key, first, strlen(first) + 1);
    buffer_add(&call->key, second, strlen(second) + 1);
}

void roll_call_start_run(struct roll_call *call, const char *sampling, const struct json *row,
                         const struct json *form)
{
    const char *whose = roll_call_whose(tool_text(row, RUN_SIDE));
    const char *format = form ? tool_span(form, FORM_FORMAT).text : PLAIN_RECORDS;
    start_key(call, sampling, whose);
    if (json_at(row, RUN_DETAILS "." RUN_PAIRED))
        buffer_add_string(&call->key, tool_fingerprint(json_member(row, RUN_CASE)).text);
    size_t count = call->group_keys.count;
    call->group = dictionary_add(&call->group_keys, call->key.bytes, call->key.length);
    if (call->group == count)
        *ARRAY_APPEND(call->groups, count) = (struct roll_group){
            .whose = whose, .format = form ? arena_string(&call->arena, format) : format};
    struct roll_group *group = &call->groups[call->group];
    if (!group->other_format && strcmp(group->format, format) != 0)
        group->other_format = arena_string(&call->arena, format);
    group->runs++;
}

/* A metric that loses its unit is another item, since its values could not be converted. */
static void see_item(struct roll_call *call, const char *benchmark, const struct json *metric)
{
    start_key(call, benchmark, form_gated_name(metric));
    buffer_add(&call->key, &call->group, sizeof call->group);
    buffer_add_string(&call->key, tool_text(metric, "unit") ? "unit" : "");
    size_t count = call->item_keys.count;
    uint32_t code = dictionary_add(&call->item_keys, call->key.bytes, call->key.length);
    if (code == count) {
        const char *key = call->item_keys.entries[code].text;
        *ARRAY_APPEND(call->items, count) = (struct roll_item){
            .group = call->group, .benchmark = key, .metric = key + strlen(key) + 1};
    }
    struct roll_item *item = &call->items[code];
    item->runs += item->last_run != call->groups[call->group].runs;
    item->last_run = call->groups[call->group].runs;
}

void roll_call_see_row(struct roll_call *call, const struct json *row, const struct json *form)
{
    const struct json *metrics = json_member(form, FORM_METRICS);
    const char *benchmark = json_text(json_member(row, tool_span(form, FORM_IDENTITY).text));
    for (size_t i = 0; i < json_item_count(metrics); i++) {
        const char *name = form_gated_name(json_item(metrics, i));
        if (name && json_member(row, name))
            see_item(call, benchmark ? benchmark : "", json_item(metrics, i));
    }
}

static bool is_news(struct roll_call *call, const char *whose, const char *subject)
{
    size_t count = call->told.count;
    start_key(call, whose, subject);
    return dictionary_add(&call->told, call->key.bytes, call->key.length) == count;
}

static void tell_item(struct roll_call *call, const struct roll_item *item, struct table *table)
{
    const struct roll_group *group = &call->groups[item->group];
    const char *subject =
        *item->benchmark ? arena_printf(&call->arena, "%s for '%s'", item->metric, item->benchmark)
                         : item->metric;
    if (is_news(call, group->whose, subject))
        table_omit(
            table, item->metric,
            "%zu of %s gave no %s, or not in its unit, though %zu did; see why the command's "
            "output varies",
            group->runs - item->runs, group->whose, subject, item->runs);
}

void roll_call_tell(struct roll_call *call, struct table *table)
{
    for (size_t i = 0; i < call->group_keys.count; i++) {
        const struct roll_group *group = &call->groups[i];
        if (group->other_format && is_news(call, group->whose, ""))
            table_omit(table, NULL,
                       "some of %s gave %s, and some %s; see why the command's output varies",
                       group->whose, group->format, group->other_format);
    }
    for (size_t i = 0; i < call->item_keys.count; i++) {
        const struct roll_group *group = &call->groups[call->items[i].group];
        if (call->items[i].runs < group->runs && !group->other_format)
            tell_item(call, &call->items[i], table);
    }
}

void roll_call_release(struct roll_call *call)
{
    dictionary_release(&call->group_keys);
    dictionary_release(&call->item_keys);
    dictionary_release(&call->told);
    free(call->groups);
    free(call->items);
    buffer_release(&call->key);
    arena_release(&call->arena);
}
