/* The text of `go test -bench`: results, `key: value` settings and `Unit` lines among any other
 * output. Each unit is a metric. */
#include <ctype.h>

#include "base/text/number.h"
#include "formats/benchmarks/go_events.h"
#include "formats/benchmarks/go_names.h"
#include "formats/benchmarks/log_margin.h"
#include "formats/common/benchmark.h"
#include "formats/common/variants.h"
#include "read/stream/limits.h"

static const char PREFIX[] = "Benchmark", FAILURE[] = "--- FAIL: ";

enum {
    LONGEST_MARGIN = 200,
    /* Settings past this many are still columns, but are not looked at for unlike results. */
    MOST_SETTINGS = 100,
};

struct go_setting {
    struct field *field;
    const char *value;
};

struct go_reader {
    struct reading *reading;
    struct go_setting *settings; /* those that something reads */
    size_t setting_count;
    struct dictionary units;
    struct metric_form *forms; /* by code in `units` */

    /* A benchmark that prints has its name on one line and its results on a later one. */
    struct span running;
    size_t running_line;
    bool package_failed, any_failed;

    /* Under -count, one process gives a benchmark's results one after another. */
    struct buffer last_name; /* empty at the start of a process */
    bool process_repeats;
    size_t process_count;
};

static struct span take_word(struct span *rest)
{
    *rest = span_trim(*rest);
    struct span word = {rest->text, 0};
    while (word.length < rest->length && !byte_is_blank(word.text[word.length]))
        word.length++;
    *rest = span_after(*rest, word.length);
    return word;
}

static bool is_whole_number(struct span word)
{
    size_t digits = 0;
    while (digits < word.length && byte_is_digit(word.text[digits]))
        digits++;
    return digits && digits == word.length;
}

/* A metric that divided by zero is missing. */
static bool read_value(struct span word, double *value)
{
    *value = NAN;
    return span_is(word, "NaN") || span_is(word, "+Inf") || span_is(word, "-Inf") ||
           (word.length && number_scan(word.text, word.length, value) == word.length);
}

/* Whether the text is ITERATIONS VALUE UNIT [VALUE UNIT]... */
static bool is_result(struct span rest)
{
    double value;
    if (!is_whole_number(take_word(&rest)))
        return false;
    do {
        if (!read_value(take_word(&rest), &value))
            return false;
        struct span unit = take_word(&rest);
        if (!unit.length || read_value(unit, &value))
            return false;
    } while (span_trim(rest).length);
    return true;
}

static bool starts_with_name(struct span line)
{
    size_t length = strlen(PREFIX);
    return span_starts(line, PREFIX) &&
           (line.length == length || !islower((unsigned char)line.text[length]));
}

/* Lines that `go test` prints around its results, by which a run that has none is known. */
static bool is_go_test_output(struct span previous, struct span line)
{
    if (span_starts(line, "FAIL\t"))
        return tool_find(line, " failed]") || span_is(previous, "FAIL") ||
               span_starts(previous, "exit status ");
    return span_is(previous, "PASS") && span_starts(line, "ok  \t");
}

/* Where a result starts in the line, or NULL. Behind other text only one with a time counts. */
static const char *find_result(struct span line)
{
    const char *end = line.text + line.length;
    struct span start = {line.text, (size_t)fmin((double)line.length, LONGEST_MARGIN)};
    for (const char *name; (name = tool_find(start, PREFIX));) {
        struct span rest = span_between(name, end);
        bool bare = !span_trim(span_between(line.text, name)).length;
        if (starts_with_name(take_word(&rest)) && is_result(rest) &&
            (bare || tool_find(rest, " ns/op")))
            return name;
        start = span_between(name + 1, start.text + start.length);
    }
    return NULL;
}

/* Finds what a log or an indentation has put before each line: before the first result, or else
 * before `goos:`. One result that starts its line shows that there is nothing. False if the text
 * has neither a result nor such a line. */
