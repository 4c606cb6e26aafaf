#include "run/process/pool.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory/memory.h"
#include "run/process/signals.h"

static const double TICK_SECONDS = 0.25;

struct pool_slot {
    struct process process;
    struct run *run;
    struct pollfd *polls; /* its part of the pool's */
};

struct pool {
    const struct pool_work *work;
    struct pool_slot *slots;
    struct pollfd *polls; /* open pipes only: poll() refuses more than the limit on open files */
    size_t next, running;
    bool failed, abandoned;
    struct error *error;
};

static bool is_ending(const struct pool *pool)
{
    return pool->failed || signals_interruption();
}

static void start_runs(struct pool *pool)
{
    const struct pool_work *work = pool->work;
    for (size_t i = 0; i < work->width && pool->next < work->count && !is_ending(pool); i++) {
        struct pool_slot *slot = &pool->slots[i];
        if (slot->process.id)
            continue;
        slot->run = &work->schedule->runs[work->indexes[pool->next++]];
        if (!work->may_start(work->context, slot->run)) {
            pool->next = work->count;
            return;
        }
        struct process_config config = launcher_prepare(work->launcher, slot->run);
        pool->failed = !process_start(&slot->process, &config, pool->error);
        pool->running += !pool->failed;
    }
}

static void wait_for_events(struct pool *pool)
{
    double now = clock_seconds(), seconds = TICK_SECONDS;
    size_t count = 0;
    for (struct pool_slot *slot = pool->slots; slot < pool->slots + pool->work->width; slot++) {
        if (!slot->process.id)
            continue;
        if (pool->abandoned)
            process_stop(&slot->process, CAUSE_SIGNAL);
        seconds = fmin(seconds, slot->process.deadline - now);
        slot->polls = pool->polls + count;
        count += process_prepare_poll(&slot->process, slot->polls);
    }
    signals_poll(pool->polls, count, (int)ceil(1000 * fmax(seconds, 0)));
}

static void advance_runs(struct pool *pool)
{
    const struct pool_work *work = pool->work;
    for (size_t i = 0; i < work->width; i++) {
        struct pool_slot *slot = &pool->slots[i];
        struct process_end end;
        if (!slot->process.id || !process_advance(&slot->process, slot->polls, &end))
            continue;
        pool->running--;
        if (!pool->abandoned && !pool->failed)
            pool->failed = !work->finish(work->context, slot->run, &end, pool->error);
        process_release(&slot->process);
    }
}

bool pool_run(const struct pool_work *work, struct error *error)
{
    struct pool pool = {
        .work = work,
        .slots = memory_zeroed(work->width, sizeof *pool.slots),
        .polls = memory_zeroed(work->width * PROCESS_STREAMS + 1, sizeof *pool.polls),
        .error = error,
    };
    for (start_runs(&pool); pool.running; start_runs(&pool)) {
        pool.abandoned = is_ending(&pool);
        wait_for_events(&pool);
        advance_runs(&pool);
        work->tick(work->tick_context);
    }
    free(pool.slots);
    free(pool.polls);
    return !pool.failed;
}
