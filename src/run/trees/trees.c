#include "run/trees/trees.h"

#include <errno.h>
#include <sys/stat.h>

#include "base/system/folder.h"
#include "run/process/signals.h"
#include "run/records/response.h"
#include "run/trees/checkout.h"
#include "run/trees/isolation.h"

enum { SHOWN_BUILD_LINES = 20, TREES_DIGEST_LENGTH = 16 };

static const struct place AGAINST = {.file = "--against"}, BUILD = {.file = "--build"};
static const struct check_kind trees_check = {.name = "missing", .tells_absence = true};

static struct git git_of(struct trees *trees, struct error *error)
{
    return (struct git){trees->top, .arena = &trees->arena, error};
}

static struct isolation isolation_of(struct trees *trees, struct error *error)
{
    return (struct isolation){trees->top, trees->config.command, &trees->arena, error};
}

/* NULL for the working tree. */
static const char *commit_of(const struct trees *trees, enum run_side side)
{
    if (side == RUN_BASELINE)
        return trees->commits.baseline;
    return trees->config.revisions.commit ? trees->commits.candidate : NULL;
}

static const char *name_of(struct trees *trees, enum run_side side)
{
    const char *commit = commit_of(trees, side);
    return commit
               ? arena_printf(&trees->arena, "the %s (commit %.12s)", run_side_name(side), commit)
               : "the working tree";
}

static bool watch_signals(struct error *error)
{
    return signals_watch() || error_set(error, "cannot open a pipe: %s", strerror(errno));
}

static bool read_working(struct trees *trees, struct working_state *state, bool untracked,
                         struct error *error)
{
    const struct git git = git_of(trees, error);
    const struct working_scope scope = {untracked, trees->config.outputs, trees->commits.baseline};
    *state = (struct working_state){0};
    return trees->config.revisions.commit || working_read(state, &git, &scope);
}

static bool find_repository(struct trees *trees, struct error *error)
{
    const struct git here = git_of(trees, error);
    struct child_end end;
    if (!git_call(&here, GIT_WORDS("rev-parse", "--show-toplevel"), &end))
        return end.status > 0 && error_append(error, "; --against runs in a git working tree");
    trees->top = arena_text(&trees->arena, end.output.text, strlen(end.output.text) - 1);
    trees->prefix = git_text(&here, GIT_WORDS("rev-parse", "--show-prefix"));
    return trees->prefix != NULL;
}

static void make_digest(struct trees *trees, const struct working_state *working)
{
    const struct trees_config *config = &trees->config;
    const char *all =
        arena_printf(&trees->arena, "%s %s %s\n%s", trees->commits.baseline,
                     config->revisions.commit ? trees->commits.candidate : working->digest.text,
                     trees->prefix, config->build ? config->build : "");
    trees->digest =
        arena_text(&trees->arena, digest_of_bytes(all, strlen(all)).text, TREES_DIGEST_LENGTH);
}

static bool find_sides(struct trees *trees, struct error *error)
{
    const struct trees_config *config = &trees->config;
    const struct git git = git_of(trees, error);
    struct working_state working;
    if (!commits_find(&trees->commits, &git, config->revisions) ||
        !read_working(trees, &working, config->taped, error))
        return false;
    if (working.conflicted)
        return error_at(error, AGAINST,
                        "the working tree has conflicts; resolve them, or give --commit HEAD");
    if (config->taped)
        make_digest(trees, &working);
    trees->report = (struct result_trees){
        .against = config->revisions.against,
        .build = config->build,
        .baseline = trees->commits.baseline,
        .candidate = trees->commits.candidate,
        .working_tree = !config->revisions.commit,
        .modified = working.modified,
        .identical = trees->commits.same_files && !working.modified,
    };
    return true;
}

