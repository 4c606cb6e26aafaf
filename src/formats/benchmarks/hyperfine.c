/* hyperfine --export-json. Times are in seconds, whatever --time-unit says. */
#include <ctype.h>

#include "formats/common/benchmark.h"

static bool detect(const struct reading *reading)
{
    const struct json *result = json_at(reading->document, "results.0");
    return json_is_string(json_at(result, "command")) && json_at(result, "mean") &&
           (json_at(result, "times") || json_at(result, "stddev"));
}

/* A run that a signal ended has the exit code null, and old versions give none. */
static bool succeeded(const struct json *code)
{
    return !code || json_to_number(code) == 0;
}

/* Whether all runs have one exit code. That may be no failure: grep and diff answer with theirs. */
static bool always_exits_alike(const struct json *codes)
{
    const struct json *first = json_item(codes, 0);
    for (size_t i = 0; i < json_item_count(codes); i++)
        if (!json_is_integer(json_item(codes, i)) ||
            json_whole(json_item(codes, i)) != json_whole(first))
            return false;
    return json_is_integer(first);
}

static bool read_runs(struct reading *reading, const struct json *result, const char *name,
                      size_t position)
{
    struct table_builder *builder = reading->builder;
    const struct json *times = json_at(result, "times");
    const struct json *codes = json_at(result, "exit_codes");
    const struct json *memory = json_at(result, "memory_usage_byte");
    struct metric_form memory_form = {
        .name = "memory", .unit = "B", .better = BETTER_LOWER, .on_request = true};
    bool alike = always_exits_alike(codes);
    bool expected = alike && builder_field(builder, span_of("exit_code"))->selects;
    double code = json_to_number(json_item(codes, 0));
    if (alike && !expected && !succeeded(json_item(codes, 0)))
        builder_note(builder,
                     "every run of '%s' exits with %g; if that is meant, say --where exit_code=%g",
                     cell_excerpt(span_of(name)).text, code, code);
    for (size_t i = 0; i < json_item_count(times); i++) {
        bool success = expected || succeeded(json_item(codes, i));
        builder_put_string(builder, BENCHMARK_COLUMN, name);
        builder_put_number(builder, "position", (double)position);
        json_flatten(builder, "command", json_at(result, "command"));
        json_flatten(builder, "parameters", json_at(result, "parameters"));
        json_flatten(builder, "exit_code", json_item(codes, i));
        tool_put(tool_declare(builder, "time", "s", BETTER_LOWER),
                 success || alike ? json_item(times, i) : NULL);
        if (json_item_count(memory))
            tool_put(builder_metric(builder, &memory_form), json_item(memory, i));
        benchmark_put_success(builder, success);
        if (!builder_row(builder, 0))
            return false;
    }
    return true;
}

/* Where a parameter tells the sides apart, its {name} goes back in place of its value. */
static void add_command(struct buffer *name, const struct table_builder *builder,
                        const struct json *result)
{
    static const char prefix[] = "parameters.";
    const char *command = tool_text(result, "command"), *column = builder_split_column(builder);
    const char *value =
        column && span_starts(span_of(column), prefix) ? tool_text(result, column) : NULL;
    size_t length = value ? strlen(value) : 0;
    for (const char *at = command; *at;) {
        bool replaced = value && strncmp(at, value, length) == 0 &&
                        (at == command || !byte_is_digit(at[-1])) &&
                        !isalnum((unsigned char)at[length]);
        if (replaced)
            buffer_printf(name, "{%s}", column + strlen(prefix));
        else
            buffer_add(name, at, 1);
        at += replaced ? length : 1;
    }
}

struct commands {
    struct dictionary names;
    size_t *times; /* that each has come, by code */
};

/* One command may be timed twice, as with two --prepare steps or a parameter that it does not use.
 * Between the sides of one file, the first times match, then the second, and so on. */
static void add_repeat(struct buffer *name, const char *column, const struct json *result,
                       size_t position, struct commands *seen)
{
    bool by_name = !column || name_same(column, BENCHMARK_COLUMN);
    const char *side = by_name ? "" : tool_text(result, column);
    if (!side)
        return;
    struct buffer key = {0};
    buffer_printf(&key, "%s\n%s", side, buffer_string(name));
    size_t count = seen->names.count;
    uint32_t code = dictionary_add(&seen->names, key.bytes, key.length);
    if (code == count)
        (void)ARRAY_APPEND(seen->times, count);
    if (seen->times[code]++)
        buffer_printf(name, " #%zu", by_name ? position : seen->times[code]);
    buffer_release(&key);
}

static bool read_command(struct reading *reading, const struct json *result, size_t position,
                         struct commands *seen)
{
    if (!tool_text(result, "command") || !json_item_count(json_at(result, "times")))
        return reading_fail(reading, 0,
                            "result %zu lacks its 'command' or 'times'; use the file as hyperfine "
                            "--export-json writes it",
                            position);
    struct buffer name = {0};
    const char *column = builder_split_column(reading->builder);
    add_command(&name, reading->builder, result);
    add_repeat(&name, column, result, position, seen);
    return read_runs(reading, result, arena_take_buffer(reading->arena, &name), position);
}

static bool read_hyperfine(struct reading *reading)
{
    const struct json *results = tool_array(reading, "results", "hyperfine");
    struct commands seen = {0};
    benchmark_start(reading->builder);
    builder_default_split(reading->builder, BENCHMARK_COLUMN);
    bool sound = results != NULL;
    for (size_t i = 0; sound && i < json_item_count(results); i++)
        sound = read_command(reading, json_item(results, i), i + 1, &seen);
    dictionary_release(&seen.names);
    free(seen.times);
    if (tool_requested(reading->request, "memory") & KEEP_NUMBERS)
        table_omit(builder_table(reading->builder), "memory",
                   "hyperfine's memory is the peak of every process that it has run so far, so "
                   "one command's growth can hide behind another; measure peak_memory with "
                   "`stochgate run --time`");
    return sound;
}

static const char ADVICE[] = "run hyperfine with --export-json FILE";
static const struct refusal refusals[] = {
    {FIRST_LINE, {"command,mean,stddev,median,"}, "hyperfine's summary", ADVICE},
    {FIRST_LINE, {"| Command | Mean ["}, "hyperfine's summary", ADVICE},
    {FIRST_LINE, {"| Command  |  Mean ["}, "hyperfine's summary", ADVICE},
    {FIRST_LINE, {"Benchmark #1: "}, "hyperfine's summary", ADVICE},
    {FIRST_LINE, {"Benchmark 1: "}, "hyperfine's summary", ADVICE},
    {0}};

const struct format hyperfine_format = {
    .name = "hyperfine",
    .sitting = SITTING_OF_COMMANDS,
    .detect = detect,
    .read = read_hyperfine,
    .refusals = refusals,
    .reconcile = benchmark_join_single,
    .join_hint = "to compare them, give both the same name with hyperfine --command-name"};
