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
    return (struct place){.file = tape->order.path, .line = line};
}

static struct take take_of(const char *command, const struct run *run)
{
    return (struct take){.command = command,
                         .case_id = run->input ? run->input->id : "",
                         .case_sha256 = run->input ? run->input->sha256.text : "",
                         .seed = run->seed};
}

static const struct buffer *key_of(struct tape *tape, const struct take *take)
{
    buffer_truncate(&tape->key, 0);
    buffer_add(&tape->key, &take->seed, sizeof take->seed);
    buffer_add(&tape->key, take->command, strlen(take->command) + 1);
    buffer_add_string(&tape->key, take->case_id);
    return &tape->key;
}

static size_t index_of(struct tape *tape, const struct take *take)
{
    const struct buffer *key = key_of(tape, take);
    return dictionary_add(&tape->keys, key->bytes, key->length);
}

static void drop_takes(struct tape *tape)
{
    free(tape->reel.takes);
    tape->reel.takes = NULL;
    tape->reel.take_count = 0;
    dictionary_release(&tape->keys);
}

static bool admit_takes(struct tape *tape, struct error *error)
{
    struct arena *arena = &tape->reel.arena;
    for (size_t i = 0; i < tape->reel.take_count; i++) {
        struct take *take = &tape->reel.takes[i];
        size_t first = index_of(tape, take);
        if (first != i)
            return error_at(error, place_of(tape, take->line),
                            "line %zu has the same command, case and seed; remove one of the two",
                            tape->reel.takes[first].line);
        bool failed = *take->response.error;
        take->response = response_of_stored(&take->response, tape->redactor, arena);
        if (!failed && *take->response.error)
            return error_at(error, place_of(tape, take->line),
                            "this output is not JSON records; correct or remove the response");
    }
    return true;
}

static void mark_stale(struct tape *tape, const struct dependency *dependency, const char *how)
{
    struct arena *arena = &tape->reel.arena;
    if (!tape->stale && tape->reel.take_count)
        tape->stale = arena_printf(arena, "'%s' %s",
                                   dependency_locate(dependency, tape->order.path, arena), how);
}

/* A file that is gone is forgotten only if --depends says what the files now are. */
static bool renew_depends(struct tape *tape, struct error *error)
{
    struct tape_file *reel = &tape->reel;
    const char *owner = tape->order.path;
    size_t kept = 0;
    for (size_t i = 0; i < reel->depend_count; i++) {
        struct dependency dependency = reel->depends[i];
        const char *path = dependency_locate(&dependency, owner, &reel->arena);
        enum dependency_state state = dependency_check(&dependency, owner);
        if (state == DEPENDENCY_GONE && !tape->order.depends.count)
            return error_at(error, place_of(tape, 0),
                            "the tape is stale: '%s' is gone; restore it, or record again and name "
                            "the present files with --depends",
                            path);
        if (state != DEPENDENCY_CURRENT)
            mark_stale(tape, &dependency, state == DEPENDENCY_GONE ? "is gone" : "has changed");
        if (state == DEPENDENCY_CHANGED &&
            !dependency_make(&dependency, path, owner, &reel->arena, error))
            return false;
        if (state != DEPENDENCY_GONE)
            reel->depends[kept++] = dependency;
    }
    reel->depend_count = kept;
    return true;
}

static int compare_depends(const void *left_item, const void *right_item)
{
    const struct dependency *left = left_item, *right = right_item;
    return strcmp(left->path, right->path);
}

static bool add_depends(struct tape *tape, struct error *error)
{
    struct tape_file *reel = &tape->reel;
    const struct names *paths = &tape->order.depends;
    reel->depends =
        memory_resize(reel->depends, reel->depend_count + paths->count, sizeof *reel->depends);
    for (size_t i = 0; i < paths->count; i++) {
        struct dependency *added = &reel->depends[reel->depend_count];
        if (!dependency_make(added, paths->items[i], tape->order.path, &reel->arena, error))
            return false;
        const struct dependency *same = reel->depends;
        while (compare_depends(same, added) != 0)
            same++;
        if (same == added)
            mark_stale(tape, added, "was not among its --depends");
        reel->depend_count += same == added;
    }
    qsort(reel->depends, reel->depend_count, sizeof *reel->depends, compare_depends);
    return true;
}

