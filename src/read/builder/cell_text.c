#include "read/builder/cell_text.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/text/number.h"
#include "base/text/text.h"
#include "base/text/unit.h"

enum { GROUP_DIGITS = 3, LONGEST_NUMERAL = 64, LONGEST_WORD = 9, EXCERPT_CHARACTERS = 40 };

/* An exponent stops growing once it is this large. */
enum { FAR_PAST_ANY_DOUBLE = 100000 };

static const char *const missing_words[] = {"na",  "n/a",  "nan",  "-nan", "null", "none",
                                            "nil", "#n/a", "<na>", "-",    "\\N"};
static const char *const true_words[] = {"true", "yes", "pass", "passed"};
static const char *const false_words[] = {"false", "no", "fail", "failed"};
static const char *const infinite_words[] = {"inf",      "+inf",      "-inf",
                                             "infinity", "+infinity", "-infinity"};
/* Plain, no-break, narrow no-break and thin. */
static const char *const spaces[] = {" ", "\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x89"};
static const char *const apostrophes[] = {"'", "\xe2\x80\x99"};
static const char *const minus_signs[] = {"-", "\xe2\x88\x92"};
/* Dollar, euro, pound and yen. */
static const char *const currencies[] = {"$", "\xe2\x82\xac", "\xc2\xa3", "\xc2\xa5"};

/* Takes the first of `starts` that `text` starts with, and gives it; NULL if there is none. */
static const char *take(struct span *text, const char *const *starts, size_t count)
{
    for (size_t i = 0; i < count && text->length; i++) {
        if (text->text[0] == starts[i][0] && span_starts(*text, starts[i])) {
            *text = span_after(*text, strlen(starts[i]));
            return starts[i];
        }
    }
    return NULL;
}

#define TAKE(text, starts) take((text), (starts), COUNT_OF(starts))
#define AMONG(text, words) span_among((text), (words), COUNT_OF(words))

static struct span without_spaces(struct span text)
{
    while (TAKE(&text, spaces))
        continue;
    for (size_t size = 1; size < sizeof "\xe2\x80\xaf" && size <= text.length; size++) {
        struct span tail = span_after(text, text.length - size);
        if (TAKE(&tail, spaces) && !tail.length) {
            text.length -= size;
            size = 0;
        }
    }
    return text;
}

/* A number as written: runs of digits, and the marks between them. A mark is '.', ',', or ' ' for
 * any other, which can only separate thousands. */
struct numeral {
    char digits[LONGEST_NUMERAL];
    size_t digit_count;
    char marks[LONGEST_NUMERAL];
    size_t runs[LONGEST_NUMERAL + 1];
    size_t mark_count;
};

static char take_mark(struct span *text)
{
    struct span rest = *text;
    char mark = ' ';
    if (*rest.text == '.' || *rest.text == ',') {
        mark = *rest.text;
        rest = span_after(rest, 1);
    } else if (!TAKE(&rest, spaces) && !TAKE(&rest, apostrophes)) {
        return '\0';
    }
    if (!rest.length || !byte_is_digit(*rest.text))
        return '\0';
    *text = rest;
    return mark;
}

static bool take_numeral(struct span *text, struct numeral *numeral)
{
    numeral->digit_count = numeral->mark_count = numeral->runs[0] = 0;
    while (text->length && numeral->digit_count < LONGEST_NUMERAL) {
        if (byte_is_digit(*text->text)) {
            numeral->digits[numeral->digit_count++] = *text->text;
            numeral->runs[numeral->mark_count]++;
            *text = span_after(*text, 1);
        } else if ((numeral->marks[numeral->mark_count] = take_mark(text))) {
            numeral->runs[++numeral->mark_count] = 0;
        } else {
            break;
        }
    }
    return numeral->digit_count > 0;
}

/* Whether the first `count` marks separate thousands, or lakhs as in 12,34,567. */
static bool is_grouped(const struct numeral *numeral, size_t count)
{
    if (!count)
        return true;
    if (!numeral->runs[0] || numeral->runs[0] > GROUP_DIGITS || numeral->digits[0] == '0')
        return false;
    for (size_t i = 1; i < count; i++) {
        bool lakh = numeral->marks[0] == ',' && numeral->runs[i] == GROUP_DIGITS - 1;
        if (numeral->marks[i] != numeral->marks[0] || (numeral->runs[i] != GROUP_DIGITS && !lakh))
            return false;
    }
    return numeral->runs[count] == GROUP_DIGITS;
}

/* Counts the digits of the fraction. False if the marks make no number, or are ambiguous. */
static bool find_fraction(const struct numeral *numeral, enum decimal_mark known,
                          struct meaning *meaning, size_t *fraction)
{
    size_t count = numeral->mark_count;
    *fraction = 0;
    if (!count || numeral->marks[count - 1] == ' ')
        return is_grouped(numeral, count);
    char last = numeral->marks[count - 1];
    enum decimal_mark as_decimal = last == '.' ? MARK_POINT : MARK_COMMA;
    bool whole = is_grouped(numeral, count);
    bool fractional = is_grouped(numeral, count - 1) && (count == 1 || numeral->marks[0] != last);
    if (whole && fractional) {
        meaning->ambiguous = known == MARK_UNKNOWN && last == ',';
        if (meaning->ambiguous)
            return false;
        fractional = known == MARK_UNKNOWN || known == as_decimal;
    } else if (fractional) {
        meaning->mark = as_decimal;
    } else if (whole && last == ',') {
        meaning->mark = MARK_POINT;
    } else if (known != MARK_COMMA) {
        return false; /* 192.168.100.200 */
    }
    *fraction = fractional ? numeral->runs[count] : 0;
    return whole || fractional;
}

