#include "policy/policy.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory/buffer.h"
#include "base/testing.h"

#define EVERY_KEY "testdata/policies/every-key.yaml"
#define FLAGS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* `flags` are names and values in turn, or NULL. */
static bool load(struct policy *policy, const char *path, const char *const *flags,
                 struct error *error)
{
    policy_init(policy);
    if (path && !policy_load(policy, path, error))
        return false;
    for (; flags && *flags; flags += 2)
        if (!policy_set_flag(policy, flags[0], flags[1], error))
            return false;
    return policy_finish(policy, error);
}

static bool load_bytes(struct policy *policy, const char *bytes, size_t length, struct error *error)
{
    char path[] = "/tmp/stochgate-policy-XXXXXX";
    int file = mkstemp(path);
    assert_int_equal(write(file, bytes, length), length);
    close(file);
    bool loaded = load(policy, path, NULL, error);
    unlink(path);
    return loaded;
}

static struct policy accepted(const char *path, const char *const *flags)
{
    struct policy policy;
    struct error error;
    if (!load(&policy, path, flags, &error))
        fail_msg("%s", error.message);
    return policy;
}

static void assert_refused(const char *text, const char *message)
{
    struct policy policy;
    struct error error;
    if (load_bytes(&policy, text, strlen(text), &error))
        fail_msg("accepted: %.200s", text);
    assert_contains(error.message, message);
    policy_release(&policy);
}

static struct settings resolve(const struct policy *policy, size_t metric, const char *region,
                               const char *device)
{
    const char *columns[] = {"Region", "device"}, *values[] = {region, device};
    const struct slice slice = {columns, values, (size_t) !!region + !!device};
    return policy_resolve(policy, &policy->metrics[metric], BETTER_HIGHER, &slice);
}

TEST(defaults_hold_with_no_policy)
{
    struct policy policy = accepted(NULL, NULL);
    struct settings settings = policy_resolve(&policy, NULL, BETTER_LOWER, &(struct slice){0});
    assert_true(policy_discovers(&policy) && policy.overall);
    assert_close(policy.alpha, 0.05, 0);
    assert_close(settings.fail.relative, 0.05, 0);
    assert_true(isnan(settings.fail.absolute) && isnan(settings.max_distance));
    assert_int_equal(settings.better, BETTER_LOWER);
    assert_int_equal(settings.too_few, ACTION_WARN);
    assert_int_equal(policy.stale, ACTION_FAIL);
    assert_null(settings.source[SETTING_FAIL].file);
    policy_release(&policy);
}

TEST(the_top_level_is_read)
{
    struct policy policy = accepted(EVERY_KEY, NULL);
    assert_close(policy.alpha, 0.01, 0);
    assert_int_equal(policy.slicing_count, 2);
    assert_string_equal(policy.slicings[1].names.items[1], "device");
    assert_false(policy.overall);
    assert_int_equal(policy.pair_by.names.count, 2);
    assert_int_equal(policy.cluster_by.place.line, 7);
    assert_int_equal(policy.shape, ACTION_FAIL);
    assert_int_equal(policy.stale_source.line, 11);
    assert_string_equal(policy.redact.items[0], "sk-\\w+");
    policy_release(&policy);
}

TEST(settings_cascade_key_by_key)
{
    struct policy policy = accepted(EVERY_KEY, NULL);
    assert_string_equal(resolve(&policy, 5, NULL, NULL).fail.text, "4%");
    assert_string_equal(resolve(&policy, 5, "eu", NULL).fail.text, "7%");
    assert_string_equal(resolve(&policy, 0, NULL, NULL).fail.text, "6%");
    assert_string_equal(resolve(&policy, 0, "us", NULL).warn.text, "2%");
    assert_string_equal(resolve(&policy, 0, "eu", "tablet").fail.text, "10%");
    assert_true(resolve(&policy, 0, "test-1", NULL).ignore);
    struct settings phone = resolve(&policy, 0, "eu", "phone");
    assert_true(phone.fail.absolute == 0 && isnan(phone.fail.relative));
    assert_int_equal(phone.source[SETTING_FAIL].line, 29);
    assert_string_equal(phone.warn.text, "3%");
    assert_int_equal(phone.better, BETTER_LOWER);
    assert_int_equal(phone.unsure, ACTION_WARN);
    policy_release(&policy);
}

