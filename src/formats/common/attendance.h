/* A run that crashed or stopped early lacks its later tests or benchmarks. Among several files the
 * other runs still give them values, so nothing else would show the loss. */
#ifndef STOCHGATE_FORMATS_COMMON_ATTENDANCE_H
#define STOCHGATE_FORMATS_COMMON_ATTENDANCE_H

#include "formats/common/format.h"

/* Adds an omission if some of the candidate's names are in fewer of its files than others are, and
 * were not so in the baseline. Files may also be parts of a run, so their number says nothing. */
void attendance_check(const struct sides *sides);

#endif
