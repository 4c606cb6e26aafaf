/* Reads the two sides at once, each shard after shard into its own builder. */
#include "formats/input.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/memory/memory.h"
#include "base/system/parallel.h"
#include "formats/detect.h"
#include "formats/input_files.h"
#include "read/stream/limits.h"

/* Some tens of milliseconds of reading. */
enum { PROGRESS_STEP = 8 * MEBIBYTE };

struct fingerprint {
    uint64_t size, checksum;
};

struct side {
    struct job *job;
    struct shards shards;
    struct table_builder *builder;
    void **states;                  /* each format's `side_state`, by its index in the registry */
    struct fingerprint fingerprint; /* of the shard being read */
    struct dictionary fingerprints;
    struct names originals; /* the first shard with each fingerprint */
    struct error error;
    bool failed;
};

struct job {
    const struct input_options *options;
    const struct request *request;
    const struct format *format; /* NULL unless --input-format names one */
    size_t format_count;
    struct side sides[SIDE_COUNT];
    size_t side_count;
    atomic_bool first_failed; /* only the first side's error is reported, so the second stops */
    pthread_mutex_t progress_lock;
    uint64_t bytes_read, total;
};

static const struct format *registered(const struct job *job, size_t index)
{
    return format_at(job->options->extra_formats, index);
}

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
        builder_note(side->builder,
                     "%s has the same content as %s; if it is a copy, remove it, or its rows count "
                     "twice",
                     shard->name, side->originals.items[code]);
}

static bool read_rows(struct side *side, const struct format *format, struct reading *reading,
                      const char *label)
{
    if (reading->rows && format != &json_format)
        return reading_fail(reading, 0, "--rows is for the format json, not %s", format->name);
    for (size_t i = 0; i < side->job->format_count; i++)
        if (registered(side->job, i) == format)
            reading->side_state = side->states[i];
    builder_add_file(side->builder, reading->path, format->name, label);
    bool (*read)(struct reading *) = reading->window   ? format->read
                                     : reading->stream ? format->read_bytes
                                                       : format->read_directory;
    if (!read(reading) || builder_has_failed(side->builder))
        return false;
    return builder_file_rows(side->builder) ||
           reading_fail(reading, 0,
                        "read as %s, it has no rows of data; check the step that wrote it",
                        format->name);
}

/* Closes the stream. If the text could not be read, that error replaces the format's. */
static bool read_stream(struct side *side, const struct format *named, struct reading *reading,
                        const char *label)
{
    struct text_window window = {0};
    reading->forced = named != NULL;
    const struct format *format =
        format_detect(reading, &window, named, side->job->options->extra_formats);
    bool sound = format && read_rows(side, format, reading, label) && !window.failed;
    if (window.failed)
        side->error = window.error;
    json_decref(reading->first);
    json_decref(reading->document);
    if (reading->window)
        window_close(&window);
    else
        stream_close(reading->stream);
    return sound;
}

static bool read_shard(struct side *side, const struct shard *shard)
{
    struct reading reading = {.path = shard->name,
                              .builder = side->builder,
                              .request = side->job->request,
                              .error = &side->error,
                              .rows = shard->bytes ? NULL : side->job->options->rows};
    if (shard->directory_format)
        return read_rows(side, shard->directory_format, &reading, shard->label);
    side->fingerprint = (struct fingerprint){0};
    reading.stream = shard->bytes
                         ? stream_of(*shard->bytes, shard->name)
                         : stream_open(shard->path, shard->name,
                                       (struct stream_watcher){see_block, side}, &side->error);
    bool sound = reading.stream &&
                 read_stream(side, shard->bytes ? NULL : side->job->format, &reading, shard->label);
    if (sound)
        notice_copy(side, shard);
    return sound;
}

static void read_side(void *context, size_t index)
{
    struct job *job = context;
    struct side *side = &job->sides[index];
    for (size_t i = 0; i < side->shards.count && !side->failed; i++)
        side->failed = !read_shard(side, &side->shards.items[i]);
    if (side->failed && index == 0)
        atomic_store(&job->first_failed, true);
}

const char *input_format_name(const struct format *const *extra_formats, size_t index)
{
    const struct format *format = format_at(extra_formats, index);
    return format ? format->name : NULL;
}

