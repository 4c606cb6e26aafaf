#include "formats/input.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/system/file.h"
#include "base/testing.h"
#include "base/text/number.h"
#include "formats/common/format.h"
#include "read/stream/limits.h"

enum { MOST_FILES = 3 };

/* What to read. Each list ends at its first NULL. */
struct scene {
    const char *baseline, *candidate[MOST_FILES];
    const char *numbers, *labels; /* with no `numbers`, metrics are discovered */
    const char *where[MOST_FILES];
    struct input_options options;
    struct request request;
};

/* "name=1,2,NA[unit]" for numbers and "name:a,b" for labels; "." is not applicable. */
static void describe_column(struct buffer *out, const struct column *column, size_t rows)
{
    for (size_t row = 0; column->numbers && row < rows; row++) {
        double value = column->numbers[row];
        buffer_printf(out, "%s%s%s%s", row ? "" : " ", row ? "" : column->name, row ? "," : "=",
                      !table_applies(value) ? "."
                      : isnan(value)        ? "NA"
                                            : number_exact(value).text);
    }
    if (column->unit)
        buffer_printf(out, "[%s]", column->unit);
    for (size_t row = 0; column->labels && row < rows; row++)
        buffer_printf(out, "%s%s%s%s", row ? "" : " ", row ? "" : column->name, row ? "," : ":",
                      table_label(column, row) ? table_label(column, row) : "");
    if (column->role == ROLE_IDENTIFIER)
        buffer_printf(out, " (%s)", column->name);
}

static void describe(struct buffer *out, const struct table *table)
{
    for (size_t i = 0; i < table->column_count; i++)
        describe_column(out, table->columns[i], table->row_count);
    for (size_t i = 0; i < table->notes.count; i++)
        buffer_printf(out, " {%s}", table->notes.items[i]);
}

static void add_file(struct names *side, const char *name, const char *text)
{
    struct buffer contents = {0};
    struct error error;
    buffer_add_string(&contents, text);
    assert_true(file_write(name, &contents, &error));
    buffer_release(&contents);
    names_add(side, name);
}

static const char *const file_names[] = {"one", "two", "three", "base"};

static void stage(struct scene *scene)
{
    if (scene->baseline)
        add_file(&scene->options.baseline, "base", scene->baseline);
    for (size_t i = 0; i < MOST_FILES && scene->candidate[i]; i++)
        add_file(&scene->options.candidate, file_names[i], scene->candidate[i]);
    for (size_t i = 0; i < MOST_FILES && scene->where[i]; i++)
        names_add(&scene->options.where, scene->where[i]);
    scene->request.discover = !scene->numbers;
    if (scene->numbers)
        request_add(&scene->request, scene->numbers, KEEP_NUMBERS);
    if (scene->labels)
        request_add(&scene->request, scene->labels, KEEP_LABELS);
    scene->options.split = scene->options.split_by != NULL;
    scene->options.threads = 2;
}

static bool play(struct scene scene, struct table tables[2], struct error *error)
{
    stage(&scene);
    bool sound = input_read(&scene.options, &scene.request, &tables[0], &tables[1], error);
    names_release(&scene.options.baseline);
    names_release(&scene.options.candidate);
    names_release(&scene.options.where);
    request_release(&scene.request);
    return sound;
}

/* `expected` is all of the description, with " |" between two sides, or the start of the error. */
static void expect(struct scene scene, const char *expected)
{
    struct table tables[2] = {{0}};
    struct error error;
    struct buffer actual = {0};
    if (play(scene, tables, &error)) {
        describe(&actual, &tables[0]);
        buffer_add_string(&actual, tables[0].row_count ? " |" : "");
        describe(&actual, &tables[1]);
    } else {
        buffer_printf(&actual, " %.*s", (int)strlen(expected), error.message);
    }
    assert_string_equal(buffer_string(&actual) + (actual.length > 0), expected);
    buffer_release(&actual);
    table_release(&tables[0]);
    table_release(&tables[1]);
}

