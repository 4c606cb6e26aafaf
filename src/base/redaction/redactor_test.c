#include "base/redaction/redactor.h"

#include "base/testing.h"
#include "stats/numeric/random.h"

static struct redactor *open_with(const char *pattern)
{
    return redactor_open(&(struct names){&pattern, pattern != NULL});
}

/* The keys are in pieces so that no scanner takes this file for a leak. */
TEST(common_secrets_go_and_their_neighbours_stay)
{
    static const char *const pairs[][2] = {
        {"(sk-"
         "proj-0123456789abcdef)",
         "([redacted])"},
        {"ghp"
         "_0123456789abcdefghij.",
         "[redacted]."},
        {"AKIA"
         "0123456789ABCDEF",
         "[redacted]"},
        {"eyJ"
         "0123456789.0123456789.01-_ x",
         "[redacted] x"},
        {"Authorization: Basic YTpi", "Authorization: Basic [redacted]"},
        {"db://ann:pass@host/x", "db://ann:[redacted]@host/x"},
        {"MY_API_KEY=abcdef1 GH_TOKEN=abcdef2 run",
         "MY_API_KEY=[redacted] GH_TOKEN=[redacted] run"},
        {"ask --password 'abcdef1' now", "ask --password '[redacted]' now"},
        {"a -----BEGIN "
         "PRIVATE KEY-----\nxyz",
         "a [redacted]"},
        {"to a.b+c@mail.example.com.", "to [redacted]."},
        {"API_KEY=$MY_SETTING", NULL},
        {"task-0123456789abcdefghij", NULL},
        {"max_tokens=1000000 left-pad@1.3.0 the bearer of news", NULL},
    };
    struct redactor *redactor = open_with(NULL);
    struct arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        assert_string_equal(redactor_string(redactor, pairs[i][0], &arena),
                            pairs[i][1] ? pairs[i][1] : pairs[i][0]);
    arena_release(&arena);
    redactor_close(redactor);
}

TEST(redacting_twice_is_redacting_once)
{
    static const char *const patterns[] = {"[a-z]+", "^a",      "d$",  "x*",
                                           "\\ba",   "(?<=a)c", "\\[", "é?"};
    static const char *const pieces[] = {"a", "c", "d", " ", "é", "[", "[redacted]", "@a.cd", "x"};
    struct random random = {1};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        struct redactor *redactor = open_with(patterns[i]);
        struct arena arena = {0};
        for (int trial = 0; trial < 300; trial++) {
            const char *text = "";
            for (uint32_t left = random_below(&random, 12); left; left--)
                text = arena_printf(&arena, "%s%s", text,
                                    pieces[random_below(&random, COUNT_OF(pieces))]);
            const char *once = redactor_string(redactor, text, &arena);
            assert_string_equal(redactor_string(redactor, once, &arena), once);
        }
        arena_release(&arena);
        redactor_close(redactor);
    }
}

TEST(a_search_that_gives_up_keeps_nothing)
{
    struct redactor *redactor = open_with("^(a+)+$");
    struct arena arena = {0};
    assert_string_equal(
        redactor_string(redactor, "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!", &arena),
        MARKER_REDACTED);
    arena_release(&arena);
    redactor_close(redactor);
}

/* The CRC-32 of 123456789 is its published check value, cbf43926. */
TEST(the_mark_of_a_ban_is_fixed)
{
    assert_string_equal(marker_of_ban("123456789").text, "[redacted:mlpedjcg]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(common_secrets_go_and_their_neighbours_stay),
        cmocka_unit_test(redacting_twice_is_redacting_once),
        cmocka_unit_test(a_search_that_gives_up_keeps_nothing),
        cmocka_unit_test(the_mark_of_a_ban_is_fixed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
