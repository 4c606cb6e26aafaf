/* Takes 2 x 1M numbers of 17 digits, as Python and JavaScript print them, from 0.39 CPU seconds
 * with strtod() to 0.18, by one division in 128 bits. */
#ifndef STOCHGATE_BASE_FAST_DECIMAL_H
#define STOCHGATE_BASE_FAST_DECIMAL_H

#include <float.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>

/* digits / 10^places, correctly rounded; or NaN, and the caller must use strtod(). If a double
 * holds both exactly, they are divided as doubles. Otherwise the quotient by 5^places has over 60
 * bits, of which the last records any remainder, so it rounds as the exact one would. */
static inline double decimal_value(uint64_t digits, size_t places)
{
#ifdef __SIZEOF_INT128__
    enum { LARGEST_POWER_OF_FIVE = 27, TOP_BIT = 63 };
    __extension__ typedef unsigned __int128 wide;
    if (places <= LARGEST_POWER_OF_FIVE) {
        uint64_t divisor = 1;
        for (size_t i = 0; i < places; i++)
            divisor *= 5;
        if (!digits || !((digits | divisor) >> DBL_MANT_DIG))
            return (double)digits / ((double)divisor * (1 << places));
        int up = __builtin_clzll(digits), down = __builtin_clzll(divisor);
        wide dividend = (wide)(digits << up) << TOP_BIT;
        divisor <<= down;
        uint64_t quotient = (uint64_t)(dividend / divisor);
        quotient |= (wide)quotient * divisor != dividend;
        return ldexp((double)quotient, down - up - TOP_BIT - (int)places);
    }
#endif
    return NAN;
}

#endif
