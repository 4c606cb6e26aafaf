/* stochgate record: store a baseline. */
#include <sys/stat.h>

#include "base/system/file.h"
#include "baseline/file_format.h"
#include "baseline/read/format.h"
#include "baseline/record.h"
#include "cli/steps/console.h"
#include "cli/steps/job.h"
#include "cli/steps/output.h"
#include "gate/checks/renames.h"
#include "read/stream/limits.h"
#include "report/common/phrases.h"
#include "report/redaction.h"

struct record_job {
    struct job job; /* its result is of the samples gated against themselves */
    struct request request;
    struct new_baseline stored;
    bool replaces;
    struct table old; /* the baseline being replaced, without values; empty if unreadable */
    struct names where_columns;
    struct buffer moves; /* what an update changes */
    struct buffer news;  /* what to print once it is stored */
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

static bool check_output(struct record_job *record, struct error *error)
{
    const struct options *options = record->job.options;
    if (!options->operands.count)
        return error_set(error, "no samples; give a file, or see 'stochgate record --help'");
    if (!options->output)
        return error_set(error, "no place for the baseline; give -o FILE");
    for (size_t i = 0; i < options->depends.count; i++)
        if (file_would_change(options->output, options->depends.items[i]))
            return error_set(error, "a baseline cannot depend on itself; correct -o or --depends");
    struct stat status;
    record->replaces = !file_is_standard_output(options->output) &&
                       stat(options->output, &status) == 0 && S_ISREG(status.st_mode) &&
                       status.st_size > 0;
    return output_check_path(options, "--output", options->output, error) &&
           (!record->replaces || check_replaceable(options, error));
}

enum old_rows { ALL_ROWS, CHOSEN_ROWS };

static bool read_old(const struct record_job *record, struct request request, enum old_rows rows,
                     struct table *table, struct error *error)
{
    const char *path = record->job.options->output;
    struct input_options input = {.candidate = {&path, 1},
                                  .format = "baseline",
                                  .extra_formats = baseline_formats,
                                  .redactor = record->job.redactor,
                                  .threads = 1};
    if (rows == CHOSEN_ROWS)
        input.where = record->job.options->where;
    request.observer = (struct row_observer){0};
    struct table none = {0};
    return input_read(&input, &request, &none, table, error);
}

/* The columns of --where are stored, so that the same options serve for gating. */
static void make_request(struct record_job *record)
{
    const struct request *gates = gate_request(record->job.gate);
    const struct names *where = &record->job.options->where;
    struct request *request = &record->request;
    *request =
        (struct request){.discover = gates->discover, .survey = true, .observer = gates->observer};
    for (size_t i = 0; i < gates->column_count; i++)
        request_add(request, gates->columns[i].name, gates->columns[i].keep);
    for (size_t i = 0; i < where->count; i++) {
        size_t length = strcspn(where->items[i], "=");
        length -= length && where->items[i][length - 1] == '!';
        const char *column = arena_text(&record->arena, where->items[i], length);
        request_add(request, column, KEEP_LABELS);
        names_add(&record->where_columns, column);
    }
}

static void describe_moves(struct record_job *record)
{
    struct job *job = &record->job;
    struct result result = {0};
    struct error error;
    if (read_old(record, *gate_request(job->gate), CHOSEN_ROWS, &job->baseline, &error) &&
        renames_apply(&job->policy, &job->baseline, &job->candidate, &error) &&
        job_judge_against(job, &job->baseline, &result, &error)) {
        result_redact(&result, job->redactor);
        baseline_describe_moves(&record->moves, &result, job->options->verbose);
    } else {
        baseline_describe_no_moves(&record->moves, &error);
    }
    result_release(&result);
}

static void describe_update(struct record_job *record)
{
    buffer_add_string(&record->news, buffer_string(&record->moves));
    if (record->old.recording)
        baseline_describe_header(&record->news, &record->stored, record->old.recording);
    else if (!record->job.options->depends.count)
        buffer_add_string(&record->news,
                          "  depends on no file; if the old one did, add --depends\n");
}

/* Once all of the old baseline has been read, only a --where that chooses nothing can fail. */
static bool keep_unchosen(struct record_job *record, struct error *error)
{
    struct table old = {0}, chosen = {0};
    struct error none;
    bool fits = read_old(record, record->request, ALL_ROWS, &old, error) &&
                columns_require_labels((const struct table *[]){&old, NULL}, &record->where_columns,
                                       "--where", (struct place){.file = "--update"}, error);
    if (fits) {
        bool any = read_old(record, record->request, CHOSEN_ROWS, &chosen, &none);
        struct partial_update update = {&old, any ? &chosen : NULL, record->where_columns};
        fits = baseline_keep_unchosen(&record->stored, &record->job.candidate, &update, error);
    }
    table_release(&old);
    table_release(&chosen);
    return fits || error_append(error, " (an update keeps the rows that --where does not choose; "
                                       "to drop them, remove the baseline first)");
}

static bool prepare(struct record_job *record, struct error *error)
{
    struct job *job = &record->job;
    const struct options *options = job->options;
    record->stored = (struct new_baseline){
        .table = &job->candidate,
        .request = &record->request,
        .redactor = job->redactor,
        .recording = {.path = options->output, .note = options->note, .summary = options->summary},
    };
    struct error ignored;
    if (record->replaces &&
        !read_old(record, (struct request){0}, ALL_ROWS, &record->old, &ignored))
        table_release(&record->old);
    make_request(record);
    if (!baseline_set_dependencies(&record->stored, &options->depends, record->old.recording,
                                   error) ||
        !job_read(job, &(struct input_options){.candidate = options->operands}, &record->request,
                  error))
        return false;
    if (record->replaces)
        table_learn_secrets(&job->candidate, job->redactor);
    if (record->replaces && !options->quiet)
        describe_moves(record);
    return (!record->replaces || !options->where.count || keep_unchosen(record, error)) &&
           baseline_inherit_dependencies(&record->stored, job->candidate.recording, error) &&
           job_judge_against(job, &job->candidate, &job->result, error) &&
           baseline_prepare(&record->stored, &job->policy, error);
}

static bool store(struct record_job *record, struct error *error)
{
    const struct options *options = record->job.options;
    buffer_add_string(&record->news, record->replaces ? "updated " : "recorded ");
    baseline_describe(&record->news, &record->stored);
    if (record->replaces && !options->quiet)
        describe_update(record);
    struct buffer text = {0};
    bool stored = baseline_write(&text, &record->stored, &record->job.result, error) &&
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
static void point_out_findings(struct record_job *record)
{
    struct result *result = &record->job.result;
    result_redact(result, record->job.redactor);
    if (result->verdict != STATUS_PASS)
        console_say("even these samples would %s against this baseline: %s",
                    status_name(result->verdict),
                    phrase_finding(&record->arena, &(struct entry){.check = result->checks}));
}

static int run(const struct options *options)
{
    struct error error;
    struct record_job record = {0};
    int code = EXIT_PASS;
    if (!job_open(&record.job, options, &error) || !check_output(&record, &error) ||
        !prepare(&record, &error) || !store(&record, &error)) {
        code = job_refuse(&record.job, &error);
    } else if (!options->quiet) {
        if (!file_is_standard_output(options->output))
            code = job_print(&record.job, &record.news);
        point_out_findings(&record);
    }
    baseline_release(&record.stored);
    request_release(&record.request);
    table_release(&record.old);
    names_release(&record.where_columns);
    buffer_release(&record.moves);
    buffer_release(&record.news);
    job_close(&record.job);
    arena_release(&record.arena);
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
