#include "base/text/names.h"

#include <fnmatch.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory/memory.h"
#include "base/text/composed.h"

/* Longer names are compared by their start, which keeps a suggestion cheap. */
enum { LONGEST_COMPARED = 64 };
/* One name inside another, as "auc" in "auc_score", is as near as two typing slips. */
enum { SHORTEST_PART = 3, PART_DISTANCE = 2 };
enum { LONGEST_LISTED = 60, MOST_NAMES_LISTED = 12 };

void names_add(struct names *names, const char *name)
{
    *ARRAY_APPEND(names->items, names->count) = name;
}

bool names_contain(const struct names *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++)
        if (name_same(names->items[i], name))
            return true;
    return false;
}

void names_release(struct names *names)
{
    free(names->items);
    *names = (struct names){0};
}

static char fold(char byte)
{
    if (byte == ' ')
        return '_';
    return (char)(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte);
}

static bool is_blank(const char *text)
{
    return text[strspn(text, " ")] == '\0';
}

const char *names_join(const struct names *names, const char *separator, struct arena *arena)
{
    struct buffer joined = {0};
    for (size_t i = 0; i < names->count; i++)
        buffer_printf(&joined, "%s%s", i ? separator : "", names->items[i]);
    return arena_take_buffer(arena, &joined);
}

/* Moves both past the start that they share, and says whether that is all of them. */
static bool skip_same(const char **left, const char **right)
{
    *left += strspn(*left, " ");
    *right += strspn(*right, " ");
    while (**left && fold(**left) == fold(**right)) {
        ++*left;
        ++*right;
    }
    return is_blank(*left) && is_blank(*right);
}

static bool bytes_same(const char *left, const char *right)
{
    return skip_same(&left, &right);
}

static bool bytes_match(const char *pattern, const char *value)
{
    return strcmp(pattern, value) == 0 || fnmatch(pattern, value, 0) == 0;
}

static bool compare_composed(bool (*compare)(const char *, const char *), const char *left,
                             const char *right)
{
    if (!text_may_compose(span_of(left)) && !text_may_compose(span_of(right)))
        return compare(left, right);
    struct buffer left_room = {0}, right_room = {0};
    bool holds = compare(text_composed(span_of(left), &left_room).text,
                         text_composed(span_of(right), &right_room).text);
    buffer_release(&left_room);
    buffer_release(&right_room);
    return holds;
}

bool name_same(const char *left, const char *right)
{
    const char *left_end = left, *right_end = right;
    if (skip_same(&left_end, &right_end))
        return true;
    bool differ_in_ascii = !((*left_end | *right_end) & 0x80);
    return !differ_in_ascii && compare_composed(bytes_same, left, right);
}

/* The same bytes for all names that are name_same(). The caller releases them. */
static struct buffer index_key(const char *name)
{
    struct buffer room = {0}, key = {0};
    struct span text = text_decomposed(span_of(name + strspn(name, " ")), &room);
    while (text.length && fold(text.text[text.length - 1]) == '_')
        text.length--;
    buffer_add(&key, text.text, text.length);
    for (size_t i = 0; i < key.length; i++)
        key.bytes[i] = fold(key.bytes[i]);
    buffer_release(&room);
    return key;
}

void name_index_add(struct multimap *index, const char *name, size_t position)
{
    struct buffer key = index_key(name);
    multimap_add(index, key.bytes, key.length, position);
    buffer_release(&key);
}

struct positions name_index_find(const struct multimap *index, const char *name)
{
    struct buffer key = index_key(name);
    struct positions found = multimap_find(index, key.bytes, key.length);
    buffer_release(&key);
    return found;
}

bool name_set_add(struct name_set *set, const char *name)
{
    struct positions alike = name_index_find(&set->index, name);
    for (size_t i = 0; i < alike.count; i++)
        if (name_same(set->names.items[alike.items[i]], name))
            return false;
    name_index_add(&set->index, name, set->names.count);
    names_add(&set->names, name);
    return true;
}

void name_set_release(struct name_set *set)
{
    names_release(&set->names);
    multimap_release(&set->index);
}

bool name_matches(const char *pattern, const char *value)
{
    return compare_composed(bytes_match, pattern, value);
}

/* `folded` starts zeroed. */
static void fold_name(char folded[static LONGEST_COMPARED + 1], const char *name)
{
    for (size_t i = 0; name[i] && i < LONGEST_COMPARED; i++)
        folded[i] = fold(name[i]);
}

static unsigned smaller(unsigned left, unsigned right)
{
    return left < right ? left : right;
}

/* Optimal string alignment: insertions, deletions, changes and swaps of neighbours. */
static unsigned edit_distance(const char *a, const char *b)
{
    size_t a_length = strlen(a), b_length = strlen(b);
    uint8_t d[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            unsigned best = (unsigned)(i + j);
            if (i && j)
                best = smaller(smaller(d[i - 1][j], d[i][j - 1]) + 1,
                               d[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = smaller(best, d[i - 2][j - 2] + 1U);
            d[i][j] = (uint8_t)best;
        }
    }
    return d[a_length][b_length];
}

static bool is_part(const char *part, const char *whole)
{
    return strlen(part) >= SHORTEST_PART && strstr(whole, part);
}

const char *name_nearest(const char *wrong, const char *const *names, size_t count)
{
    char typed[LONGEST_COMPARED + 1] = "";
    fold_name(typed, wrong);
    unsigned allowed = strlen(typed) < SHORTEST_PART ? 0 : (unsigned)(strlen(typed) + 1) / 3;
    unsigned best = UINT8_MAX;
    const char *nearest = NULL;
    for (size_t i = 0; i < count; i++) {
        char name[LONGEST_COMPARED + 1] = "";
        fold_name(name, names[i]);
        unsigned distance = edit_distance(typed, name);
        if (is_part(typed, name) || is_part(name, typed))
            distance = smaller(distance, PART_DISTANCE);
        else if (distance > allowed)
            continue;
        if (distance < best) {
            best = distance;
            nearest = names[i];
        }
    }
    return nearest;
}

bool error_suggest(struct error *error, const char *wrong, const char *plural,
                   const char *const *names, size_t count)
{
    const char *near = name_nearest(wrong, names, count);
    if (near)
        return error_append(error, "; did you mean '%s'?", near);
    if (count)
        error_append(error, "; the %s are ", plural);
    for (size_t i = 0; i < count && i < MOST_NAMES_LISTED; i++)
        error_append(error, "%s%.*s%s", i ? ", " : "", LONGEST_LISTED, names[i],
                     strlen(names[i]) > LONGEST_LISTED ? "..." : "");
    if (count > MOST_NAMES_LISTED)
        error_append(error, " and %zu more", count - MOST_NAMES_LISTED);
    return false;
}
