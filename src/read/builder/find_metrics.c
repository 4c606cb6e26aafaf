#include "read/builder/find_metrics.h"

#include <ctype.h>
#include <stdlib.h>

#include "read/builder/table_builder_private.h"

/* Matched without case, spaces or punctuation. Words that may also name a measurement, such as
 * time, n, count, steps and iterations, are left out: a metric skipped is the worse mistake. */
static const char *const whole_names[] = {
    "run",        "trial",      "rep",          "repeat",     "repetition", "replicate",
    "iteration",  "iter",       "epoch",        "fold",       "fork",       "shard",
    "row",        "rownum",     "case",         "i",          "no",         "ts",
    "date",       "datetime",   "unixtime",     "createdat",  "updatedat",  "startedat",
    "finishedat", "status",     "statuscode",   "httpstatus", "httpcode",   "httpstatuscode",
    "exitcode",   "exitstatus", "responsecode", "returncode", "runid",      "runno",
    "runnumber",  "rownumber",  "trialnumber",  "pid",        "unnamed0",   "index",
    "runindex",   "rowindex",   "sampleindex",  "caseindex",  "testindex",  "timestampms",
    "commit"};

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

bool name_is_identifier(const char *name)
{
    const char *dot = strrchr(name, '.');
    struct buffer letters = {0};
    for (const char *at = dot && dot[1] ? dot + 1 : name; *at; at++)
        if ((unsigned char)*at > 0x7f || isalnum((unsigned char)*at))
            buffer_add(&letters, at, 1);
    struct span bare = span_of(buffer_string(&letters));
    bool found = strcmp(name, "#") == 0 || span_among(bare, whole_names, COUNT_OF(whole_names)) ||
                 span_among(bare, last_words, COUNT_OF(last_words)) ||
                 span_among(last_word(name), last_words, COUNT_OF(last_words));
    buffer_release(&letters);
    return found;
}

static bool is_measured(const struct field *field)
{
    if (!field || !field->on_trial)
        return field && field->form.role == ROLE_METRIC;
    const struct evidence *seen = &field->evidence;
    if (field->identifier)
        return seen->booleans > seen->numbers + seen->texts;
    return seen->numbers + seen->booleans >= (seen->texts ? seen->texts : 1);
}

static void pass_over(struct table_builder *builder, struct field *field)
{
    const struct evidence *seen = &field->evidence;
    const char *path = builder_table(builder)->files->path;
    if (field->identifier)
        field->form.role = seen->numbers > seen->texts ? ROLE_IDENTIFIER : ROLE_NONE;
    else if (seen->numbers)
        builder_note(
            builder,
            "column '%s' of %s is not compared: it has %zu cells of text and %zu of numbers",
            field->name, path, seen->texts, seen->numbers);
    else if (!seen->texts && (field->kept[0].types | field->kept[1].types) & 1U << CELL_MISSING)
        builder_note(builder, "column '%s' of %s is not compared: it has no values", field->name,
                     path);
    field->form.unit = NULL;
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        free(field->kept[side].numbers);
        field->kept[side].numbers = NULL;
    }
}

static bool conclude_field(struct table_builder *builder, struct field *field,
                           const struct field *twin)
{
    if (field->keep & KEEP_NUMBERS) {
        field->form.role = field->identifier ? ROLE_IDENTIFIER : ROLE_METRIC;
    } else if ((!is_measured(field) && !is_measured(twin)) ||
               (field->identifier && field->evidence.numbers && !is_measured(field))) {
        pass_over(builder, field);
    } else if (field->evidence.first_fault) {
        *builder->error = *field->evidence.first_fault;
        return builder->all.count > 1 &&
               error_append(builder->error, ", or name the columns to compare with --metric");
    } else if (field->identifier && field->evidence.numbers) {
        return error_at(builder->error, (struct place){.file = builder_table(builder)->files->path},
                        "column '%s' has numbers among true and false; write it one way, or name "
                        "the columns to compare with --metric",
                        field->name);
    } else {
        field->form.role = ROLE_METRIC;
        field->keep |= KEEP_NUMBERS;
    }
    return true;
}

bool find_metrics(struct table_builder *builder, const struct table_builder *other)
{
    for (size_t i = 0; i < builder->all.count; i++) {
        struct field *field = builder->all.items[i];
        if (field->on_trial &&
            !conclude_field(builder, field, other ? builder_find(other, field->name) : NULL))
            return false;
    }
    return true;
}