TEST(amounts_and_limits_take_every_form)
{
    struct policy policy = accepted(EVERY_KEY, NULL);
    struct settings tail = resolve(&policy, 1, NULL, NULL), rate = resolve(&policy, 2, NULL, NULL);
    assert_string_equal(tail.fail.text, "[20%, 5, 3 ms]");
    assert_true(tail.fail.relative == 0.2 && tail.fail.absolute == 5 && tail.fail.measured == 3);
    assert_string_equal(tail.max.unit->name, "ms");
    assert_close(tail.stat.quantile, 0.999, 0);
    assert_close(rate.fail.points, 0.02, 0);
    assert_true(rate.min.percent && rate.min.value == 0.95);
    policy_release(&policy);

    policy = accepted(NULL, FLAGS("--fail", "[1 s, 900ms, 5 %, 2%]", "--warn", "off"));
    assert_true(policy.flags.fail.measured == 1 && policy.flags.fail.relative == 0.05);
    assert_true(policy.flags.warn.off);
    policy_release(&policy);
}

TEST(scores_gaps_and_rules_are_typed)
{
    struct policy policy = accepted(EVERY_KEY, NULL);
    const struct score *score = &policy.metrics[3].score;
    assert_true(score->kind == SCORE_F1 && score->average == AVERAGE_BINARY);
    assert_close(score->cutoff, 0.7, 0);
    assert_string_equal(policy.metrics[4].gap.by, "group");
    assert_close(policy.metrics[4].gap.limit.points, 0.05, 0);
    assert_string_equal(policy.rules[1].name, "confidence: number, min, max");
    assert_int_equal(policy.rules[1].severity, ACTION_WARN);
    assert_int_equal(policy.rules[2].operands[PREDICATE_EQUALS].items->kind, OPERAND_BASELINE);
    policy_release(&policy);
}

TEST(a_score_keeps_its_direction_under_a_top_level_one)
{
    const char text[] = "better: lower\nmetrics: {f1: {score: f1, label: a, prediction: b}}";
    struct policy policy;
    struct error error;
    assert_true(load_bytes(&policy, text, strlen(text), &error));
    assert_int_equal(resolve(&policy, 0, NULL, NULL).better, BETTER_HIGHER);
    policy_release(&policy);
}

TEST(flags_beat_the_policy)
{
    struct policy policy = accepted(
        EVERY_KEY, FLAGS("--fail", "1%", "--slice-by", "a", "--slice-by", "a, b", "--pair-by", "",
                         "--cluster-by", "x", "--cluster-by", "y", "--metric", "new", "--metric",
                         "LATENCY_MS", "--too-few", "fail"));
    assert_int_equal(policy.metric_count, 2);
    assert_string_equal(policy.metrics[0].column, "new");
    struct settings settings = resolve(&policy, 1, "eu", "phone");
    assert_string_equal(settings.source[SETTING_FAIL].file, "--fail");
    assert_true(settings.better == BETTER_LOWER && settings.too_few == ACTION_FAIL);
    assert_int_equal(policy.slicing_count, 2);
    assert_string_equal(policy.slicings[1].names.items[1], "b");
    assert_true(policy.pair_by.place.file && !policy.pair_by.names.count);
    assert_int_equal(policy.cluster_by.names.count, 2);
    policy_release(&policy);
}

