#include "run/tape/tape.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/memory/memory.h"
#include "base/redaction/built_in.h"
#include "base/system/file.h"
#include "base/text/escape.h"

static const char OF_TREES[] = " of the trees ";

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
                               .case_id = run->input ? run->input->tape_id : "",
                               .case_sha256 = run->input ? run->input->sha256.text : "",
                               .seed = run->seed};
}

static int compare_entries(const void *left_item, const void *right_item)
{
    const struct tape_entry *left = left_item, *right = right_item;
    int sign = strcmp(left->command, right->command);
    if (!sign)
        sign = strcmp(left->case_id, right->case_id);
    return sign ? sign : (left->seed > right->seed) - (left->seed < right->seed);
}

static bool is_in_order(const struct tape_file *file)
{
    for (size_t i = 1; i < file->entry_count; i++)
        if (compare_entries(&file->entries[i - 1], &file->entries[i]) >= 0)
            return false;
    return true;
}

static int compare_then_by_place(const void *left_item, const void *right_item)
{
    const struct tape_entry *left = *(const struct tape_entry *const *)left_item;
    const struct tape_entry *right = *(const struct tape_entry *const *)right_item;
    int sign = compare_entries(left, right);
    return sign ? sign : (left > right) - (left < right);
}

struct repeat {
    size_t first, second;
};

/* Gives the lines of two entries that were written out twice, or zeros. */
static struct repeat sort_entries(struct tape_file *file)
{
    struct repeat repeat = {0};
    if (is_in_order(file))
        return repeat;
    struct tape_entry *old = file->entries;
    size_t count = file->entry_count;
    const struct tape_entry **order = memory_array(count, sizeof(struct tape_entry *));
    for (size_t i = 0; i < count; i++)
        order[i] = &old[i];
    qsort(order, count, sizeof(struct tape_entry *), compare_then_by_place);
    file->entries = NULL;
    file->entry_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (i + 1 == count || compare_entries(order[i], order[i + 1]) != 0)
            *ARRAY_APPEND(file->entries, file->entry_count) = *order[i];
        else if (order[i + 1]->line && !repeat.second)
            repeat = (struct repeat){order[i]->line, order[i + 1]->line};
    }
    free(order);
    free(old);
    return repeat;
}

void tape_file_sort(struct tape_file *file)
{
    sort_entries(file);
}

static void keep_if_changed(const char **text, const char *changed, struct arena *arena)
{
    if (strcmp(*text, changed) != 0)
        *text = arena_string(arena, changed);
}

/* Gives false if an output that was edited is no records. */
static bool tidy_entry(struct tape_entry *entry, struct redactor *redactor, struct arena *arena)
{
    struct arena scratch = {0};
    struct response *response = &entry->response,
                    tidy = response_of_stored(response, redactor, &scratch);
    bool sound = *response->error || !*tidy.error;
    keep_if_changed(&response->records, tidy.records, arena);
    keep_if_changed(&response->error, tidy.error, arena);
    keep_if_changed(&response->diagnostics, tidy.diagnostics, arena);
    entry->command = redactor_hide(redactor, entry->command, REDACT_COMMAND, arena);
    arena_release(&scratch);
    return sound;
}

bool tape_file_load(struct tape_file *file, const char *path, struct redactor *redactor,
                    struct error *error)
{
    if (!tape_file_read(file, path, error))
        return false;
    struct repeat repeat = sort_entries(file);
    if (repeat.second)
        return error_at(error, ((struct place){path, repeat.second, 0}),
                        "line %zu has the same command, case and seed; remove one of the two",
                        repeat.first);
    for (size_t i = 0; i < file->entry_count; i++)
        if (!tidy_entry(&file->entries[i], redactor, &file->arena))
            return error_at(error, ((struct place){path, file->entries[i].line, 0}),
                            "this output is not JSON records; correct or remove the response");
    sort_entries(file);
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
    return tape_file_load(&tape->file, tape->config.path, tape->redactor, error);
}

/* Both sides have one command, so each is kept under it and a comment that tells them apart. */
static void add_trees(struct tape *tape)
{
    for (enum run_side side = 0; tape->config.trees && side < RUN_SIDES; side++)
        tape->commands[side] = arena_printf(&tape->file.arena, "%s # %s%s%s", tape->commands[side],
                                            run_side_name(side), OF_TREES, tape->config.trees);
    for (size_t i = 0; !tape->stale && i < tape->file.entry_count; i++)
        if (tape_entry_is_stale(tape, &tape->file.entries[i]))
            tape->stale = "a tree or its build has changed";
}

bool tape_entry_is_stale(const struct tape *tape, const struct tape_entry *entry)
{
    return tape->config.trees && strstr(entry->command, OF_TREES) &&
           !strstr(entry->command, tape->config.trees);
}