/* Our own tree is gone by the time that anyone reads the report. */
static const char *shell_to_make_tree(struct trees *trees, const char *commit)
{
    struct arena *arena = &trees->arena;
    const struct trees_config *config = &trees->config;
    struct buffer line = {0};
    struct error ignored;
    const struct git git = git_of(trees, &ignored);
    buffer_printf(
        &line, "d=$(mktemp -d) && git worktree add -q --detach \"$d\" %.12s && cd \"$d\"/", commit);
    if (*trees->prefix)
        launcher_add_quoted(&line, redactor_string(config->redactor, trees->prefix, arena), arena);
    if (git_call(&git, GIT_WORDS("cat-file", "-e", arena_printf(arena, "%s:.gitmodules", commit)),
                 NULL))
        buffer_add_string(&line, " && git submodule -q update --init --recursive");
    if (config->build) {
        buffer_add_string(&line, " &&");
        launcher_add_command(&line, redactor_string(config->redactor, config->shell, arena),
                             redactor_string(config->redactor, config->build, arena), arena);
        buffer_add_string(&line, " </dev/null");
    }
    return arena_take_buffer(arena, &line);
}

bool trees_open(struct trees *trees, const struct trees_config *config, struct error *error)
{
    *trees = (struct trees){.config = *config};
    if (!watch_signals(error))
        return false;
    bool found = find_repository(trees, error) && find_sides(trees, error);
    for (enum run_side side = 0; found && side < RUN_SIDES; side++)
        if (commit_of(trees, side))
            trees->sites[side].replay = shell_to_make_tree(trees, commit_of(trees, side));
    signals_unwatch();
    const struct isolation isolation = isolation_of(trees, error);
    return found && isolation_check_paths(&isolation, config->command) &&
           isolation_check_paths(&isolation, config->build);
}

/* It keeps the working tree's name, which some builds use. The two paths are equally long, since
 * the size of the environment moves a program's stack, and with it some timings. */
static const char *folder_of_side(struct trees *trees, enum run_side side)
{
    return arena_printf(&trees->arena, "%s/%s/%s", trees->scratch.path,
                        side == RUN_BASELINE ? "old" : "new", folder_leaf(trees->top));
}

static void announce(struct trees *trees, const char *verb, enum run_side side)
{
    trees->config.announce(trees->config.context,
                           arena_printf(&trees->arena, "%s %s", verb, name_of(trees, side)));
}

static bool make_site(struct trees *trees, enum run_side side, struct error *error)
{
    struct process_site *site = &trees->sites[side];
    git_forget_repository(&site->settings);
    if (!commit_of(trees, side))
        return true;
    const struct git git = git_of(trees, error);
    const struct isolation isolation = isolation_of(trees, error);
    const char *folder = folder_of_side(trees, side);
    char *directory = arena_printf(&trees->arena, "%s/%s", folder, trees->prefix);
    directory[strlen(directory) - 1] = '\0';
    site->directory = directory;
    names_add(&site->settings, arena_printf(&trees->arena, "PWD=%s", directory));
    isolation_redirect(&isolation, folder, &site->settings);
    struct stat status;
    return checkout_make(&git, commit_of(trees, side), folder) &&
           ((lstat(directory, &status) == 0 && S_ISDIR(status.st_mode)) ||
            error_at(error, AGAINST, "%s has no directory '%s'; run from one that both sides have",
                     name_of(trees, side), trees->prefix));
}

static const char *last_lines(const char *text)
{
    const char *start = text + strlen(text);
    for (size_t lines = 0; start > text; start--)
        if (start[-1] == '\n' && ++lines == SHOWN_BUILD_LINES)
            break;
    return start;
}

