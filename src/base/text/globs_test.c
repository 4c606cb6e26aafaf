#include "base/text/globs.h"

#include <locale.h>
#include <stdlib.h>

#include "base/testing.h"

/* Every text of up to `most` of the pieces. */
static struct names spell_all(const char *const *pieces, size_t count, size_t most,
                              struct arena *arena)
{
    struct names texts = {0};
    names_add(&texts, "");
    for (size_t length = 0, first = 0; length < most; length++)
        for (size_t end = texts.count; first < end; first++)
            for (size_t i = 0; i < count; i++)
                names_add(&texts, arena_printf(arena, "%s%s", texts.items[first], pieces[i]));
    return texts;
}

static void assert_same_as_trying_each(const struct names *patterns, const struct names *values)
{
    struct arena arena = {0};
    struct globs globs = globs_make(patterns, &arena);
    for (size_t v = 0; v < values->count; v++) {
        struct positions found = {0};
        globs_find(&globs, values->items[v], &found);
        positions_sort(&found);
        size_t next = 0;
        for (size_t i = 0; i < patterns->count; i++) {
            bool listed = next < found.count && found.items[next] == i;
            if (listed != name_matches(patterns->items[i], values->items[v]))
                fail_msg("'%s' on '%s'", patterns->items[i], values->items[v]);
            next += listed;
        }
        free(found.items);
    }
    arena_release(&arena);
}

TEST(finds_what_trying_each_pattern_finds)
{
    static const char *const in_patterns[] = {"a",  "*", "?",        "[",        "]",
                                              "\\", "!", "\xc3\xa9", "[:alpha:]"};
    static const char *const in_values[] = {"a", "*", "[", "]", "\\", "e\xcc\x81"};
    setlocale(LC_CTYPE, "C.UTF-8");
    struct arena arena = {0};
    struct names patterns = spell_all(in_patterns, COUNT_OF(in_patterns), 4, &arena);
    struct names values = spell_all(in_values, COUNT_OF(in_values), 3, &arena);
    assert_same_as_trying_each(&patterns, &values);
    for (size_t first = 0; first + 3 < patterns.count; first += 97)
        assert_same_as_trying_each(&(struct names){patterns.items + first, first % 4}, &values);
    names_release(&patterns);
    names_release(&values);
    arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(finds_what_trying_each_pattern_finds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
