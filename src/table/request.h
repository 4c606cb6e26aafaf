/* What the gate needs from the input, so that readers keep nothing else. */
#ifndef STOCHGATE_TABLE_REQUEST_H
#define STOCHGATE_TABLE_REQUEST_H

#include "table/table.h"

/* How a column is kept. With neither bit, only the observer sees it. */
enum { KEEP_NUMBERS = 1, KEEP_LABELS = 2 };

/* A column that the input lacks is no error here: the gate decides what that means. Text in a
 * column kept as numbers is an error. */
struct column_request {
    const char *name; /* matched as by table_find() */
    unsigned keep;
};

struct cell {
    enum cell_type type;
    double number;    /* of CELL_NUMBER; 0 or 1 for CELL_BOOLEAN */
    const char *text; /* as written, unquoted, or the JSON of CELL_NESTED; no NUL ends it */
    size_t length;
};

/* By its address, the `text` of a CELL_MISSING that was to come from inside a text that is not
 * JSON. */
extern const char CELL_NOT_JSON[];

/* Sees each of the candidate's rows as it is read, in order and on one thread. `cells` follows
 * the request's columns and holds only during the call; `place.file` lives as long as the table.
 * Returning false stops the reading. */
struct row_observer {
    bool (*see)(void *context, const struct cell *cells, struct place place, struct error *error);
    void *context;
    /* Unless it is NULL, this comes before each row of a stored file, with the outcomes that were
     * kept with the row, or "". They hold until the row has been seen. */
    void (*recall)(void *context, const char *outcomes);
};

/* A zeroed request asks for nothing. It owns its list, not the names. */
struct request {
    struct column_request *columns;
    size_t column_count;
    bool discover; /* no metric is named: find them, set each column's role, and keep them */
    bool survey;   /* learn every column's name and types, kept or not */
    struct row_observer observer; /* `see` is NULL if there is none */
    struct dictionary names;      /* of the columns, for request_add() */
};

/* Adds the column, or widens how it is kept, and returns its index. */
size_t request_add(struct request *request, const char *name, unsigned keep);

/* A request for the same, which may be added to. */
struct request request_copy(const struct request *request);
void request_release(struct request *request);

#endif
