/* A point of a k6 counter says only that something was added, so the points are no sample. Each
 * second of the run is one, with the rate in that second. */
#ifndef STOCHGATE_FORMATS_LOAD_TESTS_K6_COUNTERS_H
#define STOCHGATE_FORMATS_LOAD_TESTS_K6_COUNTERS_H

#include "formats/load_tests/requests.h"

#define K6_NO_ENDPOINT "(none)"

/* A tag that something reads. */
struct k6_tag {
    struct field *field;
    bool divides; /* each of its values has a rate of its own */
};

/* Zeroed but for `reading`, it is empty. */
struct k6_counters {
    struct reading *reading;
    struct k6_tag *tags;
    size_t tag_count;
    struct dictionary keys;
    struct k6_series *series; /* by code in `keys` */
    struct buffer key;
    double start, end; /* of the run, in seconds since 1970; 0 until a time is seen */
    bool has_fractions;
};

/* Takes note of a point's time, as either output writes it, and gives it in seconds, or NaN. */
double k6_counters_see_time(struct k6_counters *counters, struct span text);

/* Takes note of a tag's column, once. */
void k6_counters_see_tag(struct k6_counters *counters, struct field *field);

struct k6_increment {
    double time, amount;
};

/* Ends a row whose tags and endpoint are put, and adds the increment if --where keeps the row. */
bool k6_counters_add(struct k6_counters *counters, struct field *metric, const char *endpoint,
                     struct k6_increment increment, size_t line);

/* k6 writes nothing of a counter that stayed at 0. This gives zeros to a metric that is asked for
 * and that the file lacks, if it is one of k6's counters or proves to be the script's. */
void k6_counters_add_absent(struct k6_counters *counters, const char *name);

bool k6_counters_put_rows(struct k6_counters *counters);
void k6_counters_release(struct k6_counters *counters);

/* For reconcile(): settles which absent metrics are counters. */
void k6_counters_settle(const struct sides *sides);

#endif