static bool find_format(struct job *job, struct error *error)
{
    const char *name = job->options->format;
    struct names names = {0};
    for (const struct format *format; (format = registered(job, names.count));) {
        names_add(&names, format->name);
        if (name && name_same(format->name, name))
            job->format = format;
    }
    job->format_count = names.count;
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

static bool add_side(struct job *job, const struct names *paths,
                     struct table *const tables[SIDE_COUNT])
{
    const struct input_options *options = job->options;
    const struct input_text *held = &options->held;
    struct side *side = &job->sides[job->side_count++];
    side->job = job;
    side->builder = builder_create(job->request, tables, &side->error);
    side->states = memory_zeroed(job->format_count, sizeof *side->states);
    for (size_t i = 0; i < job->format_count; i++)
        if (registered(job, i)->side_state_size)
            side->states[i] = memory_zeroed(1, registered(job, i)->side_state_size);
    side->failed = !builder_select(side->builder, &options->where, options->split_by);
    if (tables[1] && held->name)
        *ARRAY_APPEND(side->shards.items, side->shards.count) =
            (struct shard){.bytes = &held->bytes, .name = held->name, .label = held->name};
    else if (!side->failed)
        side->failed =
            !shards_find(&side->shards, paths, job->format, options->extra_formats, &side->error);
    return !side->failed;
}

/* Of the files to read; 0 if any size is unknown. */
static uint64_t total_size(const struct job *job)
{
    uint64_t total = 0;
    for (const struct side *side = job->sides; side < job->sides + job->side_count; side++) {
        for (size_t i = 0; i < side->shards.count; i++) {
            if (!side->shards.items[i].size && !side->shards.items[i].bytes)
                return 0;
            total += side->shards.items[i].size;
        }
    }
    return total;
}

static bool finish_side(struct side *side)
{
    for (size_t i = 0; i < side->job->format_count; i++)
        if (side->states[i] && !registered(side->job, i)->check_side(side->states[i], &side->error))
            return false;
    return builder_finish(side->builder);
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
    job->total = total_size(job);
    /* jansson seeds its hash function on first use, which two threads must not race to do. */
    json_object_seed(0);
    parallel_for(job->side_count, job->options->threads, read_side, job);
    for (size_t i = 0; i < job->side_count && !first_failure(job); i++)
        job->sides[i].failed =
            !builder_find_metrics(job->sides[i].builder, job->sides[1 - i].builder);
    for (size_t i = 0; i < job->side_count && !first_failure(job); i++)
        job->sides[i].failed = !finish_side(&job->sides[i]);
}

static void release_side(struct side *side)
{
    for (size_t i = 0; i < side->job->format_count; i++) {
        if (side->states[i])
            registered(side->job, i)->release_side(side->states[i]);
        free(side->states[i]);
    }
    free(side->states);
    builder_free(side->builder);
    shards_release(&side->shards);
    dictionary_release(&side->fingerprints);
    names_release(&side->originals);
}

static bool has_format(const struct table *table, const struct format *format)
{
    for (size_t i = 0; i < table->file_count; i++)
        if (strcmp(table->files[i].format, format->name) == 0)
            return true;
    return false;
}

static bool reconcile(const struct job *job, const struct sides *sides)
{
    struct table *baseline = sides->tables[0], *candidate = sides->tables[1];
    for (size_t i = 0; i < job->format_count; i++) {
        const struct format *format = registered(job, i);
        if (!has_format(baseline, format) && !has_format(candidate, format))
            continue;
        if (format->reconcile || format->join_hint)
            baseline->defaults.join_hint = candidate->defaults.join_hint = format->join_hint;
        if (format->reconcile && !format->reconcile(sides))
            return false;
    }
    return true;
}

bool input_read(const struct input_options *options, const struct request *request,
                struct table *baseline, struct table *candidate, struct error *error)
{
    struct job job = {
        .options = options, .request = request, .progress_lock = PTHREAD_MUTEX_INITIALIZER};
    if (!check_paths(options, error) || !find_format(&job, error))
        return false;
    struct table *first[] = {baseline, NULL},
                 *last[] = {options->split ? baseline : NULL, candidate};
    bool has_baseline = options->baseline.count && !options->split;
    if ((!has_baseline || add_side(&job, &options->baseline, first)) &&
        add_side(&job, &options->candidate, last))
        read_sides(&job);
    const struct side *failure = first_failure(&job);
    if (failure)
        *error = failure->error;
    for (size_t i = 0; i < job.side_count; i++)
        release_side(&job.sides[i]);
    pthread_mutex_destroy(&job.progress_lock);
    struct sides sides = {{baseline, candidate}, options->split, options->ignore_procs, error};
    return !failure && reconcile(&job, &sides);
}
