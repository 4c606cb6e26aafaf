/* Which formats claim which files. The formats come from the registry and the files from testdata,
 * so a new one is tested without a line here. */
#include "formats/registry.h"

#include <stdio.h>
#include <sys/stat.h>

#include "base/system/folder.h"
#include "base/testing.h"
#include "baseline/read/format.h"

enum { MOST_FORMATS = 64 };

/* These take whatever has their syntax, once every other format has declined it. */
static bool is_plain(const struct format *format)
{
    static const char *const plain[] = {"jsonl", "json", "numbers", "tsv", "csv"};
    return span_among(span_of(format->name), plain, COUNT_OF(plain));
}

struct claims {
    const struct format *chosen; /* NULL if the file is refused */
    const struct format *owner;  /* the one that claims it and is not plain, or NULL */
    struct json *first;          /* as in struct reading; the caller frees it */
    bool is_array;
    char header[ERROR_MESSAGE_SIZE];
};

/* Asks every format, whatever its place in the order, and fails if two claim the file. */
static struct claims find_claims(struct byte_stream *stream, const char *name)
{
    struct error error;
    struct request request = {0};
    struct text_window window = {0};
    struct reading reading = {.path = name, .stream = stream, .request = &request, .error = &error};
    struct claims claims = {.chosen = format_detect(&reading, &window, baseline_formats)};
    if (!reading.window) {
        claims.owner = claims.chosen;
        stream_close(stream);
        return claims;
    }
    const struct format *format;
    for (size_t i = 0; reading.first_line.length && (format = format_at(baseline_formats, i));
         i++) {
        if (is_plain(format) || !format->detect || !format->detect(&reading))
            continue;
        if (claims.owner)
            fail_msg("%s is claimed by %s and by %s", name, claims.owner->name, format->name);
        claims.owner = format;
    }
    claims.first = json_clone(reading.first);
    claims.is_array = reading.is_array;
    (void)snprintf(claims.header, sizeof claims.header, "%.*s", (int)reading.first_line.length,
                   reading.first_line.length ? reading.first_line.text : "");
    reading_release_json(&reading);
    window_close(&window);
    return claims;
}

typedef void fixture_check(const char *path, const struct claims *claims, void *context);

static void each_fixture(const char *path, fixture_check *check, void *context)
{
    struct error error;
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    if (!S_ISDIR(status.st_mode)) {
        struct claims claims =
            find_claims(stream_open(path, path, (struct stream_watcher){0}, &error), path);
        check(path, &claims, context);
        free(claims.first);
        return;
    }
    struct names entries = {0};
    struct arena arena = {0};
    assert_true(folder_list(path, &entries, &arena, &error));
    for (size_t i = 0; i < entries.count; i++)
        each_fixture(entries.items[i], check, context);
    names_release(&entries);
    arena_release(&arena);
}

/* A format's fixtures are in testdata/tools/NAME. A tool may have several formats, as NAME-KIND. */
static void check_owner(const char *path, const struct claims *claims, void *context)
{
    bool *has_fixture = context;
    const struct format *format;
    for (size_t i = 0; (format = format_at(baseline_formats, i)); i++) {
        has_fixture[i] |= format == claims->chosen;
        char folder[ERROR_MESSAGE_SIZE];
        (void)snprintf(folder, sizeof folder, "testdata/tools/%s/", format->name);
        if (span_starts(span_of(path), folder) && claims->chosen &&
            !span_starts(span_of(claims->chosen->name), format->name))
            fail_msg("%s is read as %s", path, claims->chosen->name);
    }
}

TEST(every_format_has_a_fixture_and_no_other_format_claims_it)
{
    bool has_fixture[MOST_FORMATS] = {0};
    assert_null(format_at(baseline_formats, MOST_FORMATS));
    each_fixture("testdata", check_owner, has_fixture);
    const struct format *format;
    for (size_t i = 0; (format = format_at(baseline_formats, i)); i++)
        if (!has_fixture[i])
            fail_msg("no file in testdata is read as %s", format->name);
}

