#include "run/trees/commits.h"

#include <unistd.h>

#include "base/system/file.h"

enum { MOST_MERGE_HEAD_BYTES = 1 << 16 };

static const struct place AGAINST = {.file = "--against"}, COMMIT = {.file = "--commit"};
static const char DEEPEN[] = "run 'git fetch --unshallow', or in CI clone with a depth of 0";

static const char *peel(const struct git *git, const char *name, const char *type)
{
    if (*name == '-' || *name == '^')
        return NULL;
    return git_text(git, GIT_WORDS("rev-parse", "--quiet", "--verify",
                                   arena_printf(git->arena, "%s^{%s}", name, type)));
}

static bool is_shallow(const struct git *git)
{
    const char *answer = git_text(git, GIT_WORDS("rev-parse", "--is-shallow-repository"));
    return answer && strcmp(answer, "true") == 0;
}

static bool find_commit(const char **commit, const struct git *git, const char *name,
                        struct place flag)
{
    *commit = peel(git, name, "commit");
    if (*commit)
        return true;
    const char *remote = arena_printf(git->arena, "origin/%s", name);
    if (peel(git, remote, "commit"))
        return error_at(git->error, flag, "'%s' names no commit; did you mean '%s'?", name, remote);
    if (is_shallow(git))
        return error_at(git->error, flag,
                        "'%s' names no commit of this shallow clone; fetch that branch and %s",
                        name, DEEPEN);
    return error_at(git->error, flag,
                    "'%s' names no commit; fetch it, or see 'git branch --all' for the names",
                    name);
}

/* During a merge the working tree holds the work of these commits too. */
static bool add_merge_heads(struct names *words, const struct git *git)
{
    struct buffer heads = {0};
    const char *path = git_path(git, "MERGE_HEAD");
    bool sound = path && (access(path, F_OK) != 0 ||
                          file_read(path, MOST_MERGE_HEAD_BYTES, &heads, git->error));
    for (struct span rest = span_of_buffer(&heads); rest.length;) {
        struct span line = span_take_line(&rest);
        names_add(words, arena_text(git->arena, line.text, line.length));
    }
    buffer_release(&heads);
    return sound;
}

/* In a shallow clone a later merge base may hide behind a commit whose parents are cut off. */
static bool is_cut_off(const struct git *git, const struct commits *commits, const char *against)
{
    if (!commits->baseline)
        return true;
    const char *roots = git_text(git, GIT_WORDS("rev-list", "--max-parents=0", against,
                                                commits->candidate, "--not", commits->baseline));
    return !roots || *roots;
}

static bool find_base(struct commits *commits, const struct git *git, const char *against,
                      struct revisions revisions)
{
    struct names words = {0};
    names_add(&words, "merge-base");
    names_add(&words, against);
    names_add(&words, commits->candidate);
    bool listed = revisions.commit || add_merge_heads(&words, git);
    names_add(&words, NULL);
    commits->baseline = listed ? git_text(git, words.items) : NULL;
    names_release(&words);
    if (listed && is_shallow(git) && is_cut_off(git, commits, against))
        return error_at(git->error, AGAINST,
                        "this clone is too shallow to show the merge base with '%s'; %s",
                        revisions.against, DEEPEN);
    return listed && (commits->baseline ||
                      error_at(git->error, AGAINST,
                               "'%s' and '%s' have no history in common; name the branch that "
                               "this one started from",
                               revisions.against, revisions.commit ? revisions.commit : "HEAD"));
}

/* A remote's copy of a branch counts as that branch. */
static bool is_another_branch(const struct git *git, const char *against)
{
    const char *own = git_text(git, GIT_WORDS("symbolic-ref", "--quiet", "--short", "HEAD"));
    const char *other = git_text(git, GIT_WORDS("rev-parse", "--symbolic-full-name", against));
    if (!own || !other || strlen(other) <= strlen(own))
        return false;
    const char *ending = other + strlen(other) - strlen(own);
    return ending[-1] != '/' || strcmp(ending, own) != 0;
}

bool commits_find(struct commits *commits, const struct git *git, struct revisions revisions)
{
    const char *against;
    *commits = (struct commits){0};
    if (!revisions.commit && !(commits->candidate = peel(git, "HEAD", "commit")))
        return error_at(git->error, AGAINST, "this branch has no commit yet; make one");
    if ((revisions.commit && !find_commit(&commits->candidate, git, revisions.commit, COMMIT)) ||
        !find_commit(&against, git, revisions.against, AGAINST) ||
        !find_base(commits, git, against, revisions))
        return false;
    const char *before = peel(git, commits->baseline, "tree");
    const char *after = peel(git, commits->candidate, "tree");
    commits->same_files = before && after && strcmp(before, after) == 0;
    commits->against_itself = strcmp(commits->baseline, commits->candidate) == 0 &&
                              (revisions.commit || !is_another_branch(git, revisions.against));
    return before && after;
}
