/* Both scores are 2c / (m + n), the harmonic mean of precision and recall, for texts of m and n
 * tokens. In token F1, c counts the tokens that they share, with repeats (Rajpurkar et al. 2016);
 * in ROUGE-L it is the length of their longest common subsequence (Lin 2004).
 *
 * A token is a run of letters and digits, or one Chinese or Japanese character. Latin, Greek and
 * Cyrillic letters lose their case. The tables are here because the C library's depend on the
 * locale, and a score must not. */
#include "stats/scores/similarity.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory/dictionary.h"
#include "base/memory/memory.h"
#include "base/text/text.h"

enum { MASK_BITS = 64 };

enum character_kind { CHARACTER_LETTER, CHARACTER_SEPARATOR, CHARACTER_WHOLE_TOKEN };

/* Characters beyond ASCII that are not letters. */
static const struct {
    uint32_t first, last;
    enum character_kind kind;
} blocks[] = {
    {0x80, 0xbf, CHARACTER_SEPARATOR},       /* Latin-1 punctuation */
    {0x2000, 0x206f, CHARACTER_SEPARATOR},   /* spaces, dashes and quotes */
    {0x2600, 0x27bf, CHARACTER_WHOLE_TOKEN}, /* symbols */
    {0x3000, 0x303f, CHARACTER_SEPARATOR},   /* CJK punctuation */
    {0x3040, 0x30ff, CHARACTER_WHOLE_TOKEN}, /* kana */
    {0x3400, 0x9fff, CHARACTER_WHOLE_TOKEN}, /* ideographs */
    {0xfe00, 0xfe0f, CHARACTER_SEPARATOR},   /* variation selectors */
    {0xff01, 0xff0f, CHARACTER_SEPARATOR},   /* full-width punctuation */
    {0xff1a, 0xff20, CHARACTER_SEPARATOR},
    {0x1f300, 0x3ffff, CHARACTER_WHOLE_TOKEN}, /* emoji and rare ideographs */
};

/* Every `step`th code of a range is a capital, `shift` below its small letter. */
static const struct {
    uint32_t first, last, step, shift;
} capitals[] = {
    {'A', 'Z', 1, 0x20},     {0xc0, 0xd6, 1, 0x20},   {0xd8, 0xde, 1, 0x20},   {0x100, 0x12e, 2, 1},
    {0x132, 0x136, 2, 1},    {0x139, 0x147, 2, 1},    {0x14a, 0x176, 2, 1},    {0x179, 0x17d, 2, 1},
    {0x391, 0x3ab, 1, 0x20}, {0x400, 0x40f, 1, 0x50}, {0x410, 0x42f, 1, 0x20},
};

static enum character_kind kind_of(uint32_t code)
{
    if ((code >= 'a' && code <= 'z') || (code >= '0' && code <= '9'))
        return CHARACTER_LETTER;
    if (code < blocks[0].first)
        return CHARACTER_SEPARATOR;
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        if (code >= blocks[i].first && code <= blocks[i].last)
            return blocks[i].kind;
    return CHARACTER_LETTER;
}

static uint32_t to_lower_case(uint32_t code)
{
    for (size_t i = 0; i < COUNT_OF(capitals) && code >= capitals[i].first; i++)
        if (code <= capitals[i].last && (code - capitals[i].first) % capitals[i].step == 0)
            return code + capitals[i].shift;
    return code;
}

/* Codes in a vocabulary that both texts share. */
struct tokens {
    uint32_t *codes;
    size_t count;
};

static void end_token(struct tokens *tokens, struct buffer *token, struct dictionary *vocabulary)
{
    if (!token->length)
        return;
    *ARRAY_APPEND(tokens->codes, tokens->count) =
        dictionary_add(vocabulary, token->bytes, token->length);
    buffer_truncate(token, 0);
}

static struct tokens tokenize(struct span text, struct dictionary *vocabulary)
{
    struct tokens tokens = {0};
    struct buffer token = {0};
    for (size_t at = 0; at < text.length;) {
        uint32_t code;
        size_t size = text_decode(text.text + at, text.length - at, &code);
        /* Above every character, so that different invalid bytes stay different letters. */
        code = code == TEXT_INVALID ? code - (unsigned char)text.text[at] : to_lower_case(code);
        at += size;
        enum character_kind kind = kind_of(code);
        if (kind != CHARACTER_LETTER)
            end_token(&tokens, &token, vocabulary);
        if (kind != CHARACTER_SEPARATOR)
            buffer_add(&token, &code, sizeof code);
        if (kind == CHARACTER_WHOLE_TOKEN)
            end_token(&tokens, &token, vocabulary);
    }
    end_token(&tokens, &token, vocabulary);
    buffer_release(&token);
    return tokens;
}

static double count_shared(struct tokens left, struct tokens right, size_t vocabulary_size)
{
    size_t *unmatched = memory_zeroed(vocabulary_size, sizeof *unmatched), shared = 0;
    for (size_t i = 0; i < left.count; i++)
        unmatched[left.codes[i]]++;
    for (size_t i = 0; i < right.count; i++) {
        if (unmatched[right.codes[i]]) {
            unmatched[right.codes[i]]--;
            shared++;
        }
    }
    free(unmatched);
    return (double)shared;
}

/* Takes 64 bits of the vector V through V = (V + (V & M)) | (V & ~M), for the match mask M of each
 * token in turn (Crochemore et al. 2001). Each zero left in V is a token of the subsequence. */
static size_t count_matches(const uint64_t *masks, struct tokens right, bool *carries)
{
    uint64_t v = UINT64_MAX;
    for (size_t j = 0; j < right.count; j++) {
        uint64_t m = masks[right.codes[j]], partial = v + (v & m), sum = partial + carries[j];
        carries[j] = partial < v || sum < partial;
        v = sum | (v & ~m);
    }
    return (size_t)__builtin_popcountll(~v);
}

static double longest_subsequence(struct tokens left, struct tokens right, size_t vocabulary_size)
{
    if (left.count > SIMILARITY_MOST_TOKENS && right.count > SIMILARITY_MOST_TOKENS)
        return NAN;
    uint64_t *masks = memory_zeroed(vocabulary_size, sizeof *masks);
    bool *carries = memory_zeroed(right.count, sizeof *carries);
    size_t length = 0;
    for (size_t start = 0; start < left.count; start += MASK_BITS) {
        size_t end = start + MASK_BITS < left.count ? start + MASK_BITS : left.count;
        for (size_t i = start; i < end; i++)
            masks[left.codes[i]] |= UINT64_C(1) << (i - start);
        length += count_matches(masks, right, carries);
        for (size_t i = start; i < end; i++)
            masks[left.codes[i]] = 0;
    }
    free(masks);
    free(carries);
    return (double)length;
}

static double score(struct span left, struct span right,
                    double (*common)(struct tokens, struct tokens, size_t))
{
    if (left.length == right.length &&
        (!left.length || memcmp(left.text, right.text, left.length) == 0))
        return 1;
    struct dictionary vocabulary = {0};
    struct tokens m = tokenize(left, &vocabulary), n = tokenize(right, &vocabulary);
    double value =
        m.count && n.count ? 2 * common(m, n, vocabulary.count) / (double)(m.count + n.count) : 0;
    free(m.codes);
    free(n.codes);
    dictionary_release(&vocabulary);
    return value;
}

double similarity_f1(struct span left, struct span right)
{
    return score(left, right, count_shared);
}

double similarity_rouge_l(struct span left, struct span right)
{
    return score(left, right, longest_subsequence);
}
