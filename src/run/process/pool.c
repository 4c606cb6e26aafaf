#include "run/process/pool.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "run/process/signals.h"

static const double TICK_SECONDS = 0.25;

struct pool_slot {
    struct process process;
    size_t task;
    bool abandoned;
};

struct pool {
    const struct pool_work *work;
    struct pool_slot *slots;
    struct pollfd *polls; /* PROCESS_STREAMS for each slot */
    /* The open ones of those, and then the signal pipe. poll() refuses a longer list than the limit
     * on open files. */
    struct pollfd *open;
    size_t next, running;
    bool failed;
    struct error *error;
};

static bool is_ending(const struct pool *pool)
{
    return pool->failed || signals_interruption();
}

static void start_tasks(struct pool *pool)
{
    const struct pool_work *work = pool->work;
    for (size_t i = 0; i < work->width && pool->next < work->count && !is_ending(pool); i++) {
        struct pool_slot *slot = &pool->slots[i];
        if (slot->process.id)
            continue;
        slot->task = pool->next++;
        struct process_config config = work->prepare(work->context, slot->task);
        pool->failed = !process_start(&slot->process, &config, pool->error);
        pool->running += !pool->failed;
    }
}

static void abandon_tasks(struct pool *pool)
{
    for (struct pool_slot *slot = pool->slots; slot < pool->slots + pool->work->width; slot++) {
        slot->abandoned = true;
        if (slot->process.id)
            process_stop(&slot->process, CAUSE_SIGNAL);
    }
}

static int milliseconds_to_wait(const struct pool *pool)
{
    double now = clock_seconds(), seconds = TICK_SECONDS;
    for (size_t i = 0; i < pool->work->width; i++)
        if (pool->slots[i].process.id)
            seconds = fmin(seconds, pool->slots[i].process.deadline - now);
    return (int)ceil(1000 * fmax(seconds, 0));
}

static void wait_for_events(struct pool *pool)
{
    size_t total = pool->work->width * PROCESS_STREAMS, count = 0;
    for (size_t i = 0; i < pool->work->width; i++)
        process_prepare_poll(&pool->slots[i].process, pool->polls + i * PROCESS_STREAMS);
    for (size_t i = 0; i < total; i++)
        if (pool->polls[i].fd >= 0)
            pool->open[count++] = pool->polls[i];
    pool->open[count] = (struct pollfd){.fd = signals_descriptor(), .events = POLLIN};
    if (poll(pool->open, (nfds_t)count + 1, milliseconds_to_wait(pool)) < 0 ||
        pool->open[count].revents)
        signals_clear();
    for (size_t i = total; i-- > 0;)
        if (pool->polls[i].fd >= 0)
            pool->polls[i].revents = pool->open[--count].revents;
}

static void advance_tasks(struct pool *pool)
{
    const struct pool_work *work = pool->work;
    for (size_t i = 0; i < work->width; i++) {
        struct pool_slot *slot = &pool->slots[i];
        struct process_end end;
        if (!slot->process.id ||
            !process_advance(&slot->process, pool->polls + i * PROCESS_STREAMS, &end))
            continue;
        pool->running--;
        if (!slot->abandoned && !pool->failed)
            pool->failed = !work->finish(work->context, slot->task, &end, pool->error);
    }
}

bool pool_run(const struct pool_work *work, struct error *error)
{
    struct pool pool = {
        .work = work,
        .slots = memory_zeroed(work->width, sizeof *pool.slots),
        .polls = memory_zeroed(work->width * PROCESS_STREAMS, sizeof *pool.polls),
        .open = memory_zeroed(work->width * PROCESS_STREAMS + 1, sizeof *pool.open),
        .error = error,
    };
    for (start_tasks(&pool); pool.running; start_tasks(&pool)) {
        if (is_ending(&pool))
            abandon_tasks(&pool);
        wait_for_events(&pool);
        advance_tasks(&pool);
        work->tick(work->context);
    }
    for (size_t i = 0; i < work->width; i++)
        process_release(&pool.slots[i].process);
    free(pool.slots);
    free(pool.polls);
    free(pool.open);
    return !pool.failed;
}
