/* Reads the two sides at once, each shard after shard into its own builder. */
#include "formats/input.h"

#include <pthread.h>
#include <stdatomic.h>
#include <zlib.h>

#include "base/system/parallel.h"
#include "formats/input_files.h"
#include "formats/reconcile.h"
#include "read/builder/find_metrics.h"
#include "read/builder/table_builder_private.h"
#include "read/stream/limits.h"

/* Some tens of milliseconds of reading. */
enum { PROGRESS_STEP = 8 * MEBIBYTE };

struct fingerprint {
    uint64_t size, checksum;
};

struct side {
    struct job *job;
    struct shards shards;
    const struct input_text *held; /* read instead of shards, or NULL */
    struct table_builder builder;
    struct fingerprint fingerprint; /* of the shard being read */
    struct dictionary fingerprints;
    struct names originals; /* the first shard with each fingerprint */
    struct error error;
    bool failed;
};

struct job {
    const struct input_options *options;
    const struct format *format;
    struct side sides[SIDE_COUNT];
    size_t side_count;
    atomic_bool first_failed; /* the first side's error wins, so the second may as well stop */
    pthread_mutex_t progress_lock;
    uint64_t bytes_read, total;
};

static void report_progress(struct job *job, size_t size)
{
    const struct input_progress *progress = &job->options->progress;
    pthread_mutex_lock(&job->progress_lock);
    uint64_t steps = job->bytes_read / PROGRESS_STEP;
    job->bytes_read += size;
    if (job->bytes_read / PROGRESS_STEP > steps)
        progress->show(progress->context, job->bytes_read, job->total);
    pthread_mutex_unlock(&job->progress_lock);
}

static bool see_block(void *context, struct span block)
{
    struct side *side = context;
    side->fingerprint.size += block.length;
    if (side->shards.count > 1)
        side->fingerprint.checksum =
            crc32((uLong)side->fingerprint.checksum, (const Bytef *)block.text, (uInt)block.length);
    if (side->job->options->progress.show)
        report_progress(side->job, block.length);
    return !atomic_load(&side->job->first_failed);
}

/* Two honest runs of a deterministic job are alike too, so a copy is only pointed out. */
static void notice_copy(struct side *side, const struct shard *shard)
{
    uint32_t code =
        dictionary_add(&side->fingerprints, &side->fingerprint, sizeof side->fingerprint);
    if (code == side->originals.count)
        names_add(&side->originals, shard->name);
    else
        builder_note(&side->builder,
                     "%s has the same content as %s; if it is a copy, remove it, or its rows count "
                     "twice",
                     shard->name, side->originals.items[code]);
}

static bool read_shard(struct side *side, const struct shard *shard)
{
    struct reading reading = {.path = shard->name,
                              .builder = &side->builder,
                              .error = &side->error,
                              .rows = side->job->options->rows};
    if (shard->directory_format)
        return format_read(shard->directory_format, &reading, shard->label);
    struct byte_stream *stream = stream_open(
        shard->path, shard->name, (struct stream_watcher){see_block, side}, &side->error);
    if (!stream)
        return false;
    struct text_window window;
    window_start(&window, stream, shard->name);
    reading.window = &window;
    side->fingerprint = (struct fingerprint){0};
    bool sound = format_read(side->job->format, &reading, shard->label);
    window_close(&window);
    notice_copy(side, shard);
    return sound;
}

static bool read_held(struct side *side)
{
    const char *name = side->held->name;
    struct text_window window;
    window_start(&window, stream_of(side->held->bytes, name), name);
    struct reading reading = {
        .path = name, .window = &window, .builder = &side->builder, .error = &side->error};
    bool sound = format_read(NULL, &reading, name);
    window_close(&window);
    return sound;
}

static void read_side(void *context, size_t index)
{
    struct job *job = context;
    struct side *side = &job->sides[index];
    side->failed = side->held && !read_held(side);
    for (size_t i = 0; i < side->shards.count && !side->failed; i++)
        side->failed = !read_shard(side, &side->shards.items[i]);
    if (side->failed && index == 0)
        atomic_store(&job->first_failed, true);
}

