/* Keeps each response on the disk from the moment that it comes, while other processes may be
 * doing the same. A response is appended as a comment, which leaves a valid tape at every moment.
 * To save is to read the file as it now is, and to write it anew with those comments folded in.
 * Both are done under a lock on the file. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory/memory.h"
#include "base/system/file.h"
#include "run/records/stored.h"
#include "run/tape/tape.h"

enum { NEW_FILE_MODE = 0666 };

static bool refuse_write(const struct tape *tape, struct error *error)
{
    return error_at(error, (struct place){.file = tape->config.path}, "cannot write: %s",
                    strerror(errno));
}

/* A descriptor, whose closing ends the lock; or -1. The file may be replaced while we wait. */
static int lock_tape(const char *path, struct stat *held)
{
    for (;;) {
        struct stat named;
        int descriptor = open(path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, NEW_FILE_MODE);
        if (descriptor < 0)
            return -1;
        /* A file system that has no locks is no reason to lose the responses. */
        while (flock(descriptor, LOCK_EX) != 0 && errno == EINTR)
            continue;
        if (fstat(descriptor, held) != 0 ||
            (stat(path, &named) == 0 && named.st_dev == held->st_dev &&
             named.st_ino == held->st_ino))
            return descriptor;
        close(descriptor);
    }
}

static const struct dependency *find_dependency(const struct tape_file *file, const char *path)
{
    for (size_t i = 0; i < file->depend_count; i++)
        if (strcmp(file->depends[i].path, path) == 0)
            return &file->depends[i];
    return NULL;
}

/* Whether the file on the disk holds responses to other prompts than ours. A tape that we found
 * stale still is, unless another process has renewed it. */
static bool is_outdated(const struct tape *tape, const struct tape_file *disk)
{
    bool renewing = tape->stale && !tape->begun;
    for (size_t i = 0; i < tape->file.depend_count; i++) {
        const struct dependency *ours = &tape->file.depends[i];
        const struct dependency *theirs = find_dependency(disk, ours->path);
        if (theirs ? strcmp(ours->sha256.text, theirs->sha256.text) != 0 : renewing)
            return true;
    }
    return renewing && disk->depend_count != tape->file.depend_count;
}

static void merge_header(const struct tape *tape, struct tape_file *disk)
{
    if (is_outdated(tape, disk))
        disk->entry_count = disk->depend_count = 0;
    for (size_t i = 0; i < tape->file.depend_count; i++)
        if (!find_dependency(disk, tape->file.depends[i].path))
            *ARRAY_APPEND(disk->depends, disk->depend_count) = tape->file.depends[i];
    if (tape->config.note || !disk->note)
        disk->note = tape->file.note;
    disk->note = redactor_hide(tape->redactor, disk->note, REDACT_PLAIN, &disk->arena);
}

/* Whether the entry was there when we began, and no run of ours has asked for it since. */
static bool is_left_over(struct tape *tape, const struct tape_entry *entry)
{
    const struct tape_entry *ours = tape_entry_like(tape, entry);
    return ours && ours->line && entry->line &&
           strcmp(ours->response.records, entry->response.records) == 0;
}

static void merge_entries(struct tape *tape, struct tape_file *disk, bool drops_old)
{
    size_t kept = 0;
    for (size_t i = 0; i < disk->entry_count; i++)
        if (!tape_entry_is_stale(tape, &disk->entries[i]) &&
            (!drops_old || !is_left_over(tape, &disk->entries[i])))
            disk->entries[kept++] = disk->entries[i];
    disk->entry_count = kept;
    for (size_t i = 0; i < tape->file.entry_count; i++)
        if (tape->file.entries[i].ours)
            *ARRAY_APPEND(disk->entries, disk->entry_count) = tape->file.entries[i];
    tape_file_sort(disk);
    /* The patterns may have grown since the others were recorded. Doing it on saving is enough. */
    for (size_t i = 0; tape->begun && i < disk->entry_count; i++) {
        struct response *response = &disk->entries[i].response;
        if (!disk->entries[i].ours)
            response->records = records_hide(response->records, tape->redactor, &disk->arena);
    }
}

static bool rewrite(struct tape *tape, bool drops_old, struct error *error)
{
    struct stat status;
    struct tape_file disk = {0};
    int lock = lock_tape(tape->config.path, &status);
    if (lock < 0)
        return refuse_write(tape, error);
    bool sound = tape_file_load(&disk, tape->config.path, tape->redactor, error);
    if (sound) {
        merge_header(tape, &disk);
        merge_entries(tape, &disk, drops_old);
        sound = tape_file_write(&disk, tape->config.path, error);
    }
    tape->begun |= sound;
    tape_file_release(&disk);
    close(lock);
    return sound;
}

/* It starts with a line end, as the last line may have been cut short. */
static struct buffer line_of_entry(const struct tape_entry *entry)
{
    const char *texts[] = {entry->command,        entry->case_id,
                           entry->case_sha256,    entry->response.records,
                           entry->response.error, entry->response.diagnostics};
    struct buffer line = {0};
    struct json_writer writer = {.out = &line};
    buffer_add_string(&line, "\n" TAPE_APPENDED);
    json_open_array(&writer, NULL, LAYOUT_ONE_LINE);
    json_put_count(&writer, NULL, entry->seed);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        json_put_string(&writer, NULL, texts[i]);
    json_close_array(&writer);
    return line;
}

static bool append_line(const struct tape *tape, struct span line, struct error *error)
{
    struct stat status;
    int lock = lock_tape(tape->config.path, &status);
    if (lock < 0)
        return refuse_write(tape, error);
    char last = '\n';
    if (status.st_size && pread(lock, &last, 1, status.st_size - 1) == 1 && last == '\n')
        line = span_after(line, 1);
    bool sound = (size_t)status.st_size + line.length <= TAPE_MOST_BYTES ||
                 tape_refuse_size(tape->config.path, error);
    /* A tape that was removed meanwhile gets its responses back when it is saved. */
    for (ssize_t size; sound && status.st_size && line.length;) {
        if ((size = write(lock, line.text, line.length)) >= 0)
            line = span_after(line, (size_t)size);
        else if (errno != EINTR)
            sound = refuse_write(tape, error);
    }
    close(lock);
    return sound;
}

bool tape_append(struct tape *tape, const struct tape_entry *entry, struct error *error)
{
    if (!tape->begun)
        return rewrite(tape, false, error);
    struct buffer line = line_of_entry(entry);
    bool sound = append_line(tape, span_of_buffer(&line), error);
    buffer_release(&line);
    return sound;
}

bool tape_save(struct tape *tape, bool complete, struct error *error)
{
    if (tape->changed)
        tape->changed = !rewrite(tape, complete && tape->config.mode == TAPE_RECORD, error);
    return !tape->changed;
}