#define EXPECT(expected, ...) expect((struct scene){__VA_ARGS__}, (expected))
#define EXPECT_FILE(text, expected) EXPECT((expected), .candidate = {(text)})

TEST(lists_of_numbers)
{
    EXPECT_FILE("# c\n1\n\n2.5 # why\r\n\"3\"\nNA\n-1e1", "value=1,2.5,3,NA,-10");
    EXPECT_FILE("1, 2, 3", "value=1,2,3");
    EXPECT_FILE("1.5,\n2.5,\n", "value=1.5,2.5");
    EXPECT_FILE("12,5\n13\n", "value=12.5,13");
    EXPECT_FILE("wait\n12,5\n1,234\n", "wait=12.5,1.234");
    EXPECT_FILE("12 ms\n1.5 s\n", "value=12,1500[ms]");
    EXPECT_FILE("passed\ntrue\nfalse\n", "passed=1,0");
    EXPECT_FILE("pass\nfail\n", "value=1,0");
    EXPECT_FILE("Data: Y\n-----\n1\n2\n",
                "value=1,2 {one is read from line 3, below 1 line of other text}");
}

TEST(a_bad_line_in_a_list_is_never_passed_over)
{
    EXPECT_FILE("1\n2\n10INFO start\n3\n",
                "one:3: '10INFO start' in column 'value' is not a number");
    EXPECT_FILE("10INFO start\n1\n", "one:1: '10INFO start'");
    EXPECT_FILE("wait\ntimeout\n1\n2\n", "one:2: 'timeout'");
    EXPECT_FILE("1\n#DIV/0!\n2\n", "one:2: '#DIV/0!'");
    EXPECT_FILE("1\n2\n1e999\n", "one:3: '1e999' in column 'value' is infinite or too large");
    EXPECT_FILE("1.5\n2.5\n1,5\n",
                "one:3: '1,5' in column 'value' does not have the decimal point");
    EXPECT_FILE(" \n\n", "one: it is empty");
    EXPECT_FILE("# nothing\n", "one: read as numbers, it has no rows");
}

TEST(tables_as_people_save_them_read_alike)
{
    static const char *const savings[] = {
        "a,b\n1234.5,true\n2,false\n",
        "a\tb\r\n1234.5\tTRUE\r\n2\tFALSE",
        "sep=;\na;b\n1.234,5;Yes\n2;No\n;\n",
        "\"a\", \"b\"\n\"1,234.5\", Pass\n\n2, Fail\n",
        "a       b\n1234.5  true\n     2  false\n",
        "a b\n1234.5 true\n2 false\n",
        "```\n| a | b |\n|---|--:|\n| 1234.5 | true |\n| 2 | false |\n```\n",
        "# a,b\n1234.5,true\n2,false\n",
        "# exported\na ,b ,\n1234.5,true\n2,false,\n",
        "a,b\n1234.5,true,\n2,false,\n"};
    for (size_t i = 0; i < COUNT_OF(savings); i++)
        EXPECT_FILE(savings[i], "a=1234.5,2 b=1,0");
    EXPECT_FILE("Report,\n,\na,b\n1,2\n",
                "a=1 b=2 {one is read from line 3, below 1 line of other text}");
    EXPECT_FILE("x,1.5\ny,2\n",
                "column2=1.5,2 {one has no header, so its columns are column1 to column2}");
    EXPECT_FILE("id,a\n1,50%\n2,120%\n", "(id) a=0.5,1.2");
    EXPECT_FILE("test,passed\nx,pass\ny,fail\n", "passed=1,0");
    EXPECT_FILE(",a\n0,5\n1,6\n", "a=5,6 (#)");
    EXPECT_FILE("id,a\n#1,5\n# c\n#2,6\n", "a=5,6 {left out 1 line of one starting with #}");
    EXPECT_FILE("a,b\n\"1,234\",0.5\n", "a=1234 b=0.5");
}

