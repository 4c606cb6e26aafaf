/* stochgate record: store a baseline. */
#include <stdlib.h>
#include <sys/stat.h>

#include "base/memory/memory.h"
#include "base/system/file.h"
#include "base/text/text.h"
#include "baseline/file_format.h"
#include "baseline/read/format.h"
#include "baseline/write.h"
#include "cli/steps/console.h"
#include "cli/steps/job.h"
#include "cli/steps/output.h"
#include "read/stream/limits.h"
#include "report/common/phrases.h"

struct session {
    struct job job; /* its candidate is the samples, and its result theirs against themselves */
    struct request request;
    struct record record;
    bool replaces;
    struct table old; /* for its recording alone; empty if it cannot be read */
    struct buffer news;
    struct arena arena;
};

/* A damaged baseline may be replaced, but not somebody's data. */
static bool check_replaceable(const struct options *options, struct error *error)
{
    struct place place = {.file = options->output};
    if (!options->update)
        return error_at(error, place, "it exists; add --update to replace it");
    struct buffer text = {0};
    bool fit = file_read(options->output, LARGEST_DOCUMENT, &text, error) &&
               (strstr(buffer_string(&text), "\"" STORED_MARK "\"") ||
                error_at(error, place,
                         "this is no recorded baseline, so it is not replaced; remove it, or "
                         "choose another place"));
    buffer_release(&text);
    return fit;
}

static bool check_output(struct session *session, struct error *error)
{
    const struct options *options = session->job.options;
    if (!options->operands.count)
        return error_set(error, "no samples; give a file, or see 'stochgate record --help'");
    if (!options->output)
        return error_set(error, "no place for the baseline; give -o FILE");
    for (size_t i = 0; i < options->depends.count; i++)
        if (file_would_change(options->output, options->depends.items[i]))
            return error_set(error, "a baseline cannot depend on itself; correct -o or --depends");
    struct stat status;
    session->replaces = !file_is_standard_output(options->output) &&
                        stat(options->output, &status) == 0 && S_ISREG(status.st_mode) &&
                        status.st_size > 0;
    return output_check_path(options, "--output", options->output, error) &&
           (!session->replaces || check_replaceable(options, error));
}

static bool read_old(const struct session *session, const struct request *request,
                     struct table *table, struct error *error)
{
    const char *path = session->job.options->output;
    struct input_options input = {.candidate = {&path, 1},
                                  .format = "baseline",
                                  .extra_formats = baseline_formats,
                                  .threads = 1};
    struct table none = {0};
    return input_read(&input, request, &none, table, error);
}

/* Gives the dependency, which may be one that was there already, or NULL on an error. */
static struct dependency *add_dependency(struct session *session, const char *path,
                                         struct error *error)
{
    struct recording *recording = &session->record.recording;
    struct dependency added;
    if (!dependency_make(&added, path, session->job.options->output, &session->arena, error))
        return NULL;
    for (size_t i = 0; i < recording->dependency_count; i++)
        if (strcmp(recording->dependencies[i].path, added.path) == 0)
            return &recording->dependencies[i];
    *ARRAY_APPEND(recording->dependencies, recording->dependency_count) = added;
    return &recording->dependencies[recording->dependency_count - 1];
}

/* Samples that come out of a baseline are as stale as it is, so its digests are kept. */
static bool inherit_dependencies(struct session *session, struct error *error)
{
    for (const struct recording *from = session->job.candidate.recording; from; from = from->next) {
        for (size_t i = 0; i < from->dependency_count; i++) {
            const struct dependency *old = &from->dependencies[i];
            struct dependency *kept =
                add_dependency(session, dependency_locate(old, from->path, &session->arena), error);
            if (!kept)
                return error_append(error, "; %s depends on it", from->path);
            kept->sha256 = old->sha256;
        }
    }
    return true;
}

/* An update that names none keeps the old ones: to drop them would end the `stale` check unseen. */
static bool find_dependencies(struct session *session, struct error *error)
{
    const struct names *named = &session->job.options->depends;
    const struct recording *old = named->count ? NULL : session->old.recording;
    size_t count = old ? old->dependency_count : named->count;
    for (size_t i = 0; i < count; i++) {
        const char *path =
            old ? dependency_locate(&old->dependencies[i], old->path, &session->arena)
                : named->items[i];
        if (!add_dependency(session, path, error))
            return old && error_append(error, "; name the files anew with --depends, or remove "
                                              "the old baseline to depend on none");
    }
    return true;
}

/* The columns of --where are stored, so that the same options serve for gating. */
static void make_request(struct session *session)
{
    const struct request *gates = gate_request(session->job.gate);
    const struct names *where = &session->job.options->where;
    struct request *request = &session->request;
    *request =
        (struct request){.discover = gates->discover, .survey = true, .observer = gates->observer};
    for (size_t i = 0; i < gates->column_count; i++)
        request_add(request, gates->columns[i].name, gates->columns[i].keep);
    for (size_t i = 0; i < where->count; i++) {
        size_t length = strcspn(where->items[i], "=");
        length -= length && where->items[i][length - 1] == '!';
        request_add(request, arena_text(&session->arena, where->items[i], length), KEEP_LABELS);
    }
}

