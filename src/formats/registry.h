/* The formats that tools write. */
#ifndef STOCHGATE_FORMATS_REGISTRY_H
#define STOCHGATE_FORMATS_REGISTRY_H

#include "formats/common/format.h"

extern const struct format go_format, hyperfine_format, google_benchmark_format,
    pytest_benchmark_format, pyperf_format, jmh_format, criterion_format, k6_format, jmeter_format,
    lm_eval_format, promptfoo_format, inspect_format;

/* Fails for a file that a known tool wrote in a form that cannot be gated, and names the option
 * that writes a usable one. It looks only at what detect() may. */
bool tools_check_usable(const struct reading *reading);

#endif
