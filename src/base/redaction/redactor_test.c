#include "base/redaction/redactor.h"

#include "base/memory/dictionary.h"
#include "base/testing.h"
#include "stats/numeric/random.h"

static struct redactor *open_with(const char *pattern)
{
    return redactor_open(&(struct names){&pattern, pattern != NULL});
}

/* The keys are in pieces so that no scanner takes this file for a leak. */
#define KEY                                                                                        \
    "sk-"                                                                                          \
    "0123456789abcdefghij"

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
        {"\033[1;31m" KEY "\033[0m", "\033[1;31m[redacted]\033[0m"},
        {"\\u001b[0m" KEY, "\\u001b[0m[redacted]"},
        {"one\\n" KEY " two%20" KEY, "one\\n[redacted] two%20[redacted]"},
        {"h=Bearer%200123456789abcdefgh", "h=Bearer%20[redacted]"},
        {"{\\\"api_key\\\": \\\"abcdef1\\\"}", "{\\\"api_key\\\": \\\"[redacted]\\\"}"},
        {"db://u:p@ss@host/x", "db://u:[redacted]@host/x"},
        {"u:p@ss@host", "u:[redacted]@host"},
        {"?to=ann%40example.com", "?to=[redacted]"},
        {"ann@163.com", "[redacted]"},
        {"4111 1111 1111 1111, 4111111111111111, 3782-822463-10005.",
         "[redacted], [redacted], [redacted]."},
        {"078-05-1120 or SSN: 078051120", "[redacted] or SSN: [redacted]"},
        {"(415) 555-0132, 415-555-0132, +1 415 555 0132, +44 20 7946 0958, 020 7946 0958",
         "[redacted], [redacted], [redacted], [redacted], [redacted]"},
        {"'a key sk-0123abc...', 'ann.smith@exam...', 'card 4111 1111 11...'",
         "'a key [redacted]...', '[redacted]...', 'card [redacted]...'"},
        {"\033[1G" KEY " \033(B" KEY " %2520" KEY,
         "\033[1G[redacted] \033(B[redacted] %2520[redacted]"},
        {"gsk"
         "_0123456789abcdefghij0123456789",
         "[redacted]"},
        {"call 415 555 0132 about 078 05 1120", "call [redacted] about [redacted]"},
        {"sizes 256 512 1024, times 310 420 530 1640", NULL},
        {"logo@2x.png icon@dark.svg recall@10.mean git@github.com:a/b", NULL},
        {"sk-learn-random-forest-v2 sk-learn-GradientBoostingClassifier", NULL},
        {"4111111111111112 0.4111111111111111 1700000000000000 mlp-256-512-1024", NULL},
        {"2024-01-15 10:30:00 10.200.300.4000 +12.5% http://host:8080/a@b", NULL},
        {"123e4567-e89b-12d3-a456-426614174000 BenchmarkSort/size=1000-8...", NULL},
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

/* A new redactor has compiled no pattern, so it goes by the clues alone. */
static void assert_redacted_at_once(const char *start, const char *rest)
{
    struct redactor *redactor = open_with(NULL);
    struct arena arena = {0};
    const char *text = arena_printf(&arena, "%s%s", start, rest);
    if (!strstr(redactor_string(redactor, text, &arena), "[redacted]"))
        fail_msg("%s was kept", text);
    arena_release(&arena);
    redactor_close(redactor);
}

TEST(every_form_of_secret_has_a_clue)
{
    static const char *const starts[] = {"sk-",          "sk_live_",
                                         "rk_test_",     "gho_",
                                         "ghp_",         "ghs_",
                                         "ghu_",         "ghr_",
                                         "github_pat_",  "glpat-",
                                         "xoxb-",        "AKIA",
                                         "ASIA",         "AIza",
                                         "hf_",          "npm_",
                                         "gsk_",         "r8_",
                                         "xai-",         "pplx-",
                                         "BEARER ",      "Authorization: Basic ",
                                         "ApiKey=",      "SECRET=",
                                         "passwd=",      "A_TOKEN=",
                                         "--password ",  "--api-key ",
                                         "api\u212aey=", "eyJ01234567.01234567."};
    static const char *const whole[] = {"db://a:b@1",     "u:p@s@h",          "a@b.cc",
                                        "a%40b.cc",       "3056 930902 5904", "078-05-1120",
                                        "078 05 1120",    "020 794 095",      "415.555.0132",
                                        "(415) 555-0132", "ssn 078051120",    "sk-0123..."};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        assert_redacted_at_once(starts[i], "A1B2C3D4E5F6G7H8I9J0K1L2M3N4O5P6");
    for (size_t i = 0; i < COUNT_OF(whole); i++)
        assert_redacted_at_once(whole[i], "");
    assert_redacted_at_once("-----BEGIN ", "PRIVATE KEY-----");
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
    assert_true(marker_names_ban(span_of("a[redacted][redacted:mlpedjcg]"), "123456789"));
    assert_false(marker_names_ban(span_of("a[redacted][redacted:mlpedjcg]"), "12345678"));
}

/* The SHA-256 of abc is its published example, ba7816bf... */
TEST(a_stand_in_is_fixed_and_stands_for_its_secret_alone)
{
    struct redactor *redactor = open_with("abc");
    struct arena arena = {0};
    const char *stored = redactor_hide(redactor, "x abc y abc", REDACT_STAND_IN, &arena);
    assert_string_equal(stored, "x [redacted-ba781] y [redacted-ba781]");
    assert_true(marker_stands_for(span_of(stored), span_of("x abc y abc")));
    assert_false(marker_stands_for(span_of(stored), span_of("x abc y abd")));
    assert_false(marker_stands_for(span_of("[redacted]"), span_of("abc")));
    arena_release(&arena);
    redactor_close(redactor);
}

/* Among 5,000 tags of 20 bits, about 12 pairs would agree. */
TEST(two_secrets_never_share_a_stand_in_and_each_is_put_back)
{
    enum { COUNT = 5000 };
    struct redactor *redactor = open_with(NULL);
    struct arena arena = {0};
    struct dictionary stand_ins = {0};
    size_t longer = 0;
    for (int i = 0; i < COUNT; i++)
        redactor_learn(redactor,
                       (struct keyed_text){span_of(arena_printf(&arena, "415-555-%04d", i)), NULL});
    for (int i = 0; i < COUNT; i++) {
        struct buffer restored = {0};
        const char *real = arena_printf(&arena, "415-555-%04d", i);
        const char *stored = redactor_hide(redactor, real, REDACT_STAND_IN, &arena);
        assert_int_equal(dictionary_add(&stand_ins, stored, strlen(stored)), i);
        longer += strlen(stored) > strlen("[redacted-12345]");
        redactor_restore(redactor, &restored, span_of(stored));
        assert_string_equal(arena_take_buffer(&arena, &restored), real);
    }
    assert_in_range(longer, 2, COUNT / 100);
    dictionary_release(&stand_ins);
    arena_release(&arena);
    redactor_close(redactor);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(common_secrets_go_and_their_neighbours_stay),
        cmocka_unit_test(every_form_of_secret_has_a_clue),
        cmocka_unit_test(redacting_twice_is_redacting_once),
        cmocka_unit_test(a_search_that_gives_up_keeps_nothing),
        cmocka_unit_test(a_stand_in_is_fixed_and_stands_for_its_secret_alone),
        cmocka_unit_test(two_secrets_never_share_a_stand_in_and_each_is_put_back),
        cmocka_unit_test(the_mark_of_a_ban_is_fixed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