TEST(broken_and_ambiguous_tables_are_refused)
{
    EXPECT_FILE("a,b\n1,2\n3,4,5\n6,7,8\n", "one:3: this row has 3 cells, but the header has 2");
    EXPECT_FILE("a,b\n1,2\n3\n4,5\n", "one:3: this row has 1 cell, but the header has 2");
    EXPECT_FILE("a,b\n1,2\n3\n4\n", "one:3: this row has 1 cell");
    EXPECT_FILE("a,,b\nx,y,timeout\nx,y,2\nx,y,3\n", "one:2: 'timeout' in column 'b'");
    EXPECT_FILE("a,b,a\n1,2,3\n", "one:1: columns 1 and 3 are both named 'a'");
    EXPECT_FILE("a,b\n1,\"x\n2,y\n", "one:2: the quote that opens cell 2 is never closed");
    EXPECT_FILE("a,b\n1,\"x\n2,\"y\"\n", "one:2: text follows the closing quote");
    EXPECT_FILE("k,a\nx,\"1,234\"\ny,999\n", "one:2: '1,234' in column 'a' is ambiguous");
    EXPECT_FILE("12,5\n13,5\n", "one:1: each line may be one number or several columns");
    EXPECT("value=12.5,13.5", .candidate = {"12,5\n13,5\n"}, .options.format = "numbers");
    EXPECT_FILE("a\n1 ms\n2 MB\n", "one:3: column 'a' is in MB here but in ms above");
    EXPECT_FILE("a\n1 ms\n2 s\n3\n", "one:4: column 'a' has several units");
    EXPECT_FILE("a\n96\n95%\n", "one:3: column 'a' has a percent sign here");
}

TEST(summary_rows_are_refused_unless_a_filter_decides)
{
    const char *text = "k,a\nx,1\ny,3\nMean,2\nTotal:,4\n,\n";
    EXPECT_FILE(text, "one:4: this row looks like the mean");
    EXPECT("a=1,3,2,4", .candidate = {text}, .where = {"k=*"});
    EXPECT_FILE("k,a\nmin,1\nmax,2\nmin,3\nmax,4\n", "a=1,2,3,4");
}

TEST(discovery_keeps_measurements_and_says_what_it_passes_over)
{
    EXPECT_FILE("userId,Status Code,jaccard_index,name\n1,200,0.5,x\n",
                "(userId) (Status Code) jaccard_index=0.5");
    EXPECT_FILE("id,status\n1,pass\n2,fail\n", "(id) status=1,0");
    EXPECT("a:1,NA b=2,3", .candidate = {"a,b\n1,2\nNA,3\n"}, .labels = "A");
    EXPECT_FILE("a,b\n1,oops\n2,5\n3,6\n", "one:2: 'oops' in column 'b' is not a number");
    EXPECT_FILE(
        "a,b\n1,x\n2,y\n3,6\n",
        "a=1,2,3 {column 'b' of one is not compared: it has 2 cells of text and 1 of numbers}");
    EXPECT_FILE("a,b\n1,\n", "a=1 {column 'b' of one is not compared: it has no values}");
    EXPECT("a=1 b=2 | a=1 b=NA", .baseline = "a,b\n1,2\n", .candidate = {"a,b\n1,\n"});
    EXPECT("one:2: 'x' in column 'b'", .baseline = "a,b\n1,2\n", .candidate = {"a,b\n1,x\n"});
    EXPECT("a=1,2", .candidate = {"a,b\n1,oops\n2,5\n"}, .numbers = "a");
}

