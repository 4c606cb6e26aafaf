#include "table/request.h"

#include <stdlib.h>

#include "base/memory/memory.h"

const char CELL_NOT_JSON[] = "";

size_t request_add(struct request *request, const char *name, unsigned keep)
{
    size_t index = dictionary_add(&request->names, name, strlen(name));
    if (index == request->column_count)
        ARRAY_APPEND(request->columns, request->column_count)->name = name;
    request->columns[index].keep |= keep;
    return index;
}

struct request request_copy(const struct request *request)
{
    struct request copy = {
        .discover = request->discover, .survey = request->survey, .observer = request->observer};
    for (size_t i = 0; i < request->column_count; i++)
        request_add(&copy, request->columns[i].name, request->columns[i].keep);
    return copy;
}

void request_release(struct request *request)
{
    free(request->columns);
    dictionary_release(&request->names);
    *request = (struct request){0};
}
