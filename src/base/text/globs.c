/* Each pattern is reduced to an outline of plain bytes and two wildcards, which fits every value
 * that the pattern does, and a few more. Sorted, the outlines form a trie: those that start alike
 * are neighbours. One pass over a value follows every branch that it fits, and name_matches() has
 * the last word on each pattern that is reached. */
#include "base/text/globs.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory/memory.h"
#include "base/text/composed.h"

/* UTF-8 has neither byte. Taking one for a wildcard only makes an outline fit more. */
enum { ANY_CHARACTER = 0xfe, ANY_TEXT = 0xff };

struct glob_outline {
    const char *text, *pattern;
    size_t position;
};

/* The ] that ends the set which `open` starts; NULL unless the set is plain characters. */
static const char *plain_set_end(const char *open)
{
    const char *first = open + 1 + (open[1] == '!' || open[1] == '^');
    const char *end = first + strcspn(first, "]\\");
    for (const char *at = first; at < end; at++)
        if (*at == '[' && strchr(":.=", at[1]))
            return NULL;
    return *end == ']' && end > first ? end : NULL;
}

static const char *outline_of(const char *pattern, struct arena *arena)
{
    char *outline = arena_string(arena, pattern), *to = outline;
    for (const char *at = pattern; *at; at++) {
        char byte = *at;
        if (byte == '\\' && at[1])
            byte = *++at;
        else if (byte == '[' && !(at = plain_set_end(at)))
            byte = (char)ANY_TEXT;
        else if (strchr("*?[", byte))
            byte = (char)(byte == '*' ? ANY_TEXT : ANY_CHARACTER);
        if (byte != (char)ANY_TEXT || to == outline || to[-1] != byte)
            *to++ = byte;
        if (!at)
            break;
    }
    *to = '\0';
    return outline;
}

static int compare_outlines(const void *left, const void *right)
{
    return strcmp(((const struct glob_outline *)left)->text,
                  ((const struct glob_outline *)right)->text);
}

/* A pattern also fits its own spelling, so one with a set or an escape has two outlines. */
struct globs globs_make(const struct names *patterns, struct arena *arena)
{
    struct glob_outline *outlines = arena_array(arena, 2 * patterns->count, sizeof *outlines);
    size_t count = 0;
    for (size_t i = 0; i < patterns->count; i++) {
        const char *pattern = text_composed_string(patterns->items[i], arena);
        outlines[count++] = (struct glob_outline){outline_of(pattern, arena), pattern, i};
        if (strpbrk(pattern, "[\\"))
            outlines[count++] = (struct glob_outline){pattern, pattern, i};
    }
    qsort(outlines, count, sizeof *outlines, compare_outlines);
    return (struct globs){outlines, count};
}

/* The outlines that share their first `depth` bytes. */
struct branch {
    const struct glob_outline *first, *end;
    size_t depth;
};

struct branches {
    struct branch *items;
    size_t count;
};

static const struct glob_outline *first_from(struct branch branch, unsigned byte)
{
    while (branch.first < branch.end) {
        const struct glob_outline *middle = branch.first + (branch.end - branch.first) / 2;
        if ((unsigned char)middle->text[branch.depth] < byte)
            branch.first = middle + 1;
        else
            branch.end = middle;
    }
    return branch.first;
}

static struct branch branch_after(struct branch branch, unsigned byte)
{
    branch.first = first_from(branch, byte);
    return (struct branch){branch.first, first_from(branch, byte + 1), branch.depth + 1};
}

static void keep_branch(struct branches *branches, struct branch branch)
{
    if (branch.first == branch.end)
        return;
    for (size_t i = 0; i < branches->count; i++)
        if (branches->items[i].first == branch.first && branches->items[i].depth == branch.depth)
            return;
    *ARRAY_APPEND(branches->items, branches->count) = branch;
}

/* Whether the wildcard that the branch ends in can take one more byte. */
static bool absorbs(struct branch branch, unsigned byte)
{
    unsigned last = branch.depth ? (unsigned char)branch.first->text[branch.depth - 1] : 0;
    bool continues_character = (byte & 0xc0) == 0x80;
    return last == ANY_TEXT || (last == ANY_CHARACTER && continues_character);
}

static struct branches follow_byte(struct branches open, unsigned byte)
{
    struct branches next = {0};
    for (size_t i = 0; i < open.count; i++) {
        struct branch branch = open.items[i];
        keep_branch(&open, branch_after(branch, ANY_TEXT));
        keep_branch(&next, branch_after(branch, byte));
        if (byte)
            keep_branch(&next, branch_after(branch, ANY_CHARACTER));
        if (absorbs(branch, byte) && byte)
            keep_branch(&next, branch);
    }
    free(open.items);
    return next;
}

/* A lone branch that holds one pattern has nothing more to tell apart. */
static bool is_settled(struct branches open)
{
    return !open.count || (open.count == 1 && open.items->end - open.items->first == 1);
}

void globs_find(const struct globs *globs, const char *value, struct positions *found)
{
    if (!globs->count)
        return;
    struct buffer room = {0};
    struct span text = text_composed(span_of(value), &room);
    struct branches open = {0};
    keep_branch(&open, (struct branch){globs->outlines, globs->outlines + globs->count, 0});
    for (size_t at = 0; at <= text.length && !is_settled(open); at++)
        open = follow_byte(open, (unsigned char)text.text[at]);
    for (size_t i = 0; i < open.count; i++)
        for (const struct glob_outline *at = open.items[i].first; at < open.items[i].end; at++)
            if (name_matches(at->pattern, text.text))
                positions_add(found, at->position);
    free(open.items);
    buffer_release(&room);
}

bool globs_match(const struct globs *globs, const char *value)
{
    if (globs->count == 1)
        return name_matches(globs->outlines->pattern, value);
    struct positions found = {0};
    globs_find(globs, value, &found);
    free(found.items);
    return found.count > 0;
}
