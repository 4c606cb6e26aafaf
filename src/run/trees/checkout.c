/* `git worktree` would write to the user's repository, and `git clone` would lose its filters and
 * fetch submodules from the network. The files that are written here are those of
 * gitrepository-layout(5). */
#include "run/trees/checkout.h"

#include <unistd.h>

#include "base/system/file.h"

enum { SHA1_LENGTH = 40, MOST_SHALLOW_BYTES = 64 << 20 };

struct checkout {
    struct git git; /* the user's repository, with the new folder for its tree */
    const char *commit;
    const char *working; /* the same place in the user's working tree; it need not exist */
};

static const char *inside(const struct git *git, const char *folder, const char *name)
{
    return arena_printf(git->arena, "%s/%s", folder, name);
}

static bool write_line(const struct git *git, const char *name, const char *text)
{
    struct buffer line = {0};
    buffer_printf(&line, "%s%s", text, *text ? "\n" : "");
    bool written = file_write(inside(git, git->tree, name), &line, git->error);
    buffer_release(&line);
    return written;
}

static bool copy_shallow(const struct git *git)
{
    struct buffer commits = {0};
    const char *path = git_path(git, "shallow");
    bool copied =
        path && (access(path, F_OK) != 0 ||
                 (file_read(path, MOST_SHALLOW_BYTES, &commits, git->error) &&
                  file_write(inside(git, git->tree, ".git/shallow"), &commits, git->error)));
    buffer_release(&commits);
    return copied;
}

static bool make_repository(const struct checkout *checkout)
{
    const struct git *git = &checkout->git, nowhere = {.arena = git->arena, .error = git->error};
    const char *format =
        strlen(checkout->commit) == SHA1_LENGTH ? "--object-format=sha1" : "--object-format=sha256";
    if (!git_call(&nowhere, GIT_WORDS("init", "--quiet", "--template=", format, git->tree), NULL))
        return false;
    const char *objects = git_path(git, "objects");
    const char *tags =
        git_text(git, GIT_WORDS("for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"));
    return objects && tags && write_line(git, ".git/objects/info/alternates", objects) &&
           write_line(git, ".git/packed-refs", tags) &&
           write_line(git, ".git/HEAD", checkout->commit) && copy_shallow(git);
}

/* Its path, unless the commit's .gitmodules gives it another name. */
static const char *name_submodule(const struct checkout *parent, const char *path)
{
    static const char section[] = "submodule.", key[] = ".path";
    struct child_end found;
    const char *blob = arena_printf(parent->git.arena, "--blob=%s:.gitmodules", parent->commit);
    git_call(&parent->git,
             GIT_WORDS("config", "-z", blob, "--get-regexp", "^submodule\\..+\\.path$"), &found);
    for (struct span rest = found.output; rest.length;) {
        const char *item = git_take_item(&rest), *end = strchr(item, '\n');
        if (end && strcmp(end + 1, path) == 0)
            return arena_text(parent->git.arena, item + strlen(section),
                              (size_t)(end - item) - strlen(section) - strlen(key));
    }
    return path;
}

/* A submodule that has since been moved or removed is still among the parent's modules. */
static bool find_submodule(struct checkout *child, const struct checkout *parent, const char *path)
{
    const struct git *git = &parent->git;
    const char *module = inside(git, "modules", name_submodule(parent, path));
    const char *objects = git_path(git, "objects"), *kept = git_path(git, module);
    if (!objects || !kept)
        return false;
    const char *own = inside(git, child->working, ".git");
    const char *places[] = {own, kept, inside(git, inside(git, objects, ".."), module)};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        child->git.repository = places[i];
        if (git_call(&child->git, GIT_WORDS("cat-file", "-e", child->commit), NULL))
            return true;
    }
    if (access(own, F_OK) == 0)
        return error_at(git->error, (struct place){.file = child->working},
                        "this submodule lacks its commit %.12s; run 'git fetch' in it, with "
                        "--unshallow if it is shallow",
                        child->commit);
    return error_at(git->error, (struct place){.file = child->working},
                    "commit %.12s has a submodule here that was never fetched; check that commit "
                    "out once, and run 'git submodule update --init --recursive'",
                    parent->commit);
}

/* NOLINTBEGIN(misc-no-recursion): as deep as submodules nest. */
static bool check_out(const struct checkout *checkout);

/* One that the user has left empty stays empty, so that the two sides are alike. */
static bool check_out_submodule(const struct checkout *parent, const char *commit, const char *path)
{
    const struct git *git = &parent->git;
    struct checkout child = {*git, commit, inside(git, parent->working, path)};
    struct child_end tracked;
    const struct git user = {parent->working, .arena = git->arena, git->error};
    child.git.tree = inside(git, git->tree, path);
    if (access(inside(git, child.working, ".git"), F_OK) != 0 &&
        git_call(&user, GIT_WORDS("--literal-pathspecs", "ls-files", "-z", "--", path), &tracked) &&
        strcmp(tracked.output.text, path) == 0)
        return true;
    return find_submodule(&child, parent, path) && check_out(&child);
}

static bool check_out(const struct checkout *checkout)
{
    static const char submodule[] = "160000 commit ";
    struct git git = checkout->git;
    struct child_end folders = {0};
    git.index = inside(&git, git.tree, ".git/index");
    bool sound = make_repository(checkout) &&
                 git_call(&git,
                          GIT_WORDS("read-tree", "--reset", "-u", "--no-recurse-submodules",
                                    checkout->commit),
                          NULL) &&
                 git_call(&git, GIT_WORDS("ls-tree", "-r", "-d", "-z", checkout->commit), &folders);
    for (struct span rest = folders.output; sound && rest.length;) {
        const char *entry = git_take_item(&rest), *tab = strchr(entry, '\t');
        if (!tab || !span_starts(span_of(entry), submodule))
            continue;
        struct span commit = span_between(entry + strlen(submodule), tab);
        sound = check_out_submodule(checkout, arena_text(git.arena, commit.text, commit.length),
                                    tab + 1);
    }
    return sound;
}
/* NOLINTEND(misc-no-recursion) */

bool checkout_make(const struct git *source, const char *commit, const char *folder)
{
    struct checkout checkout = {*source, commit, source->tree};
    checkout.git.tree = folder;
    checkout.git.repository = git_text(source, GIT_WORDS("rev-parse", "--absolute-git-dir"));
    return checkout.git.repository && check_out(&checkout);
}
