/* What it buys: 2 x 2M numbers take 0.13 CPU seconds, against 0.82 without it.
 *
 * Most-significant-digit radix sort. Each pass spreads a range over buckets of equal width between
 * its least and greatest key, so that no pass is spent on bits that all the values share. */
#include "stats/fast/radix_sort.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory/memory.h"

enum {
    BUCKETS_A_VALUE = 2,     /* so that few values share one */
    MOST_BUCKETS = 2048,     /* filling more at once misses the cache */
    INSERTION_COUNT = 24,    /* up to here, insertion beats another pass */
    SCRATCH_COUNT = 1 << 20, /* a larger range is spread in place: slower, but it saves memory */
};

struct buckets {
    uint64_t least;
    unsigned shift;
    size_t count;
    uint32_t *next; /* a bucket's start before it is filled, its end afterwards */
};

/* An integer that sorts as the number does. */
static uint64_t key_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits ^ (-(bits >> 63) | UINT64_C(1) << 63);
}

static size_t bucket_of(struct buckets buckets, double value)
{
    return (size_t)((key_of(value) - buckets.least) >> buckets.shift);
}

struct extent {
    double least, greatest;
};

/* Skips NaN. */
static struct extent find_extent(const double *values, size_t count)
{
    struct extent extent = {INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        extent.least = values[i] < extent.least ? values[i] : extent.least;
        extent.greatest = values[i] > extent.greatest ? values[i] : extent.greatest;
    }
    return extent;
}

/* The two zeros are equal, but their keys are not, so an extent that ends at one holds both. */
static struct buckets choose_buckets(struct extent extent, size_t count)
{
    struct buckets buckets = {0};
    if (extent.least > extent.greatest)
        return buckets;
    buckets.least = key_of(extent.least == 0 ? -0.0 : extent.least);
    uint64_t width = key_of(extent.greatest + 0.0) - buckets.least;
    uint64_t most = BUCKETS_A_VALUE * count < MOST_BUCKETS ? BUCKETS_A_VALUE * count : MOST_BUCKETS;
    if (width >= most)
        buckets.shift = (unsigned)(__builtin_clzll(most) - __builtin_clzll(width));
    buckets.shift += width >> buckets.shift >= most;
    buckets.count = (size_t)(width >> buckets.shift) + 1;
    buckets.next = memory_zeroed(buckets.count, sizeof *buckets.next);
    return buckets;
}

/* Sets each bucket's start, and returns the number of values that are not NaN. */
static size_t place_buckets(struct buckets buckets, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            buckets.next[bucket_of(buckets, values[i])]++;
    uint32_t total = 0;
    for (size_t i = 0; i < buckets.count; i++) {
        uint32_t size = buckets.next[i];
        buckets.next[i] = total;
        total += size;
    }
    return total;
}

static void spread_copy(struct buckets buckets, double *out, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            out[buckets.next[bucket_of(buckets, values[i])]++] = values[i];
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
            size_t target = buckets.next[bucket_of(buckets, value)]++;
            values[source] = values[target];
            values[target] = value;
        }
    }
    free(ends);
}

/* Most values belong at the end or just before it, and which of the two is a toss-up, so the
 * greatest so far is held apart and takes no branch. */
static void sort_by_insertion(double *values, size_t count)
{
    if (!count)
        return;
    double greatest = values[0];
    for (size_t i = 1; i < count; i++) {
        double next = values[i], value = next < greatest ? next : greatest;
        greatest = greatest > next ? greatest : next;
        size_t at = i - 1;
        for (; at && values[at - 1] > value; at--)
            values[at] = values[at - 1];
        values[at] = value;
    }
    values[count - 1] = greatest;
}

static void sort_range(double *values, size_t count, double *scratch);

/* A run of small buckets is finished by one insertion sort. Each pass takes at least five bits off
 * the keys, which bounds the recursion. */
// NOLINTNEXTLINE(misc-no-recursion)
static void sort_buckets(struct buckets buckets, double *values, double *scratch)
{
    size_t start = 0, unsorted = 0;
    for (size_t i = 0; i < buckets.count; i++) {
        size_t end = buckets.next[i];
        if (end - start > INSERTION_COUNT) {
            sort_by_insertion(values + unsorted, start - unsorted);
            sort_range(values + start, end - start, scratch);
            unsorted = end;
        }
        start = end;
    }
    sort_by_insertion(values + unsorted, start - unsorted);
}

// NOLINTNEXTLINE(misc-no-recursion)
static void sort_range(double *values, size_t count, double *scratch)
{
    struct extent extent = find_extent(values, count);
    if (extent.least == extent.greatest)
        return;
    struct buckets buckets = choose_buckets(extent, count);
    place_buckets(buckets, values, count);
    if (count > SCRATCH_COUNT)
        spread_in_place(buckets, values, count);
    else
        spread_copy(buckets, values, memcpy(scratch, values, count * sizeof *values), count);
    sort_buckets(buckets, values, scratch);
    free(buckets.next);
}

static double *make_scratch(size_t count)
{
    return memory_array(count < SCRATCH_COUNT ? count : SCRATCH_COUNT, sizeof(double));
}

void sort_values(double *values, size_t count)
{
    if (count <= INSERTION_COUNT) {
        sort_by_insertion(values, count);
        return;
    }
    double *scratch = make_scratch(count);
    sort_range(values, count, scratch);
    free(scratch);
}

/* The first pass is the copy, which halves the time of copying and then sorting in place. */
size_t sort_copy(double *sorted, const double *values, size_t count)
{
    struct buckets buckets = choose_buckets(find_extent(values, count), count);
    size_t kept = place_buckets(buckets, values, count);
    spread_copy(buckets, sorted, values, count);
    double *scratch = make_scratch(kept);
    sort_buckets(buckets, sorted, scratch);
    free(scratch);
    free(buckets.next);
    return kept;
}
