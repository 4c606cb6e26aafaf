/* Text as editors and shells save it, to UTF-8. */
#ifndef STOCHGATE_BASE_TEXT_ENCODING_H
#define STOCHGATE_BASE_TEXT_ENCODING_H

#include "base/memory/buffer.h"
#include "base/text/span.h"

/* `width` is the bytes in a code unit: 1 for UTF-8 or Windows-1252, else 2 or 4. */
struct encoding {
    size_t width;
    bool big_endian;
};

/* No character takes more bytes in any encoding. */
enum { LONGEST_CHARACTER = 4 };

/* By the byte order mark, or else by where the zero bytes fall. */
struct encoding encoding_detect(struct span head);

/* What to tell the user if `head` starts a kind of file that is known and not text; else NULL. */
const char *encoding_foreign(struct span head);

/* Appends valid UTF-8 to `out`, and takes what it decoded off `bytes`. Unless these are the `last`
 * bytes, it may leave fewer than LONGEST_CHARACTER. A byte that is not UTF-8 is Windows-1252. A
 * byte order mark that starts a line is dropped. Returns false at a NUL, which no text holds. */
bool encoding_decode(struct encoding encoding, struct span *bytes, bool last, struct buffer *out);

#endif