bool tape_open(struct tape *tape, const struct tape_config *config, const char *const *commands,
               struct redactor *redactor, struct error *error)
{
    *tape = (struct tape){.config = *config,
                          .commands = {commands[RUN_BASELINE], commands[RUN_CANDIDATE]},
                          .redactor = redactor};
    if (!config->path)
        return true;
    if (!load(tape, error) || !renew_depends(tape, error) || !add_depends(tape, error))
        return false;
    add_trees(tape);
    if (tape->stale && config->mode == TAPE_REPLAY)
        return error_at(error, place_of(tape, 0),
                        "the tape is stale: %s; record it again with --tape-mode once",
                        tape->stale);
    if (tape->stale)
        tape->file.entry_count = 0;
    tape->loaded = tape->file.entry_count;
    set_note(tape);
    return true;
}

static bool has(const struct dictionary *names, const char *name)
{
    return dictionary_find(names, name, strlen(name)) != NO_CODE;
}

/* Whether they are the same, but that `taped` has bare markers for some stand-ins. */
static bool is_vaguer(struct span taped, struct span command)
{
    while (taped.length || command.length) {
        struct marker theirs = marker_take(&taped), ours = marker_take(&command);
        if (!span_equal(theirs.before, ours.before) || !theirs.text.length != !ours.text.length ||
            (theirs.text.length && !span_is(theirs.text, MARKER_REDACTED) &&
             !span_equal(theirs.text, ours.text)))
            return false;
    }
    return true;
}

/* The first release had no stand-ins, and took some ordinary names, such as logo@2x.png, for
 * secrets. */
static const char *find_former_command(struct tape *tape, const char *command,
                                       const struct dictionary *taped)
{
    const char *patterns[] = {FIRST_RELEASE_PATTERNS[0], FIRST_RELEASE_PATTERNS[1]};
    struct redactor *redactor = redactor_open(&(struct names){patterns, COUNT_OF(patterns)});
    struct span broader = span_of(redactor_string(redactor, command, &tape->file.arena));
    redactor_close(redactor);
    for (size_t i = 0; i < taped->count; i++) {
        struct span former = span_of(taped->entries[i].text);
        if (is_vaguer(former, span_of(command)) || is_vaguer(former, broader))
            return arena_string(&tape->file.arena, former.text);
    }
    return command;
}

void tape_keep_former_names(struct tape *tape, struct cases *cases)
{
    struct dictionary commands = {0}, ids = {0};
    if (!tape->loaded || tape->config.mode == TAPE_RECORD)
        return;
    for (const struct tape_entry *at = tape->file.entries; at < tape->file.entries + tape->loaded;
         at++) {
        dictionary_add(&commands, at->command, strlen(at->command));
        dictionary_add(&ids, at->case_id, strlen(at->case_id));
    }
    for (size_t side = 0; side < RUN_SIDES; side++)
        if (tape->commands[side] && !has(&commands, tape->commands[side]))
            tape->commands[side] = find_former_command(tape, tape->commands[side], &commands);
    for (size_t i = 0; i < cases->count; i++) {
        struct run_case *item = &cases->items[i];
        if (!has(&ids, item->id) && has(&ids, item->former_id))
            item->tape_id = item->former_id;
        else if (!has(&ids, item->id) && has(&ids, item->real_id))
            item->tape_id = item->real_id;
    }
    dictionary_release(&commands);
    dictionary_release(&ids);
}

const struct tape_entry *tape_entry_like(const struct tape *tape, const struct tape_entry *entry)
{
    return tape->loaded
               ? bsearch(entry, tape->file.entries, tape->loaded, sizeof *entry, compare_entries)
               : NULL;
}

const struct response *tape_find(const struct tape *tape, const struct run *run)
{
    const struct tape_entry wanted = entry_of(tape, run), *found = tape_entry_like(tape, &wanted);
    if (!found || tape->config.mode == TAPE_RECORD ||
        (tape->config.mode == TAPE_ONCE && !response_is_ok(&found->response)))
        return NULL;
    bool same_case = strcmp(found->case_sha256, wanted.case_sha256) == 0 ||
                     (run->input && strcmp(found->case_sha256, run->input->real_sha256.text) == 0);
    return same_case ? &found->response : NULL;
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

bool tape_add(struct tape *tape, const struct run *run, const struct response *response,
              struct error *error)
{
    struct tape_file *file = &tape->file;
    if (!tape->config.path)
        return true;
    struct tape_entry *entry = ARRAY_APPEND(file->entries, file->entry_count);
    *entry = entry_of(tape, run);
    entry->response = (struct response){arena_string(&file->arena, response->records),
                                        arena_string(&file->arena, response->error),
                                        arena_string(&file->arena, response->diagnostics)};
    entry->ours = tape->changed = true;
    tape->recorded++;
    return tape_append(tape, entry, error);
}

bool tape_is_blind(const struct tape *tape)
{
    for (size_t side = 0; side < RUN_SIDES; side++)
        if (tape->commands[side] && marker_hiding(span_of(tape->commands[side])) == HIDES_WHOLLY)
            return true;
    return false;
}

void tape_close(struct tape *tape)
{
    tape_file_release(&tape->file);
}