TEST(json_in_each_shape)
{
    EXPECT_FILE("[1, 2.5,\nnull, NaN]", "value=1,2.5,NA,NA");
    EXPECT_FILE("[{\"a\": {\"b\": 1}}, {\"c\": true, \"a\": {\"b\": \"2 ms\"}}]",
                "a.b=1,2[ms] c=NA,1");
    EXPECT_FILE("{\"a\": [1, null, 3], \"b\": [4]}", "a=1,NA,3 b=4,.,.");
    EXPECT_FILE("{\"a\": 1, \"tags\": [\"x\"]}", "a=1");
    EXPECT_FILE("{\"a\":1}\n\n{\"a\":2}", "a=1,2");
    EXPECT_FILE("{\n\"a\": 1\n}\n{\n\"a\": 2\n}\n", "a=1,2");
    EXPECT("a=1,2", .candidate = {"{\"x.y\": [{\"z\": [{\"a\":1},{\"a\":2}]}]}"},
           .options.rows = "x.y.0.z");
    EXPECT("id:9007199254740993,18446744073709551615", .labels = "id",
           .candidate = {"{\"id\":9007199254740993}\n{\"id\":18446744073709551615}\n"});
}

TEST(bad_json_is_placed_and_not_quoted)
{
    EXPECT_FILE("{\"a\":1}\n{\"a\":NaN,\"key\":secret}\n",
                "one:2:21: this is not valid JSON: invalid token; correct it");
    EXPECT_FILE("{\"a\":1}\n{\"a\":1,\"a\":2}\n", "one:2:10: this key comes twice");
    EXPECT_FILE("[1,\n2", "one:2:2: the JSON ends too soon");
    EXPECT_FILE("[1,]", "one:1:4: this is not valid JSON");
    EXPECT_FILE("[1] [2]", "one:1:5: more follows the end of the array");
    EXPECT_FILE("[1,\n-Infinity]", "one:2: '-Infinity' in column 'value' is infinite");
    EXPECT("one:2: 'x'", .candidate = {"\n{\"a\": \"x\"}\n"}, .numbers = "a");
    EXPECT_FILE("[[1, 2], [3]]", "one:1:10: the arrays differ in length");
    EXPECT_FILE("[]", "one: read as json, it has no rows");
    EXPECT_FILE("// c\n{\"a\": 1}\n", "one:1: JSON cannot have a comment");
    EXPECT("one: --rows names 'rws', but no array is there; did you mean 'rows'?",
           .candidate = {"{\"rows\": [1]}"}, .options.rows = "rws");
}

TEST(shards_merge_by_name_and_know_their_file)
{
    EXPECT("file:one,two,three a=1,4,NA b=2,3,6 c=NA,NA,5", .labels = "file",
           .candidate = {"a,b\n1,2\n", "B;A\n3;4\n", "{\"c\":5,\"b\":6}"});
    EXPECT("file:x a=1", .candidate = {"file,a\nx,1\n"}, .labels = "file");
    EXPECT("value=1,1 {two has the same content as one; if it is a copy, remove it, or its rows "
           "count twice}",
           .candidate = {"1\n", "1\n"});
}

TEST(rows_are_filtered_and_split)
{
    const char *text = "v,k,a\nold,x,1\nnew,y,2\nold,z,3\nnew,x,4\nodd,w,oops\n";
    EXPECT("a=1,2,4 {--where left out 2 rows of one}", .candidate = {text},
           .where = {"k=x", "K=y"});
    EXPECT("a=2,4 | a=1,3 {left out 1 row whose 'v' is neither side's}", .candidate = {text},
           .options.split_by = "v=new,old");
    EXPECT("a=1,3 | a=2,4 {--where left out 1 row of one} {by 'v', the baseline is 'old', which "
           "comes first, and the candidate 'new'}",
           .candidate = {text}, .where = {"k!=w"}, .options.split_by = "v");
    EXPECT("one:6: 'v' has a third value, 'odd'", .candidate = {text}, .options.split_by = "v");
    EXPECT("one: no row has 'nwe' in column 'v'", .candidate = {text},
           .options.split_by = "v=old,nwe");
    EXPECT("one: --where leaves none of the 5 rows", .candidate = {text}, .where = {"k=q"});
    EXPECT("one: --where names 'kind', but there is no such column", .candidate = {text},
           .where = {"kind=x"});
}

