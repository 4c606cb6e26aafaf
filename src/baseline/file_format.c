#include "baseline/file_format.h"

#include <limits.h>

#include "formats/common/tool.h"

const char *const stored_types[] = {[CELL_ABSENT] = "absent",
                                    [CELL_MISSING] = "missing",
                                    [CELL_NUMBER] = "number",
                                    [CELL_BOOLEAN] = "boolean",
                                    [CELL_TEXT] = "text",
                                    [CELL_NESTED] = "nested",
                                    NULL};
const char *const stored_roles[] = {[ROLE_NONE] = "none",
                                    [ROLE_METRIC] = "metric",
                                    [ROLE_IDENTIFIER] = "identifier",
                                    [ROLE_SUCCESS] = "success",
                                    NULL};
const char *const stored_exactness[] = {[EXACT_NEVER] = "never",
                                        [EXACT_ALWAYS] = "always",
                                        [EXACT_WHEN_CONSTANT] = "when_constant",
                                        NULL};
const char *const stored_keeps[] = {"nothing", [KEEP_NUMBERS] = "numbers", [KEEP_LABELS] = "labels",
                                    [KEEP_NUMBERS | KEEP_LABELS] = "both", NULL};

static void add_word(struct buffer *out, char tag, uint64_t word)
{
    unsigned char bytes[1 + sizeof word] = {(unsigned char)tag};
    for (size_t i = sizeof word; i > 0; i--, word >>= CHAR_BIT)
        bytes[i] = (unsigned char)word;
    buffer_add(out, bytes, sizeof bytes);
}

static void add_text(struct buffer *out, const char *text, size_t length)
{
    add_word(out, 's', length);
    buffer_add(out, text, length);
}

static void add_scalar(struct buffer *out, struct cell cell)
{
    /* Adding zero turns -0 into 0. */
    double number = cell.number + 0.0;
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    if (cell.type == CELL_TEXT)
        add_text(out, cell.text, cell.length);
    else if (cell.type == CELL_NUMBER)
        add_word(out, 'd', bits);
    else
        buffer_add_string(out, cell.type == CELL_MISSING ? "n" : number != 0 ? "t" : "f");
}

static void add_value(struct buffer *out, const struct json *value)
{
    if (json_is_object(value)) {
        struct names keys = tool_sorted_keys(value);
        add_word(out, 'o', keys.count);
        for (size_t i = 0; i < keys.count; i++) {
            add_text(out, keys.items[i], strlen(keys.items[i]));
            add_value(out, json_member(value, keys.items[i]));
        }
        names_release(&keys);
    } else if (json_is_array(value)) {
        add_word(out, 'a', json_item_count(value));
        for (size_t i = 0; i < json_item_count(value); i++)
            add_value(out, json_item(value, i));
    } else {
        add_scalar(out, json_cell(value));
    }
}

struct digest_text stored_checksum(const struct json *document)
{
    struct buffer canonical = {0};
    struct json_pair uncovered[] = {{.key = "note"}, {.key = "checksum"}};
    struct json *covered = json_changed(document, uncovered, COUNT_OF(uncovered));
    add_value(&canonical, covered);
    free(covered);
    struct digest_text digest = digest_of_bytes(canonical.bytes, canonical.length);
    buffer_release(&canonical);
    return digest;
}
