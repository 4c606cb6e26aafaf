/* The JSON of json.h, parsed by jansson. It says what is wrong with a text that json_read()
 * refuses, and the tests hold json_read() to it. */
#ifndef STOCHGATE_READ_JSON_LIBRARY_H
#define STOCHGATE_READ_JSON_LIBRARY_H

#include <jansson.h>

#include "base/error.h"
#include "base/text/span.h"

/* A text from `start` on, with a short `opening` that stands for what came before, so that a fault
 * late in a large document needs no tree of it. Zeroed, it is all of the text. */
struct json_excerpt {
    struct span opening;
    size_t start;
};

/* `text` starts at `place`. NULL on failure, with a message that quotes nothing of the text. */
json_t *json_library_parse(struct span text, struct json_excerpt excerpt, struct place place,
                           struct error *error);

#endif
