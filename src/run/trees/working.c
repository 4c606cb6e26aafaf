#include "run/trees/working.h"

#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/system/file.h"

/* A line of `git status --porcelain` is two letters, a space and a path. */
enum { PATH_COLUMN = 3 };

static bool is_output(const struct working_scope *scope, const char *path)
{
    for (size_t i = 0; i < scope->outputs.count; i++)
        if (file_same(scope->outputs.items[i], path))
            return true;
    return false;
}

/* Switching branches does not update a submodule, which then hides what the branch did to it. */
static bool check_not_lagging(const struct git *git, const char *name, const char *baseline)
{
    const struct git inner = {arena_printf(git->arena, "%s/%s", git->tree, name),
                              .arena = git->arena, git->error};
    if (!baseline || access(arena_printf(git->arena, "%s/.git", inner.tree), F_OK) != 0)
        return true;
    const char *present = git_text(&inner, GIT_WORDS("rev-parse", "HEAD"));
    const char *wanted =
        git_text(git, GIT_WORDS("rev-parse", arena_printf(git->arena, ":0:%s", name)));
    const char *old =
        git_text(git, GIT_WORDS("rev-parse", arena_printf(git->arena, "%s:%s", baseline, name)));
    return !present || !wanted || !old || strcmp(present, old) != 0 || strcmp(wanted, old) == 0 ||
           error_at(git->error, (struct place){.file = inner.tree},
                    "this submodule is still at the baseline's commit, not the branch's; run 'git "
                    "submodule update --recursive'");
}

/* NOLINTBEGIN(misc-no-recursion): as deep as submodules nest. */
static bool add_contents(struct buffer *listing, const char *path, const struct git *git,
                         const struct working_scope *scope)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    buffer_printf(listing, "%o ", (unsigned)(status.st_mode & (S_IFMT | S_IXUSR)));
    if (S_ISLNK(status.st_mode)) {
        char target[PATH_MAX];
        ssize_t length = readlink(path, target, sizeof target);
        buffer_add(listing, target, length > 0 ? (size_t)length : 0);
    } else if (S_ISREG(status.st_mode)) {
        struct dependency file;
        if (!dependency_make(&file, path, "-", git->arena, git->error))
            return false;
        buffer_add_string(listing, file.sha256.text);
    } else if (access(arena_printf(git->arena, "%s/.git", path), F_OK) == 0) {
        struct working_state inner;
        if (!working_read(&inner, &(struct git){path, .arena = git->arena, git->error},
                          &(struct working_scope){scope->untracked, scope->outputs, NULL}))
            return false;
        buffer_add_string(listing, inner.digest.text);
    }
    return true;
}

bool working_read(struct working_state *state, const struct git *git,
                  const struct working_scope *scope)
{
    struct child_end changes;
    struct buffer listing = {0};
    const char *head = git_text(git, GIT_WORDS("rev-parse", "--quiet", "--verify", "HEAD^{tree}"));
    bool sound = git_call(
        git,
        GIT_WORDS("status", "--porcelain", "-z", "--no-renames",
                  scope->untracked ? "-uall" : "-uno",
                  scope->untracked ? "--ignore-submodules=none" : "--ignore-submodules=untracked"),
        &changes);
    *state = (struct working_state){0};
    buffer_add_string(&listing, head ? head : "");
    for (struct span rest = changes.output; sound && rest.length > PATH_COLUMN;) {
        const char *line = git_take_item(&rest);
        const char *path = arena_printf(git->arena, "%s/%s", git->tree, line + PATH_COLUMN);
        if (is_output(scope, path))
            continue;
        state->modified |= *line != '?';
        state->conflicted |= line[0] == 'U' || line[1] == 'U' || span_starts(span_of(line), "AA") ||
                             span_starts(span_of(line), "DD");
        buffer_printf(&listing, "%c%s%c", '\0', line + PATH_COLUMN, '\0');
        sound = check_not_lagging(git, line + PATH_COLUMN, scope->baseline) &&
                add_contents(&listing, path, git, scope);
    }
    state->digest = digest_of_bytes(buffer_string(&listing), listing.length);
    buffer_release(&listing);
    return sound;
}
/* NOLINTEND(misc-no-recursion) */
