/* The byte that starts a JSON value. value.h has its getters, and layout.h says what follows it. */
#ifndef STOCHGATE_READ_JSON_TAG_H
#define STOCHGATE_READ_JSON_TAG_H

#include <jansson.h>

struct json {
    unsigned char type; /* a json_type */
};

#endif
