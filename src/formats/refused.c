/* Files that known tools write and that hold no samples, or none that we read. As plain tables they
 * would pool different benchmarks, or compare summaries as if they were samples. */
#include "formats/common/tool.h"

enum { MOST_SIGNS = 3 };

enum sign_kind {
    JSON_KEYS,  /* paths in the first JSON record */
    FIRST_LINE, /* its start, then parts of it */
    ANY_LINE,   /* the same, for some line near the start */
};

struct unusable {
    enum sign_kind kind;
    const char *signs[MOST_SIGNS];
    const char *what, *advice;
};

static const char GO[] = "give the text that `go test -bench . -count 10` prints";
static const char GOOGLE[] = "run it with --benchmark_out=FILE --benchmark_repetitions=10";
static const char HYPERFINE[] = "run hyperfine with --export-json FILE";
static const char JMH[] = "run JMH with -rf json -rff FILE";
static const char CRITERION[] = "give a sample.json, or the directory target/criterion";
static const char K6[] = "run k6 with --out json=FILE or --out csv=FILE";
static const char JMETER[] = "run JMeter with -l FILE -Jjmeter.save.saveservice.output_format=csv";

static const struct unusable unusables[] = {
    {JSON_KEYS,
     {"Time", "Action", "Package"},
     "the output of go test -json",
     "leave out -json, or pipe it in through jq -j '.Output // empty'"},
    {ANY_LINE, {" ", "\xe2\x94\x82", "vs base"}, "benchstat's summary", GO},
    {ANY_LINE, {" ", "\xe2\x94\x82", " sec/op "}, "benchstat's summary", GO},
    {ANY_LINE, {",", ",CI,vs base,P"}, "benchstat's summary", GO},
    {FIRST_LINE, {"command,mean,stddev,median,"}, "hyperfine's summary", HYPERFINE},
    {FIRST_LINE, {"| Command | Mean ["}, "hyperfine's summary", HYPERFINE},
    {FIRST_LINE, {"Benchmark 1: "}, "hyperfine's summary", HYPERFINE},
    {ANY_LINE, {"name,iterations,real_time,cpu_time,time_unit"}, "Google Benchmark's CSV", GOOGLE},
    {ANY_LINE,
     {"Benchmark  ", " CPU ", " Iterations"},
     "Google Benchmark's console output",
     GOOGLE},
    {ANY_LINE,
     {"Name (time in ", "StdDev"},
     "pytest-benchmark's table",
     "run pytest with --benchmark-json=FILE"},
    {FIRST_LINE, {"\"Benchmark\",\"Mode\",\"Threads\""}, "JMH's summary", JMH},
    {ANY_LINE, {"Benchmark ", " Mode ", " Units"}, "JMH's summary", JMH},
    {JSON_KEYS,
     {"mean.point_estimate", "median.confidence_interval"},
     "criterion's summary",
     CRITERION},
    {JSON_KEYS,
     {"group_id", "full_id", "directory_name"},
     "criterion's description of a benchmark",
     CRITERION},
    {ANY_LINE,
     {"test ", " ... bench: ", " ns/iter"},
     "cargo bench's summary",
     "measure with criterion, and give the directory target/criterion"},
    {JSON_KEYS, {"metrics", "root_group"}, "k6's summary", K6},
    {ANY_LINE, {"<testResults"}, "JMeter's XML", JMETER},
    {FIRST_LINE, {"Label,# Samples,Average,"}, "JMeter's summary", JMETER},
    {JSON_KEYS, {"Total.sampleCount", "Total.meanResTime"}, "JMeter's summary", JMETER},
    {JSON_KEYS,
     {"results", "configs", "n-shot"},
     "lm-evaluation-harness's summary",
     "run lm_eval with --log_samples, and give a samples_*.jsonl or its directory"},
};

static bool holds(struct span line, const char *part)
{
    while (line.length && !span_starts(line, part))
        line = span_after(line, 1);
    return line.length;
}

static bool line_fits(struct span line, const char *const *signs)
{
    bool fits = span_starts(line, signs[0]);
    for (size_t i = 1; fits && i < MOST_SIGNS && signs[i]; i++)
        fits = holds(line, signs[i]);
    return fits;
}

static bool file_fits(const struct reading *reading, const struct unusable *unusable)
{
    if (unusable->kind == FIRST_LINE)
        return line_fits(reading->first_line, unusable->signs);
    if (unusable->kind == ANY_LINE) {
        if (reading->first || !reading->head.length ||
            !memchr(reading->head.text, unusable->signs[0][0], reading->head.length))
            return false;
        for (struct span rest = reading->head; rest.length;)
            if (line_fits(span_take_line(&rest), unusable->signs))
                return true;
        return false;
    }
    for (size_t i = 0; i < MOST_SIGNS && unusable->signs[i]; i++)
        if (!json_at(reading->first, unusable->signs[i]))
            return false;
    return true;
}

bool tools_check_usable(const struct reading *reading)
{
    for (size_t i = 0; i < COUNT_OF(unusables); i++)
        if (file_fits(reading, &unusables[i]))
            return reading_fail(reading, 0, "this is %s, which cannot be gated; %s",
                                unusables[i].what, unusables[i].advice);
    return true;
}
