#include "report/common/short_names.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/text/text.h"
#include "report/common/phrases.h"

static const char SEPARATORS[] = "/=:._ ,<([-";

static bool is_between(char byte, char first, char last)
{
    return byte >= first && byte <= last;
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    for (; text[length] && !strchr(SEPARATORS, text[length]); length++)
        if (length && is_between(text[length], 'A', 'Z') &&
            is_between(text[length - 1], 'a', 'z') && is_between(text[length + 1], 'a', 'z'))
            return length;
    return length + strspn(text + length, SEPARATORS);
}

static void add_words(struct word_counts *counts, const char *name)
{
    for (size_t length; *name; name += length) {
        size_t known = counts->words.count;
        length = word_length(name);
        uint32_t code = dictionary_add(&counts->words, name, length);
        if (code == known)
            counts->counts = memory_extend(counts->counts, known, sizeof *counts->counts);
        counts->counts[code]++;
    }
}

struct word_counts word_counts_make(const struct digest *digest)
{
    struct word_counts counts = {0};
    for (size_t i = 0; i < digest->count; i++) {
        struct arena arena = {0};
        add_words(&counts, phrase_slice(&arena, digest->entries[i].check));
        arena_release(&arena);
    }
    return counts;
}

void word_counts_release(struct word_counts *counts)
{
    dictionary_release(&counts->words);
    free(counts->counts);
}

struct word {
    const char *text;
    size_t length, count;
    bool gone;
};

static void join_words(struct buffer *out, const struct word *words, size_t count)
{
    buffer_truncate(out, 0);
    for (size_t i = 0; i < count; i++)
        if (!words[i].gone)
            buffer_add(out, words[i].text, words[i].length);
        else if (!i || !words[i - 1].gone)
            buffer_add_string(out, ELISION);
}

/* Of equally common words, the first. NULL if only one is left. */
static struct word *commonest(struct word *words, size_t count)
{
    struct word *found = NULL;
    size_t left = 0;
    for (struct word *word = words; word < words + count; word++)
        if (!word->gone && (!left++ || word->count > found->count))
            found = word;
    return left > 1 ? found : NULL;
}

/* A word may have gone for nothing, since an elision takes room too. */
static void restore_words(struct buffer *text, struct word *words, size_t count, size_t width)
{
    for (size_t i = count; i-- > 0;) {
        if (!words[i].gone)
            continue;
        words[i].gone = false;
        join_words(text, words, count);
        words[i].gone = text_width(buffer_string(text)) > width;
    }
    join_words(text, words, count);
}

static const char *keep_end(struct arena *arena, const char *name, size_t width)
{
    if (text_width(name) <= width)
        return arena_string(arena, name);
    uint32_t code;
    while (text_width(name) + strlen(ELISION) > width)
        name += text_decode(name, strlen(name), &code);
    return arena_printf(arena, ELISION "%s", name);
}

const char *short_name(struct arena *arena, const struct word_counts *counts, const char *name,
                       size_t width)
{
    struct word *words = NULL;
    size_t count = 0;
    for (size_t length; *name; name += length) {
        length = word_length(name);
        uint32_t code = dictionary_find(&counts->words, name, length);
        *ARRAY_APPEND(words, count) =
            (struct word){name, length, code == NO_CODE ? 0 : counts->counts[code], false};
    }
    struct buffer text = {0};
    join_words(&text, words, count);
    for (struct word *word;
         text_width(buffer_string(&text)) > width && (word = commonest(words, count));) {
        word->gone = true;
        join_words(&text, words, count);
    }
    restore_words(&text, words, count, width);
    name = keep_end(arena, buffer_string(&text), width);
    buffer_release(&text);
    free(words);
    return name;
}

const char *shortest_name(struct arena *arena, const struct word_counts *counts, const char *name,
                          size_t width)
{
    if (text_width(name) <= width)
        return name;
    struct buffer values = {0};
    for (const char *part = name; *part;) {
        size_t key = strcspn(part, "=/ ,"), length = strcspn(part, "/ ,");
        size_t skipped = key + 1 < length ? key + 1 : 0;
        length += part[length] != '\0';
        buffer_add(&values, part + skipped, length - skipped);
        part += length;
    }
    return short_name(arena, counts, arena_take_buffer(arena, &values), width);
}