static void check_unclaimed(const char *path, const struct claims *claims, void *context)
{
    (void)context;
    if (claims->owner)
        fail_msg("%s is claimed by %s", path, claims->owner->name);
}

TEST(plain_and_foreign_files_are_claimed_by_no_tool)
{
    each_fixture("testdata/inputs", check_unclaimed, NULL);
    each_fixture("testdata/foreign", check_unclaimed, NULL);
}

static void assert_stays_plain(const char *text)
{
    struct claims claims = find_claims(stream_of(span_of(text), text), text);
    check_unclaimed(text, &claims, NULL);
    if (!claims.chosen)
        fail_msg("%s is refused as a tool's", text);
    free(claims.first);
}

/* Of the same type as the tool's value, with other content. */
static const char *stand_in(const struct json *value)
{
    return json_is_object(value)   ? "{\"mine\": 1}"
           : json_is_array(value)  ? "[{\"mine\": 1}]"
           : json_is_string(value) ? "\"mine\""
           : json_is_number(value) ? "1"
                                   : "true";
}

/* Only stochgate's own mark is evidence by itself. */
static void add_member(struct buffer *record, const char *key, const struct json *value)
{
    if (!strstr(key, "stochgate") && !strpbrk(key, "\"\\"))
        buffer_printf(record, ", \"%s\": %s", key, stand_in(value));
}

static void check_shared_keys(const struct json *model, bool is_array)
{
    const char *key, *other_key;
    const struct json *value, *other_value;
    JSON_EACH_MEMBER(model, key, value) {
        JSON_EACH_MEMBER(model, other_key, other_value) {
            if (strcmp(key, other_key) > 0)
                continue;
            struct buffer text = {0};
            buffer_add_string(&text, is_array ? "[{\"ms\": 1" : "{\"milliseconds\": 1");
            add_member(&text, key, value);
            if (strcmp(key, other_key) != 0)
                add_member(&text, other_key, other_value);
            buffer_add_string(&text, is_array ? "}]" : "}");
            assert_stays_plain(text.bytes);
            buffer_release(&text);
        }
    }
}

static void check_shared_columns(const char *header)
{
    for (const char *first = header; (first = strchr(first, ',')); first++) {
        struct buffer text = {0};
        buffer_printf(&text, "%.*s,%.*s,mine\n1,2,3\n4,5,6\n", (int)strcspn(header, ","), header,
                      (int)strcspn(first + 1, ","), first + 1);
        assert_stays_plain(text.bytes);
        buffer_release(&text);
    }
}

static void check_lookalikes(const char *path, const struct claims *claims, void *context)
{
    (void)path, (void)context;
    if (claims->owner && claims->first)
        check_shared_keys(claims->first, claims->is_array);
    else if (claims->owner && !span_starts(span_of(claims->header), "<"))
        check_shared_columns(claims->header);
}

TEST(a_file_that_shares_one_or_two_names_with_a_fixture_is_not_claimed)
{
    each_fixture("testdata", check_lookalikes, NULL);
}

TEST(a_table_with_only_the_everyday_columns_of_a_tool_is_not_claimed)
{
    assert_stays_plain("metric_name,timestamp,metric_value\nloss,1,0.5\nloss,2,0.4\n");
    assert_stays_plain("group,function,value,iteration_count\na,b,1,2\na,b,3,4\n");
    assert_stays_plain("timestamp,elapsed,label\n1,5,a\n2,6,a\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_has_a_fixture_and_no_other_format_claims_it),
        cmocka_unit_test(plain_and_foreign_files_are_claimed_by_no_tool),
        cmocka_unit_test(a_file_that_shares_one_or_two_names_with_a_fixture_is_not_claimed),
        cmocka_unit_test(a_table_with_only_the_everyday_columns_of_a_tool_is_not_claimed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
