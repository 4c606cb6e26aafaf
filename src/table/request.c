#include "table/request.h"

#include <stdlib.h>

#include "base/memory/memory.h"

const char CELL_NOT_JSON[] = "";

size_t request_add(struct request *request, const char *name, unsigned keep)
{
    size_t index = 0;
    while (index < request->column_count && strcmp(request->columns[index].name, name) != 0)
        index++;
    if (index == request->column_count)
        ARRAY_APPEND(request->columns, request->column_count)->name = name;
    request->columns[index].keep |= keep;
    return index;
}

void request_release(struct request *request)
{
    free(request->columns);
    *request = (struct request){0};
}
