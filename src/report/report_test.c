/* The formats for CI systems, and what holds for every format. */
#include <stdlib.h>

#include "report/testing.h"

static const char AWKWARD[] =
    "<img src=x>&\"' a|b `c` @octocat\n::error::x\r\033[2J\xff ##[error]y "
    "[[ATTACHMENT|z]] %0A";

static void fill_with(struct result *result, const char *text)
{
    struct table_file *file = arena_array(&result->arena, 1, sizeof *file);
    *file = (struct table_file){text, "csv", 9};
    result->baseline = result->candidate = (struct result_input){file, 1};
    result->policy_path = text;
    names_add(&result->skipped, text);
    result_note(result, "%s", text);
    struct check *check = add_change(result, STATUS_FAIL, text, 0.3);
    check->subject.slice = slice_of(result, text, text);
    check->subject.metric = check->stat.unit = check->test.why = check->stat.name = check->message =
        text;
    check->threshold.fail = check->threshold.source.file = text;
    add_sketch(result, &check->baseline, 30, 1, 2);
    add_sketch(result, &check->candidate, 30, 1, 3);
    add_broken_rule(result, text)->cases.examples[0] =
        (struct example){{text, 7, 0}, text, text, text};
}

static void assert_printable(const char *text)
{
    for (const char *end = text + strlen(text); text < end;) {
        uint32_t code;
        text += text_decode(text, (size_t)(end - text), &code);
        assert_true(code == '\n' || (code >= ' ' && code != TEXT_INVALID));
    }
}

static size_t count_commands(const char *text)
{
    size_t count = 0;
    for (; *text; text += strcspn(text, "\n") + 1)
        count += strncmp(text + strspn(text, " "), "::", 2) == 0;
    return count;
}

TEST(no_format_lets_a_name_drive_a_terminal_or_a_runner)
{
    struct result result = {0};
    fill_with(&result, AWKWARD);
    for (size_t i = 0; report_format_name(i); i++) {
        const char *format = report_format_name(i), *text = render(&result, format);
        assert_printable(text);
        assert_null(strstr(text, "##["));
        assert_int_equal(count_commands(text), strcmp(format, "github") == 0 ? 2 : 0);
    }
    assert_null(strstr(render(&result, "html"), "<img"));
    assert_null(strstr(render(&result, "junit"), "<img"));
    assert_null(strstr(render(&result, "markdown"), "<img"));
    assert_null(strstr(render(&result, "junit"), "[[ATTACHMENT"));
    result_release(&result);
}

TEST(wrapping_never_starts_a_line_with_a_command)
{
    struct result result = {0};
    fill_with(&result, "::error::a b ::error::c d \xc2\xa0::error::e f ::error::g h");
    for (size_t width = 40; width < 100; width++) {
        const char *text = render_styled(&result, "text", (struct report_style){.width = width});
        assert_int_equal(count_commands(text), 0);
        assert_null(strstr(text, "  \xc2\xa0::"));
    }
    result_release(&result);
}

TEST(huge_names_are_cut_but_stay_distinct)
{
    struct result result = {0};
    char *name = memset(arena_array(&result.arena, 100001, 1), 'x', 100000);
    add_change(&result, STATUS_FAIL, name, 0.3);
    name[50000] = 'y';
    add_change(&result, STATUS_FAIL, name, 0.3);
    const char *text = render(&result, "junit");
    assert_in_range(strlen(text), 1, 5000);
    assert_null(strstr(text, "(case 2)"));
    result_release(&result);
}

TEST(an_unknown_format_gets_the_nearest_name)
{
    struct error error;
    assert_null(report_format_find("markdwon", &error));
    assert_contains(error.message, "did you mean 'markdown'?");
}

TEST(markdown_has_the_verdict_then_failures_then_folded_passes)
{
    struct result result = {0};
    add_change(&result, STATUS_PASS, "us", 0);
    add_change(&result, STATUS_FAIL, "eu", 0.3);
    assert_null(strstr(render(&result, "markdown"), "<details>"));
    add_changes(&result, STATUS_PASS, 9);
    const char *text = render(&result, "markdown");
    assert_ptr_equal(strstr(text, "### ❌ stochgate FAIL: 1 failed, 10 passed"), text);
    assert_contains(text, "| `latency region=eu` | 40 ms | 52 ms | +30% | +20% to +40% | 10% |");
    const char *fold = strstr(text, "<details><summary>10 passing checks<");
    assert_non_null(fold);
    assert_null(strstr(fold, "region=eu"));
    assert_true(strstr(text, "region=us") > fold);
    result_release(&result);
}

TEST(markdown_puts_markup_mentions_and_links_in_code_spans)
{
    struct result result = {0};
    add_change(&result, STATUS_FAIL, "a|b`c\\|", 0.3)->message =
        "ask @octocat, of #1 *now* at www.example.com or <b> :tada: in a_b";
    const char *text = render(&result, "markdown");
    assert_contains(text, "| `` latency region=a\\|b`c\\\\x7c `` |");
    assert_contains(text, "ask `@octocat`, of `#1` `*now*` at `www.example.com` or "
                          "<code>&#60;b&#62;</code> `:tada:` in a_b.");
    result_release(&result);
}

