#include "base/redaction/built_in.h"

#include "base/compiler.h"

#define SECRET_NAME                                                                                \
    "(?i:(?:api|access|private|secret)[_-]?key|secret|passw(?:or)?d|"                              \
    "(?:access|api|auth|bearer|refresh|session)[_-]?token|(?-i:_TOKEN))"
#define NUMBER_NAME "(?i:ssn|(?:tele)?phone|(?:phone|card)[ _-]?number|credit[ _-]?card)"

/* A word also starts after an escape that ends in a letter or digit: \n, \u0020, \x20, %20 or a
 * terminal's code. */
#define AFTER_ESCAPE                                                                               \
    "(?<=\\\\[nrtbfv]|\\\\u[[:xdigit:]]{4}|\\\\x[[:xdigit:]]{2}|%[[:xdigit:]]{2}|"                 \
    "%25[[:xdigit:]]{2}|\\(B|[\\[;][mHJK]|[\\[;]\\d[mA-K]|[\\[;]\\d\\d[mA-H]|[\\[;]\\d{3}m)"
#define WORD_START "(?:(?<![A-Za-z0-9])|" AFTER_ESCAPE ")"
#define SPACES "(?: |%20)+"

/* Digits that go on, as in a version, a decimal or an id, are no number of a person. */
#define NUMBER_START "(?:(?<![A-Za-z0-9]|\\d[.-])|" AFTER_ESCAPE ")"
#define NUMBER_END "(?![A-Za-z0-9]|[.-]\\d)"

/* But not the first of the sizes 256-512-1024. */
#define AREA_CODE "(?!(?:256|384|512|768).(?:128|256|384|512|768))[2-9]\\d\\d"

/* Words, each perhaps with a version, as in sk-learn-random-forest-v2. */
#define PLAIN_WORDS                                                                                \
    "(?!proj-|ant-|svcacct-|admin-|live-|test-|[A-Za-z]{16})"                                      \
    "(?:[A-Za-z]*+[0-9]{0,4}+[a-z]?+[_-]){0,12}+[A-Za-z]*+[0-9]{0,4}+[a-z]?+(?![A-Za-z0-9_-])"

#define AT "(?:@|%40)"
#define MAILBOX "(?<![\\w.%+-])(?!git@)(?:[\\w.+-]++|%(?!40))++" AT

/* As in logo@2x.png, recall@10.mean and left-pad@1.3.0.tgz; but 163.com is a domain. */
#define FILE_OR_VERSION                                                                            \
    "v?[0-9]+x?\\.(?!(?:com|net|org|cn)\\b)|"                                                      \
    "[\\w-]++\\.(?:png|jpe?g|gif|svg|webp|jsonl?|csv|txt|ya?ml|js|css|html)(?![\\w-]|\\.\\w)"

/* Luhn's check digit, which nine in ten other numbers fail. */
static bool is_card_number(struct span match)
{
    unsigned sum = 0, place = 0;
    for (size_t i = match.length; i--;) {
        if (!byte_is_digit(match.text[i]))
            continue;
        unsigned digit = (unsigned)(match.text[i] - '0') << place++ % 2;
        sum += digit / 10 + digit % 10;
    }
    return sum % 10 == 0;
}

#define CLUES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define SECRET_NAME_CLUES CLUES("key", "secret", "passw", "token")

