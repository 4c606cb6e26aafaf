/* What the fast paths share: tests on several bytes at a time. The first byte is the lowest. */
#ifndef STOCHGATE_READ_FAST_WORD_H
#define STOCHGATE_READ_FAST_WORD_H

#include <limits.h>
#include <stdint.h>

#include "base/text/span.h"

enum { WORD_SIZE = 8 };

#define WORD_ONES UINT64_C(0x0101010101010101)
#define WORD_HIGHS UINT64_C(0x8080808080808080)

static inline uint64_t word_load(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

/* Marks the first byte below `bound` (at most 128) by its high bit. Later marks may be false. */
static inline uint64_t word_below(uint64_t word, unsigned char bound)
{
    return (word - WORD_ONES * bound) & ~word & WORD_HIGHS;
}

/* The same for the first byte that equals `byte`. */
static inline uint64_t word_equal(uint64_t word, char byte)
{
    return word_below(word ^ (WORD_ONES * (unsigned char)byte), 1);
}

/* The first quote, backslash or control character, which ends the plain part of a JSON string. */
static inline const char *word_skip_plain(const char *at)
{
    for (;; at += WORD_SIZE) {
        uint64_t word = word_load(at);
        uint64_t marks = word_equal(word, '"') | word_equal(word, '\\') | word_below(word, ' ');
        if (marks)
            return at + __builtin_ctzll(marks) / CHAR_BIT;
    }
}

/* Text that is expected to recur. It is not empty, has no NUL, and is followed by a word of
 * padding. */
struct fixed_text {
    struct span text;
    size_t last;        /* the offset of its last word */
    uint64_t last_word; /* without the bytes that follow the text */
    uint64_t last_mask; /* the bytes of that word that belong to it */
};

static inline struct fixed_text fixed_text_of(struct span text)
{
    size_t last = (text.length - 1) / WORD_SIZE * WORD_SIZE;
    uint64_t mask = UINT64_MAX >> CHAR_BIT * (-text.length % WORD_SIZE);
    return (struct fixed_text){text, last, word_load(text.text + last) & mask, mask};
}

/* The end of the text if it is at `at`, else NULL. The NULs after a window match no text. */
static inline const char *fixed_text_skip(const struct fixed_text *fixed, const char *at)
{
    for (size_t done = 0; done < fixed->last; done += WORD_SIZE)
        if (word_load(at + done) != word_load(fixed->text.text + done))
            return NULL;
    bool same = (word_load(at + fixed->last) & fixed->last_mask) == fixed->last_word;
    return same ? at + fixed->text.length : NULL;
}

/* Lanes compare LANES bytes at once, and give one bit for each. Every x86-64 has SSE2. */
#ifdef __SSE2__
#include <emmintrin.h>

typedef __m128i lanes;

static inline lanes lanes_load(const char *bytes)
{
    return _mm_loadu_si128((const void *)bytes);
}

static inline uint32_t lanes_equal(lanes bytes, char byte)
{
    return (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(byte)));
}

static inline uint32_t lanes_up_to(lanes bytes, char byte)
{
    return lanes_equal(_mm_subs_epu8(bytes, _mm_set1_epi8(byte)), 0);
}
#else
typedef uint64_t lanes;

static inline lanes lanes_load(const char *bytes)
{
    return word_load(bytes);
}

/* `byte` is ASCII. The sum carries into the high bit of each larger byte, and the product gathers
 * the high bits in the top byte. */
static inline uint32_t lanes_up_to(lanes bytes, char byte)
{
    uint64_t above = ((bytes & ~WORD_HIGHS) + WORD_ONES * (0x7fU - (unsigned char)byte)) | bytes;
    return (uint32_t)((~above & WORD_HIGHS) * UINT64_C(0x0002040810204081) >> 56);
}

static inline uint32_t lanes_equal(lanes bytes, char byte)
{
    return lanes_up_to(bytes ^ (WORD_ONES * (unsigned char)byte), 0);
}
#endif

enum { LANES = sizeof(lanes) };

#endif
