/* json_read() must accept, refuse and read exactly what jansson does. */
#include "base/fuzz.h"
#include "read/json/testing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bool accepted;
    if (!reader_agrees((struct span){(const char *)data, size}, &accepted))
        abort();
    return 0;
}