TEST(markdown_fits_a_comment_whatever_the_result)
{
    struct result result = {0};
    const char *name = memset(arena_array(&result.arena, 3001, 1), '\033', 3000);
    for (int i = 0; i < 200; i++) {
        add_change(&result, STATUS_FAIL, name, 0.3)->message = name;
        result_note(&result, "%d %s", i, name);
    }
    add_changes(&result, STATUS_PASS, 5000);
    const char *text = render(&result, "markdown");
    assert_in_range(strlen(text), 50000, 65536);
    assert_contains(text, "No room for");
    assert_string_equal(text + strlen(text) - strlen("</details>\n"), "</details>\n");
    result_release(&result);
}

TEST(junit_fails_failures_skips_doubts_and_numbers_twins)
{
    struct result result = {0};
    for (enum status status = 0; status < STATUS_COUNT; status++)
        add_change(&result, status, "eu", 0.3);
    const char *text = render(&result, "junit");
    assert_contains(text, "tests=\"6\" failures=\"1\" errors=\"0\" time=\"0\" skipped=\"3\"");
    assert_int_equal(count_parts(text, "<failure "), 1);
    assert_contains(text, "<skipped message=\"WARN: median moved.\"/>");
    assert_int_equal(count_parts(text, "name=\"latency region=eu\""), 1);
    assert_contains(text, "name=\"latency region=eu (case 5)\"");
    result_release(&result);
}

TEST(annotations_point_at_the_policy_line_or_the_row)
{
    struct result result = {0};
    add_change(&result, STATUS_WARN, "a,b", 0.3);
    add_change(&result, STATUS_UNSURE, "us", 0)->threshold.source = (struct place){"--fail", 0, 0};
    add_broken_rule(&result, "100% sure");
    const char *text = render(&result, "github");
    assert_contains(text,
                    "::error file=new.csv,line=7,title=stochgate fail%3A 100%25 sure::100%25");
    assert_contains(text, "::warning file=policy.yaml,line=14,title=stochgate warn%3A latency "
                          "region=a%2Cb::latency region=a,b: median moved.%0Abaseline 40 ms");
    assert_contains(text, "::notice title=");
    result_release(&result);
}

TEST(the_tenth_annotation_counts_those_that_github_would_drop)
{
    struct result result = {0};
    add_changes(&result, STATUS_FAIL, 25);
    add_changes(&result, STATUS_WARN, 10);
    const char *text = render(&result, "github");
    assert_int_equal(count_parts(text, "::error "), 10);
    assert_contains(text, "::error title=stochgate::16 more");
    assert_int_equal(count_parts(text, "::warning file="), 10);
    result_release(&result);
}

static double number_after(const char *text, const char *part)
{
    assert_contains(text, part);
    return strtod(strstr(text, part) + strlen(part), NULL);
}

TEST(the_forest_shades_the_worse_side_and_puts_intervals_where_they_lie)
{
    static const char limit[] = "<line class=\"zone\" x1=\"", low[] = "<line class=\"span\" x1=\"";
    struct result result = {0};
    struct check *check = add_change(&result, STATUS_FAIL, "eu", 0.3);
    const char *page = render(&result, "html");
    assert_true(number_after(page, limit) > 50);
    assert_true(number_after(page, low) > number_after(page, limit));
    check->change.low = 0.09;
    assert_true(number_after(render(&result, "html"), low) < number_after(page, limit));
    check->stat.better = BETTER_HIGHER;
    assert_true(number_after(render(&result, "html"), limit) < 50);
    check->stat.better = BETTER_SAME;
    assert_int_equal(count_parts(render(&result, "html"), limit), 2);
    result_release(&result);
}

TEST(html_holds_every_check_once)
{
    struct result result = {0};
    add_changes(&result, STATUS_FAIL, 30);
    add_changes(&result, STATUS_PASS, 2000);
    add_broken_rule(&result, "broken");
    add_broken_rule(&result, "sound")->status = STATUS_PASS;
    const char *page = render(&result, "html");
    assert_int_equal(count_parts(page, "<details class=\"check "), 200);
    assert_int_equal(count_parts(page, "<li>region=pass"), 1830);
    assert_int_equal(count_parts(page, "<article "), 2);
    assert_int_equal(count_parts(page, "<details"), count_parts(page, "</details>"));
    assert_contains(page, "1830 passed");
    result_release(&result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_format_lets_a_name_drive_a_terminal_or_a_runner),
        cmocka_unit_test(wrapping_never_starts_a_line_with_a_command),
        cmocka_unit_test(huge_names_are_cut_but_stay_distinct),
        cmocka_unit_test(an_unknown_format_gets_the_nearest_name),
        cmocka_unit_test(markdown_has_the_verdict_then_failures_then_folded_passes),
        cmocka_unit_test(markdown_puts_markup_mentions_and_links_in_code_spans),
        cmocka_unit_test(markdown_fits_a_comment_whatever_the_result),
        cmocka_unit_test(junit_fails_failures_skips_doubts_and_numbers_twins),
        cmocka_unit_test(annotations_point_at_the_policy_line_or_the_row),
        cmocka_unit_test(the_tenth_annotation_counts_those_that_github_would_drop),
        cmocka_unit_test(the_forest_shades_the_worse_side_and_puts_intervals_where_they_lie),
        cmocka_unit_test(html_holds_every_check_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
