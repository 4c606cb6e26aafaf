/* glibc's qsort() copies all that it sorts, which is 31 MiB for two million pairs. So a long array
 * is first split in place, by Hoare's partition around a random pair. */
#include "stats/comparison/pairs.h"

#include <stdlib.h>

#include "stats/numeric/random.h"

enum { MOST_COPIED = 4096 };

static int compare_pairs(const void *left_item, const void *right_item)
{
    const struct pair *left = left_item, *right = right_item;
    if (left->baseline != right->baseline)
        return left->baseline > right->baseline ? 1 : -1;
    return (left->candidate > right->candidate) - (left->candidate < right->candidate);
}

/* Gives the length of the lower part. Neither part is empty, as the pivot is never the last pair.
 */
static size_t partition(struct pair *pairs, size_t count, struct random *random)
{
    struct pair pivot = pairs[random_below(random, (uint32_t)count - 1)];
    for (size_t low = 0, high = count - 1;; low++, high--) {
        while (compare_pairs(&pairs[low], &pivot) < 0)
            low++;
        while (compare_pairs(&pairs[high], &pivot) > 0)
            high--;
        if (low >= high)
            return high + 1;
        struct pair swapped = pairs[low];
        pairs[low] = pairs[high];
        pairs[high] = swapped;
    }
}

void pairs_sort(struct pair *pairs, size_t count)
{
    struct random random = {0};
    struct part {
        struct pair *pairs;
        size_t count;
    } waiting[32] = {{pairs, count}}; /* the longer part waits, so each is under half the last */
    for (size_t depth = 1; depth;) {
        struct part part = waiting[--depth];
        if (part.count <= MOST_COPIED) {
            qsort(part.pairs, part.count, sizeof *part.pairs, compare_pairs);
            continue;
        }
        size_t split = partition(part.pairs, part.count, &random);
        struct part lower = {part.pairs, split}, upper = {part.pairs + split, part.count - split};
        waiting[depth++] = lower.count > upper.count ? lower : upper;
        waiting[depth++] = lower.count > upper.count ? upper : lower;
    }
}
