/* Numbers as people read them, the same in every message and report. Results are ASCII but for a
 * user's unit. NaN gives "-", and an infinite bound "inf" with its sign. */
#ifndef STOCHGATE_BASE_TEXT_QUANTITY_H
#define STOCHGATE_BASE_TEXT_QUANTITY_H

#include <stdbool.h>

#include "base/text/number.h"

/* The unit of a rate: 0.95 reads "95%", and a difference of 0.02 reads "2pp". */
#define UNIT_RATE "rate"

/* Four significant digits, in the multiple of `unit` that reads best: "41.2 ms". A NULL unit
 * gives the bare number. */
struct number_text quantity_value(double value, const char *unit);

/* The size of a change, without a sign: "30.8%" if relative, else "1.5 ms" or "2pp". */
struct number_text quantity_size(double change, bool relative, const char *unit);

/* The same with its sign: "+30.8%". */
struct number_text quantity_change(double change, bool relative, const char *unit);

/* A value or a size, with more digits where it would else read the same as the number beside it:
 * "100.03" beside 100, and "5.004%" beside a limit of 5%. That number may be NaN. */
struct number_text quantity_value_beside(double value, double other, const char *unit);
struct number_text quantity_size_beside(double change, double limit, bool relative,
                                        const char *unit);

/* A size with the sign of the change, unless it reads as zero. */
struct number_text quantity_signed(double change, struct number_text size);

/* Two significant digits, or "<1e-300" for a p-value that underflowed. */
struct number_text quantity_p(double p);

#endif
