#include "run/trees/isolation.h"

#include <ctype.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/system/file.h"
#include "base/system/folder.h"

enum { MOST_PYTHON_FILE_BYTES = 1 << 20 };

#ifdef __APPLE__
#define FILE_CHANGED(status) (status).st_ctimespec
#else
#define FILE_CHANGED(status) (status).st_ctim
#endif

static const char WORD_ENDS[] = " \t\r\n'\"`;&|<>()=:,";

const char *path_within(const char *path, const char *folder, struct arena *arena)
{
    if (*path != '/')
        return NULL;
    char *start = arena_text(arena, path, strnlen(path, PATH_MAX));
    for (size_t length = 1, all = strlen(start); length <= all; length++) {
        char next = start[length];
        if (next && next != '/' && !strchr(WORD_ENDS, next))
            continue;
        start[length] = '\0';
        if (file_same(start, folder))
            return path + length;
        if (next == '/' && access(start, F_OK) != 0)
            break;
        start[length] = next;
    }
    return NULL;
}

/* Takes the first entry off a list that colons divide. NULL after the last. */
static const char *take_entry(const char **rest, struct arena *arena)
{
    if (!*rest)
        return NULL;
    const char *entry = arena_text(arena, *rest, strcspn(*rest, ":"));
    *rest = (*rest)[strlen(entry)] ? *rest + strlen(entry) + 1 : NULL;
    return entry;
}

/* Such a folder holds the tools, and a fresh tree has none. */
static bool holds_tools(const char *folder, struct arena *arena)
{
    return strstr(folder, "/node_modules") ||
           access(arena_printf(arena, "%s/../pyvenv.cfg", folder), F_OK) == 0 ||
           access(arena_printf(arena, "%s/../conda-meta", folder), F_OK) == 0;
}

static const char *redirect_list(const struct isolation *isolation, const char *name,
                                 const char *tree)
{
    struct arena *arena = isolation->arena;
    struct buffer setting = {0};
    const char *rest = getenv(name), *entry;
    buffer_printf(&setting, "%s=", name);
    while ((entry = take_entry(&rest, arena))) {
        const char *below = path_within(entry, isolation->working, arena);
        if (below && (!*below || *below == '/') && !holds_tools(entry, arena))
            entry = arena_printf(arena, "%s%s", tree, below);
        buffer_printf(&setting, "%s%s", entry, rest ? ":" : "");
    }
    return arena_take_buffer(arena, &setting);
}

void isolation_redirect(const struct isolation *isolation, const char *tree, struct names *settings)
{
    static const char *const lists[] = {"PATH",           "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH",
                                        "PYTHONPATH",     "NODE_PATH",       "CLASSPATH",
                                        "PERL5LIB",       "RUBYLIB",         "GITHUB_WORKSPACE",
                                        "CI_PROJECT_DIR", "GOWORK"};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (getenv(lists[i]))
            names_add(settings, redirect_list(isolation, lists[i], tree));
    const char *target = getenv("CARGO_TARGET_DIR");
    if (target && *target == '/')
        names_add(settings, arena_printf(isolation->arena, "CARGO_TARGET_DIR=%s/target", tree));
}

/* The text from `at` on, with the home directory written out if it starts with a name for that. */
static const char *expand_home(const char *at, struct arena *arena)
{
    static const char *const names[] = {"~/", "$HOME/", "${HOME}/"};
    const char *home = getenv("HOME");
    for (size_t i = 0; home && i < COUNT_OF(names); i++)
        if (strncmp(at, names[i], strlen(names[i])) == 0)
            return arena_printf(arena, "%s/%s", home, at + strlen(names[i]));
    return at;
}

/* A path starts a word, or follows an option of one letter, as in -I/usr/include. */
static bool leads_into(const char *text, const char *folder)
{
    bool found = false;
    for (const char *at = text; *at && !found; at++) {
        struct arena arena = {0};
        if (at == text || strchr(WORD_ENDS, at[-1]) ||
            (at - text > 1 && at[-2] == '-' && isalpha((unsigned char)at[-1])))
            found = path_within(expand_home(at, &arena), folder, &arena) != NULL;
        arena_release(&arena);
    }
    return found;
}

bool isolation_check_paths(const struct isolation *isolation, const char *command)
{
    return !command || !leads_into(command, isolation->working) ||
           error_set(
               isolation->error,
               "'%.300s' has an absolute path into the working tree, so both sides would use "
               "the same files; make the path relative, or if they are meant to share it, "
               "pass it in a variable, as in DATA=$PWD/data stochgate run ... './bench $DATA'",
               command);
}

static bool file_leads_into(const char *path, const char *folder)
{
    struct buffer text = {0};
    struct error ignored;
    bool found = file_read(path, MOST_PYTHON_FILE_BYTES, &text, &ignored) &&
                 leads_into(buffer_string(&text), folder);
    buffer_release(&text);
    return found;
}

