/* stochgate history: the commands that keep a history file. */
#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/system/folder.h"
#include "cli/commands/history_show.h"
#include "cli/steps/console.h"
#include "cli/steps/history_job.h"
#include "history/edit.h"
#include "history/sources/load.h"

/* The operands are the verb, the history, and then the verb's own. */
enum { FIRST_OWN_OPERAND = 2 };

static struct names own_operands(const struct options *options)
{
    return (struct names){options->operands.items + FIRST_OWN_OPERAND,
                          options->operands.count - FIRST_OWN_OPERAND};
}

static struct history_edit edit_of(const struct job *job, struct buffer *news)
{
    return (struct history_edit){job->options->operands.items[1], job->options->note, &job->policy,
                                 job->redactor, news};
}

/* Prints and releases the news of an edit that was made, or else the error. */
static int conclude(const struct job *job, bool done, struct buffer *news, struct error *error)
{
    if (done && !job->options->quiet)
        return job_print(job, news);
    buffer_release(news);
    return done ? EXIT_PASS : job_refuse(job, error);
}

static bool load_operand(struct job *job, const char *path, struct new_runs *runs,
                         struct error *error)
{
    enum source_kind kind = history_source_kind(path);
    if (kind == SOURCE_HISTORY_FILE)
        return error_at(error, (struct place){.file = path},
                        "this is a history file itself, which comes first; to join two of them, "
                        "append the lines of one to the other");
    runs->imported = kind == SOURCE_DIRECTORY || kind == SOURCE_DATA_JS ||
                     (kind != SOURCE_ABSENT && job->options->run_by);
    if (runs->imported)
        return job_load_history(job, path, 0, &runs->history, error);
    if (kind == SOURCE_STREAM)
        return error_set(error, "a run from a pipe has no name; give --name");
    return job_load_run(job, (struct names){&path, 1}, folder_leaf(path), &runs->history, error);
}

static bool load_named(struct job *job, struct names paths, struct new_runs *runs,
                       struct error *error)
{
    if (job->options->run_by)
        return error_set(error, "--name names one run, and --run-by several; drop one of them");
    return job_load_run(job, paths, job->options->name, &runs->history, error);
}

static int add(struct job *job)
{
    struct error error;
    struct buffer news = {0};
    struct history_edit edit = edit_of(job, &news);
    struct names paths = own_operands(job->options);
    size_t count = job->options->name ? 1 : paths.count;
    struct new_runs *sources = memory_zeroed(count, sizeof *sources);
    bool done = true;
    for (size_t i = 0; done && i < count; i++)
        done = job->options->name ? load_named(job, paths, &sources[i], &error)
                                  : load_operand(job, paths.items[i], &sources[i], &error);
    done = done && history_add(&edit, sources, count, job->options->update, &error);
    for (size_t i = 0; i < count; i++)
        history_release(&sources[i].history);
    free(sources);
    return conclude(job, done, &news, &error);
}

static int drop(struct job *job)
{
    struct error error;
    struct buffer news = {0};
    struct history_edit edit = edit_of(job, &news);
    struct names runs = own_operands(job->options);
    return conclude(job, history_drop(&edit, &runs, &error), &news, &error);
}

static int accept_levels(struct job *job)
{
    struct error error;
    struct buffer news = {0};
    struct history_edit edit = edit_of(job, &news);
    bool done = history_accept(&edit, job->options->name, &job->options->where, &error);
    return conclude(job, done, &news, &error);
}

enum { TAKES_NAME = 1, TAKES_NOTE = 2, TAKES_UPDATE = 4, TAKES_WHERE = 8, TAKES_REPORTS = 16 };

static const struct verb {
    const char *name;
    const char *operands; /* what must follow the history; NULL if nothing may */
    unsigned takes;
    int (*run)(struct job *job); /* as struct command's, with the job open */
} verbs[] = {
    {"add", "the samples", TAKES_NAME | TAKES_NOTE | TAKES_UPDATE | TAKES_WHERE, add},
    {"drop", "the names of the runs", TAKES_NOTE, drop},
    {"accept", NULL, TAKES_NAME | TAKES_NOTE | TAKES_WHERE, accept_levels},
    {"show", NULL, TAKES_WHERE | TAKES_REPORTS, history_show},
};

static const struct verb *find_verb(const struct names *operands, struct error *error)
{
    const char *name = operands->count ? operands->items[0] : "", *names[COUNT_OF(verbs)];
    for (size_t i = 0; i < COUNT_OF(verbs); i++) {
        if (strcmp(verbs[i].name, name) == 0)
            return &verbs[i];
        names[i] = verbs[i].name;
    }
    error_format(error, (struct place){0}, "'history' needs an action first");
    error_suggest(error, name, "actions", names, COUNT_OF(names));
    return NULL;
}

static bool check_usage(const struct verb *verb, const struct options *options, struct error *error)
{
    const char *stray = options->name && !(verb->takes & TAKES_NAME)               ? "--name"
                        : options->note && !(verb->takes & TAKES_NOTE)             ? "--note"
                        : options->update && !(verb->takes & TAKES_UPDATE)         ? "--update"
                        : options->where.count && !(verb->takes & TAKES_WHERE)     ? "--where"
                        : options->format && !(verb->takes & TAKES_REPORTS)        ? "--format"
                        : options->reports.count && !(verb->takes & TAKES_REPORTS) ? "--report"
                                                                                   : NULL;
    if (stray)
        return error_set(error, "'history %s' takes no %s", verb->name, stray);
    if (verb->operands && options->operands.count <= FIRST_OWN_OPERAND)
        return error_set(error, "'history %s' needs the history file, and then %s", verb->name,
                         verb->operands);
    if (!verb->operands && options->operands.count != FIRST_OWN_OPERAND)
        return error_set(error, "'history %s' takes the history, and no other file", verb->name);
    return true;
}

static int run(const struct options *options)
{
    struct error error;
    const struct verb *verb = find_verb(&options->operands, &error);
    if (!verb || !check_usage(verb, options, &error))
        return console_refuse(&error);
    struct job job;
    int code = job_open(&job, options, &error) ? verb->run(&job) : job_refuse(&job, &error);
    job_close(&job);
    return code;
}

const struct command command_history = {
    .name = "history",
    .bit = FOR_HISTORY,
    .summary = "keep past runs for --history, and show when they changed",
    .examples = "stochgate history add perf.jsonl new.json --name \"$(git rev-parse HEAD)\"\n"
                "stochgate history accept perf.jsonl --where 'benchmark=Hash*' --note 'SHA-3'\n",
    .usage = "stochgate history add [OPTIONS] FILE SAMPLES...\n"
             "stochgate history drop [OPTIONS] FILE RUN...\n"
             "stochgate history accept [OPTIONS] FILE\n"
             "stochgate history show [OPTIONS] PATH\n",
    .run = run,
};
