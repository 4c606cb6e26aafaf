#include "formats/registry.h"

/* Go and libtest come late, as their results may follow other text. CSV takes what is left. */
#define EACH_FORMAT(ROW)                                                                           \
    ROW(hyperfine_format)                                                                          \
    ROW(google_benchmark_format)                                                                   \
    ROW(pytest_benchmark_format)                                                                   \
    ROW(pyperf_format)                                                                             \
    ROW(jmh_format)                                                                                \
    ROW(criterion_format)                                                                          \
    ROW(benchmarkdotnet_format)                                                                    \
    ROW(vitest_format)                                                                             \
    ROW(bencher_format)                                                                            \
    ROW(action_benchmark_format)                                                                   \
    ROW(k6_format)                                                                                 \
    ROW(jmeter_format)                                                                             \
    ROW(lm_eval_format)                                                                            \
    ROW(promptfoo_format)                                                                          \
    ROW(inspect_format)                                                                            \
    ROW(junit_format)                                                                              \
    ROW(numpy_format)                                                                              \
    ROW(go_format)                                                                                 \
    ROW(libtest_format)                                                                            \
    ROW(run_format)                                                                                \
    ROW(pandas_format)                                                                             \
    ROW(pandas_index_format)                                                                       \
    ROW(json_lines_format)                                                                         \
    ROW(json_format)                                                                               \
    ROW(numbers_format)                                                                            \
    ROW(tsv_format)                                                                                \
    ROW(csv_format)

#define DECLARE(name) extern const struct format name;
#define ADDRESS(name) &(name),

EACH_FORMAT(DECLARE)

const struct format *format_at(const struct format *const *extra, size_t index)
{
    static const struct format *const formats[] = {EACH_FORMAT(ADDRESS)};
    for (; extra && *extra; extra++, index--)
        if (!index)
            return *extra;
    return index < COUNT_OF(formats) ? formats[index] : NULL;
}
