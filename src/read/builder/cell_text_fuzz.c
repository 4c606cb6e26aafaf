/* Any cell has a meaning, and a plain decimal means what strtod says. */
#include "base/fuzz.h"
#include "base/memory/buffer.h"
#include "base/text/number.h"
#include "read/builder/cell_text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct span text = {(const char *)data, size};
    cell_interpret(text, MARK_COMMA);
    struct meaning meaning = cell_interpret(text, MARK_POINT);
    double scanned;
    if (!size || number_scan(text.text, size, &scanned) != size)
        return 0;
    struct buffer copy = {0};
    buffer_add(&copy, data, size);
    double expected = strtod(copy.bytes, NULL);
    buffer_release(&copy);
    if (scanned != expected || meaning.type != CELL_NUMBER || meaning.number != expected)
        abort();
    return 0;
}