/* Each starts at a literal or at the start of a word, so that a search is linear. */
static const struct secret_kind KINDS[] = {
    {.pattern = "(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)",
     .clues = CLUES("-----begin")},
    {.pattern = WORD_START "(?:sk-(?!" PLAIN_WORDS ")|[sr]k_(?:live|test)_|gh[opsur]_|github_pat_|"
                           "glpat-|xox[abeprs]-)[A-Za-z0-9_-]{16,}",
     .clues = CLUES("sk-", "k_live_", "k_test_", "gho_", "ghp_", "ghs_", "ghu_", "ghr_",
                    "github_pat_", "glpat-", "xox"),
     .telling = true},
    {.pattern = WORD_START "(?:A[KS]IA[A-Z0-9]{16,}|AIza[A-Za-z0-9_-]{30,}|"
                           "(?:hf_|npm_|gsk_|r8_|xai-|pplx-)[A-Za-z0-9]{30,})",
     .clues = CLUES("akia", "asia", "aiza", "hf_", "npm_", "gsk_", "r8_", "xai-", "pplx-"),
     .telling = true},
    {.pattern = "(?:(?<![A-Za-z0-9_-])|" AFTER_ESCAPE
                ")eyJ[A-Za-z0-9_-]{8,}+\\.[A-Za-z0-9_-]{8,}+\\.[A-Za-z0-9_-]*",
     .clues = CLUES("eyj"),
     .telling = true},
    {.pattern = "(?i)authorization\\\\?[\"']?(?::|%3A)(?: |%20)*\\\\?[\"']?"
                "(?:basic|bearer|token)" SPACES "\\K[A-Za-z0-9._~+/=-]+",
     .clues = CLUES("authorization")},
    {.pattern = WORD_START "(?i:bearer)" SPACES
                           "\\K(?:[A-Za-z0-9._~+/=-]{16,}|[A-Za-z0-9._~+/=-]+\\.\\.\\.)",
     .clues = CLUES("bearer")},
    /* A password runs to the last @, or to where the text was cut short. */
    {.pattern = "://[^\\s/:\"]*+:\\K(?:[^\\s/$\"][^\\s/\"]*(?=@)|"
                "(?![0-9]*+\\.\\.\\.)[^\\s/$\"]+(?=\\.\\.\\.))",
     .clues = CLUES("://")},
    {.pattern = "(?<![\\w:/@.-])[\\w.-]++:\\K[^\\s/@:\",;]++@[^\\s/:\",;]*(?=@[A-Za-z])",
     .clues = CLUES("@")},
    {.clues = SECRET_NAME_CLUES,
     .pattern = SECRET_NAME "\\\\?[\"']? ?(?:[=:]|%3D) ?\\\\?[\"']?\\K[^\\s\"'$&,;\\\\]{6,}"},
    {.clues = SECRET_NAME_CLUES, .pattern = "--" SECRET_NAME " [\"']?\\K[^\\s\"'$&,;\\\\]{6,}"},
    {.personal = true,
     .clues = CLUES("@", "%40"),
     .pattern = MAILBOX "(?!" FILE_OR_VERSION ")(?:(?:[\\w-]++\\.)+[A-Za-z]{2,}|"
                        "(?:[A-Za-z][\\w-]*+\\.?[A-Za-z]?)?(?=\\.\\.\\.))"},
    {.personal = true,
     .pattern = NUMBER_START "(?:[2-6]\\d{3}([ -]?)\\d{4}\\1\\d{4}\\1\\d{4}|"
                             "3\\d{3}([ -]?)\\d{6}\\2\\d{4,5})" NUMBER_END,
     .least_digits = 14,
     .confirms = is_card_number,
     .telling = true},
    {.personal = true,
     .least_digits = 9,
     .pattern = NUMBER_START "\\d{3}-\\d\\d-\\d{4}" NUMBER_END,
     .telling = true},
    /* A social security or phone number with spaces; but not in a longer row of numbers. */
    {.personal = true,
     .least_digits = 9,
     .pattern =
         NUMBER_START "(?<!\\d )(?:\\d{3} \\d\\d|" AREA_CODE " \\d{3}) \\d{4}(?! \\d)" NUMBER_END},
    /* International, North American and national numbers. */
    {.personal = true,
     .least_digits = 9,
     .pattern = NUMBER_START "(?:\\+[1-9](?:[ ()-]{0,2}\\d){9,14}|"
                             "(?:\\+?1[ .-])?(?:\\(\\d{3}\\) ?\\d{3}[ .-]|" AREA_CODE
                             "([.-])\\d{3}\\1)\\d{4}|"
                             "0[1-9]\\d{1,3} \\d{3,4} ?\\d{3,4})" NUMBER_END,
     .telling = true},
    {.personal = true,
     .least_digits = 9,
     .pattern = WORD_START NUMBER_NAME "[\"' :=#]{1,4}\\K\\d(?:[ -]?\\d){8,18}" NUMBER_END},
};

static size_t most_digits_together(const char *text)
{
    size_t most = 0;
    for (size_t digits = 0; *text; text++) {
        digits = byte_is_digit(*text) ? digits + 1 : digits && strchr(" ().-", *text) ? digits : 0;
        most = digits > most ? digits : most;
    }
    return most;
}

bool secret_has_clue(const struct secret_kind *kind, const char *lowered)
{
    if (kind->least_digits && most_digits_together(lowered) < kind->least_digits)
        return false;
    for (const char *const *clue = kind->clues; clue && *clue; clue++)
        if (strstr(lowered, *clue))
            return true;
    return !kind->clues;
}

const struct secret_kind *built_in_secret(size_t index)
{
    return index < COUNT_OF(KINDS) ? &KINDS[index] : NULL;
}

const char SECRET_KEY_PATTERN[] = "(?:" SECRET_NAME "|(?i:authorization))$";
const char NUMBER_KEY_PATTERN[] = "(?<![A-Za-z])" NUMBER_NAME "$";

const char *const FIRST_RELEASE_PATTERNS[2] = {
    "(?<![A-Za-z0-9])sk-[A-Za-z0-9_-]{16,}",
    "(?<![\\w.%+:-])[\\w.%+-]++@(?:[\\w-]++\\.)+[A-Za-z]{2,}",
};
