/* plain_rows and flat_json must give the table, or the error, that builder_row() does. */
#include "base/fuzz.h"
#include "formats/testing.h"

/* The files of `run` and `record` answer an observer with a note or a refusal. */
static bool may_be_own_format(struct span bytes)
{
    while (bytes.length && !span_starts(bytes, "stochgate"))
        bytes = span_after(bytes, 1);
    return bytes.length > 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct span bytes = {(const char *)data, size};
    if (may_be_own_format(bytes))
        return 0;
    if (!plain_rows_agrees(bytes, false).holds || !plain_rows_agrees(bytes, true).holds)
        abort();
    return 0;
}
