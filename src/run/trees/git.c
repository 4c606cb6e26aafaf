#include "run/trees/git.h"

#include <math.h>

#include "run/process/signals.h"

extern char **environ; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables) */

enum { TICK_MILLISECONDS = 250 };

static void wait_for_end(struct process *process, struct process_end *end)
{
    struct pollfd polls[PROCESS_STREAMS + 1];
    do {
        if (signals_interruption())
            process_stop(process, CAUSE_SIGNAL);
        signals_poll(polls, process_prepare_poll(process, polls), TICK_MILLISECONDS);
    } while (!process_advance(process, polls, end));
}

bool child_run(struct process_config config, struct child_end *end, struct arena *arena,
               struct error *error)
{
    struct process process;
    struct process_end ended;
    *end = (struct child_end){.status = -1, .output = span_of(""), .diagnostics = ""};
    config.environment = environ;
    config.timeout = INFINITY;
    if (signals_interruption())
        return error_set(error, "interrupted");
    if (!process_start(&process, &config, error))
        return false;
    wait_for_end(&process, &ended);
    struct span said = span_trim(ended.diagnostics);
    end->status = ended.cause == CAUSE_EXIT ? ended.code : -1;
    end->succeeded = end->status == 0;
    end->output = (struct span){arena_text(arena, ended.output.text, ended.output.length),
                                ended.output.length};
    end->diagnostics = ended.cause == CAUSE_FLOOD      ? "it printed more than can be kept"
                       : ended.cause == CAUSE_TERMINAL ? "it stopped to use the terminal"
                                                       : arena_text(arena, said.text, said.length);
    process_release(&process);
    return !signals_interruption() || error_set(error, "interrupted");
}

/* Those of `git rev-parse --local-env-vars`, but for the settings of `git -c`, which hold for any
 * repository. */
void git_forget_repository(struct names *settings)
{
    static const char *const names[] = {
        "GIT_DIR",          "GIT_WORK_TREE",        "GIT_IMPLICIT_WORK_TREE",
        "GIT_INDEX_FILE",   "GIT_PREFIX",           "GIT_INTERNAL_SUPER_PREFIX",
        "GIT_COMMON_DIR",   "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES",
        "GIT_CONFIG",       "GIT_GRAFT_FILE",       "GIT_NO_REPLACE_OBJECTS",
        "GIT_SHALLOW_FILE", "GIT_REPLACE_REF_BASE"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        names_add(settings, names[i]);
}

static struct process_site site_of(const struct git *git)
{
    struct process_site site = {.directory = git->tree};
    git_forget_repository(&site.settings);
    names_add(&site.settings, "GIT_OPTIONAL_LOCKS=0");
    names_add(&site.settings, "GIT_TERMINAL_PROMPT=0");
    names_add(&site.settings, "GIT_DEFAULT_REF_FORMAT=files");
    if (git->repository) {
        names_add(&site.settings, arena_printf(git->arena, "GIT_DIR=%s", git->repository));
        names_add(&site.settings, arena_printf(git->arena, "GIT_WORK_TREE=%s", git->tree));
    }
    if (git->index)
        names_add(&site.settings, arena_printf(git->arena, "GIT_INDEX_FILE=%s", git->index));
    return site;
}

/* An index of ours is whole and in one file, whatever the repository's own is like. */
static struct names arguments_of(const struct git *git, const char *const *words)
{
    const char *const *settings =
        git->index ? GIT_WORDS("core.hooksPath=/dev/null", "core.fsmonitor=", "index.sparse=false",
                               "core.sparseCheckout=false", "core.splitIndex=false")
                   : GIT_WORDS("core.hooksPath=/dev/null", "core.fsmonitor=");
    struct names arguments = {0};
    names_add(&arguments, "git");
    for (; *settings; settings++) {
        names_add(&arguments, "-c");
        names_add(&arguments, *settings);
    }
    for (; *words; words++)
        names_add(&arguments, *words);
    names_add(&arguments, NULL);
    return arguments;
}

bool git_call(const struct git *git, const char *const *words, struct child_end *end)
{
    struct child_end unwanted;
    struct process_site site = site_of(git);
    struct names arguments = arguments_of(git, words);
    struct process_config config = {.arguments = (char *const *)arguments.items, .site = &site};
    end = end ? end : &unwanted;
    bool ran = child_run(config, end, git->arena, git->error);
    names_release(&arguments);
    names_release(&site.settings);
    if (!ran)
        return error_set(git->error, "cannot start git, which --against needs; install it");
    struct span said = span_of(end->diagnostics), first = span_take_line(&said);
    return end->succeeded ||
           error_set(git->error, "git %s failed: %.*s", words[0], (int)first.length, first.text);
}

const char *git_text(const struct git *git, const char *const *words)
{
    struct child_end end;
    if (!git_call(git, words, &end))
        return NULL;
    return arena_text(git->arena, end.output.text, end.output.length - (end.output.length > 0));
}

const char *git_take_item(struct span *rest)
{
    const char *item = rest->text;
    size_t length = strlen(item);
    *rest = span_after(*rest, length + (length < rest->length));
    return item;
}

const char *git_path(const struct git *git, const char *name)
{
    const char *path = git_text(git, GIT_WORDS("rev-parse", "--git-path", name));
    return !path || *path == '/' ? path : arena_printf(git->arena, "%s/%s", git->tree, path);
}