static long take_exponent(struct span *text)
{
    if (text->length < 2 || (*text->text != 'e' && *text->text != 'E'))
        return 0;
    size_t at = text->text[1] == '-' || text->text[1] == '+' ? 2 : 1, first = at;
    long size = 0;
    for (; at < text->length && byte_is_digit(text->text[at]); at++)
        if (size < FAR_PAST_ANY_DOUBLE)
            size = size * 10 + (text->text[at] - '0');
    if (at == first)
        return 0;
    bool negative = text->text[1] == '-';
    *text = span_after(*text, at);
    return negative ? -size : size;
}

/* A percent sign moves the exponent, so that 95.3% is the same double as 0.953. */
static bool read_suffix(struct span suffix, struct meaning *meaning, long *exponent)
{
    TAKE(&suffix, spaces);
    if (!suffix.length || meaning->unit)
        return !suffix.length;
    if (span_is(suffix, "%")) {
        *exponent -= 2;
        meaning->percent = true;
        return true;
    }
    const struct unit *unit = unit_find(suffix.text, suffix.length);
    meaning->unit = unit ? unit->name : TAKE(&suffix, currencies);
    return unit || !suffix.length;
}

static double numeral_value(const struct numeral *numeral, long exponent)
{
    char plain[2 * LONGEST_NUMERAL];
    size_t length = numeral->digit_count;
    memcpy(plain, numeral->digits, length);
    plain[length++] = 'e';
    plain[length++] = exponent < 0 ? '-' : '+';
    for (long size = labs(exponent), place = size < 10 ? 1 : 100 * FAR_PAST_ANY_DOUBLE; place;
         place /= 10)
        plain[length++] = (char)('0' + size / place % 10);
    double value = 0;
    number_scan(plain, length, &value);
    return value;
}

/* Takes signs, a currency, and the brackets of an accountant's negative; true if negative. */
static bool take_prefix(struct span *text, struct meaning *meaning)
{
    bool negative = text->length > 2 && *text->text == '(' && text->text[text->length - 1] == ')';
    if (negative)
        *text = (struct span){text->text + 1, text->length - 2};
    else if (*text->text == '+')
        *text = span_after(*text, 1);
    else
        negative = TAKE(text, minus_signs);
    meaning->unit = TAKE(text, currencies);
    if (meaning->unit)
        TAKE(text, spaces);
    return negative || (meaning->unit && TAKE(text, minus_signs));
}

static struct meaning read_number(struct span text, enum decimal_mark known)
{
    struct meaning meaning = {.type = CELL_NUMBER};
    struct numeral numeral;
    size_t fraction;
    bool negative = take_prefix(&text, &meaning);
    if (!take_numeral(&text, &numeral))
        return (struct meaning){.type = CELL_TEXT};
    long exponent = take_exponent(&text);
    if (!read_suffix(text, &meaning, &exponent) ||
        !find_fraction(&numeral, known, &meaning, &fraction))
        return (struct meaning){.type = CELL_TEXT, .ambiguous = meaning.ambiguous};
    double size = numeral_value(&numeral, exponent - (long)fraction);
    meaning.number = negative ? -size : size;
    return meaning;
}

static struct meaning read_word(struct span text)
{
    if (AMONG(text, true_words))
        return (struct meaning){.type = CELL_BOOLEAN, .number = 1};
    if (AMONG(text, false_words))
        return (struct meaning){.type = CELL_BOOLEAN};
    if (!text.length || AMONG(text, missing_words))
        return (struct meaning){.type = CELL_MISSING};
    if (AMONG(text, infinite_words))
        return (struct meaning){.type = CELL_NUMBER,
                                .number = *text.text == '-' ? -INFINITY : INFINITY};
    return (struct meaning){.type = CELL_TEXT};
}

struct meaning cell_interpret(struct span text, enum decimal_mark mark)
{
    double plain;
    /* Numbers without a mark are common, and need none of the work below. */
    if (text.length && byte_is_digit(*text.text) && !memchr(text.text, '.', text.length) &&
        number_scan(text.text, text.length, &plain) == text.length)
        return (struct meaning){.type = CELL_NUMBER, .number = plain};
    text = without_spaces(span_trim(text));
    struct meaning meaning = {.type = CELL_TEXT};
    if (text.length <= LONGEST_WORD)
        meaning = read_word(text);
    if (meaning.type == CELL_TEXT)
        meaning = read_number(text, mark);
    if (meaning.type == CELL_TEXT && number_scan(text.text, text.length, &plain) == text.length)
        return (struct meaning){.type = CELL_NUMBER, .number = plain};
    return meaning;
}

bool cell_is_spreadsheet_error(struct span text)
{
    static const char *const errors[] = {"#DIV/0!", "#N/A",  "#NAME?", "#NULL!",
                                         "#NUM!",   "#REF!", "#VALUE!"};
    return TAKE(&text, errors);
}

struct excerpt cell_excerpt(struct span text)
{
    struct excerpt excerpt;
    struct buffer shortened = {0};
    text_add_shortened(&shortened, text.text, text.length, EXCERPT_CHARACTERS);
    snprintf(excerpt.text, sizeof excerpt.text, "%s", buffer_string(&shortened));
    buffer_release(&shortened);
    return excerpt;
}
