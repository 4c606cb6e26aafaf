#include "policy/settings.h"

#include <ctype.h>
#include <math.h>

#include "policy/keys_private.h"

#define DEFAULT_FAIL 0.05
#define MEDIAN 0.5
enum { DEFAULT_MIN_SAMPLES = 5 };

static const char *const better_words[] = {
    [BETTER_SAME] = "same", [BETTER_LOWER] = "lower", [BETTER_HIGHER] = "higher"};
const char *const action_words[] = {
    [ACTION_PASS] = "pass", [ACTION_WARN] = "warn", [ACTION_FAIL] = "fail"};
static const char *const judge_words[] = {[JUDGE_PROVEN] = "proven", [JUDGE_OBSERVED] = "observed"};
static const char *const cases_words[] = {[CASES_SAMPLED] = "sampled", [CASES_FIXED] = "fixed"};
static const char *const repeats_words[] = {
    [REPEATS_MEAN] = "mean", [REPEATS_ALL] = "all", [REPEATS_ANY] = "any"};
static const char *const test_words[] = {
    [METHOD_AUTO] = "auto", [METHOD_T] = "t", [METHOD_BOOTSTRAP] = "bootstrap", [METHOD_KS] = "ks"};
static const char *const stat_words[] = {[STAT_AUTO] = "auto",
                                         [STAT_MEAN] = "mean",
                                         [STAT_QUANTILE] = "median",
                                         [STAT_SD] = "sd",
                                         [STAT_RATE] = "rate"};

static bool read_stat(const struct clause *clause, void *target)
{
    struct question *question = target;
    const char *text = clause->node->text;
    if (tolower((unsigned char)text[0]) == 'p' && isdigit((unsigned char)text[1])) {
        const char *share = arena_printf(clause->arena, "%s%%", text + 1);
        question->kind = STAT_QUANTILE;
        if (amount_parse_plain(share, &question->quantile, NULL) && question->quantile > 0 &&
            question->quantile < 1)
            return true;
        return clause_refuse(clause, "a percentile above p0 and below p100, such as p99 or p99.9");
    }
    if (!clause_choice(clause, &question->kind))
        return error_append(clause->error, " (or a percentile, such as p99)");
    question->quantile = question->kind == STAT_QUANTILE ? MEDIAN : 0;
    return true;
}

static bool read_distance(const struct clause *clause, void *target)
{
    if (!clause_is_off(clause))
        return clause_share(clause, target);
    *(double *)target = NAN;
    return true;
}

#define SETTING(member, reader)                                                                    \
    .name = #member, .read = (reader), KEY_MEMBER(struct settings, member), .cascades = true

const struct policy_key setting_keys[SETTING_COUNT] = {
    [SETTING_BETTER] = {SETTING(better, clause_choice), KEY_WORDS(better_words)},
    [SETTING_FAIL] = {SETTING(fail, clause_amount_or_off)},
    [SETTING_WARN] = {SETTING(warn, clause_amount_or_off)},
    [SETTING_MIN] = {SETTING(min, clause_limit)},
    [SETTING_MAX] = {SETTING(max, clause_limit)},
    [SETTING_MAX_DISTANCE] = {SETTING(max_distance, read_distance)},
    [SETTING_JUDGE] = {SETTING(judge, clause_choice), KEY_WORDS(judge_words)},
    [SETTING_CASES] = {SETTING(cases, clause_choice), KEY_WORDS(cases_words)},
    [SETTING_REPEATS] = {SETTING(repeats, clause_choice), KEY_WORDS(repeats_words)},
    [SETTING_STAT] = {SETTING(stat, read_stat), KEY_WORDS(stat_words)},
    [SETTING_TEST] = {SETTING(test, clause_choice), KEY_WORDS(test_words)},
    [SETTING_WARMUP] = {SETTING(warmup, clause_count)},
    [SETTING_BATCHES] = {SETTING(batches, clause_boolean)},
    [SETTING_MIN_SAMPLES] = {SETTING(min_samples, clause_count)},
    [SETTING_IGNORE] = {SETTING(ignore, clause_boolean)},
    [SETTING_UNSURE] = {SETTING(unsure, clause_choice), KEY_WORDS(action_words)},
    [SETTING_TOO_FEW] = {SETTING(too_few, clause_choice), KEY_WORDS(action_words)},
    [SETTING_MISSING_SLICE] = {SETTING(missing_slice, clause_choice), KEY_WORDS(action_words)},
    [SETTING_NEW_SLICE] = {SETTING(new_slice, clause_choice), KEY_WORDS(action_words)},
    [SETTING_MISSING_VALUES] = {SETTING(missing_values, clause_choice), KEY_WORDS(action_words)},
    [SETTING_ENVELOPE] = {SETTING(envelope, clause_choice), KEY_WORDS(action_words)},
};

