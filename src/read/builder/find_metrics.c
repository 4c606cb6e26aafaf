/* Which columns of a plain table are metrics, when nobody names any. */
#include "read/builder/table_builder.h"
#include "read/builder/table_builder_private.h"

#include <ctype.h>
#include <stdlib.h>

/* Matched without case, spaces or punctuation. Words that may also name a measurement, such as
 * time, n, count, steps and iterations, are left out: a metric skipped is the worse mistake. */
static const char *const whole_names[] = {
    "run",        "trial",       "rep",          "repeat",     "repetition",  "replicate",
    "iteration",  "iter",        "epoch",        "fold",       "fork",        "shard",
    "row",        "rownum",      "case",         "i",          "no",          "ts",
    "date",       "datetime",    "unixtime",     "createdat",  "updatedat",   "startedat",
    "finishedat", "status",      "statuscode",   "httpstatus", "httpcode",    "httpstatuscode",
    "exitcode",   "exitstatus",  "responsecode", "returncode", "runid",       "runno",
    "runnumber",  "rownumber",   "trialnumber",  "pid",        "index",       "runindex",
    "rowindex",   "sampleindex", "caseindex",    "testindex",  "timestampms", "commit",
    "unnamed0"};

/* As in user_id and randomSeed. Not `index`, which also ends jaccard_index. */
static const char *const last_words[] = {"id",        "uuid",    "idx", "seed",
                                         "timestamp", "version", "sha", "hash"};

static struct span last_word(const char *name)
{
    const char *end = name + strlen(name), *start = end;
    while (start > name && isalnum((unsigned char)start[-1])) {
        start--;
        if (start > name && isupper((unsigned char)*start) && islower((unsigned char)start[-1]))
            break;
    }
    return span_between(start, end);
}

/* What pandas calls an index with no name, after a trip through a file or reset_index(). */
static bool is_pandas_index(struct span name)
{
    return span_starts(name, "Unnamed: 0") || span_starts(name, "__index_level_") ||
           span_is(name, "level_0") || span_is(name, "level_1");
}

/* The letters and digits of a name's last dotted part. The caller releases them. */
static struct buffer letters_of(const char *name)
{
    const char *dot = strrchr(name, '.');
    struct buffer letters = {0};
    for (const char *at = dot && dot[1] ? dot + 1 : name; *at; at++)
        if ((unsigned char)*at > 0x7f || isalnum((unsigned char)*at))
            buffer_add(&letters, at, 1);
    return letters;
}

bool name_is_run(const char *name)
{
    static const char *const runs[] = {
        "seed",      "randomseed", "randomstate", "run",     "runid",       "runno",
        "runnumber", "runindex",   "trial",       "trialid", "trialnumber", "fork",
        "fold",      "passage",    "passageid",   "pid",     "session",     "sessionid"};
    struct buffer letters = letters_of(name);
    bool found = span_among(span_of(buffer_string(&letters)), runs, COUNT_OF(runs)) ||
                 span_among(last_word(name), (const char *[]){"seed"}, 1);
    buffer_release(&letters);
    return found;
}

bool name_is_identifier(const char *name)
{
    struct buffer letters = letters_of(name);
    struct span bare = span_of(buffer_string(&letters));
    bool found = strcmp(name, "#") == 0 || is_pandas_index(span_of(name)) ||
                 span_among(bare, whole_names, COUNT_OF(whole_names)) ||
                 span_among(bare, last_words, COUNT_OF(last_words)) ||
                 span_among(last_word(name), last_words, COUNT_OF(last_words));
    buffer_release(&letters);
    return found;
}

/* An identifier counts only if it is mostly true and false, as `status` may be. */
static bool looks_like_metric(const struct column_builder *column)
{
    if (!column || !column->discovery.undecided)
        return column && column->form.role == ROLE_METRIC;
    const struct discovery *seen = &column->discovery;
    if (seen->identifier)
        return seen->booleans > seen->numbers + seen->texts;
    return seen->numbers + seen->booleans >= (seen->texts ? seen->texts : 1);
}

static void pass_over(struct table_builder *builder, struct column_builder *column)
{
    const struct discovery *seen = &column->discovery;
    const char *name = column->field.name, *path = builder_table(builder)->files->path;
    if (seen->identifier)
        column->form.role = seen->numbers > seen->texts ? ROLE_IDENTIFIER : ROLE_NONE;
    else if (seen->numbers)
        builder_note(
            builder,
            "column '%s' of %s is not compared: it has %zu cells of text and %zu of numbers", name,
            path, seen->texts, seen->numbers);
    else if (!seen->texts && (column->kept[0].types | column->kept[1].types) & 1U << CELL_MISSING)
        builder_note(builder, "column '%s' of %s is not compared: it has no values", name, path);
    column->form.unit = NULL;
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        free(column->kept[side].numbers);
        column->kept[side].numbers = NULL;
    }
}

static bool decide_role(struct table_builder *builder, struct column_builder *column,
                        const struct column_builder *namesake)
{
    const struct discovery *seen = &column->discovery;
    bool has_ids = seen->identifier && seen->numbers;
    if (column->field.keep & KEEP_NUMBERS) {
        column->form.role = seen->identifier ? ROLE_IDENTIFIER : ROLE_METRIC;
    } else if (!looks_like_metric(column) && (has_ids || !looks_like_metric(namesake))) {
        pass_over(builder, column);
    } else if (seen->first_fault) {
        *builder->error = *seen->first_fault;
        return builder->all.count > 1 &&
               error_append(builder->error, ", or name the columns to compare with --metric");
    } else if (has_ids) {
        return error_at(builder->error, (struct place){.file = builder_table(builder)->files->path},
                        "column '%s' has numbers among true and false; write it one way, or name "
                        "the columns to compare with --metric",
                        column->field.name);
    } else {
        column->form.role = ROLE_METRIC;
        column->field.keep |= KEEP_NUMBERS;
    }
    return true;
}

bool builder_find_metrics(struct table_builder *builder, const struct table_builder *other)
{
    for (size_t i = 0; i < builder->all.count; i++) {
        struct column_builder *column = builder->all.items[i];
        if (column->discovery.undecided &&
            !decide_role(builder, column,
                         other ? column_of(builder_find(other, column->field.name)) : NULL))
            return false;
    }
    return true;
}
