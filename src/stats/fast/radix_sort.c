/* Most-significant-digit radix sort. Each level spreads a range over buckets of equal width between
 * its least and greatest key, so that no pass is spent on bits that all the values share. */
#include "stats/fast/radix_sort.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory/memory.h"

enum {
    WARM_COUNT = 1 << 14,    /* a range up to this size is in the cache... */
    WARM_FACTOR = 4,         /* ...and gets so many buckets a value that few values share one */
    COLD_SHARE = 256,        /* a larger range has buckets that are worth another level... */
    COLD_BUCKETS = 2048,     /* ...and no more than can fill without missing the cache */
    INSERTION_COUNT = 24,    /* up to here, insertion beats another level */
    SCRATCH_COUNT = 1 << 20, /* a larger range is spread in place, which is slower */
    LINE_VALUES = 8,         /* in a line of the cache */
};

struct buckets {
    uint64_t least;
    unsigned shift;
    size_t count;
    uint32_t *next; /* a bucket's start before it is filled, its end afterwards */
};

/* Orders as the number does. */
static uint64_t key_of(const double *value)
{
    uint64_t bits;
    memcpy(&bits, value, sizeof bits);
    return bits ^ (-(bits >> 63) | UINT64_C(1) << 63);
}

static size_t bucket_of(struct buckets buckets, const double *value)
{
    return (size_t)((key_of(value) - buckets.least) >> buckets.shift);
}

struct extent {
    double least, greatest;
};

/* Skips NaN. Several extents grow side by side, so that no comparison waits for the last. */
static struct extent find_extent(const double *values, size_t count)
{
    enum { WAYS = 4 };
    double least[WAYS], greatest[WAYS];
    for (size_t way = 0; way < WAYS; way++)
        least[way] = INFINITY, greatest[way] = -INFINITY;
    for (; count >= WAYS; count -= WAYS, values += WAYS) {
#pragma GCC unroll 4
        for (size_t way = 0; way < WAYS; way++) {
            least[way] = values[way] < least[way] ? values[way] : least[way];
            greatest[way] = values[way] > greatest[way] ? values[way] : greatest[way];
        }
    }
    struct extent extent = {INFINITY, -INFINITY};
#pragma GCC unroll 4
    for (size_t way = 0; way < WAYS; way++) {
        double last = way < count ? values[way] : NAN;
        extent.least = fmin(extent.least, fmin(least[way], last));
        extent.greatest = fmax(extent.greatest, fmax(greatest[way], last));
    }
    return extent;
}

static size_t most_buckets(size_t count)
{
    if (count <= WARM_COUNT)
        return WARM_FACTOR * count;
    return count / COLD_SHARE < COLD_BUCKETS ? count / COLD_SHARE : COLD_BUCKETS;
}

/* The two zeros are equal, but their keys are not, so an extent that ends at one holds both. */
static struct buckets choose_buckets(struct extent extent, size_t count)
{
    struct buckets buckets = {0};
    if (extent.least > extent.greatest)
        return buckets;
    buckets.least = key_of(&(double){extent.least == 0 ? -0.0 : extent.least});
    uint64_t width = key_of(&(double){extent.greatest + 0.0}) - buckets.least;
    uint64_t most = most_buckets(count);
    if (width >= most)
        buckets.shift = (unsigned)(__builtin_clzll(most) - __builtin_clzll(width));
    buckets.shift += width >> buckets.shift >= most;
    buckets.count = (size_t)(width >> buckets.shift) + 1;
    buckets.next = memory_zeroed(buckets.count, sizeof *buckets.next);
    return buckets;
}

struct census {
    size_t total;
    uint32_t largest;
};

static inline struct census place_buckets(struct buckets buckets, const double *values,
                                          size_t count, bool has_nan)
{
    for (size_t i = 0; i < count; i++)
        if (!has_nan || !isnan(values[i]))
            buckets.next[bucket_of(buckets, &values[i])]++;
    struct census census = {0, 0};
    for (size_t i = 0; i < buckets.count; i++) {
        uint32_t size = buckets.next[i];
        buckets.next[i] = (uint32_t)census.total;
        census.total += size;
        census.largest = size > census.largest ? size : census.largest;
    }
    return census;
}

