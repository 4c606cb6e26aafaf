/* JUnit XML. A file is one run of a suite, and gives each test one row. */
#include <expat.h>

#include "formats/common/tool.h"
#include "read/stream/limits.h"

static const char TEST_COLUMN[] = "test", PASSED_COLUMN[] = "passed";

/* Of several outcomes under one name, the later in this list counts. */
enum test_outcome { SKIPPED, PASSED, FAILED };

struct test {
    enum test_outcome outcome;
    const char *suite, *classname, *name, *time; /* NULL if the file gives none */
    size_t line, entries;
};

struct open_element {
    size_t path_length; /* to go back to at its end */
    const char *suite;  /* the innermost suite's name */
};

struct suite_reader {
    struct reading *reading;
    XML_Parser parser;
    struct open_element open[DEEPEST_NESTING + 1];
    size_t depth;
    struct buffer path;      /* the names of the open suites, and of the open test */
    struct dictionary paths; /* a test's code is its place in `tests` */
    struct test *tests, current;
    size_t test_count, entry_count;
    size_t test_depth;     /* of the open <testcase>, or 0 */
    double pytest_entries; /* that pytest's suites say they have */
    bool counts_failures, has_failed_test, has_stray_failure, refused;
};

static XML_Parser create_parser(void *context, XML_StartElementHandler start)
{
    /* The window has decoded the text, whatever the file's declaration says. */
    XML_Parser parser = XML_ParserCreate("UTF-8");
    if (!parser)
        memory_exhausted();
    XML_SetUserData(parser, context);
    XML_SetStartElementHandler(parser, start);
    return parser;
}

static bool is_suite(const char *element)
{
    return strcmp(element, "testsuite") == 0 || strcmp(element, "testsuites") == 0;
}

struct root_search {
    XML_Parser parser;
    bool is_suite;
};

static void see_root(void *context, const char *element, const char **attributes)
{
    (void)attributes;
    struct root_search *search = context;
    search->is_suite = is_suite(element);
    XML_StopParser(search->parser, XML_FALSE);
}

static bool detect(const struct reading *reading)
{
    if (!span_starts(reading->first_line, "<"))
        return false;
    struct span head = span_trim(reading->head);
    struct root_search search = {0};
    search.parser = create_parser(&search, see_root);
    XML_Parse(search.parser, head.text, (int)head.length, XML_FALSE);
    XML_ParserFree(search.parser);
    return search.is_suite;
}

static size_t current_line(const struct suite_reader *reader)
{
    return reader->reading->window->line + XML_GetCurrentLineNumber(reader->parser) - 1;
}

#define refuse(reader, ...)                                                                        \
    ((reader)->refused = !reading_fail((reader)->reading, current_line(reader), __VA_ARGS__),      \
     (void)XML_StopParser((reader)->parser, XML_FALSE))

/* A copy, or NULL if it is absent or empty. */
static const char *attribute(const struct suite_reader *reader, const char **attributes,
                             const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], name) == 0 && *attributes[1])
            return arena_string(reader->reading->arena, attributes[1]);
    return NULL;
}

static double count_attribute(const struct suite_reader *reader, const char **attributes,
                              const char *name)
{
    const char *text = attribute(reader, attributes, name);
    return text ? strtod(text, NULL) : 0;
}

/* Most tools repeat the suite's name as the class, and some the class as the test's name. */
static void extend_path(struct suite_reader *reader, const char *part, const char *last_part)
{
    if (part && !(last_part && strcmp(part, last_part) == 0))
        buffer_printf(&reader->path, "%s%s", reader->path.length ? "::" : "", part);
}

static void start_suite(struct suite_reader *reader, const char *element, const char **attributes)
{
    reader->counts_failures |= count_attribute(reader, attributes, "failures") > 0 ||
                               count_attribute(reader, attributes, "errors") > 0;
    const char *name = attribute(reader, attributes, "name");
    if (!name || strcmp(element, "testsuites") == 0)
        return;
    struct open_element *open = &reader->open[reader->depth];
    if (strcmp(name, "pytest") == 0)
        reader->pytest_entries += count_attribute(reader, attributes, "tests");
    else
        extend_path(reader, name, open->suite);
    open->suite = name;
    if (reader->path.length > LONGEST_NAME)
        refuse(reader, "the names of these suites pass the limit of %d bytes", LONGEST_NAME);
}

/* GoogleTest and CTest may give the outcome in `status` alone. */
static enum test_outcome outcome_of_status(const char *status)
{
    static const char *const skips[] = {"notrun", "disabled", "skipped"};
    static const char *const failures[] = {"fail", "failed", "failure", "error"};
    struct span word = span_of(status ? status : "");
    return span_among(word, failures, COUNT_OF(failures)) ? FAILED
           : span_among(word, skips, COUNT_OF(skips))     ? SKIPPED
                                                          : PASSED;
}

