/* What each of github-action-benchmark's tools wrote, from what the action made of it. */
#ifndef STOCHGATE_HISTORY_SOURCES_DATA_JS_TOOLS_H
#define STOCHGATE_HISTORY_SOURCES_DATA_JS_TOOLS_H

#include "formats/common/benchmark.h"

/* One item of a run's `benches`, named and scaled as the tool's own format has it. */
struct bench {
    const char *name;
    const char *package;       /* of a Go benchmark, as " (PACKAGE)"; else "" */
    const char *label, *extra; /* the unit and the remark, as written */
    struct metric_form form;
    double value; /* NaN if the item is no measurement */
    bool ignore_procs;
    struct arena *arena;
};

/* Fills a bench that has only its last two members. */
void bench_read(struct bench *bench, const struct json *item, const char *tool);

#endif
