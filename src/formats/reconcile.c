#include "formats/reconcile.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "formats/common/benchmark.h"

struct sides {
    const struct input_options *options;
    struct table *tables[SIDE_COUNT]; /* the baseline may be empty */
    struct error *error;
};

/* The column if it is kept as labels, else NULL. */
static struct column *find_labels(const struct table *table, const char *name)
{
    struct column *column = table_find(table, name);
    return column && column->labels ? column : NULL;
}

static size_t count_labels(const struct table *table, const char *name)
{
    const struct column *column = find_labels(table, name);
    return column ? column->texts.count : 0;
}

static bool has_label(const struct column *column, const char *label)
{
    return dictionary_find(&column->texts, label, strlen(label)) != NO_CODE;
}

/* Gives each row that has a label the one that `rewrite` makes of it, in place. */
static void relabel(const struct table *table, struct column *column,
                    void (*rewrite)(struct buffer *label, size_t row, const void *context),
                    const void *context)
{
    struct dictionary texts = {0};
    struct buffer label = {0};
    for (size_t row = 0; row < table->row_count; row++) {
        if (column->labels[row] == NO_CODE)
            continue;
        buffer_truncate(&label, 0);
        buffer_add_string(&label, table_label(column, row));
        rewrite(&label, row, context);
        column->labels[row] = dictionary_add(&texts, buffer_string(&label), label.length);
    }
    buffer_release(&label);
    dictionary_release(&column->texts);
    column->texts = texts;
}

/* The one label of `column` that `other` lacks; NULL if there are none or several. */
static const char *lone_label(const struct column *column, const struct column *other)
{
    const char *lone = NULL;
    for (size_t i = 0; i < column->texts.count; i++) {
        if (has_label(other, column->texts.entries[i].text))
            continue;
        if (lone)
            return NULL;
        lone = column->texts.entries[i].text;
    }
    return lone;
}

struct renaming {
    const char *from, *to;
};

static void rename_label(struct buffer *label, size_t row, const void *context)
{
    const struct renaming *renaming = context;
    (void)row;
    if (strcmp(buffer_string(label), renaming->from) != 0)
        return;
    buffer_truncate(label, 0);
    buffer_add_string(label, renaming->to);
}

/* Where each side has one label that the other lacks, that is the change being judged. */
static void join_lone_labels(const struct sides *sides, const char *name)
{
    struct column *before = find_labels(sides->tables[0], name);
    const struct column *after = find_labels(sides->tables[1], name);
    if (!before || !after)
        return;
    struct renaming renaming = {lone_label(before, after), lone_label(after, before)};
    if (!renaming.from || !renaming.to)
        return;
    table_note(sides->tables[1], "the baseline's %s '%s' is compared with the candidate's '%s'",
               name, cell_excerpt(span_of(renaming.from)).text,
               cell_excerpt(span_of(renaming.to)).text);
    relabel(sides->tables[0], before, rename_label, &renaming);
}

static bool has_one_label_a_side(const struct sides *sides, const char *name)
{
    return count_labels(sides->tables[0], name) <= 1 && count_labels(sides->tables[1], name) <= 1;
}

static bool join_single_benchmarks(const struct sides *sides)
{
    if (sides->tables[1]->defaults.identity && has_one_label_a_side(sides, BENCHMARK_COLUMN))
        join_lone_labels(sides, BENCHMARK_COLUMN);
    return true;
}

/* A slice that holds every row would repeat the check of all rows. */
static bool drop_idle_slices(const struct sides *sides)
{
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        struct table_defaults *defaults = &sides->tables[side]->defaults;
        struct names kept = {0};
        for (size_t i = 0; i < defaults->slice_by.count; i++)
            if (!has_one_label_a_side(sides, defaults->slice_by.items[i]))
                names_add(&kept, defaults->slice_by.items[i]);
        names_release(&defaults->slice_by);
        defaults->slice_by = kept;
    }
    return true;
}