static void start_test(struct suite_reader *reader, const char **attributes)
{
    struct test test = {.outcome = outcome_of_status(attribute(reader, attributes, "status")),
                        .suite = reader->open[reader->depth].suite,
                        .classname = attribute(reader, attributes, "classname"),
                        .name = attribute(reader, attributes, "name"),
                        .time = attribute(reader, attributes, "time"),
                        .line = current_line(reader)};
    if (reader->test_depth)
        refuse(reader, "this <testcase> is inside another; put tests in a <testsuite>");
    extend_path(reader, test.classname, test.suite);
    extend_path(reader, test.name ? test.name : "(no name)", test.classname);
    reader->current = test;
    reader->test_depth = reader->depth;
}

/* A test that failed and was tried again has failed, so that retries cannot hide a flaky one. */
static void see_outcome(struct suite_reader *reader, const char *element)
{
    static const char *const failures[] = {
        "failure", "error", "flakyFailure", "flakyError", "rerunFailure", "rerunError", "rerun"};
    bool failed = span_among(span_of(element), failures, COUNT_OF(failures));
    if (!reader->test_depth)
        reader->has_stray_failure |= failed;
    else if (failed)
        reader->current.outcome = FAILED;
    else if (strcmp(element, "skipped") == 0 && reader->current.outcome == PASSED)
        reader->current.outcome = SKIPPED;
}

static void start_element(void *context, const char *element, const char **attributes)
{
    struct suite_reader *reader = context;
    if (reader->depth == DEEPEST_NESTING) {
        refuse(reader, "elements nest deeper than the limit of %d", DEEPEST_NESTING);
        return;
    }
    const char *suite = reader->open[reader->depth++].suite;
    reader->open[reader->depth] = (struct open_element){reader->path.length, suite};
    if (is_suite(element))
        start_suite(reader, element, attributes);
    else if (reader->depth == 1)
        refuse(reader, "JUnit XML starts with <testsuites> or <testsuite>; check --input-format");
    else if (strcmp(element, "testcase") == 0)
        start_test(reader, attributes);
    else
        see_outcome(reader, element);
}

static void end_test(struct suite_reader *reader)
{
    uint32_t code = dictionary_add(&reader->paths, reader->path.bytes, reader->path.length);
    if (code == reader->test_count)
        *ARRAY_APPEND(reader->tests, reader->test_count) = reader->current;
    struct test *test = &reader->tests[code];
    if (reader->current.outcome > test->outcome) {
        test->outcome = reader->current.outcome;
        test->time = reader->current.time;
    }
    test->entries++;
    reader->entry_count++;
    reader->has_failed_test |= test->outcome == FAILED;
    reader->test_depth = 0;
}

static void end_element(void *context, const char *element)
{
    (void)element;
    struct suite_reader *reader = context;
    if (reader->refused)
        return;
    if (reader->depth == reader->test_depth)
        end_test(reader);
    buffer_truncate(&reader->path, reader->open[reader->depth--].path_length);
}

/* Entities and default attributes are declared there, and either can multiply a file's size. */
static void start_doctype(void *context, const char *name, const char *system, const char *public,
                          int has_declarations)
{
    (void)name, (void)system, (void)public;
    struct suite_reader *reader = context;
    if (has_declarations)
        refuse(reader, "declarations in a DOCTYPE, such as entities, are not read; delete them");
}

/* All at once, since expat parses a token again for each block that the token spans. */
static bool parse(struct suite_reader *reader)
{
    struct text_window *window = reader->reading->window;
    while (window_widen(window, LARGEST_DOCUMENT, "file of XML"))
        continue;
    struct span blanks = {window->unread.text, strspn(window->unread.text, " \t\r\n")};
    window_take(window, blanks.length, span_count(blanks, '\n'));
    XML_SetEndElementHandler(reader->parser, end_element);
    XML_SetStartDoctypeDeclHandler(reader->parser, start_doctype);
    if (window->failed)
        return false;
    if (XML_Parse(reader->parser, window->unread.text, (int)window->unread.length, XML_TRUE))
        return true;
    return !reader->refused &&
           reading_fail(reader->reading, current_line(reader),
                        "this XML is damaged or cut short (%s); have each run of the suite write "
                        "a whole file of its own",
                        XML_ErrorString(XML_GetErrorCode(reader->parser)));
}