static bool run_build(struct trees *trees, enum run_side side, struct error *error)
{
    const struct trees_config *config = &trees->config;
    struct names arguments = {0};
    struct child_end end;
    announce(trees, "building", side);
    bool ran =
        launcher_add_arguments(config->shell, config->build, &arguments, &trees->arena, error);
    names_add(&arguments, NULL);
    ran = ran && child_run((struct process_config){.arguments = (char *const *)arguments.items,
                                                   .site = &trees->sites[side],
                                                   .joins_output = true},
                           &end, &trees->arena, error);
    names_release(&arguments);
    if (!ran || end.succeeded)
        return ran;
    trees->build_log =
        last_lines(redactor_string(config->redactor, end.diagnostics, &trees->arena));
    return error_at(
        error, BUILD, "'%.300s' failed in %s, %s; %s", config->build, name_of(trees, side),
        end.status < 0 ? "by a signal" : arena_printf(&trees->arena, "with status %d", end.status),
        commit_of(trees, side) ? "it must work in a fresh checkout, with only what is committed"
                               : "mend the build");
}

static bool build_fresh_tree(struct trees *trees, enum run_side side, struct error *error)
{
    const struct isolation isolation = isolation_of(trees, error);
    const struct process_site *site = &trees->sites[side];
    const char *folder = folder_of(folder_of_side(trees, side), &trees->arena);
    const char *before = isolation_stamp_programs(&isolation, folder, site);
    if ((trees->config.build && !run_build(trees, side, error)) ||
        !isolation_check_program(&isolation, site, name_of(trees, side)))
        return false;
    return strcmp(before, isolation_stamp_programs(&isolation, folder, site)) == 0 ||
           error_at(error, BUILD,
                    "it wrote the command's program outside the tree, so both sides would run the "
                    "last one built; build into a relative path, and run that");
}

/* The candidate is built last, so that whatever a build changes outside its tree is left as the
 * user's own build would leave it. */
static bool build_trees(struct trees *trees, struct error *error)
{
    if (!build_fresh_tree(trees, RUN_BASELINE, error))
        return false;
    if (commit_of(trees, RUN_CANDIDATE))
        return build_fresh_tree(trees, RUN_CANDIDATE, error);
    return !trees->config.build || run_build(trees, RUN_CANDIDATE, error);
}

bool trees_prepare(struct trees *trees, struct error *error)
{
    const struct isolation isolation = isolation_of(trees, error);
    trees->watching = isolation_check_python(&isolation, trees->top) && watch_signals(error);
    if (!trees->watching || !scratch_open(&trees->scratch, &trees->arena, error))
        return false;
    if (path_within(trees->scratch.path, trees->top, &trees->arena))
        return error_set(error, "TMPDIR is inside the working tree, where a tool could take one "
                                "side's files for the other's; set it to a folder outside");
    return make_site(trees, RUN_BASELINE, error) && make_site(trees, RUN_CANDIDATE, error) &&
           build_trees(trees, error) && isolation_check_python(&isolation, trees->top) &&
           isolation_check_python(&isolation, trees->scratch.path) &&
           read_working(trees, &trees->built, false, error);
}

static void warn(struct result *result, const char *message)
{
    struct check *check = result_add_check(result, &trees_check);
    check->subject.name = "trees";
    check->layer = LAYER_SCHEMA;
    check->status = STATUS_WARN;
    check->message = message;
    result_conclude(result);
}

void trees_judge(struct trees *trees, struct result *result)
{
    struct working_state now;
    struct error ignored;
    if (trees->report.identical && trees->commits.against_itself)
        warn(result, "the commit was compared with itself, as --against already holds it; name "
                     "an earlier one, as in --against HEAD~1");
    if (trees->watching && (!read_working(trees, &now, false, &ignored) ||
                            strcmp(now.digest.text, trees->built.digest.text) != 0))
        warn(result, "tracked files changed while the working tree was being measured; run again, "
                     "or give --commit HEAD to go on working meanwhile");
}

bool trees_remove(struct trees *trees, struct error *error)
{
    bool removed = scratch_close(&trees->scratch, error);
    if (trees->watching)
        signals_unwatch();
    trees->watching = false;
    return removed;
}

void trees_close(struct trees *trees)
{
    struct error ignored;
    trees_remove(trees, &ignored);
    for (size_t side = 0; side < RUN_SIDES; side++)
        names_release(&trees->sites[side].settings);
    names_release(&trees->config.outputs);
    arena_release(&trees->arena);
}