/* An editable install leaves a .pth file, and pip notes the source of any that is from a folder. */
static const char *find_install(const char *programs, const char *folder, struct arena *arena)
{
    static const char *const traces[] = {"*.pth", "*.dist-info/direct_url.json"};
    const char *found = NULL;
    for (size_t i = 0; i < COUNT_OF(traces) && !found; i++) {
        glob_t files = {0};
        glob(arena_printf(arena, "%s/../lib/python*/*-packages/%s", programs, traces[i]), 0, NULL,
             &files);
        for (size_t j = 0; j < files.gl_pathc && !found; j++)
            if (file_leads_into(files.gl_pathv[j], folder))
                found = arena_string(arena, files.gl_pathv[j]);
        globfree(&files);
    }
    return found;
}

static const char *take_word(const char **rest, struct arena *arena)
{
    *rest += strspn(*rest, WORD_ENDS);
    const char *word = arena_text(arena, *rest, strcspn(*rest, WORD_ENDS));
    *rest += strlen(word);
    return *word ? word : NULL;
}

/* In the Pythons on PATH, and beside a program that the command names. */
static const char *find_any_install(const struct isolation *isolation, const char *folder)
{
    struct arena *arena = isolation->arena;
    const char *rest = getenv("PATH"), *item, *install = NULL;
    while (!install && (item = take_entry(&rest, arena)))
        install = find_install(item, folder, arena);
    for (rest = isolation->command; !install && (item = take_word(&rest, arena));)
        if (*(item = expand_home(item, arena)) == '/')
            install = find_install(folder_of(item, arena), folder, arena);
    return install;
}

/* A folder that is not there would leave the installed copy in use. One that a shell has yet to
 * expand is taken on trust. */
static bool sets_python_path(const struct isolation *isolation)
{
    static const char setting[] = "PYTHONPATH=";
    struct arena *arena = isolation->arena;
    const char *rest = strstr(isolation->command, setting), *entry;
    if (rest) {
        rest += strlen(setting);
        entry = take_word(&rest, arena);
        return entry && (strchr(entry, '$') || access(entry, F_OK) == 0);
    }
    for (rest = getenv("PYTHONPATH"); (entry = take_entry(&rest, arena));)
        if (access(entry, F_OK) == 0 &&
            (*entry != '/' || path_within(entry, isolation->working, arena)))
            return true;
    return false;
}

bool isolation_check_python(const struct isolation *isolation, const char *folder)
{
    if (sets_python_path(isolation))
        return true;
    const char *install = find_any_install(isolation, folder);
    return !install ||
           error_at(isolation->error, (struct place){.file = install},
                    "Python has this project installed, so both sides would import one copy; start "
                    "the command with PYTHONPATH=src, or whichever folder holds the package");
}

static void stamp_program(struct buffer *stamps, const char *path, const char *tree,
                          struct arena *arena)
{
    char real[PATH_MAX];
    struct stat status;
    if (realpath(path, real) && !path_within(real, tree, arena) && stat(real, &status) == 0 &&
        S_ISREG(status.st_mode) && (status.st_mode & S_IXUSR))
        buffer_printf(stamps, "%s %lld.%ld\n", real, (long long)FILE_CHANGED(status).tv_sec,
                      FILE_CHANGED(status).tv_nsec);
}

const char *isolation_stamp_programs(const struct isolation *isolation, const char *tree,
                                     const struct process_site *site)
{
    struct arena *arena = isolation->arena;
    struct buffer stamps = {0};
    for (const char *rest = isolation->command, *word; (word = take_word(&rest, arena));) {
        word = expand_home(word, arena);
        const char *folders = *word == '/' ? "" : strchr(word, '/') ? NULL : getenv("PATH");
        stamp_program(&stamps, arena_printf(arena, "%s/%s", site->directory, word), tree, arena);
        for (const char *folder; (folder = take_entry(&folders, arena));)
            if (*folder == '/' || *word == '/')
                stamp_program(&stamps, arena_printf(arena, "%s/%s", folder, word), tree, arena);
    }
    return arena_take_buffer(arena, &stamps);
}

bool isolation_check_program(const struct isolation *isolation, const struct process_site *site,
                             const char *name)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./";
    const char *command = isolation->command;
    const char *word = arena_text(isolation->arena, command, strcspn(command, " \t\n;"));
    if (*word == '/' || !strchr(word, '/') || word[strspn(word, plain)])
        return true;
    char real[PATH_MAX];
    if (!realpath(arena_printf(isolation->arena, "%s/%s", site->directory, word), real))
        return error_set(isolation->error,
                         "%s has no '%s', as it holds only what is committed; give a --build "
                         "command that makes it, or commit it there first",
                         name, word);
    return !path_within(real, isolation->working, isolation->arena) ||
           error_set(isolation->error,
                     "in %s, '%s' is a link into the working tree, so both sides would run the "
                     "same program; make the link relative",
                     name, word);
}