static bool put_test(struct table_builder *builder, const char *path, const struct test *test)
{
    /* Most tests never vary. As exact counts they take no share of alpha from those that do. */
    struct field *passed =
        builder_metric(builder, &(struct metric_form){.name = PASSED_COLUMN,
                                                      .better = BETTER_HIGHER,
                                                      .exactness = EXACT_WHEN_CONSTANT});
    struct field *time = builder_metric(
        builder, &(struct metric_form){
                     .name = "time", .unit = "s", .better = BETTER_LOWER, .on_request = true});
    builder_put_string(builder, TEST_COLUMN, path);
    builder_put_string(builder, "suite", test->suite);
    builder_put_string(builder, "classname", test->classname);
    builder_put_string(builder, "name", test->name);
    field_put_missing(passed);
    if (test->outcome != SKIPPED) {
        field_put_boolean(passed, test->outcome == PASSED);
        field_put_missing(time);
    }
    /* A test that fails is often quick, which would pass for an improvement. */
    if (test->outcome == PASSED && test->time)
        field_put_untyped(time, span_of(test->time));
    return builder_row(builder, test->line);
}

static bool put_tests(struct suite_reader *reader)
{
    struct table_builder *builder = reader->reading->builder;
    /* pytest-rerunfailures leaves a failed try as a bare <testcase> that `tests` does not count. */
    bool has_retries =
        reader->pytest_entries > 0 && reader->pytest_entries < (double)reader->entry_count;
    for (size_t i = 0; i < reader->test_count; i++) {
        struct test *test = &reader->tests[i];
        if (test->entries > 1 && has_retries)
            test->outcome = FAILED;
        else if (test->entries > 1)
            builder_note(builder, "tests of one name in one file count as one, which fails if any "
                                  "of them does");
        if (!put_test(builder, reader->paths.entries[i].text, test))
            return false;
    }
    if (reader->has_stray_failure || (reader->counts_failures && !reader->has_failed_test))
        table_omit(builder_table(builder), NULL,
                   "%s reports a failure outside its tests, as when a suite cannot start; mend "
                   "that, and run the suite again",
                   reader->reading->path);
    return true;
}

static bool read_junit(struct reading *reading)
{
    builder_identity(reading->builder, TEST_COLUMN);
    builder_values_are_runs(reading->builder);
    builder_sparse(reading->builder);
    struct suite_reader reader = {.reading = reading};
    reader.parser = create_parser(&reader, start_element);
    bool sound = parse(&reader) && put_tests(&reader);
    XML_ParserFree(reader.parser);
    buffer_release(&reader.path);
    dictionary_release(&reader.paths);
    free(reader.tests);
    return sound;
}

/* By a test's code, whether it has a result in the table. The caller frees it. */
static bool *find_tests_run(const struct table *table, const struct column *tests)
{
    const struct column *passed = table_find(table, PASSED_COLUMN);
    bool *was_run = memory_zeroed(tests->texts.count, sizeof *was_run);
    for (size_t row = 0; passed && passed->numbers && row < table->row_count; row++)
        if (tests->labels[row] != NO_CODE && !isnan(passed->numbers[row]))
            was_run[tests->labels[row]] = true;
    return was_run;
}

/* A test that is new, or was skipped until now, has no change to judge, and would otherwise pass
 * however often it fails. */
static void report_new_failures(const struct sides *sides, const struct column *passed)
{
    struct table *candidate = sides->tables[CANDIDATE];
    const struct column *before = labels_find(sides->tables[BASELINE], TEST_COLUMN);
    const struct column *after = labels_find(candidate, TEST_COLUMN);
    if (!before || !after)
        return;
    bool *was_run = find_tests_run(sides->tables[BASELINE], before);
    for (size_t row = 0; row < candidate->row_count; row++) {
        const char *test = table_label(after, row);
        if (passed->numbers[row] != 0 || !test)
            continue;
        uint32_t code = dictionary_find(&before->texts, test, strlen(test));
        if (code == NO_CODE || !was_run[code])
            table_omit(candidate, PASSED_COLUMN,
                       "the new test '%s' failed, and has no baseline to be compared with; mend "
                       "it, or take a new baseline",
                       cell_excerpt(span_of(test)).text);
    }
    free(was_run);
}

static bool reconcile(const struct sides *sides)
{
    struct column *passed = table_find(sides->tables[CANDIDATE], PASSED_COLUMN);
    if (passed && passed->numbers) {
        passed->has_skips = true;
        report_new_failures(sides, passed);
    }
    return true;
}

const struct format junit_format = {.name = "junit",
                                    .sitting = SITTING_OF_TIMES,
                                    .detect = detect,
                                    .read = read_junit,
                                    .reconcile = reconcile};