/* The processor cannot follow so many streams by itself. The address that is asked for may lie past
 * the array, so it is no pointer until then. */
static inline void spread_copy(struct buckets buckets, double *out, const double *values,
                               size_t count, bool has_nan)
{
    for (size_t i = 0; i < count; i++) {
        if (has_nan && isnan(values[i]))
            continue;
        double *target = out + buckets.next[bucket_of(buckets, &values[i])]++;
        *target = values[i];
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        __builtin_prefetch((void *)((uintptr_t)target + LINE_VALUES * sizeof *target), 1);
    }
}

static void spread_in_place(struct buckets buckets, double *values, size_t count)
{
    size_t *ends = memory_array(buckets.count, sizeof *ends);
    for (size_t i = 0; i < buckets.count; i++)
        ends[i] = i + 1 < buckets.count ? buckets.next[i + 1] : count;
    for (size_t i = 0; i < buckets.count; i++) {
        while (buckets.next[i] < ends[i]) {
            size_t source = buckets.next[i];
            double value = values[source];
            size_t target = buckets.next[bucket_of(buckets, &value)]++;
            values[source] = values[target];
            values[target] = value;
        }
    }
    free(ends);
}

/* `out` may be `values`. Most values belong at the end or just before it, and which of the two is a
 * toss-up, so the greatest so far is held apart and takes no branch. */
static void sort_by_insertion(double *out, const double *values, size_t count)
{
    if (!count)
        return;
    double greatest = values[0];
    for (size_t i = 1; i < count; i++) {
        double next = values[i], value = next < greatest ? next : greatest;
        greatest = greatest > next ? greatest : next;
        size_t at = i - 1;
        for (; at && out[at - 1] > value; at--)
            out[at] = out[at - 1];
        out[at] = value;
    }
    out[count - 1] = greatest;
}

static void sort_range(double *values, size_t count, double *scratch);

/* Each level takes at least five bits off the keys, which bounds the recursion. */
// NOLINTNEXTLINE(misc-no-recursion)
static void sort_buckets(struct buckets buckets, double *values, double *scratch)
{
    size_t start = 0, unsorted = 0;
    for (size_t i = 0; i < buckets.count; i++) {
        size_t end = buckets.next[i];
        if (end - start > INSERTION_COUNT) {
            sort_by_insertion(values + unsorted, values + unsorted, start - unsorted);
            sort_range(values + start, end - start, scratch);
            unsorted = end;
        }
        start = end;
    }
    sort_by_insertion(values + unsorted, values + unsorted, start - unsorted);
}

// NOLINTNEXTLINE(misc-no-recursion)
static void sort_range(double *values, size_t count, double *scratch)
{
    struct extent extent = find_extent(values, count);
    if (extent.least == extent.greatest)
        return;
    struct buckets buckets = choose_buckets(extent, count);
    struct census census = place_buckets(buckets, values, count, false);
    if (count > SCRATCH_COUNT)
        spread_in_place(buckets, values, count);
    else
        spread_copy(buckets, scratch, values, count, false);
    if (census.largest <= INSERTION_COUNT) {
        sort_by_insertion(values, count > SCRATCH_COUNT ? values : scratch, count);
    } else {
        if (count <= SCRATCH_COUNT)
            memcpy(values, scratch, count * sizeof *values);
        sort_buckets(buckets, values, scratch);
    }
    free(buckets.next);
}

static double *make_scratch(size_t count)
{
    return memory_array(count < SCRATCH_COUNT ? count : SCRATCH_COUNT, sizeof(double));
}

void sort_values(double *values, size_t count)
{
    if (count <= INSERTION_COUNT) {
        sort_by_insertion(values, values, count);
        return;
    }
    double *scratch = make_scratch(count);
    sort_range(values, count, scratch);
    free(scratch);
}

size_t sort_copy(double *sorted, const double *values, size_t count)
{
    struct buckets buckets = choose_buckets(find_extent(values, count), count);
    struct census census = place_buckets(buckets, values, count, true);
    spread_copy(buckets, sorted, values, count, true);
    double *scratch = make_scratch(census.largest);
    sort_buckets(buckets, sorted, scratch);
    free(scratch);
    free(buckets.next);
    return census.total;
}
