#include "run/tape/tape.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/memory/memory.h"
#include "base/system/file.h"
#include "base/text/escape.h"

const char *tape_mode_name(size_t mode)
{
    static const char *const names[] = {"once", "replay", "record"};
    return mode < COUNT_OF(names) ? names[mode] : NULL;
}

static struct place place_of(const struct tape *tape, size_t line)
{
    return (struct place){.file = tape->config.path, .line = line};
}

static struct tape_entry entry_of(const struct tape *tape, const struct run *run)
{
    return (struct tape_entry){.command = tape->commands[run->side],
                               .case_id = run->input ? run->input->id : "",
                               .case_sha256 = run->input ? run->input->sha256.text : "",
                               .seed = run->seed};
}

static const struct buffer *key_of(struct tape *tape, const struct tape_entry *entry)
{
    buffer_truncate(&tape->key, 0);
    buffer_add(&tape->key, &entry->seed, sizeof entry->seed);
    buffer_add(&tape->key, entry->command, strlen(entry->command) + 1);
    buffer_add_string(&tape->key, entry->case_id);
    return &tape->key;
}

static size_t index_of(struct tape *tape, const struct tape_entry *entry)
{
    const struct buffer *key = key_of(tape, entry);
    return dictionary_add(&tape->keys, key->bytes, key->length);
}

static int compare_entries(const void *left_item, const void *right_item)
{
    const struct tape_entry *left = left_item, *right = right_item;
    int sign = strcmp(left->command, right->command);
    if (!sign)
        sign = strcmp(left->case_id, right->case_id);
    return sign ? sign : (left->seed > right->seed) - (left->seed < right->seed);
}

static bool index_entries(struct tape *tape, struct error *error)
{
    struct arena *arena = &tape->file.arena;
    for (size_t i = 0; i < tape->file.entry_count; i++) {
        struct tape_entry *entry = &tape->file.entries[i];
        size_t first = index_of(tape, entry);
        if (first != i)
            return error_at(error, place_of(tape, entry->line),
                            "line %zu has the same command, case and seed; remove one of the two",
                            tape->file.entries[first].line);
        bool failed = *entry->response.error;
        entry->response = response_of_stored(&entry->response, tape->redactor, arena);
        if (!failed && *entry->response.error)
            return error_at(error, place_of(tape, entry->line),
                            "this output is not JSON records; correct or remove the response");
    }
    return true;
}

static void mark_stale(struct tape *tape, const struct dependency *dependency, const char *how)
{
    struct arena *arena = &tape->file.arena;
    if (!tape->stale && tape->file.entry_count)
        tape->stale = arena_printf(arena, "'%s' %s",
                                   dependency_locate(dependency, tape->config.path, arena), how);
}

/* Takes each stored dependency's digest anew. One that is gone is an error, unless --depends names
 * the present files. */
static bool renew_depends(struct tape *tape, struct error *error)
{
    struct tape_file *file = &tape->file;
    const char *owner = tape->config.path;
    size_t kept = 0;
    for (size_t i = 0; i < file->depend_count; i++) {
        struct dependency dependency = file->depends[i];
        const char *path = dependency_locate(&dependency, owner, &file->arena);
        enum dependency_state state = dependency_check(&dependency, owner);
        if (state == DEPENDENCY_GONE && !tape->config.depends.count)
            return error_at(error, place_of(tape, 0),
                            "the tape is stale: '%s' is gone; restore it, or record again and name "
                            "the present files with --depends",
                            path);
        if (state != DEPENDENCY_CURRENT)
            mark_stale(tape, &dependency, state == DEPENDENCY_GONE ? "is gone" : "has changed");
        if (state == DEPENDENCY_CHANGED &&
            !dependency_make(&dependency, path, owner, &file->arena, error))
            return false;
        if (state != DEPENDENCY_GONE)
            file->depends[kept++] = dependency;
    }
    file->depend_count = kept;
    return true;
}

static int compare_depends(const void *left_item, const void *right_item)
{
    const struct dependency *left = left_item, *right = right_item;
    return strcmp(left->path, right->path);
}

static bool add_depends(struct tape *tape, struct error *error)
{
    struct tape_file *file = &tape->file;
    const struct names *paths = &tape->config.depends;
    file->depends =
        memory_resize(file->depends, file->depend_count + paths->count, sizeof *file->depends);
    for (size_t i = 0; i < paths->count; i++) {
        struct dependency *added = &file->depends[file->depend_count];
        if (!dependency_make(added, paths->items[i], tape->config.path, &file->arena, error))
            return false;
        const struct dependency *same = file->depends;
        while (compare_depends(same, added) != 0)
            same++;
        if (same == added)
            mark_stale(tape, added, "was not among its --depends");
        file->depend_count += same == added;
    }
    qsort(file->depends, file->depend_count, sizeof *file->depends, compare_depends);
    return true;
}

static void set_note(struct tape *tape)
{
    struct tape_file *file = &tape->file;
    if (!tape->config.note || tape->config.mode == TAPE_REPLAY)
        return;
    const char *clean = redactor_string(tape->redactor, tape->config.note, &file->arena);
    const char *note = escape_string(&file->arena, span_of(clean), &ESCAPE_FOR_TERMINAL);
    tape->changed = file->entry_count && (!file->note || strcmp(file->note, note) != 0);
    file->note = note;
}