TEST(text_in_memory_stands_for_the_candidate)
{
    EXPECT("value=1 | value=2,3", .baseline = "1\n", .options.format = "numbers",
           .options.held = {"held", span_of("[2, 3]")});
}

TEST(bytes_in_memory_are_unpacked_and_detected_as_a_file_is)
{
    /* From: printf '1\n2\n' | gzip -n */
    static const char packed[] = "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x03\x33\xe4"
                                 "\x32\xe2\x02\x00\x61\x78\xe1\x69\x04\x00\x00\x00";
    EXPECT("value=1,2", .options.held = {"held", {packed, sizeof packed - 1}});
    EXPECT("benchmark:A-8 pkg: cpu: ns/op=5[ns] success=1",
           .options.held = {"held", span_of("BenchmarkA-8 10 5 ns/op\n")}, .numbers = "ns/op");
    EXPECT("held: this is hyperfine's summary",
           .options.held = {"held", span_of("Benchmark 1: ls\n")});
}

/* A toy format: the start of a NumPy array, which is no text, and then a value a byte. */
static const char ARRAY_MAGIC[] = "\x93NUMPY";

static bool detect_array(struct span head)
{
    return span_starts(head, ARRAY_MAGIC);
}

static bool read_array(struct reading *reading)
{
    char bytes[32];
    size_t count;
    struct field *value = builder_metric(reading->builder, &(struct metric_form){.name = "byte"});
    bool sound = stream_read(reading->stream, bytes, sizeof bytes, &count, reading->error);
    for (size_t i = strlen(ARRAY_MAGIC); sound && i < count; i++) {
        field_put_number(value, (unsigned char)bytes[i]);
        sound = builder_row(reading->builder, 0);
    }
    return sound;
}

TEST(a_file_that_two_formats_refuse_gets_the_advice_of_the_one_with_priority)
{
    EXPECT_FILE("Benchmark 1: ls\n,sec/op,CI,vs base,P\n", "one: this is benchstat's summary");
}

TEST(a_format_may_take_raw_bytes)
{
    static const struct format array = {
        .name = "array", .detect_bytes = detect_array, .read_bytes = read_array};
    static const struct format *const extra[] = {&array, NULL};
    static const char with_nul[] = "\x93NUMPY\x00\xff\r";
    EXPECT("byte=1,2 | byte=0,255,13", .baseline = "\x93NUMPY\x01\x02",
           .options.held = {"held", {with_nul, sizeof with_nul - 1}},
           .options.extra_formats = extra);
    EXPECT("byte=7", .candidate = {"no tag\x07"}, .options.format = "array",
           .options.extra_formats = extra);
    EXPECT("value=1,2", .candidate = {"1\n2\n"}, .options.extra_formats = extra);
    EXPECT("one: read as array, it has no rows", .candidate = {ARRAY_MAGIC},
           .options.extra_formats = extra);
    EXPECT_FILE("\x93NUMPY\x01", "one: this NumPy array is cut short");
}

TEST(the_baseline_s_error_comes_first)
{
    EXPECT("base:3:", .baseline = "1\n2\nx\n", .candidate = {""});
}

static bool log_row(void *context, const struct cell *cells, struct place place,
                    struct error *error)
{
    (void)error;
    buffer_printf(context, "%s:%zu %d %.*s;", place.file, place.line, cells[1].type,
                  (int)cells[1].length, cells[1].text);
    return true;
}

TEST(the_observer_sees_each_of_the_candidate_s_cells_typed)
{
    struct buffer log = {0};
    EXPECT("a=1 k:x | a=1,2,3,4 k:[1],2.5,,x", .numbers = "a", .labels = "k",
           .baseline = "a,k\n1,x\n",
           .candidate = {"{\"a\":1,\"k\":[ 1 ]}\n{\"a\":2,\"k\":2.50}\n{\"a\":3}\n", "a,k\n4,x\n"},
           .request.observer = {log_row, &log});
    assert_string_equal(log.bytes, "one:1 5 [1];one:2 2 2.5;one:3 0 ;two:2 4 x;");
    buffer_release(&log);
}

