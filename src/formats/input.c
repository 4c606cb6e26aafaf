/* Reads the two sides at once, each file after file into its own builder. */
#include "formats/input.h"

#include <pthread.h>
#include <stdatomic.h>
#include <zlib.h>

#include "base/system/parallel.h"
#include "formats/common/attendance.h"
#include "formats/input_files.h"
#include "formats/secrets.h"
#include "read/json/flatten.h"
#include "read/stream/limits.h"

/* Some tens of milliseconds of reading. */
enum { PROGRESS_STEP = 8 * MEBIBYTE };

/* Fewer bytes are read in less time than it takes to start a thread. */
enum { FEWEST_BYTES_FOR_THREADS = 32 * 1024 };

struct file_content {
    uint64_t size, checksum;
};

struct side_reader {
    struct input_reader *reader;
    struct input_files files;
    struct table_builder *builder;
    void **states;               /* each format's `side_state`, by its index in the registry */
    struct file_content content; /* of the file being read */
    struct dictionary contents;
    struct names originals; /* the first file with each content */
    struct arena scratch;   /* of the file being read */
    struct error error;
    bool failed;
};

struct input_reader {
    const struct input_options *options;
    const struct request *request;
    const struct format *format; /* NULL unless --input-format names one */
    size_t format_count;
    struct side_reader sides[SIDE_COUNT];
    size_t side_count;
    atomic_bool first_failed; /* only the first side's error is reported, so the second stops */
    pthread_mutex_t progress_lock;
    uint64_t bytes_read, total;
};

static const struct format *registered(const struct input_reader *reader, size_t index)
{
    return format_at(reader->options->extra_formats, index);
}

static bool see_block(void *context, struct span block)
{
    struct side_reader *side = context;
    side->content.size += block.length;
    if (side->files.count > 1)
        side->content.checksum =
            crc32((uLong)side->content.checksum, (const Bytef *)block.text, (uInt)block.length);
    struct input_reader *reader = side->reader;
    const struct input_progress *progress = &reader->options->progress;
    pthread_mutex_lock(&reader->progress_lock);
    uint64_t steps = reader->bytes_read / PROGRESS_STEP;
    reader->bytes_read += block.length;
    if (progress->show && reader->bytes_read / PROGRESS_STEP > steps)
        progress->show(progress->context, reader->bytes_read, reader->total);
    pthread_mutex_unlock(&reader->progress_lock);
    return !atomic_load(&reader->first_failed);
}

