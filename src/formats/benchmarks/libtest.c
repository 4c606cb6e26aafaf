/* The text of Rust's `cargo bench`: "test NAME ... bench: 1,234.50 ns/iter (+/- 56.00)". The value
 * is a median. The spread is a range with no count, and so is of no use to a test. */
#include "base/text/number.h"
#include "formats/benchmarks/log_margin.h"
#include "formats/common/benchmark.h"

static const char START[] = "test ", DOTS[] = " ...", SPREAD[] = "/iter (+/- ";

struct libtest_reader {
    struct reading *reading;
    /* What a benchmark prints may come between its name and its result. */
    const char *running;
    size_t running_line;
    bool failed;

    /* Programs are not named, so one is known by its "running N tests" and its first test. */
    const char *heading, *program;
    json_t *programs; /* by benchmark */
};

static bool is_result(struct span line)
{
    return tool_find(line, SPREAD) && tool_find(line, "bench");
}

/* Finds what a log has put before the first test that has a result. */
static bool find_margin(struct span text, struct span *margin)
{
    bool started = false;
    while (text.length) {
        struct span line = span_take_line(&text);
        const char *start = tool_find(line, START);
        if (start && tool_find(line, DOTS) && (start == line.text || byte_is_blank(start[-1]))) {
            *margin = span_between(line.text, start);
            started = true;
        }
        if (started && is_result(line))
            return true;
    }
    *margin = span_of("");
    return false;
}

static bool detect(const struct reading *reading)
{
    struct span margin;
    return !reading->first &&
           (find_margin(reading->head, &margin) ||
            (tool_find(reading->head, "\ntest result: ") && tool_find(reading->head, " measured")));
}

static bool end_row(struct libtest_reader *rust, bool success, size_t line)
{
    builder_put_string(rust->reading->builder, BENCHMARK_COLUMN, rust->running);
    benchmark_put_success(rust->reading->builder, success);
    rust->running = NULL;
    rust->failed |= !success;
    return builder_row(rust->reading->builder, line);
}

static bool fail_running(struct libtest_reader *rust)
{
    if (!rust->running)
        return true;
    builder_note(rust->reading->builder, "%s:%zu: %s failed or was cut short", rust->reading->path,
                 rust->running_line, cell_excerpt(span_of(rust->running)).text);
    return end_row(rust, false, rust->running_line);
}

/* Reads the number that ends the text, without its commas. */
static bool read_last_number(struct span text, double *value)
{
    size_t start = text.length;
    while (start && !byte_is_blank(text.text[start - 1]))
        start--;
    struct buffer digits = {0};
    for (; start < text.length; start++)
        buffer_add(&digits, text.text + start, text.text[start] != ',');
    bool sound = digits.length && number_scan(digits.bytes, digits.length, value) == digits.length;
    buffer_release(&digits);
    return sound;
}

static bool read_result(struct libtest_reader *rust, struct line line)
{
    const char *unit = tool_find(line.span, " ns/iter (+/- ");
    double value;
    if (!rust->running || !unit || !read_last_number(span_between(line.span.text, unit), &value))
        return reading_fail(rust->reading, line.number,
                            "this result is not 'test NAME ... bench: TIME ns/iter'; save the "
                            "standard output of cargo bench as it is");
    const char *known = json_string_value(json_object_get(rust->programs, rust->running));
    if (known && strcmp(known, rust->program) != 0)
        return reading_fail(rust->reading, line.number,
                            "two programs have a benchmark '%s'; rename one, or run one at a time "
                            "with cargo bench --bench NAME",
                            cell_excerpt(span_of(rust->running)).text);
    json_object_set_new(rust->programs, rust->running, json_string(rust->program));
    field_put_number(tool_declare(rust->reading->builder, "time", "ns", BETTER_LOWER), value);
    return end_row(rust, true, line.number);
}

static bool start_test(struct libtest_reader *rust, struct span name, size_t line)
{
    if (!fail_running(rust))
        return false;
    rust->running = arena_text(rust->reading->arena, name.text, name.length);
    rust->running_line = line;
    if (!rust->program)
        rust->program = arena_printf(rust->reading->arena, "%s %s", rust->heading, rust->running);
    return true;
}

static bool read_line(struct libtest_reader *rust, struct line line)
{
    struct span text = line.span;
    if (span_starts(text, "running ") && tool_find(text, " test")) {
        rust->heading = arena_text(rust->reading->arena, text.text, text.length);
        rust->program = rust->running ? rust->program : NULL;
    }
    if (span_starts(text, "test result: FAILED") || span_starts(text, "error: bench failed") ||
        span_starts(text, "error: could not compile"))
        return fail_running(rust) && (rust->failed || end_row(rust, false, line.number));
    if (span_starts(text, START)) {
        struct span rest = span_after(text, strlen(START));
        const char *dots = tool_find(rest, DOTS);
        if (dots && !start_test(rust, span_trim(span_between(rest.text, dots)), line.number))
            return false;
        text = dots ? span_trim(span_between(dots + strlen(DOTS), text.text + text.length)) : text;
    }
    if (is_result(text))
        return read_result(rust, line);
    if (span_is(text, "ok") || span_starts(text, "ignored"))
        rust->running = NULL;
    return true;
}

static bool read_libtest(struct reading *reading)
{
    struct libtest_reader rust = {.reading = reading, .heading = "", .programs = json_object()};
    struct span margin;
    find_margin(reading->head, &margin);
    margin = span_of(arena_text(reading->arena, margin.text, margin.length));
    benchmark_start(reading->builder);
    builder_values_are_runs(reading->builder);
    bool sound = true;
    for (struct line line; sound && window_line(reading->window, &line);) {
        log_margin_take(margin, &line.span);
        sound = read_line(&rust, line);
    }
    sound = sound && fail_running(&rust);
    json_decref(rust.programs);
    if (sound && !builder_file_rows(reading->builder))
        return reading_fail(reading, 0,
                            "no benchmark ran; check the filter given to cargo bench, or for "
                            "criterion give the directory target/criterion");
    return sound;
}

const struct format libtest_format = {
    .name = "libtest", .sitting = SITTING_OF_TOOL, .detect = detect, .read = read_libtest};
