#include "stats/scores/similarity.h"

#include <stdlib.h>

#include "base/memory/buffer.h"
#include "base/testing.h"

#define EXACT 1e-15

static double f1(const char *left, const char *right)
{
    return similarity_f1(span_of(left), span_of(right));
}

static double rouge_l(const char *left, const char *right)
{
    return similarity_rouge_l(span_of(left), span_of(right));
}

TEST(f1_counts_shared_tokens_with_their_repeats)
{
    assert_close(f1("the cat sat on the mat", "the cat lay"), 2.0 * 2 / 9, EXACT);
    assert_close(f1("no no no", "no"), 2.0 * 1 / 4, EXACT);
    assert_close(f1("one", "two"), 0, EXACT);
}

TEST(only_rouge_l_minds_the_order)
{
    assert_close(f1("dog bites man", "man bites dog"), 1, EXACT);
    assert_close(rouge_l("dog bites man", "man bites dog"), 1.0 / 3, EXACT);
}

TEST(case_and_punctuation_do_not_count)
{
    assert_close(f1("Hello, WORLD!", "hello world"), 1, EXACT);
    assert_close(f1("“ÉTÉ” — ŁÓDŹ, МИР", "été łódź мир"), 1, EXACT);
    assert_close(f1("été", "ete"), 0, EXACT);
}

TEST(each_ideograph_is_a_token)
{
    assert_close(f1("我爱猫。", "我爱狗"), 2.0 / 3, EXACT);
}

TEST(texts_without_tokens_match_only_themselves)
{
    assert_close(f1("", ""), 1, EXACT);
    assert_close(f1("?", "!"), 0, EXACT);
    assert_close(rouge_l("", "word"), 0, EXACT);
}

TEST(invalid_bytes_are_letters)
{
    assert_close(f1("caf\xe9 noir", "caf\xe8 noir"), 0.5, EXACT);
}

enum { LONGEST = 300, TRIALS = 200 };

static unsigned next_random(uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + 1;
    return (unsigned)(*state >> 33);
}

/* One-letter words, each followed by a space. Returns how many. */
static size_t random_words(char *text, unsigned letters, uint64_t *state)
{
    size_t count = 1 + next_random(state) % LONGEST;
    for (size_t i = 0; i < count; i++) {
        text[2 * i] = (char)('a' + next_random(state) % letters);
        text[2 * i + 1] = ' ';
    }
    text[2 * count] = '\0';
    return count;
}

static unsigned textbook_subsequence(const char *left, size_t m, const char *right, size_t n)
{
    unsigned row[LONGEST + 1] = {0};
    for (size_t i = 0; i < m; i++) {
        unsigned diagonal = 0;
        for (size_t j = 0; j < n; j++) {
            unsigned above = row[j + 1], skipping = above > row[j] ? above : row[j];
            row[j + 1] = left[2 * i] == right[2 * j] ? diagonal + 1 : skipping;
            diagonal = above;
        }
    }
    return row[n];
}

TEST(rouge_l_agrees_with_the_textbook_recurrence)
{
    uint64_t seed = 1;
    for (unsigned trial = 0; trial < TRIALS; trial++) {
        char left[2 * LONGEST + 1] = "", right[2 * LONGEST + 1] = "";
        size_t m = random_words(left, 2 + trial % 25, &seed);
        size_t n = random_words(right, 2 + trial % 25, &seed);
        assert_close(rouge_l(left, right),
                     2.0 * textbook_subsequence(left, m, right, n) / (double)(m + n), EXACT);
    }
}

TEST(rouge_l_refuses_two_huge_texts)
{
    struct buffer text = {0};
    for (size_t i = 0; i < SIMILARITY_MOST_TOKENS + 2; i++)
        buffer_add_string(&text, "a ");
    assert_true(isnan(rouge_l(text.bytes, text.bytes + 2)));
    assert_close(rouge_l(text.bytes, "a"), 2.0 / (SIMILARITY_MOST_TOKENS + 3), EXACT);
    buffer_release(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(f1_counts_shared_tokens_with_their_repeats),
        cmocka_unit_test(only_rouge_l_minds_the_order),
        cmocka_unit_test(case_and_punctuation_do_not_count),
        cmocka_unit_test(each_ideograph_is_a_token),
        cmocka_unit_test(texts_without_tokens_match_only_themselves),
        cmocka_unit_test(invalid_bytes_are_letters),
        cmocka_unit_test(rouge_l_agrees_with_the_textbook_recurrence),
        cmocka_unit_test(rouge_l_refuses_two_huge_texts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