static bool read_rows(struct side_reader *side, const struct format *format,
                      struct reading *reading, const char *label)
{
    if (reading->rows && format != &json_format)
        return reading_fail(reading, 0, "--rows is for the format json, not %s", format->name);
    for (size_t i = 0; i < side->reader->format_count; i++)
        if (registered(side->reader, i) == format)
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

static void close_reading(struct reading *reading)
{
    reading_release_json(reading);
    if (reading->window)
        window_close(reading->window);
    else
        stream_close(reading->stream);
}

const char *input_detect(const struct input_text *text, struct error *error)
{
    struct text_window window = {0};
    struct arena arena = {0};
    struct reading reading = {.path = text->name,
                              .stream = stream_of(text->bytes, text->name),
                              .request = &(struct request){0},
                              .error = error,
                              .arena = &arena};
    const struct format *format = format_detect(&reading, &window, NULL);
    if (window.failed)
        *error = window.error;
    const char *name = format && !window.failed ? format->name : NULL;
    close_reading(&reading);
    arena_release(&arena);
    return name;
}

/* Closes the stream. If the text could not be read, that error replaces the format's. */
static bool read_stream(struct side_reader *side, struct reading *reading, const char *label)
{
    struct text_window window = {0};
    const struct format *format = format_detect(reading, &window, side->files.extra);
    bool sound = format && read_rows(side, format, reading, label) && !window.failed;
    if (window.failed)
        side->error = window.error;
    close_reading(reading);
    return sound;
}

static bool read_file(struct side_reader *side, const struct input_file *file)
{
    const struct input_options *options = side->reader->options;
    bool described = !file->bytes || options->one_run;
    struct reading reading = {.path = file->name,
                              .label = file->label,
                              .builder = side->builder,
                              .request = side->reader->request,
                              .error = &side->error,
                              .arena = &side->scratch,
                              .unredacted = file->bytes && options->held.unredacted,
                              .one_run = options->one_run,
                              .named = described ? side->files.format : NULL,
                              .rows = described ? options->rows : NULL};
    if (file->directory_format)
        return read_rows(side, file->directory_format, &reading, file->label);
    side->content = (struct file_content){0};
    reading.stream = file->bytes
                         ? stream_of(*file->bytes, file->name)
                         : stream_open(file->path, file->name,
                                       (struct stream_watcher){see_block, side}, &side->error);
    if (!reading.stream || !read_stream(side, &reading, file->label))
        return false;
    /* Two real runs of a deterministic job may be identical, so a copy is no error. */
    uint32_t code = dictionary_add(&side->contents, &side->content, sizeof side->content);
    if (code == side->originals.count)
        names_add(&side->originals, file->name);
    else
        builder_note(side->builder,
                     "%s has the same content as %s; if it is a copy, remove it, or its rows count "
                     "twice",
                     file->name, side->originals.items[code]);
    return true;
}

static void read_side(void *context, size_t index)
{
    struct input_reader *reader = context;
    struct side_reader *side = &reader->sides[index];
    for (size_t i = 0; i < side->files.count && !side->failed; i++) {
        side->failed = !read_file(side, &side->files.items[i]);
        arena_release(&side->scratch);
    }
    if (side->failed && index == 0)
        atomic_store(&reader->first_failed, true);
}

const char *input_format_name(const struct format *const *extra_formats, size_t index)
{
    const struct format *format = format_at(extra_formats, index);
    return format ? format->name : NULL;
}

static bool find_format(struct input_reader *reader, struct error *error)
{
    const char *name = reader->options->format;
    struct names names = {0};
    for (const struct format *format; (format = registered(reader, names.count));) {
        names_add(&names, format->name);
        if (name && name_same(format->name, name))
            reader->format = format;
    }
    reader->format_count = names.count;
    if (name && !reader->format) {
        error_format(error, (struct place){.file = "--input-format"}, "'%s' is unknown", name);
        error_suggest(error, name, "formats", names.items, names.count);
    }
    names_release(&names);
    return !name || reader->format;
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

static bool add_side(struct input_reader *reader, const struct names *paths,
                     struct table *const tables[SIDE_COUNT])
{
    const struct input_options *options = reader->options;
    const struct input_text *held = &options->held;
    struct side_reader *side = &reader->sides[reader->side_count++];
    side->reader = reader;
    side->builder = builder_create(reader->request, tables, &side->error);
    builder_reach_inside(side->builder, field_put_json_at);
    side->files =
        (struct input_files){reader->format, options->extra_formats, .error = &side->error};
    struct arena *arena = &side->files.arena;
    side->states = arena_array(arena, reader->format_count, sizeof *side->states);
    for (size_t i = 0; i < reader->format_count; i++)
        if (registered(reader, i)->side_state_size)
            side->states[i] = arena_array(arena, 1, registered(reader, i)->side_state_size);
    side->failed = !builder_select(side->builder, &options->where, options->split_by);
    if (tables[1] && held->name)
        *ARRAY_APPEND(side->files.items, side->files.count) =
            (struct input_file){.bytes = &held->bytes, .name = held->name, .label = held->name};
    else if (!side->failed)
        side->failed = !input_files_find(&side->files, paths);
    return !side->failed;
}

/* Of the files to read; 0 if any size is unknown. */
static uint64_t total_size(const struct input_reader *reader)
{
    uint64_t total = 0;
    for (size_t side = 0; side < reader->side_count; side++) {
        const struct input_files *files = &reader->sides[side].files;
        for (size_t i = 0; i < files->count; i++) {
            if (!files->items[i].size && !files->items[i].bytes)
                return 0;
            total += files->items[i].size;
        }
    }
    return total;
}

static bool finish_side(struct side_reader *side)
{
    for (size_t i = 0; i < side->reader->format_count; i++)
        if (side->states[i] &&
            !registered(side->reader, i)->check_side(side->states[i], &side->error))
            return false;
    return builder_finish(side->builder);
}

static struct side_reader *first_failure(struct input_reader *reader)
{
    struct side_reader *sides = reader->sides;
    return sides[0].failed ? &sides[0] : sides[1].failed ? &sides[1] : NULL;
}

static void read_sides(struct input_reader *reader)
{
    reader->total = total_size(reader);
    /* jansson seeds its hash function on first use, which two threads must not race to do. */
    json_object_seed(0);
    bool small = reader->total && reader->total < FEWEST_BYTES_FOR_THREADS;
    parallel_for(reader->side_count, small ? 1 : reader->options->threads, read_side, reader);
    for (size_t i = 0; i < reader->side_count && !first_failure(reader); i++)
        reader->sides[i].failed =
            !builder_find_metrics(reader->sides[i].builder, reader->sides[1 - i].builder);
    for (size_t i = 0; i < reader->side_count && !first_failure(reader); i++)
        reader->sides[i].failed = !finish_side(&reader->sides[i]);
}

static void release_side(struct side_reader *side)
{
    for (size_t i = 0; i < side->reader->format_count; i++)
        if (side->states[i])
            registered(side->reader, i)->release_side(side->states[i]);
    builder_free(side->builder);
    input_files_release(&side->files);
    dictionary_release(&side->contents);
    names_release(&side->originals);
}

static bool has_format(const struct table *table, const struct format *format)
{
    for (size_t i = 0; i < table->file_count; i++)
        if (strcmp(table->files[i].format, format->name) == 0)
            return true;
    return false;
}

static bool reconcile(const struct input_reader *reader, const struct sides *sides, bool priority)
{
    struct table *baseline = sides->tables[0], *candidate = sides->tables[1];
    for (size_t i = 0; i < reader->format_count; i++) {
        const struct format *format = registered(reader, i);
        if (format->has_priority != priority ||
            (!has_format(baseline, format) && !has_format(candidate, format)))
            continue;
        if (format->reconcile || format->join_hint)
            baseline->defaults.join_hint = candidate->defaults.join_hint = format->join_hint;
        if (format->reconcile && !format->reconcile(sides))
            return false;
    }
    return true;
}

/* A recorded baseline is as the samples that it was made from. */
static void find_sitting(const struct input_reader *reader, struct table *table)
{
    for (size_t i = 0; i < reader->format_count; i++) {
        const struct format *format = registered(reader, i);
        bool is_source = table->source_format && strcmp(table->source_format, format->name) == 0;
        if (format->sitting != SITTING_UNKNOWN && (is_source || has_format(table, format)))
            table->sitting = format->sitting;
    }
}

bool input_read(const struct input_options *options, const struct request *request,
                struct table *baseline, struct table *candidate, struct error *error)
{
    struct input_reader reader = {
        .options = options, .request = request, .progress_lock = PTHREAD_MUTEX_INITIALIZER};
    if (!check_paths(options, error) || !find_format(&reader, error))
        return false;
    struct table *first[] = {baseline, NULL},
                 *last[] = {options->split ? baseline : NULL, candidate};
    bool has_baseline = options->baseline.count && !options->split;
    if ((!has_baseline || add_side(&reader, &options->baseline, first)) &&
        add_side(&reader, &options->candidate, last))
        read_sides(&reader);
    const struct side_reader *failure = first_failure(&reader);
    if (failure)
        *error = failure->error;
    for (size_t i = 0; i < reader.side_count; i++)
        release_side(&reader.sides[i]);
    pthread_mutex_destroy(&reader.progress_lock);
    find_sitting(&reader, baseline);
    find_sitting(&reader, candidate);
    struct sides sides = {
        {baseline, candidate}, options->split, options->ignore_procs, error, request};
    if (failure || options->one_run)
        return !failure;
    sides_restore_secrets(&sides, options->redactor, &options->renamed_cases);
    if (!reconcile(&reader, &sides, true) || !reconcile(&reader, &sides, false))
        return false;
    attendance_check(&sides);
    return true;
}