static bool load(struct tape *tape, struct error *error)
{
    struct stat status;
    bool missing = stat(tape->config.path, &status) != 0 && errno == ENOENT;
    if (missing && tape->config.mode == TAPE_REPLAY)
        return error_at(error, place_of(tape, 0),
                        "there is no such tape to replay; record it with --tape-mode once");
    if (missing)
        return file_check_writable(tape->config.path, error);
    return tape_file_read(&tape->file, tape->config.path, error) && index_entries(tape, error);
}

bool tape_open(struct tape *tape, const struct tape_config *config, const char *const *commands,
               struct redactor *redactor, struct error *error)
{
    *tape = (struct tape){.config = *config, .commands = commands, .redactor = redactor};
    if (!config->path)
        return true;
    if (!load(tape, error) || !renew_depends(tape, error) || !add_depends(tape, error))
        return false;
    if (tape->stale && config->mode == TAPE_REPLAY)
        return error_at(error, place_of(tape, 0),
                        "the tape is stale: %s; record it again with --tape-mode once",
                        tape->stale);
    if (tape->stale) {
        tape->file.entry_count = 0;
        dictionary_release(&tape->keys);
    }
    set_note(tape);
    return true;
}

const struct response *tape_find(struct tape *tape, const struct run *run)
{
    struct tape_entry wanted = entry_of(tape, run);
    const struct buffer *key = key_of(tape, &wanted);
    uint32_t index = dictionary_find(&tape->keys, key->bytes, key->length);
    if (index == NO_CODE || tape->config.mode == TAPE_RECORD ||
        strcmp(tape->file.entries[index].case_sha256, wanted.case_sha256) != 0)
        return NULL;
    return &tape->file.entries[index].response;
}

/* 0 if the commands differ, 1 if the cases' ids do, 2 if their contents do, and else 3. */
static size_t likeness(const struct tape_entry *left, const struct tape_entry *right)
{
    if (strcmp(left->command, right->command) != 0)
        return 0;
    if (strcmp(left->case_id, right->case_id) != 0)
        return 1;
    return strcmp(left->case_sha256, right->case_sha256) != 0 ? 2 : 3;
}

static void explain_difference(const struct tape_entry *nearest, const struct tape_entry *wanted,
                               struct error *error)
{
    size_t shared = likeness(nearest, wanted);
    if (shared == 0)
        error_append(error, "the command has changed: the tape has '%.300s', not '%.300s'",
                     nearest->command, wanted->command);
    else if (shared == 1 && !*wanted->case_id)
        error_append(error, "it was recorded with --cases");
    else if (shared < 3)
        error_append(error, "the case '%.200s' %s", wanted->case_id,
                     shared == 1 ? "is new" : "has changed");
    else
        error_append(
            error, "the seed %lu is new, so -n, --seed, --looks or the command's side has changed",
            (unsigned long)wanted->seed);
}

bool tape_explain_miss(const struct tape *tape, const struct run *run, struct error *error)
{
    const struct tape_entry wanted = entry_of(tape, run), *nearest = tape->file.entries;
    for (size_t i = 1; i < tape->file.entry_count; i++)
        if (likeness(&tape->file.entries[i], &wanted) > likeness(nearest, &wanted))
            nearest = &tape->file.entries[i];
    error_format(error, place_of(tape, 0), "no response to replay: ");
    if (nearest)
        explain_difference(nearest, &wanted, error);
    else
        error_append(error, "the tape is empty");
    return error_append(error, "; record it with --tape-mode once");
}

void tape_add(struct tape *tape, const struct run *run, const struct response *response)
{
    struct tape_file *file = &tape->file;
    if (!tape->config.path)
        return;
    struct tape_entry entry = entry_of(tape, run);
    entry.response = (struct response){arena_string(&file->arena, response->records),
                                       arena_string(&file->arena, response->error),
                                       arena_string(&file->arena, response->diagnostics)};
    size_t index = index_of(tape, &entry);
    if (index == file->entry_count)
        (void)ARRAY_APPEND(file->entries, file->entry_count);
    file->entries[index] = entry;
    tape->changed = true;
    tape->recorded++;
}

bool tape_save(struct tape *tape, bool complete, struct error *error)
{
    if (!tape->changed)
        return true;
    struct tape_file kept = tape->file;
    kept.entries = NULL;
    kept.entry_count = 0;
    for (size_t i = 0; i < tape->file.entry_count; i++)
        if (!tape->file.entries[i].line || !complete || tape->config.mode != TAPE_RECORD)
            *ARRAY_APPEND(kept.entries, kept.entry_count) = tape->file.entries[i];
    if (kept.entry_count)
        qsort(kept.entries, kept.entry_count, sizeof *kept.entries, compare_entries);
    tape->changed = !tape_file_write(&kept, tape->config.path, error);
    free(kept.entries);
    return !tape->changed;
}

void tape_close(struct tape *tape)
{
    free(tape->file.depends);
    free(tape->file.entries);
    arena_release(&tape->file.arena);
    dictionary_release(&tape->keys);
    buffer_release(&tape->key);
}
