/* Shows a calibration's meter as a line of progress. It has a thread of its own, since one step of
 * the work may be long. */
#ifndef STOCHGATE_CLI_STEPS_TICKER_H
#define STOCHGATE_CLI_STEPS_TICKER_H

#include <pthread.h>

#include "calibrate/calibrate.h"
#include "cli/steps/console.h"

/* Set `progress` when the command starts, and zero the rest. */
struct ticker {
    struct progress progress;
    struct meter meter;
    bool running;
    pthread_t thread;
    int wake[2]; /* a pipe, which is closed to end the thread */
};

/* Gives the options of a calibration that it shows. Print nothing, and do not move the ticker,
 * until ticker_stop(), which clears the line. */
struct calibrate_options ticker_start(struct ticker *ticker, const struct options *options);
void ticker_stop(struct ticker *ticker);

#endif
