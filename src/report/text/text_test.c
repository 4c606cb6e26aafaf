#include "report/testing.h"

static size_t widest_line(struct result *result, const char *text)
{
    size_t widest = 0;
    for (size_t length; *text; text += length + 1) {
        length = strcspn(text, "\n");
        size_t width = text_width(arena_text(&result->arena, text, length));
        widest = width > widest ? width : widest;
    }
    return widest;
}

TEST(a_report_is_a_table_then_findings_then_the_verdict)
{
    struct result result = {0};
    add_change(&result, STATUS_PASS, "us", -0.01);
    add_change(&result, STATUS_FAIL, "eu", 0.3);
    add_broken_rule(&result, "is a probability");
    result_note(&result, "the mix differs");
    assert_string_equal(
        render(&result, "text"),
        "status  check              baseline  candidate  change  95% interval  limit  test\n"
        "FAIL    latency region=eu     40 ms      52 ms    +30%  +20% to +40%    10%  ks (median)\n"
        "pass    latency region=us     40 ms    39.6 ms     -1%   -11% to +9%    10%  ks (median)\n"
        "\n"
        "FAIL latency region=eu: median moved.\n"
        "  Set at policy.yaml:14. Test: ks (heavy tail), n = 300 and 300.\n"
        "\n"
        "FAIL is a probability [invariant]: 1 of 9 rows breaks it.\n"
        "  Set at policy.yaml:20.\n"
        "  - new.csv:7, id case-6, seed 41: found 1.2\n"
        "\n"
        "note: the mix differs.\n"
        "\n"
        "FAIL: 2 failed, 1 passed (3 checks); worst: latency region=eu +30%\n");
    struct report_style verbose = {.verbosity = VERBOSITY_VERBOSE};
    assert_contains(render_styled(&result, "text", verbose), "p = 0.0016.");
    result_release(&result);
}

TEST(quiet_prints_the_verdict_alone_and_it_counts_unsure_checks)
{
    struct result result = {0};
    add_changes(&result, STATUS_UNSURE, 2);
    add_changes(&result, STATUS_PASS, 1);
    struct report_style quiet = {.verbosity = VERBOSITY_QUIET};
    assert_string_equal(render_styled(&result, "text", quiet),
                        "PASS: 2 unsure, 1 passed (3 checks)\n");
    result_release(&result);
}

TEST(hundreds_of_checks_fold_unless_verbose)
{
    struct result result = {0};
    add_changes(&result, STATUS_FAIL, 300);
    add_changes(&result, STATUS_UNSURE, 300);
    add_changes(&result, STATUS_PASS, 3000);
    const char *text = render(&result, "text");
    assert_in_range(count_parts(text, "\n"), 50, 120);
    assert_contains(text, "Not shown: 260 failed, 292 unsure, 3000 passed");
    text = render_styled(&result, "text", (struct report_style){.verbosity = VERBOSITY_VERBOSE});
    assert_int_equal(count_parts(text, "ks (median)"), 3600);
    result_release(&result);
}

TEST(a_broken_rule_shows_behind_hundreds_of_failures)
{
    struct result result = {0};
    add_changes(&result, STATUS_FAIL, 300);
    add_broken_rule(&result, "is a probability");
    assert_contains(render(&result, "text"), "is a probability");
    result_release(&result);
}

TEST(a_new_slice_is_listed_and_is_no_pass)
{
    struct result result = {0};
    struct check *check = result_add_check(&result, &missing_check);
    check->subject.metric = "latency";
    check->subject.slice = slice_of(&result, "region", "mars");
    check->message = "only the candidate has it";
    const char *text = render(&result, "text");
    assert_contains(text, "skipped latency region=mars: only the candidate has it");
    assert_contains(text, "PASS: 1 not compared (1 check)");
    result_release(&result);
}

TEST(slices_that_are_gone_share_one_sentence)
{
    struct result result = {0};
    for (int i = 0; i < 203; i++) {
        struct check *check = result_add_check(&result, &missing_check);
        check->status = STATUS_WARN;
        check->subject.metric = arena_printf(&result.arena, "m%d", i);
        check->message = i < 202 ? "gone" : "empty";
    }
    const char *text = render(&result, "text");
    assert_contains(text, "WARN m0, m1, m2,");
    assert_contains(text, "more: gone.\n\nWARN m202: empty.");
    assert_contains(render(&result, "markdown"), " more`: gone.");
    result_release(&result);
}

TEST(what_every_row_shares_makes_room_for_the_slices)
{
    struct result result = {0};
    add_change(&result, STATUS_PASS, "asia-pacific-southeast-2-local-zone", 0);
    add_change(&result, STATUS_PASS, "", 0)->subject.slice.count = 0;
    const char *text = render(&result, "text");
    assert_contains(text, "status  latency ");
    assert_contains(text, "pass    region=asia-pacific-southeast-2-local-zone     40 ms");
    assert_contains(text, "pass    all rows ");
    assert_contains(text, "In every row: limit 10%, test ks (median).");
    result_release(&result);
}

