#include <jansson.h>

#include "report/testing.h"

static json_t *parse(struct result *result)
{
    json_error_t error;
    json_t *report = json_loads(render(result, "json"), JSON_REJECT_DUPLICATES, &error);
    if (!report)
        fail_msg("line %d: %s", error.line, error.text);
    return report;
}

static json_t *member(json_t *report, size_t check, const char *key)
{
    return json_object_get(json_array_get(json_object_get(report, "checks"), check), key);
}

TEST(numbers_are_tidy_and_read_back_exactly)
{
    struct result result = {0};
    add_change(&result, STATUS_FAIL, "eu", 0.1)->test.statistic = 0.1 + 0.2;
    assert_contains(render(&result, "json"), "\"estimate\": 0.1,");
    json_t *report = parse(&result);
    assert_true(json_number_value(member(report, 0, "statistic")) == 0.1 + 0.2);
    json_decref(report);
    result.seed = UINT64_MAX;
    assert_contains(render(&result, "json"), "\"seed\": 18446744073709551615,");
    result_release(&result);
}

TEST(what_does_not_exist_is_null_and_every_check_has_every_key)
{
    struct result result = {0};
    add_change(&result, STATUS_FAIL, "eu", 0.3)->change.high = INFINITY;
    result_add_check(&result, &shape_check);
    json_t *report = parse(&result), *checks = json_object_get(report, "checks");
    assert_true(json_is_null(json_object_get(member(report, 0, "change"), "high")));
    assert_true(json_is_null(member(report, 1, "p")));
    assert_true(json_is_null(member(report, 1, "baseline")));
    assert_int_equal(json_object_size(json_array_get(checks, 0)),
                     json_object_size(json_array_get(checks, 1)));
    json_decref(report);
    result_release(&result);
}

TEST(text_reads_back_as_it_came_but_for_invalid_bytes)
{
    static const char value[] = "\"q\" \\ \n\033[2J ##[error] caf\xc3\xa9 \xe2\x80\xae\xe2\x80\xac";
    struct result result = {0};
    add_change(&result, STATUS_FAIL, "", 0.3)->subject.slice =
        slice_of(&result, "r\xe9gion", value);
    json_t *report = parse(&result);
    json_t *found = json_object_get(member(report, 0, "slice"), "r\\xe9gion");
    assert_non_null(found);
    assert_string_equal(json_string_value(found), value);
    json_decref(report);
    result_release(&result);
}

TEST(a_source_is_a_line_or_a_flag_or_null)
{
    struct result result = {0};
    add_change(&result, STATUS_PASS, "a", 0);
    add_change(&result, STATUS_PASS, "b", 0)->threshold.source = (struct place){"--fail", 0, 0};
    add_change(&result, STATUS_PASS, "c", 0)->threshold.source = (struct place){0};
    const char *text = render(&result, "json");
    assert_contains(text, "\"source\": \"policy.yaml:14\"");
    assert_contains(text, "\"source\": \"--fail\"");
    assert_contains(text, "\"source\": null");
    result_release(&result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_tidy_and_read_back_exactly),
        cmocka_unit_test(what_does_not_exist_is_null_and_every_check_has_every_key),
        cmocka_unit_test(text_reads_back_as_it_came_but_for_invalid_bytes),
        cmocka_unit_test(a_source_is_a_line_or_a_flag_or_null),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
