#include "base/text/pattern.h"

#include <stdlib.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/memory/memory.h"

/* PCRE2's usual limit, stated so that it does not vary with the build: some tens of
 * milliseconds of backtracking. */
enum { MOST_STEPS = 10000000 };
/* For backtracking; enough for a repeated group over a text of some megabytes. */
enum { FIRST_STACK_BYTES = 32 << 10, MOST_STACK_BYTES = 64 << 20 };
enum { REASON_SIZE = 256 };

struct pattern {
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *limits;
    pcre2_jit_stack *stack;
};

struct pattern *pattern_open(const char *text, struct place place, struct error *error)
{
    int fault;
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED,
                                     PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF |
                                         PCRE2_NEVER_BACKSLASH_C | PCRE2_DOLLAR_ENDONLY,
                                     &fault, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR reason[REASON_SIZE];
        pcre2_get_error_message(fault, reason, sizeof reason);
        error_format(error, place,
                     "the pattern is not valid after %zu bytes: %s; a backslash makes any of "
                     "( [ * + ? plain",
                     (size_t)offset, (const char *)reason);
        return NULL;
    }
    struct pattern *pattern = memory_array(1, sizeof *pattern);
    *pattern = (struct pattern){code, pcre2_match_data_create(1, NULL),
                                pcre2_match_context_create(NULL), NULL};
    if (!pattern->match || !pattern->limits)
        memory_exhausted();
    pcre2_set_match_limit(pattern->limits, MOST_STEPS);
    pcre2_set_heap_limit(pattern->limits, MOST_STACK_BYTES >> 10);
    /* Where there is no JIT, the interpreter gives the same matches. */
    (void)pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    return pattern;
}

/* Few patterns outgrow the JIT's own small stack, so the large one is mapped only on demand. */
static bool grow_stack(struct pattern *pattern)
{
    if (pattern->stack)
        return false;
    pattern->stack = pcre2_jit_stack_create(FIRST_STACK_BYTES, MOST_STACK_BYTES, NULL);
    pcre2_jit_stack_assign(pattern->limits, NULL, pattern->stack);
    return pattern->stack != NULL;
}

struct search pattern_search(struct pattern *pattern, const char *text, size_t length, size_t from)
{
    int found;
    do
        found = pcre2_match(pattern->code, (PCRE2_SPTR)(length ? text : ""), length, from, 0,
                            pattern->match, pattern->limits);
    while (found == PCRE2_ERROR_JIT_STACKLIMIT && grow_stack(pattern));
    if (found < 0)
        return (struct search){found == PCRE2_ERROR_NOMATCH ? SEARCH_ABSENT : SEARCH_GAVE_UP, 0, 0};
    const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(pattern->match);
    return (struct search){SEARCH_FOUND, bounds[0], bounds[1]};
}

size_t pattern_unfinished_start(struct pattern *pattern, const char *text, size_t length,
                                size_t from)
{
    int found = pcre2_match(pattern->code, (PCRE2_SPTR)text, length, from, PCRE2_PARTIAL_HARD,
                            pattern->match, pattern->limits);
    return found == PCRE2_ERROR_PARTIAL ? pcre2_get_ovector_pointer(pattern->match)[0] : length;
}

void pattern_close(struct pattern *pattern)
{
    if (!pattern)
        return;
    pcre2_jit_stack_free(pattern->stack);
    pcre2_match_context_free(pattern->limits);
    pcre2_match_data_free(pattern->match);
    pcre2_code_free(pattern->code);
    free(pattern);
}