TEST(the_start_that_long_names_share_is_said_once)
{
    static const char *const names[] = {
        "BenchmarkEncode/codec=json/size=1024/indent=true/parallel-8",
        "BenchmarkEncode/codec=json/size=4096/indent=true/parallel-8"};
    struct result result = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        add_change(&result, STATUS_PASS, "", 0)->subject.slice =
            slice_of(&result, "benchmark", names[i]);
    const char *text = render(&result, "text");
    assert_contains(text, "Each name starts with 'BenchmarkEncode/codec=json/size='.");
    assert_contains(text, "...1024/indent=true/parallel-8     40 ms");
    assert_contains(text, "...4096/indent=true/parallel-8     40 ms");
    assert_in_range(widest_line(&result, text), 1, 100);
    result_release(&result);
}

TEST(improvements_among_many_checks_get_a_row_and_no_sentence)
{
    struct result result = {0};
    add_changes(&result, STATUS_IMPROVED, 5);
    const char *text = render(&result, "text");
    assert_int_equal(count_parts(text, "ks (median)"), 5);
    assert_int_equal(count_parts(text, "median moved"), 0);
    assert_int_equal(count_parts(text, "-v explains"), 0);
    result_release(&result);
}

TEST(a_narrow_terminal_is_overrun_only_by_the_last_line)
{
    struct result result = {0};
    struct check *check = add_change(&result, STATUS_FAIL, "eu", 0.3);
    add_sketch(&result, &check->baseline, 100, 30, 50);
    add_sketch(&result, &check->candidate, 100, 40, 65)[99] = 1e6;
    for (size_t width = 50; width <= 120; width++) {
        const char *text = render_styled(&result, "text", (struct report_style){.width = width});
        text = arena_text(&result.arena, text, (size_t)(strstr(text, "FAIL: ") - text));
        assert_in_range(widest_line(&result, text), 1, width);
    }
    result_release(&result);
}

TEST(limits_have_no_baseline_or_change_column)
{
    struct result result = {0};
    struct check *check = add_change(&result, STATUS_PASS, "eu", 0);
    check->kind = &limit_check;
    check->baseline.present = false;
    check->change = (struct change){false, 40, 38, 43};
    check->threshold.max = "50ms";
    const char *text = render(&result, "text");
    assert_contains(text, "40 ms  38 ms to 43 ms  max 50ms");
    assert_null(strstr(text, "baseline"));
    assert_null(strstr(text, "change"));
    result_release(&result);
}

TEST(notes_tell_of_geomeans_pairs_missing_values_and_skipped_columns)
{
    struct result result = {.baseline.count = 1};
    struct geomean geomean = {"time", "ms", 12, 2, 3};
    struct check *check = add_change(&result, STATUS_PASS, "eu", 0);
    check->cases.pairing = (struct pairing){true, 97, 2, 1};
    check->candidate.missing = 10;
    names_add(&result.skipped, "seed");
    result.geomeans = &geomean;
    result.geomean_count = 1;
    const char *text = render(&result, "text");
    assert_contains(text, "geomean of time over 12 benchmarks: 2 ms to 3 ms, +50%");
    assert_contains(text, "97 matched, 2 only in the baseline, 1 only in the candidate");
    assert_contains(text, "(0 in the baseline, 10 in the candidate)");
    assert_contains(text, "skipped as identifiers: seed");
    result.geomeans = NULL;
    result_release(&result);
}

TEST(colour_changes_nothing_but_ink)
{
    struct result result = {0};
    add_change(&result, STATUS_FAIL, "eu", 0.3);
    const char *painted = render_styled(&result, "text", (struct report_style){.color = true});
    assert_contains(painted, "\033[1;31mFAIL\033[0m");
    struct buffer plain = {0};
    for (const char *at = painted; *at; at++) {
        if (*at == '\033')
            at += strcspn(at, "m");
        else
            buffer_add(&plain, at, 1);
    }
    assert_string_equal(plain.bytes, render(&result, "text"));
    buffer_release(&plain);
    result_release(&result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_report_is_a_table_then_findings_then_the_verdict),
        cmocka_unit_test(quiet_prints_the_verdict_alone_and_it_counts_unsure_checks),
        cmocka_unit_test(hundreds_of_checks_fold_unless_verbose),
        cmocka_unit_test(a_broken_rule_shows_behind_hundreds_of_failures),
        cmocka_unit_test(a_new_slice_is_listed_and_is_no_pass),
        cmocka_unit_test(slices_that_are_gone_share_one_sentence),
        cmocka_unit_test(what_every_row_shares_makes_room_for_the_slices),
        cmocka_unit_test(the_start_that_long_names_share_is_said_once),
        cmocka_unit_test(improvements_among_many_checks_get_a_row_and_no_sentence),
        cmocka_unit_test(a_narrow_terminal_is_overrun_only_by_the_last_line),
        cmocka_unit_test(limits_have_no_baseline_or_change_column),
        cmocka_unit_test(notes_tell_of_geomeans_pairs_missing_values_and_skipped_columns),
        cmocka_unit_test(colour_changes_nothing_but_ink),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