const char *setting_name(enum setting setting)
{
    return setting_keys[setting].name;
}

struct amount amount_blank(const char *text)
{
    return (struct amount){
        .text = text, .relative = NAN, .points = NAN, .absolute = NAN, .measured = NAN};
}

struct settings settings_default(void)
{
    struct settings settings = {
        .fail = amount_blank("5%"),
        .warn = amount_blank(NULL),
        .min = {.value = NAN},
        .max = {.value = NAN},
        .max_distance = NAN,
        .batches = true,
        .min_samples = DEFAULT_MIN_SAMPLES,
        .too_few = ACTION_WARN,
        .missing_slice = ACTION_WARN,
        .missing_values = ACTION_WARN,
        .envelope = ACTION_WARN,
    };
    settings.fail.relative = DEFAULT_FAIL;
    return settings;
}

void settings_overlay(struct settings *settings, const struct settings *layer)
{
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        if (!layer->source[i].file)
            continue;
        const struct policy_key *key = &setting_keys[i];
        memcpy((char *)settings + key->offset, (const char *)layer + key->offset, key->size);
        settings->source[i] = layer->source[i];
    }
}

static bool is_median(struct question stat)
{
    return stat.kind == STAT_QUANTILE && stat.quantile == MEDIAN;
}

static bool can_answer(enum method test, struct question stat)
{
    if (test == METHOD_KS)
        return stat.kind == STAT_AUTO || is_median(stat);
    if (test == METHOD_T)
        return stat.kind != STAT_QUANTILE && stat.kind != STAT_SD;
    return true;
}

static void append_source(struct error *error, struct place source)
{
    if (source.line)
        error_append(error, " (line %zu of %s)", source.line, source.file);
    else if (source.file)
        error_append(error, " (from %s)", source.file);
}

static bool refuse_method(const struct settings *settings, struct error *error)
{
    struct question stat = settings->stat;
    error_format(error, settings->source[SETTING_TEST],
                 "'test: %s' cannot answer 'stat: ", test_words[settings->test]);
    if (stat.kind == STAT_QUANTILE && !is_median(stat))
        error_append(error, "p%g'", 100 * stat.quantile);
    else
        error_append(error, "%s'", stat_words[stat.kind]);
    append_source(error, settings->source[SETTING_STAT]);
    return error_append(error, ", only %s; use 'test: auto' or 'test: bootstrap'",
                        settings->test == METHOD_KS ? "auto or median" : "auto, mean or rate");
}

/* A bare limit and one with a unit cannot be ordered until the metric's unit is known. */
static bool limits_cross(const struct limit *min, const struct limit *max)
{
    if (!min->text || !max->text || !min->unit != !max->unit)
        return false;
    if (!min->unit)
        return min->value > max->value;
    return min->unit->dimension == max->unit->dimension &&
           min->value * min->unit->size > max->value * max->unit->size;
}

bool settings_check(const struct settings *settings, struct error *error)
{
    if (!can_answer(settings->test, settings->stat))
        return refuse_method(settings, error);
    if (!limits_cross(&settings->min, &settings->max))
        return true;
    error_format(error, settings->source[SETTING_MIN], "'min: %.60s' is above 'max: %.60s'",
                 settings->min.text, settings->max.text);
    append_source(error, settings->source[SETTING_MAX]);
    return error_append(error, ", so nothing could pass; swap them, or change one");
}