static bool find_format(struct job *job, struct error *error)
{
    const char *name = job->options->format;
    struct names names = {0};
    for (size_t i = 0; name && format_at(i); i++) {
        names_add(&names, format_at(i)->name);
        if (name_same(format_at(i)->name, name))
            job->format = format_at(i);
    }
    if (name && !job->format) {
        error_format(error, (struct place){.file = "--input-format"}, "'%s' is unknown", name);
        error_suggest(error, name, "formats", names.items, names.count);
    }
    names_release(&names);
    return !name || job->format;
}

static size_t count_stdin(const struct names *paths)
{
    size_t count = 0;
    for (size_t i = 0; i < paths->count; i++)
        count += strcmp(paths->items[i], "-") == 0;
    return count;
}

static bool check_paths(const struct input_options *options, struct error *error)
{
    if (!options->candidate.count && !options->held.name)
        return error_set(error, "there are no samples to read; name a file");
    if (count_stdin(&options->baseline) + count_stdin(&options->candidate) > 1)
        return error_set(error, "standard input can be read only once; give '-' once, and a file "
                                "or <(command) for the rest");
    return true;
}

static bool add_side(struct job *job, const struct names *paths, const struct request *request,
                     struct table *const tables[SIDE_COUNT])
{
    struct side *side = &job->sides[job->side_count++];
    side->job = job;
    side->held = tables[1] && job->options->held.name ? &job->options->held : NULL;
    side->failed = !builder_start(&side->builder, job->options, request, tables, &side->error) ||
                   (!side->held && !shards_find(&side->shards, paths, job->format, &side->error));
    for (size_t i = 0; i < side->shards.count; i++)
        job->total += side->shards.items[i].size;
    return !side->failed;
}

static bool sizes_are_known(const struct job *job)
{
    for (size_t side = 0; side < job->side_count; side++)
        for (size_t i = 0; i < job->sides[side].shards.count; i++)
            if (!job->sides[side].shards.items[i].size)
                return false;
    return true;
}

static const struct side *first_failure(const struct job *job)
{
    for (size_t i = 0; i < job->side_count; i++)
        if (job->sides[i].failed)
            return &job->sides[i];
    return NULL;
}

static void read_sides(struct job *job)
{
    if (!sizes_are_known(job))
        job->total = 0;
    /* jansson seeds its hash function on first use, which two threads must not race to do. */
    json_object_seed(0);
    parallel_for(job->side_count, job->options->threads, read_side, job);
    for (size_t i = 0; i < job->side_count && !first_failure(job); i++)
        job->sides[i].failed = !find_metrics(
            &job->sides[i].builder, job->side_count > 1 ? &job->sides[1 - i].builder : NULL);
    for (size_t i = 0; i < job->side_count && !first_failure(job); i++)
        job->sides[i].failed = !builder_finish(&job->sides[i].builder);
}

static void release_job(struct job *job)
{
    for (size_t i = 0; i < job->side_count; i++) {
        builder_release(&job->sides[i].builder);
        shards_release(&job->sides[i].shards);
        dictionary_release(&job->sides[i].fingerprints);
        names_release(&job->sides[i].originals);
    }
    pthread_mutex_destroy(&job->progress_lock);
}

bool input_read(const struct input_options *options, const struct request *request,
                struct table *baseline, struct table *candidate, struct error *error)
{
    struct job job = {.options = options, .progress_lock = PTHREAD_MUTEX_INITIALIZER};
    if (!check_paths(options, error) || !find_format(&job, error))
        return false;
    struct table *first[] = {baseline, NULL},
                 *last[] = {options->split ? baseline : NULL, candidate};
    bool has_baseline = options->baseline.count && !options->split;
    if ((!has_baseline || add_side(&job, &options->baseline, request, first)) &&
        add_side(&job, &options->candidate, request, last))
        read_sides(&job);
    const struct side *failure = first_failure(&job);
    if (failure)
        *error = failure->error;
    release_job(&job);
    return !failure && tools_reconcile(options, baseline, candidate, error);
}