static bool settle_promptfoo(const struct sides *sides)
{
    drop_idle_slices(sides);
    const struct names *slices = &sides->tables[1]->defaults.slice_by;
    for (size_t i = 0; i < slices->count; i++)
        join_lone_labels(sides, slices->items[i]);
    return true;
}

static bool settle_lm_eval(const struct sides *sides)
{
    const struct column *before = find_labels(sides->tables[0], "filter");
    const struct column *after = find_labels(sides->tables[1], "filter");
    if (has_one_label_a_side(sides, "filter") && !(before && after && lone_label(before, after)))
        sides->tables[0]->defaults.identity = sides->tables[1]->defaults.identity = NULL;
    return drop_idle_slices(sides);
}

/* The -N that ends a Go benchmark's name, or "". */
static const char *procs_of(const char *name)
{
    const char *dash = strrchr(name, '-');
    return dash && dash > name && dash[1] && !dash[1 + strspn(dash + 1, "0123456789")] ? dash : "";
}

static void drop_procs(struct buffer *label, size_t row, const void *context)
{
    (void)row, (void)context;
    buffer_truncate(label, label->length - strlen(procs_of(buffer_string(label))));
}

/* Only a suffix that all names share is GOMAXPROCS for certain: with one processor there is none,
 * and a name such as Sort/n-100 must keep its number. */
static void ignore_procs(struct table *table)
{
    struct column *names = find_labels(table, BENCHMARK_COLUMN);
    for (size_t i = 1; names && i < names->texts.count; i++) {
        if (strcmp(procs_of(names->texts.entries[i].text), procs_of(names->texts.entries->text)) !=
            0) {
            table_note(table,
                       "--ignore-procs leaves the names in %s alone, as they do not all end "
                       "in the same -N",
                       table->files->path);
            return;
        }
    }
    if (names)
        relabel(table, names, drop_procs, NULL);
}

struct qualifying {
    const struct dictionary *shared; /* names that several packages use */
    const struct column *packages;
};

static void find_shared_names(struct dictionary *shared, const struct table *table)
{
    const struct column *names = find_labels(table, BENCHMARK_COLUMN);
    const struct column *packages = find_labels(table, "pkg");
    if (!names || !packages)
        return;
    uint32_t *owners = memory_zeroed(names->texts.count, sizeof *owners); /* a code, plus one */
    for (size_t row = 0; row < table->row_count; row++) {
        uint32_t name = names->labels[row], package = packages->labels[row];
        if (name == NO_CODE || package == NO_CODE)
            continue;
        if (owners[name] && owners[name] != package + 1)
            dictionary_add(shared, table_label(names, row), names->texts.entries[name].length);
        owners[name] = package + 1;
    }
    free(owners);
}

static void add_package(struct buffer *label, size_t row, const void *context)
{
    const struct qualifying *qualifying = context;
    const char *package = table_label(qualifying->packages, row);
    if (package && dictionary_find(qualifying->shared, label->bytes, label->length) != NO_CODE)
        buffer_printf(label, " (%s)", package);
}

static void qualify_by_package(const struct sides *sides)
{
    struct dictionary shared = {0};
    for (size_t side = 0; side < SIDE_COUNT; side++)
        find_shared_names(&shared, sides->tables[side]);
    for (size_t side = 0; side < SIDE_COUNT && shared.count; side++) {
        struct column *names = find_labels(sides->tables[side], BENCHMARK_COLUMN);
        struct qualifying qualifying = {&shared, find_labels(sides->tables[side], "pkg")};
        if (names && qualifying.packages)
            relabel(sides->tables[side], names, add_package, &qualifying);
    }
    dictionary_release(&shared);
}