static void count_call(void *context, uint64_t bytes_read, uint64_t total)
{
    *(size_t *)context += bytes_read <= total;
}

TEST(a_long_list_keeps_every_value_and_line_and_shows_progress)
{
    enum { LINES = 1400000, GAP_EVERY = 1009 };
    struct buffer text = {0};
    for (size_t line = 1; line <= LINES; line++)
        buffer_printf(&text, line % GAP_EVERY ? "%zu\n" : "# %zu\n", line);
    struct table tables[2] = {{0}};
    struct error error;
    size_t calls = 0;
    assert_true(
        play((struct scene){.candidate = {text.bytes}, .options.progress = {count_call, &calls}},
             tables, &error));
    assert_int_equal(tables[1].row_count, LINES - LINES / GAP_EVERY);
    assert_int_equal(tables[1].files->rows, tables[1].row_count);
    for (size_t row = 0; row < tables[1].row_count; row++)
        assert_true(tables[1].columns[0]->numbers[row] ==
                    (double)table_place(&tables[1], row).line);
    assert_int_equal(calls, 1);
    table_release(&tables[1]);
    buffer_release(&text);
}

TEST(keys_past_the_limit_matter_only_to_discovery)
{
    struct buffer text = {0};
    for (size_t i = 0; i <= MOST_COLUMNS; i++)
        buffer_printf(&text, "%s\"k%zu\":1", i ? "," : "{", i);
    buffer_add_string(&text, ",\"a\":7}");
    EXPECT("a=7", .candidate = {text.bytes}, .numbers = "a");
    EXPECT_FILE(text.bytes, "one: the limit is 10000 columns");
    buffer_truncate(&text, 0);
    buffer_add_string(&text, "{\"a\":");
    buffer_add_repeated(&text, '[', DEEPEST_NESTING);
    EXPECT_FILE(text.bytes, "one:1:105: the JSON nests deeper than the limit");
    buffer_release(&text);
}

static int enter_scratch(void **state)
{
    static char directory[] = "/tmp/stochgate-input-XXXXXX";
    *state = mkdtemp(directory);
    return !*state || chdir(directory) != 0;
}

static int leave_scratch(void **state)
{
    for (size_t i = 0; i < COUNT_OF(file_names); i++)
        remove(file_names[i]);
    return rmdir(*state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_of_numbers),
        cmocka_unit_test(a_bad_line_in_a_list_is_never_passed_over),
        cmocka_unit_test(tables_as_people_save_them_read_alike),
        cmocka_unit_test(broken_and_ambiguous_tables_are_refused),
        cmocka_unit_test(summary_rows_are_refused_unless_a_filter_decides),
        cmocka_unit_test(discovery_keeps_measurements_and_says_what_it_passes_over),
        cmocka_unit_test(json_in_each_shape),
        cmocka_unit_test(bad_json_is_placed_and_not_quoted),
        cmocka_unit_test(shards_merge_by_name_and_know_their_file),
        cmocka_unit_test(rows_are_filtered_and_split),
        cmocka_unit_test(text_in_memory_stands_for_the_candidate),
        cmocka_unit_test(bytes_in_memory_are_unpacked_and_detected_as_a_file_is),
        cmocka_unit_test(a_file_that_two_formats_refuse_gets_the_advice_of_the_one_with_priority),
        cmocka_unit_test(a_format_may_take_raw_bytes),
        cmocka_unit_test(the_baseline_s_error_comes_first),
        cmocka_unit_test(the_observer_sees_each_of_the_candidate_s_cells_typed),
        cmocka_unit_test(a_long_list_keeps_every_value_and_line_and_shows_progress),
        cmocka_unit_test(keys_past_the_limit_matter_only_to_discovery),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
