/* The formats that tools write, in the order in which they are tried. */
#include "formats/registry.h"

/* Go comes last because its results may follow any other text. */
const struct format *const tool_formats[] = {
    &baseline_format,
    &hyperfine_format,
    &google_benchmark_format,
    &pytest_benchmark_format,
    &pyperf_format,
    &jmh_format,
    &criterion_format,
    &k6_format,
    &jmeter_format,
    &lm_eval_format,
    &promptfoo_format,
    &inspect_format,
    &go_format,
    NULL,
};