static bool settle_go(const struct sides *sides)
{
    for (size_t side = 0; side < SIDE_COUNT && sides->options->ignore_procs; side++)
        ignore_procs(sides->tables[side]);
    qualify_by_package(sides);
    const struct column *before = find_labels(sides->tables[0], "cpu");
    const struct column *after = find_labels(sides->tables[1], "cpu");
    if (before && after && lone_label(before, after) && lone_label(after, before))
        table_note(sides->tables[1], "the sides ran on different CPUs, which alone can move times");
    return true;
}

/* By code. The caller frees them. */
static double *sum_times(const struct table *table, const struct column *names)
{
    const struct column *times = table_find(table, "time");
    double *sums = memory_zeroed(names->texts.count, sizeof *sums);
    for (size_t row = 0; row < table->row_count; row++)
        if (names->labels[row] != NO_CODE)
            sums[names->labels[row]] += times && times->numbers ? times->numbers[row] : NAN;
    return sums;
}

/* Two real runs never agree to the last digit. */
static size_t count_copies(const struct sides *sides)
{
    const struct column *before = find_labels(sides->tables[0], BENCHMARK_COLUMN);
    const struct column *after = find_labels(sides->tables[1], BENCHMARK_COLUMN);
    if (!before || !after)
        return 0;
    double *old_sums = sum_times(sides->tables[0], before);
    double *new_sums = sum_times(sides->tables[1], after);
    size_t copies = 0;
    for (size_t i = 0; i < after->texts.count; i++) {
        const struct dictionary_entry *name = &after->texts.entries[i];
        uint32_t code = dictionary_find(&before->texts, name->text, name->length);
        copies += code != NO_CODE && old_sums[code] == new_sums[i];
    }
    free(old_sums);
    free(new_sums);
    return copies;
}

static bool settle_criterion(const struct sides *sides)
{
    struct table *candidate = sides->tables[1];
    join_single_benchmarks(sides);
    size_t copies = count_copies(sides);
    if (!copies || (!sides->options->split &&
                    strcmp(sides->tables[0]->files->path, candidate->files->path) == 0))
        return true;
    if (copies == count_labels(candidate, BENCHMARK_COLUMN) && !sides->tables[0]->recording)
        return error_at(
            sides->error, (struct place){.file = candidate->files->path},
            "both sides are one run, as when criterion copies new/ over base/; run "
            "`cargo bench -- --save-baseline main` on the old code, then `cargo bench`, "
            "and compare main with new");
    table_note(candidate, "%zu benchmark%s the same samples on both sides, and did not run again",
               copies, copies == 1 ? " has" : "s have");
    return true;
}

static const struct settlement {
    const struct format *format;
    bool (*settle)(const struct sides *sides); /* or NULL */
    const char *join_hint;
} settlements[] = {
    {&go_format, settle_go, "if only the -N of the processor count differs, say --ignore-procs"},
    {&hyperfine_format, join_single_benchmarks,
     "to compare them, give both the same name with hyperfine --command-name"},
    {&criterion_format, settle_criterion, NULL},
    {&k6_format, NULL, "if they are one endpoint, give its requests one `name` tag"},
    {&lm_eval_format, settle_lm_eval, NULL},
    {&promptfoo_format, settle_promptfoo, "to compare them, give both the same `label`"},
    {&inspect_format, drop_idle_slices, NULL},
};

static bool has_format(const struct table *table, const struct format *format)
{
    for (size_t i = 0; i < table->file_count; i++)
        if (strcmp(table->files[i].format, format->name) == 0)
            return true;
    return false;
}

bool tools_reconcile(const struct input_options *options, struct table *baseline,
                     struct table *candidate, struct error *error)
{
    struct sides sides = {options, {baseline, candidate}, error};
    for (size_t i = 0; i < COUNT_OF(settlements); i++) {
        const struct settlement *settlement = &settlements[i];
        if (!has_format(baseline, settlement->format) && !has_format(candidate, settlement->format))
            continue;
        baseline->defaults.join_hint = candidate->defaults.join_hint = settlement->join_hint;
        if (settlement->settle && !settlement->settle(&sides))
            return false;
    }
    return true;
}
