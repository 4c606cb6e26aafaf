/* The scanner must accept, refuse and read exactly what jansson does. */
#include "base/fuzz.h"
#include "formats/testing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!scanner_agrees((struct span){(const char *)data, size}).holds)
        abort();
    return 0;
}
