/* JUnit XML, a test case for each check. GitLab shows a failure's text but not its `message`, and
 * keeps only the first of the cases that share a class and a name; Jenkins shows both. */
#include "report/common/writers.h"

struct junit_suite {
    struct buffer *out;
    const struct result *result;
    struct digest digest;
    struct dictionary names;
    size_t *uses; /* by a name's code */
};

/* A name holds no status and no number from the data, so that a case keeps its history. */
static const char *name_case(struct junit_suite *suite, struct arena *arena,
                             const struct check *check)
{
    const char *name = phrase_label(arena, check);
    if (check->kind->shows == SHOWS_VALUE)
        name = arena_printf(arena, "%s (%s)", name, phrase_field(arena, check, FIELD_LIMIT));
    else if (!check_is_measured(check) && !check->kind->counts_rows)
        name = arena_printf(arena, "%s (%s)", name, check->kind->name);
    size_t uses = ++suite->uses[dictionary_add(&suite->names, name, strlen(name))];
    return uses > 1 ? arena_printf(arena, "%s (case %zu)", name, uses) : name;
}

/* JUnit has no warning. A failure would make some CI systems block on one, and a pass would hide
 * it, so warnings and unsure checks are skipped cases. */
static void write_case(struct junit_suite *suite, const struct check *check)
{
    const struct entry entry = {.check = check};
    struct arena arena = {0};
    bool failed = check->status == STATUS_FAIL;
    const char *element = failed ? "failure" : "system-out";
    const char *message =
        phrase_join(&arena, phrase_status(check->status), ": ", phrase_message(&arena, check));
    markup_add(suite->out, "    <testcase classname=\"stochgate.%s\" name=\"%s\" time=\"0\">\n",
               layer_name(check->layer), name_case(suite, &arena, check));
    if (check->status >= STATUS_SKIPPED && !failed)
        markup_add(suite->out, "      <skipped message=\"%s\"/>\n", message);
    markup_add(suite->out, "      <%s", element);
    if (failed)
        markup_add(suite->out, " type=\"%s\" message=\"%s\"", check->kind->name, message);
    markup_add(suite->out, ">%s %s", phrase_status(check->status),
               phrase_details(&arena, &suite->digest, &entry, "\n- "));
    const char *replay = check == suite->result->checks ? phrase_replay(&arena, suite->result) : "";
    if (*replay)
        markup_add(suite->out, "\n- replay the worst run: %s", replay);
    markup_add(suite->out, "</%s>\n    </testcase>\n", element);
    arena_release(&arena);
}

static void write_summary(struct buffer *out, struct arena *arena, const struct digest *digest)
{
    const struct result *result = digest->result;
    struct names notes = phrase_notes(arena, digest);
    markup_add(out, "    <system-out>%s: %s", phrase_verdict(result),
               phrase_summary(arena, digest, SIZE_MAX));
    for (size_t i = 0; i < notes.count; i++)
        markup_add(out, "\nnote: %s", notes.items[i]);
    if (*phrase_replay(arena, result))
        markup_add(out, "\nreplay the worst run: %s", phrase_replay(arena, result));
    buffer_add_string(out, "</system-out>\n");
    names_release(&notes);
}

void report_write_junit(struct buffer *out, const struct result *result,
                        const struct report_style *style)
{
    (void)style;
    struct arena arena = {0};
    struct junit_suite suite = {
        .out = out, .result = result, .digest = digest_make(result, DIGEST_WHOLE)};
    suite.uses = arena_array(&arena, result->check_count, sizeof *suite.uses);
    const size_t *counts = result->status_counts;
    const char *totals = arena_printf(
        &arena, "name=\"stochgate\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" time=\"0\"",
        result->check_count, counts[STATUS_FAIL]);
    buffer_add_string(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    buffer_printf(out, "<testsuites %s>\n  <testsuite %s skipped=\"%zu\">\n", totals, totals,
                  counts[STATUS_WARN] + counts[STATUS_UNSURE] + counts[STATUS_SKIPPED]);
    for (size_t i = 0; i < result->check_count; i++)
        write_case(&suite, &result->checks[i]);
    write_summary(out, &arena, &suite.digest);
    buffer_add_string(out, "  </testsuite>\n</testsuites>\n");
    dictionary_release(&suite.names);
    digest_release(&suite.digest);
    arena_release(&arena);
}
