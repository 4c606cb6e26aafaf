#include "formats/common/attendance.h"

#include "formats/common/tool.h"

struct attendance {
    const struct column *names; /* NULL if the side has none */
    size_t *runs, most;         /* by the name's code, and the largest of those */
};

/* A recorded baseline is one file, so its runs show only where each row is one. */
static struct attendance count_runs(const struct table *table, const struct table_defaults *design)
{
    struct attendance count = {.names = labels_find(table, design->identity)};
    if (!count.names)
        return count;
    bool by_row = table->recording && design->values_are_runs;
    size_t *last_file = memory_zeroed(count.names->texts.count, sizeof *last_file);
    count.runs = memory_zeroed(count.names->texts.count, sizeof *count.runs);
    for (size_t file = 0, row = 0; file < table->file_count; file++) {
        for (size_t end = row + table->files[file].rows; row < end; row++) {
            uint32_t code = count.names->labels[row];
            if (code == NO_CODE || (!by_row && last_file[code] == file + 1))
                continue;
            last_file[code] = file + 1;
            if (++count.runs[code] > count.most)
                count.most = count.runs[code];
        }
    }
    free(last_file);
    return count;
}

/* By name, the most runs of any name in a file with it. Unrelated suites share no file, so they may
 * differ in their number of runs. The caller frees the list. */
static size_t *count_neighbours(const struct table *table, struct attendance count)
{
    const uint32_t *codes = count.names->labels;
    size_t *neighbours = memory_zeroed(count.names->texts.count, sizeof *neighbours);
    for (size_t file = 0, start = 0; file < table->file_count; start += table->files[file++].rows) {
        size_t most = 0, end = start + table->files[file].rows;
        for (size_t row = start; row < end; row++)
            if (codes[row] != NO_CODE && count.runs[codes[row]] > most)
                most = count.runs[codes[row]];
        for (size_t row = start; row < end; row++)
            if (codes[row] != NO_CODE && neighbours[codes[row]] < most)
                neighbours[codes[row]] = most;
    }
    return neighbours;
}

static bool has_fallen(struct attendance before, struct attendance after, size_t code)
{
    const char *name = after.names->texts.entries[code].text;
    uint32_t old = dictionary_find(&before.names->texts, name, strlen(name));
    return old != NO_CODE && after.runs[code] * before.most < before.runs[old] * after.most;
}

static void report_fallen(struct table *candidate, struct attendance before,
                          struct attendance after)
{
    size_t count = 0, first = 0;
    size_t *neighbours = before.names ? NULL : count_neighbours(candidate, after);
    for (size_t code = 0; code < after.names->texts.count; code++) {
        bool fallen =
            neighbours ? after.runs[code] < neighbours[code] : has_fallen(before, after, code);
        if (after.runs[code] && fallen && !count++)
            first = code;
    }
    size_t others = neighbours && count ? neighbours[first] : after.most;
    free(neighbours);
    if (!count)
        return;
    table_omit(candidate, NULL,
               "some of the candidate's runs lack %zu %s%s: '%s' is in %zu file%s, and others in "
               "%zu; see whether a run crashed or stopped early, or set 'missing_slice: pass'",
               count, after.names->name, text_plural(count),
               cell_excerpt(span_of(after.names->texts.entries[first].text)).text,
               after.runs[first], text_plural(after.runs[first]), others);
    candidate->omissions[candidate->omission_count - 1].only_alone = !before.names;
}

/* A load test may call a rare endpoint in only some runs. */
void attendance_check(const struct sides *sides)
{
    struct table *candidate = sides->tables[CANDIDATE];
    if (candidate->file_count < 2 || !candidate->defaults.identity ||
        candidate->sitting == SITTING_UNKNOWN || candidate->sitting == SITTING_OF_SERVER)
        return;
    struct attendance before = count_runs(sides->tables[BASELINE], &candidate->defaults);
    struct attendance after = count_runs(candidate, &candidate->defaults);
    if (after.names)
        report_fallen(candidate, before, after);
    free(before.runs);
    free(after.runs);
}
