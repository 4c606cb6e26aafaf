#include "base/system/parallel.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory/memory.h"

/* macOS gives a thread 512 KiB and musl 128 KiB, too little for deeply nested JSON. */
enum { STACK_SIZE = 8 * 1024 * 1024 };

struct job_queue {
    atomic_size_t next;
    size_t count;
    void (*job)(void *context, size_t index);
    void *context;
};

static void *work(void *argument)
{
    struct job_queue *queue = argument;
    for (size_t index; (index = atomic_fetch_add(&queue->next, 1)) < queue->count;)
        queue->job(queue->context, index);
    return NULL;
}

/* A thread that cannot start leaves its share to the others. */
void parallel_for(size_t count, size_t threads, void (*job)(void *context, size_t index),
                  void *context)
{
    struct job_queue queue = {.count = count, .job = job, .context = context};
    if (threads > count)
        threads = count;
    pthread_t *workers = memory_array(threads, sizeof *workers);
    size_t started = 0;
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) == 0) {
        pthread_attr_setstacksize(&attributes, STACK_SIZE);
        while (started + 1 < threads &&
               !pthread_create(&workers[started], &attributes, work, &queue))
            started++;
        pthread_attr_destroy(&attributes);
    }
    work(&queue);
    while (started)
        pthread_join(workers[--started], NULL);
    free(workers);
}

size_t parallel_processors(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 1 ? (size_t)count : 1;
}