static bool find_margin(struct span text, struct span *margin)
{
    struct span before_result = {0}, before_header = {0};
    bool may_have = tool_find(text, PREFIX) || tool_find(text, "goarch: ");
    for (struct span previous = span_of(""); may_have && text.length;) {
        struct span line = span_take_line(&text);
        const char *result = find_result(line), *header;
        if (result == line.text) {
            *margin = span_of("");
            return true;
        }
        if (result && !before_result.text && byte_is_blank(result[-1]))
            before_result = span_between(line.text, result);
        if (!before_header.text && (header = tool_find(line, "goarch: ")) &&
            tool_find(previous, "goos: "))
            before_header = span_between(line.text, header);
        previous = line;
    }
    *margin = before_result.text ? before_result : before_header.text ? before_header : span_of("");
    return before_result.text || before_header.text;
}

static bool detect(const struct reading *reading)
{
    struct span previous = span_of(""), margin;
    if (go_events_detect(reading))
        return true;
    if (reading->first)
        return false;
    if (find_margin(reading->head, &margin))
        return true;
    for (struct span rest = reading->head; rest.length;) {
        struct span line = span_take_line(&rest);
        if (is_go_test_output(previous, line))
            return true;
        previous = line;
    }
    return false;
}

static struct metric_form *form_of(struct go_reader *go, struct span unit)
{
    size_t count = go->units.count;
    uint32_t code = dictionary_add(&go->units, unit.text, unit.length);
    if (code < count)
        return &go->forms[code];
    struct metric_form *form = ARRAY_APPEND(go->forms, count);
    form->name = go->units.entries[code].text;
    benchmark_read_unit(form, form->name);
    if (span_is(unit, "allocs/op"))
        form->exactness = EXACT_ALWAYS;
    else if (span_is(unit, "B/op"))
        form->exactness = EXACT_WHEN_CONSTANT;
    return form;
}

/* The line may come before or after the results that it is about. */
static void read_unit_line(struct go_reader *go, struct span rest)
{
    struct span unit = take_word(&rest);
    size_t known = go->units.count;
    struct metric_form *form = form_of(go, unit);
    for (struct span word; (word = take_word(&rest)).length;) {
        if (span_is(word, "assume=exact"))
            form->exactness = EXACT_ALWAYS;
        else if (span_is(word, "assume=nothing"))
            form->exactness = EXACT_NEVER;
        else if (span_is(word, "better=higher"))
            form->better = BETTER_HIGHER;
        else if (span_is(word, "better=lower"))
            form->better = BETTER_LOWER;
    }
    if (go->units.count == known)
        builder_metric(go->reading->builder, form);
}

static bool is_setting_key(struct span word)
{
    for (size_t i = 0; i < word.length; i++)
        if (isupper((unsigned char)word.text[i]))
            return false;
    return word.length > 1 && islower((unsigned char)*word.text) &&
           word.text[word.length - 1] == ':' && !span_is(word, "file:");
}

static void read_setting(struct go_reader *go, struct span key, struct span value)
{
    static const char *const always_kept[] = {BENCHMARK_COLUMN, "success", "pkg", "cpu"};
    struct field *field = builder_field(go->reading->builder, key);
    if (go->setting_count < MOST_SETTINGS && !span_among(key, always_kept, COUNT_OF(always_kept)))
        builder_slice_by(go->reading->builder, field->name);
    if (!field->wanted)
        return;
    size_t i = 0;
    while (i < go->setting_count && go->settings[i].field != field)
        i++;
    if (i == go->setting_count)
        ARRAY_APPEND(go->settings, go->setting_count)->field = field;
    go->settings[i].value = arena_text(go->reading->arena, value.text, value.length);
}

static bool end_row(struct go_reader *go, bool success, size_t line)
{
    for (size_t i = 0; i < go->setting_count; i++) {
        const struct go_setting *setting = &go->settings[i];
        if (setting->field->cell.type == CELL_ABSENT)
            field_put(setting->field, cell_of_text(span_of(setting->value)));
    }
    benchmark_put_success(go->reading->builder, success);
    return builder_row(go->reading->builder, line);
}

