#include "formats/benchmarks/go_names.h"

#include "formats/common/benchmark.h"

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
    struct column *names = labels_find(table, BENCHMARK_COLUMN);
    if (!names)
        return;
    const struct dictionary_entry *entries = names->texts.entries;
    size_t alike = 0;
    while (alike < names->texts.count &&
           strcmp(procs_of(entries[alike].text), procs_of(entries->text)) == 0)
        alike++;
    if (alike == names->texts.count)
        labels_rewrite(table, names, drop_procs, NULL);
    else
        table_note(
            table,
            "--ignore-procs leaves the names in %s alone, as they do not all end in the same -N",
            table->files->path);
}

/* Benchmarks of one name in several packages get the package added to their names. */
struct shared_names {
    const struct dictionary *shared; /* names that several packages use */
    const struct column *packages;
};

static void find_shared_names(struct dictionary *shared, const struct table *table)
{
    const struct column *names = labels_find(table, BENCHMARK_COLUMN);
    const struct column *packages = labels_find(table, "pkg");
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
    const struct shared_names *qualifying = context;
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
        struct column *names = labels_find(sides->tables[side], BENCHMARK_COLUMN);
        struct shared_names qualifying = {&shared, labels_find(sides->tables[side], "pkg")};
        if (names && qualifying.packages)
            labels_rewrite(sides->tables[side], names, add_package, &qualifying);
    }
    dictionary_release(&shared);
}

void go_names_match(const struct sides *sides)
{
    for (size_t side = 0; side < SIDE_COUNT && sides->ignore_procs; side++)
        ignore_procs(sides->tables[side]);
    qualify_by_package(sides);
}
