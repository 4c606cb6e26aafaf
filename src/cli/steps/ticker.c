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
static void start_thread(struct ticker *ticker)
{
    if (!ticker->progress.wanted || pipe(ticker->wake) != 0)
        return;
    ticker->running = pthread_create(&ticker->thread, NULL, tick, ticker) == 0;
    for (size_t i = 0; !ticker->running && i < COUNT_OF(ticker->wake); i++)
        close(ticker->wake[i]);
}

struct calibrate_options ticker_start(struct ticker *ticker, const struct options *options)
{
    meter_start(&ticker->meter, "measuring the noise", 0);
    start_thread(ticker);
    return (struct calibrate_options){
        .seed = options->seed, .threads = (size_t)options->threads, .meter = &ticker->meter};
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
