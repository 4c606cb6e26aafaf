/* The few conveniences that C11 lacks, as GCC and Clang spell them. */
#ifndef STOCHGATE_BASE_COMPILER_H
#define STOCHGATE_BASE_COMPILER_H

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#define NEVER_NULL __attribute__((returns_nonnull))
/* For the rare branch of a hot function, which then need not make room for its variables. */
#define NOT_INLINE __attribute__((noinline))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif
