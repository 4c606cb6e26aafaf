#include "cli/steps/ticker.h"

#include <poll.h>
#include <unistd.h>

enum { TICK_MILLISECONDS = 100 };

static void *tick(void *context)
{
    struct ticker *ticker = context;
    struct pollfd wake = {.fd = ticker->wake[0], .events = POLLIN};
    do {
        const char *stage = ticker->meter.stage;
        size_t done = ticker->meter.done, total = ticker->meter.total;
        if (total)
            progress_show(&ticker->progress, "%s: %zu of %zu", stage, done, total);
        else
            progress_show(&ticker->progress, "%s", stage);
    } while (poll(&wake, 1, TICK_MILLISECONDS) == 0);
    return NULL;
}

/* Without a pipe or a thread, the work goes on unseen. */
void ticker_start(struct ticker *ticker)
{
    meter_start(&ticker->meter, "measuring the noise", 0);
    if (!ticker->progress.wanted || pipe(ticker->wake) != 0)
        return;
    ticker->running = pthread_create(&ticker->thread, NULL, tick, ticker) == 0;
    for (size_t i = 0; !ticker->running && i < COUNT_OF(ticker->wake); i++)
        close(ticker->wake[i]);
}

void ticker_stop(struct ticker *ticker)
{
    if (!ticker->running)
        return;
    close(ticker->wake[1]);
    pthread_join(ticker->thread, NULL);
    close(ticker->wake[0]);
    ticker->running = false;
    progress_clear(&ticker->progress);
}