static void put_name(struct table_builder *builder, struct span name)
{
    if (name.length > strlen(PREFIX))
        name = span_after(name, strlen(PREFIX));
    size_t dash = name.length - 1;
    while (dash && byte_is_digit(name.text[dash]))
        dash--;
    if (!dash || name.text[dash] != '-')
        dash = name.length;
    benchmark_put_path(builder, (struct span){name.text, dash}, '=', span_after(name, dash));
}

static bool read_result(struct go_reader *go, struct span name, struct span rest, size_t line)
{
    struct table_builder *builder = go->reading->builder;
    double value;
    take_word(&rest);
    while (read_value(take_word(&rest), &value))
        field_put_number(builder_metric(builder, form_of(go, take_word(&rest))), value);
    put_name(builder, name);
    go->process_repeats |= span_is(name, buffer_string(&go->last_name));
    go->process_count += !go->last_name.length;
    buffer_truncate(&go->last_name, 0);
    buffer_add(&go->last_name, name.text, name.length);
    go->running_line = 0;
    return end_row(go, true, line);
}

/* The row has no benchmark, since Go names a failure without its -N and a test may fail too. */
static bool add_failure(struct go_reader *go, struct span name, size_t line)
{
    if (!go->package_failed)
        builder_note(go->reading->builder, "%s:%zu: %s failed or was cut short", go->reading->path,
                     line, cell_excerpt(name).text);
    go->package_failed = go->any_failed = true;
    go->running_line = 0;
    return end_row(go, false, line);
}

static bool end_running(struct go_reader *go)
{
    return !go->running_line || add_failure(go, go->running, go->running_line);
}

static bool refuse_mixed_line(struct go_reader *go, size_t line)
{
    return reading_fail(go->reading, line,
                        "other text is mixed into this result; have the benchmark log with b.Log, "
                        "or end what it prints with a newline");
}

/* With -v a name also stands alone on a line, before its benchmark starts. */
static bool read_named_line(struct go_reader *go, struct line line)
{
    struct span rest = line.span, name = take_word(&rest);
    if (!span_trim(rest).length && !span_count(rest, '\t'))
        return true;
    if (!end_running(go))
        return false;
    if (is_result(rest))
        return read_result(go, name, rest, line.number);
    if (tool_find(rest, " ns/op"))
        return refuse_mixed_line(go, line.number);
    struct span after = rest;
    if (span_count(rest, '\t') || is_whole_number(take_word(&after))) {
        go->running = span_of(arena_text(go->reading->arena, name.text, name.length));
        go->running_line = line.number;
    }
    return true;
}

static bool read_package_end(struct go_reader *go, bool failed, struct span rest, size_t line)
{
    bool sound = end_running(go);
    if (sound && failed && !go->package_failed)
        sound = add_failure(go, take_word(&rest), line);
    go->package_failed = false;
    return sound;
}

/* Whether a result starts in mid-line, as it does after a log line that lacks its newline. */
static bool hides_result(struct span line)
{
    const char *name = tool_find(line, PREFIX);
    if (!name)
        return false;
    struct span rest = span_between(name, line.text + line.length);
    take_word(&rest);
    return is_result(rest) && tool_find(rest, " ns/op");
}

/* A log may have turned the tab before the package into spaces. */
static bool ends_package(struct span line)
{
    return span_starts(line, "FAIL\t") || span_starts(line, "ok  \t") ||
           span_starts(line, "ok    ") || span_starts(line, "FAIL  ") ||
           (span_starts(line, "FAIL ") && tool_find(line, " failed]"));
}

