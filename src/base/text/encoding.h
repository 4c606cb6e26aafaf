/* Text as editors and shells save it, to UTF-8, for inputs and policies alike. */
#ifndef STOCHGATE_BASE_TEXT_ENCODING_H
#define STOCHGATE_BASE_TEXT_ENCODING_H

#include <iconv.h>

#include "base/error.h"
#include "base/text/span.h"

/* No character takes more bytes in any encoding. */
enum { LONGEST_CHARACTER = 4 };

/* Decodes one file, block after block. It starts zeroed. */
struct decoder {
    const struct encoding *encoding; /* NULL until the first block */
    iconv_t converter;               /* NULL until it is needed, which it never is for UTF-8 */
};

/* What to tell the user if `head` starts a kind of file that is known and not text; else NULL. */
const char *encoding_foreign(struct span head);

/* Appends valid UTF-8 to `out`, and takes what it decoded off `bytes`. Unless these are the `last`
 * bytes, it may leave fewer than LONGEST_CHARACTER for the next call. A byte order mark that starts
 * a line is dropped. It fails, naming `path`, only if the system lacks the converter. */
bool decoder_add(struct decoder *decoder, struct span *bytes, bool last, struct buffer *out,
                 const char *path, struct error *error);

void decoder_close(struct decoder *decoder);

#endif
