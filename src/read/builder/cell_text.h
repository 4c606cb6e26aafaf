/* What a cell means, as people write cells: 1.5, 1 234,5, 12 ms, 95%, TRUE, NA. */
#ifndef STOCHGATE_READ_BUILDER_CELL_TEXT_H
#define STOCHGATE_READ_BUILDER_CELL_TEXT_H

#include "base/text/span.h"
#include "table/request.h"

/* Which of '.' and ',' starts the fraction. It matters only for cells such as 1,234 and 1.234. */
enum decimal_mark { MARK_UNKNOWN, MARK_POINT, MARK_COMMA };

struct meaning {
    enum cell_type type;
    double number;          /* may be infinite */
    const char *unit;       /* a static string, or NULL */
    enum decimal_mark mark; /* what this cell alone proves */
    bool percent;
    bool ambiguous; /* text such as 1,234 that a known mark would make a number */
};

/* With MARK_UNKNOWN, 1.234 has a fraction and 1,234 is ambiguous. */
struct meaning cell_interpret(struct span text, enum decimal_mark mark);

/* Whether the text starts with the like of #DIV/0!, which is a cell and not a comment. */
bool cell_is_spreadsheet_error(struct span text);

/* Whether numbers under this name plainly measure nothing: id, seed, timestamp and the like. */
bool name_is_identifier(const char *name);

/* Whether a column of this name usually tells runs apart, as `seed` and `run_id` do. */
bool name_is_run(const char *name);

static inline struct span cell_span(const struct cell *cell)
{
    return (struct span){cell->text, cell->length};
}

static inline struct cell cell_of_text(struct span text)
{
    return (struct cell){.type = CELL_TEXT, .text = text.text, .length = text.length};
}

/* A cell, shortened for a message. */
struct excerpt {
    char text[192];
};

struct excerpt cell_excerpt(struct span text);

#endif
