/* The tokenizer's fast path must split lines as its general one does. */
#include "base/fuzz.h"
#include "formats/testing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (const char *delimiter = ",\t "; *delimiter; delimiter++)
        if (!csv_agrees((struct span){(const char *)data, size}, *delimiter))
            abort();
    return 0;
}
