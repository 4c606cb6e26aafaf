/* The action renames and converts what a tool wrote. That is undone here, so that the tool's own
 * output can be the candidate. */
#include "history/sources/data_js_tools.h"

#include "base/text/unit.h"

/* "BenchmarkSort - B/op", with "8 procs" in `extra`, was BenchmarkSort-8. Older versions leave all
 * the other measurements in the first one's unit. */
static void restore_go(struct bench *bench)
{
    struct arena *arena = bench->arena;
    const char *unit = arena_text(arena, bench->label, strcspn(bench->label, " \t"));
    const char *name = bench->name, *line = bench->ignore_procs ? NULL : strchr(bench->extra, '\n');
    name += span_starts(span_of(name), "Benchmark") ? strlen("Benchmark") : 0;
    const char *procs = line ? arena_text(arena, line + 1, strcspn(line + 1, " ")) : "";
    const char *rest = name + strcspn(name, " ");
    bench->name =
        arena_printf(arena, "%.*s%s%s", (int)(rest - name), name, *procs ? "-" : "", procs);
    if (span_starts(span_of(rest), " ("))
        bench->package = arena_printf(arena, "%.*s)", (int)strcspn(rest, ")"), rest);
    bench->form = (struct metric_form){.name = unit};
    benchmark_read_unit(&bench->form, unit);
    if (strcmp(unit, "allocs/op") == 0)
        bench->form = (struct metric_form){unit, .better = BETTER_LOWER, .exactness = EXACT_ALWAYS};
}

static void restore_pytest(struct bench *bench)
{
    bench->form = (struct metric_form){.name = "time", .unit = "s", .better = BETTER_LOWER};
    bench->value = 1 / bench->value;
}

/* Each repetition is an item, and so is each aggregate of them. */
static void restore_google(struct bench *bench)
{
    static const char *const aggregates[] = {"_mean", "_median", "_stddev", "_cv"};
    const char *suffix = strrchr(bench->name, '_');
    if (suffix && span_among(span_of(suffix), aggregates, COUNT_OF(aggregates))) {
        bench->value = strcmp(suffix, "_mean") == 0 ? bench->value : NAN;
        bench->name = arena_text(bench->arena, bench->name, (size_t)(suffix - bench->name));
    }
}

/* `Sort ( {"size":"10"} )` is Sort/size=10. */
static void restore_jmh_name(struct bench *bench)
{
    const char *start = strstr(bench->name, " ( {");
    struct span text = span_of(start ? strchr(start, '{') : "");
    struct error ignored;
    struct json *parameters =
        start ? json_read((struct span){text.text, json_extent(text)}, (struct place){0}, &ignored)
              : NULL;
    struct buffer name = {0};
    buffer_add(&name, bench->name,
               parameters ? (size_t)(start - bench->name) : strlen(bench->name));
    struct names keys = tool_sorted_keys(parameters);
    for (size_t i = 0; i < keys.count; i++) {
        const char *value = json_text(json_member(parameters, keys.items[i]));
        buffer_printf(&name, "/%s=%s", keys.items[i], value ? value : "");
    }
    const char *threads = strstr(bench->extra, "threads: ");
    if (threads && strcmp(threads, "threads: 1") != 0)
        buffer_printf(&name, "/threads=%s", strchr(threads, ' ') + 1);
    bench->name = arena_take_buffer(bench->arena, &name);
    names_release(&keys);
    free(parameters);
}

static void restore_jmh(struct bench *bench)
{
    restore_jmh_name(bench);
    double factor;
    if (span_starts(span_of(bench->label), "ops/") &&
        unit_factor("s", strchr(bench->label, '/') + 1, &factor)) {
        bench->form = (struct metric_form){"throughput", .unit = "ops/s", .better = BETTER_HIGHER};
        bench->value *= factor;
    }
}

static const struct tool {
    const char *name, *metric;
    enum better better;
    void (*restore)(struct bench *bench);
} tools[] = {
    {"go", NULL, BETTER_LOWER, restore_go},
    {"pytest", NULL, BETTER_LOWER, restore_pytest},
    {"googlecpp", "real_time", BETTER_LOWER, restore_google},
    {"jmh", "time", BETTER_LOWER, restore_jmh},
    {"cargo", "time", BETTER_LOWER, NULL},
    {"catch2", "time", BETTER_LOWER, NULL},
    {"julia", "time", BETTER_LOWER, NULL},
    {"benchmarkdotnet", "time", BETTER_LOWER, NULL},
    {"benchmarkluau", "time", BETTER_LOWER, NULL},
    {"benchmarkjs", "throughput", BETTER_HIGHER, NULL},
    {"customBiggerIsBetter", VALUE_COLUMN, BETTER_HIGHER, NULL},
    {"customSmallerIsBetter", VALUE_COLUMN, BETTER_LOWER, NULL},
    {NULL, VALUE_COLUMN, BETTER_SAME, NULL},
};

static const char *text_or_empty(const struct json *value, const char *path)
{
    const char *text = tool_text(value, path);
    return text ? text : "";
}

void bench_read(struct bench *bench, const struct json *item, const char *tool_name)
{
    const struct tool *tool = tools;
    while (tool->name && (!tool_name || strcmp(tool->name, tool_name) != 0))
        tool++;
    bench->name = text_or_empty(item, "name");
    bench->package = "";
    bench->label = text_or_empty(item, "unit");
    bench->extra = text_or_empty(item, "extra");
    bench->value = json_to_number(json_member(item, "value"));
    bench->form = (struct metric_form){.name = tool->metric, .unit = tool_text(item, "unit")};
    benchmark_read_unit(&bench->form, bench->label);
    bench->form.better = tool->better;
    if (tool->restore)
        tool->restore(bench);
}