static bool judge(struct session *session, const struct table *baseline, struct result *result,
                  struct error *error)
{
    struct job *job = &session->job;
    struct gate_options options = {.seed = job->options->seed,
                                   .threads = (size_t)job->options->threads};
    return gate_judge(job->gate, (struct gate_sides){baseline, &job->candidate}, &options, result,
                      error);
}

static void tell(struct session *session, const char *what, const char *subject)
{
    buffer_printf(&session->news, "  %s\n", phrase_printf(&session->arena, "%s%s", what, subject));
}

static void tell_of_header(struct session *session, const struct recording *old)
{
    const struct recording *new = &session->record.recording;
    for (size_t i = 0; i < old->dependency_count; i++) {
        const struct dependency *was = &old->dependencies[i];
        const char *news = "no longer depends on ";
        for (size_t j = 0; j < new->dependency_count; j++)
            if (strcmp(was->path, new->dependencies[j].path) == 0)
                news = strcmp(was->sha256.text, new->dependencies[j].sha256.text) != 0
                           ? "has the new digest of "
                           : NULL;
        if (news)
            tell(session, news, dependency_locate(was, old->path, &session->arena));
    }
    if (old->note && !new->note)
        tell(session, "no longer has the note: ", old->note);
    if (old->summary != new->summary)
        tell(session, "now holds ", new->summary ? "only a summary" : "every value");
}

static void tell_what_moved(struct session *session)
{
    struct request request = *gate_request(session->job.gate);
    request.observer = (struct row_observer){0};
    struct result result = {0};
    struct error error;
    if (read_old(session, &request, &session->job.baseline, &error) &&
        judge(session, &session->job.baseline, &result, &error)) {
        baseline_write_moves(&session->news, &result, session->job.options->verbose);
    } else {
        error.message[strcspn(error.message, ";")] = '\0';
        tell(session, "what moved is not known: ", error.message);
    }
    if (session->old.recording)
        tell_of_header(session, session->old.recording);
    else if (!session->job.options->depends.count)
        tell(session, "depends on no file; if the old one did, add ", "--depends");
    result_release(&result);
}

static void tell_what_is_stored(struct session *session)
{
    const struct record *record = &session->record;
    size_t rows = record->table->row_count, stored = 0;
    for (size_t i = 0; i < record->table->column_count; i++)
        stored += record->columns[i].keep != 0;
    buffer_printf(&session->news, "%s %s: %s%zu row%s, in %zu of %zu column%s\n",
                  session->replaces ? "updated" : "recorded",
                  phrase_visible(&session->arena, session->job.options->output),
                  record->recording.summary ? "a summary of " : "", rows, text_plural(rows), stored,
                  record->table->column_count, text_plural(record->table->column_count));
}

static bool prepare(struct session *session, struct error *error)
{
    struct job *job = &session->job;
    const struct options *options = job->options;
    session->record = (struct record){
        .table = &job->candidate,
        .request = &session->request,
        .recording = {.note = options->note, .summary = options->summary},
    };
    struct error ignored;
    if (session->replaces && !read_old(session, &(struct request){0}, &session->old, &ignored))
        table_release(&session->old);
    make_request(session);
    return find_dependencies(session, error) &&
           job_read(job, &(struct job_files){.candidate = options->operands}, &session->request,
                    error) &&
           inherit_dependencies(session, error) &&
           judge(session, &job->candidate, &job->result, error) &&
           record_prepare(&session->record, &job->policy, error);
}

static bool store(struct session *session, struct error *error)
{
    const struct options *options = session->job.options;
    tell_what_is_stored(session);
    if (session->replaces && !options->quiet)
        tell_what_moved(session);
    struct buffer text = {0};
    bool stored = baseline_write(&text, &session->record, &session->job.result, error) &&
                  (text.length < LARGEST_DOCUMENT ||
                   error_set(error,
                             "the baseline would pass the limit of %d MiB; record fewer "
                             "columns, or keep the samples themselves",
                             LARGEST_DOCUMENT / MEBIBYTE)) &&
                  file_write(options->output, &text, error);
    buffer_release(&text);
    return stored;
}

/* A baseline may be known to be poor, so this is no reason to refuse it. */
static void point_out_findings(struct session *session)
{
    const struct result *result = &session->job.result;
    if (result->verdict != STATUS_PASS)
        console_say("even these samples would %s against this baseline: %s",
                    status_name(result->verdict),
                    phrase_finding(&session->arena, &result->checks[0]));
}

static int run(const struct options *options)
{
    struct error error;
    struct session session = {0};
    int code = EXIT_PASS;
    if (!job_open(&session.job, options, &error) || !check_output(&session, &error) ||
        !prepare(&session, &error) || !store(&session, &error)) {
        code = console_refuse(&error);
    } else if (!options->quiet) {
        if (!file_is_standard_output(options->output))
            code = console_print(&session.news);
        point_out_findings(&session);
    }
    free(session.record.recording.dependencies);
    record_release(&session.record);
    request_release(&session.request);
    table_release(&session.old);
    buffer_release(&session.news);
    job_close(&session.job);
    arena_release(&session.arena);
    return code;
}

const struct command command_record = {
    .name = "record",
    .bit = FOR_RECORD,
    .summary = "store samples as a baseline to commit",
    .examples = "stochgate record results.jsonl -p policy.yaml -o baseline.json\n"
                "stochgate record new.csv -o baseline.json --update --depends prompt.txt\n",
    .usage = "stochgate record [OPTIONS] SAMPLES... -o FILE\n",
    .run = run,
};
