/* How far a calibration has got, for another thread to show while it runs. */
#ifndef STOCHGATE_CALIBRATE_RESULT_METER_H
#define STOCHGATE_CALIBRATE_RESULT_METER_H

#include <stdatomic.h>
#include <stddef.h>

struct meter {
    _Atomic(const char *) stage; /* a literal, in ASCII */
    atomic_size_t done, total;   /* `total` is 0 where the stage has no steps to count */
};

static inline void meter_start(struct meter *meter, const char *stage, size_t total)
{
    meter->total = meter->done = 0;
    meter->stage = stage;
    meter->total = total;
}

#endif