TEST(a_flag_that_contradicts_the_policy_names_both)
{
    struct policy policy;
    struct error error;
    assert_false(load(&policy, EVERY_KEY, FLAGS("--test", "ks"), &error));
    assert_contains(error.message, "--test: 'test: ks' cannot answer 'stat: p99.9' (line 30 of");
    policy_release(&policy);
}

TEST(a_policy_reads_the_same_however_it_was_saved)
{
#define SAVED(bytes)                                                                               \
    {                                                                                              \
        bytes, sizeof(bytes) - 1                                                                   \
    }
    static const struct {
        const char *bytes;
        size_t length;
    } savings[] = {
        SAVED("\xef\xbb\xbfmetrics:\r\n  - \xc2\xb5\r\n"),
        SAVED("metrics:\r  - \xb5 # \x93quoted\x94"),
        SAVED("---\nmetrics: {\xc2\xb5: }\n...\n---\n"),
        SAVED("{\n\t\"metrics\": [\"\\u00b5\"]\n}"),
        SAVED("\xff\xfem\0e\0t\0r\0i\0c\0s\0:\0 \0\xb5\0"),
        SAVED("m\0e\0t\0r\0i\0c\0s\0:\0 \0\xb5\0"),
        SAVED("\xfe\xff\0m\0e\0t\0r\0i\0c\0s\0:\0 \0\xb5"),
    };
    for (size_t i = 0; i < COUNT_OF(savings); i++) {
        struct policy policy;
        struct error error;
        if (!load_bytes(&policy, savings[i].bytes, savings[i].length, &error))
            fail_msg("saving %zu: %s", i, error.message);
        assert_string_equal(policy.metrics[0].name, "\xc2\xb5");
        policy_release(&policy);
    }
}

/* The file holds policies, each followed by a line "=> PART OF ITS MESSAGE". */
TEST(each_mistake_gets_its_message)
{
    FILE *file = fopen("testdata/policies/mistakes.txt", "r");
    assert_non_null(file);
    struct buffer text = {0};
    size_t count = 0;
    for (char line[ERROR_MESSAGE_SIZE]; fgets(line, sizeof line, file);) {
        if (strncmp(line, "=> ", 3) != 0) {
            buffer_add_string(&text, line);
            continue;
        }
        line[strcspn(line, "\n")] = '\0';
        assert_refused(buffer_string(&text), line + 3);
        buffer_release(&text);
        count++;
    }
    fclose(file);
    buffer_release(&text);
    assert_true(count > 0);
}

TEST(size_depth_and_aliases_are_capped)
{
    struct buffer text = {0};
    buffer_add_repeated(&text, '[', 100);
    assert_refused(text.bytes, ":1:33: lists and maps nest over 32 deep");
    buffer_add_repeated(&text, ' ', 1 << 20);
    assert_refused(text.bytes, "limit of 1048576 bytes");
    buffer_truncate(&text, 0);
    buffer_add_string(&text, "x-0: &0 text\n");
    for (int i = 1; i < 40; i++)
        buffer_printf(&text, "x-%d: &%d [*%d, *%d]\n", i, i, i - 1, i - 1);
    assert_refused(text.bytes, "aliases written out");
    buffer_release(&text);
    assert_refused("fail: 5%\nwarn:\x01", ":2:6: the control character U+0001");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults_hold_with_no_policy),
        cmocka_unit_test(the_top_level_is_read),
        cmocka_unit_test(settings_cascade_key_by_key),
        cmocka_unit_test(amounts_and_limits_take_every_form),
        cmocka_unit_test(scores_gaps_and_rules_are_typed),
        cmocka_unit_test(a_score_keeps_its_direction_under_a_top_level_one),
        cmocka_unit_test(flags_beat_the_policy),
        cmocka_unit_test(a_flag_that_contradicts_the_policy_names_both),
        cmocka_unit_test(a_policy_reads_the_same_however_it_was_saved),
        cmocka_unit_test(each_mistake_gets_its_message),
        cmocka_unit_test(size_depth_and_aliases_are_capped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