static void set_note(struct tape *tape)
{
    struct tape_file *reel = &tape->reel;
    if (!tape->order.note || tape->order.mode == TAPE_REPLAY)
        return;
    const char *clean = redactor_string(tape->redactor, tape->order.note, &reel->arena);
    const char *note = escape_string(&reel->arena, span_of(clean), &ESCAPE_FOR_TERMINAL);
    tape->changed = reel->take_count && (!reel->note || strcmp(reel->note, note) != 0);
    reel->note = note;
}

static bool load(struct tape *tape, struct error *error)
{
    struct stat status;
    bool missing = stat(tape->order.path, &status) != 0 && errno == ENOENT;
    if (missing && tape->order.mode == TAPE_REPLAY)
        return error_at(error, place_of(tape, 0),
                        "there is no such tape to replay; record it with --tape-mode once");
    if (missing)
        return file_check_writable(tape->order.path, error);
    return tape_file_read(&tape->reel, tape->order.path, error) && admit_takes(tape, error);
}

bool tape_open(struct tape *tape, const struct tape_order *order, struct redactor *redactor,
               struct error *error)
{
    *tape = (struct tape){.order = *order, .redactor = redactor};
    if (!order->path)
        return true;
    if (!load(tape, error) || !renew_depends(tape, error) || !add_depends(tape, error))
        return false;
    if (tape->stale && order->mode == TAPE_REPLAY)
        return error_at(error, place_of(tape, 0),
                        "the tape is stale: %s; record it again with --tape-mode once",
                        tape->stale);
    if (tape->stale)
        drop_takes(tape);
    set_note(tape);
    return true;
}

const struct response *tape_find(struct tape *tape, const char *command, const struct run *run)
{
    struct take wanted = take_of(command, run);
    const struct buffer *key = key_of(tape, &wanted);
    uint32_t index = dictionary_find(&tape->keys, key->bytes, key->length);
    if (index == NO_CODE || tape->order.mode == TAPE_RECORD ||
        strcmp(tape->reel.takes[index].case_sha256, wanted.case_sha256) != 0)
        return NULL;
    return &tape->reel.takes[index].response;
}

/* How many of the command, the case's id and the case's content agree, in that order. */
static size_t likeness(const struct take *left, const struct take *right)
{
    if (strcmp(left->command, right->command) != 0)
        return 0;
    if (strcmp(left->case_id, right->case_id) != 0)
        return 1;
    return strcmp(left->case_sha256, right->case_sha256) != 0 ? 2 : 3;
}

static void explain_difference(const struct take *nearest, const struct take *wanted,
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

bool tape_explain_miss(const struct tape *tape, const char *command, const struct run *run,
                       struct error *error)
{
    const struct take wanted = take_of(command, run), *nearest = tape->reel.takes;
    for (size_t i = 1; i < tape->reel.take_count; i++)
        if (likeness(&tape->reel.takes[i], &wanted) > likeness(nearest, &wanted))
            nearest = &tape->reel.takes[i];
    error_format(error, place_of(tape, 0), "no response to replay: ");
    if (nearest)
        explain_difference(nearest, &wanted, error);
    else
        error_append(error, "the tape is empty");
    return error_append(error, "; record it with --tape-mode once");
}

void tape_add(struct tape *tape, const char *command, const struct run *run,
              const struct response *response)
{
    struct tape_file *reel = &tape->reel;
    if (!tape->order.path)
        return;
    struct take take = take_of(command, run);
    take.fresh = true;
    take.response = (struct response){arena_string(&reel->arena, response->records),
                                      arena_string(&reel->arena, response->error),
                                      arena_string(&reel->arena, response->diagnostics)};
    size_t index = index_of(tape, &take);
    if (index == reel->take_count)
        (void)ARRAY_APPEND(reel->takes, reel->take_count);
    reel->takes[index] = take;
    tape->changed = true;
    tape->recorded++;
}

bool tape_save(struct tape *tape, bool complete, struct error *error)
{
    if (!tape->changed)
        return true;
    struct tape_file kept = tape->reel;
    kept.takes = NULL;
    kept.take_count = 0;
    for (size_t i = 0; i < tape->reel.take_count; i++)
        if (tape->reel.takes[i].fresh || !complete || tape->order.mode != TAPE_RECORD)
            *ARRAY_APPEND(kept.takes, kept.take_count) = tape->reel.takes[i];
    tape->changed = !tape_file_write(&kept, tape->order.path, error);
    free(kept.takes);
    return !tape->changed;
}

void tape_close(struct tape *tape)
{
    free(tape->reel.depends);
    free(tape->reel.takes);
    arena_release(&tape->reel.arena);
    dictionary_release(&tape->keys);
    buffer_release(&tape->key);
}