static bool read_line(struct go_reader *go, struct line line)
{
    struct span rest = line.span, word = take_word(&rest);
    bool indented = word.text != line.span.text, named = starts_with_name(line.span);
    const char *failure = named || span_is(word, "---") ? tool_find(line.span, FAILURE) : NULL;
    if (failure) {
        rest = span_between(failure + strlen(FAILURE), line.span.text + line.span.length);
        return add_failure(go, take_word(&rest), line.number);
    }
    if (named)
        return read_named_line(go, line);
    if (go->running_line && is_result(line.span))
        return read_result(go, go->running, line.span, line.number);
    if (go->running_line ? tool_find(line.span, " ns/op") != NULL : hides_result(line.span))
        return refuse_mixed_line(go, line.number);
    /* A test binary that is run by itself prints no FAIL after a panic, and names no package. */
    if ((!go->running_line && !go->package_failed && span_starts(line.span, "panic: ")) ||
        (!go->running_line && !go->any_failed && span_is(line.span, "FAIL")))
        return add_failure(go, span_of("the run"), line.number);
    if (span_is(line.span, "PASS") || ends_package(line.span))
        buffer_truncate(&go->last_name, 0);
    if (ends_package(line.span))
        return read_package_end(go, span_is(word, "FAIL"), rest, line.number);
    if (!indented && span_is(word, "Unit") && span_count(rest, '='))
        read_unit_line(go, rest);
    else if (!indented && !go->running_line && is_setting_key(word))
        read_setting(go, (struct span){word.text, word.length - 1}, span_trim(rest));
    return true;
}

/* A log's other lines may start with the word Benchmark, as the name of a job. */
static bool read_lines(struct go_reader *go)
{
    struct text_window *window = go->reading->window;
    struct span margin;
    while (!find_margin(window->unread, &margin) && window->unread.length < LARGEST_DOCUMENT / 2 &&
           window_widen(window, LARGEST_DOCUMENT, "log"))
        continue;
    margin = span_of(arena_text(go->reading->arena, margin.text, margin.length));
    for (struct line line; window_line(window, &line);) {
        bool foreign = !log_margin_take(margin, &line.span) && starts_with_name(line.span) &&
                       !find_result(line.span);
        if (!foreign && span_trim(line.span).length && !read_line(go, line))
            return false;
    }
    return end_running(go);
}

static bool read_text(struct reading *reading)
{
    struct go_reader go = {.reading = reading};
    benchmark_start(reading->builder);
    builder_keep_labels(reading->builder, "pkg");
    builder_keep_labels(reading->builder, "cpu");
    bool sound = read_lines(&go);
    if (sound && !builder_file_rows(reading->builder))
        sound =
            reading_fail(reading, 0, "no benchmark ran; check the pattern given to go test -bench");
    if (go.process_count > 1 && !go.process_repeats)
        builder_values_are_runs(reading->builder);
    buffer_release(&go.last_name);
    free(go.settings);
    free(go.forms);
    dictionary_release(&go.units);
    return sound;
}

static bool read_go(struct reading *reading)
{
    return go_events_detect(reading) ? go_events_read(reading, read_text) : read_text(reading);
}

static bool reconcile(const struct sides *sides)
{
    go_names_match(sides);
    if (!sides_have_one_label(sides, "cpu"))
        table_note(sides->tables[1], "one side ran on different CPUs, which alone can move times; "
                                     "--slice-by cpu checks them apart");
    else if (sides_lone_label(sides, 0, "cpu") && sides_lone_label(sides, 1, "cpu"))
        table_note(sides->tables[1], "the sides ran on different CPUs, which alone can move times");
    benchmark_renew_directions(sides);
    return variants_settle(sides);
}

static const char ADVICE[] = "give the text that `go test -bench . -count 10` prints";
static const struct refusal refusals[] = {
    {ANY_LINE, {" ", "\xe2\x94\x82", "vs base"}, "benchstat's summary", ADVICE},
    {ANY_LINE, {" ", "\xe2\x94\x82", " sec/op "}, "benchstat's summary", ADVICE},
    {ANY_LINE, {",", ",CI,vs base,P"}, "benchstat's summary", ADVICE},
    {0}};

const struct format go_format = {
    .name = "go",
    .sitting = SITTING_OF_TOOL,
    .detect = detect,
    .read = read_go,
    .has_priority = true,
    .refusals = refusals,
    .reconcile = reconcile,
    .join_hint = "if only the -N of the processor count differs, say --ignore-procs"};
