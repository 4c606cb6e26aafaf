/* stochgate history show: when each series changed, and whether a worsening still stands. */
#include "cli/commands/history_show.h"

#include "base/system/parallel.h"
#include "cli/steps/history_job.h"
#include "cli/steps/output.h"
#include "history/review/look_back.h"
#include "report/history/writers.h"
#include "report/redaction.h"

static const struct {
    const char *name;
    review_writer *write;
} formats[] = {
    {"text", review_write_text},
    {"json", review_write_json},
    {"markdown", review_write_markdown},
    {"html", review_write_html},
};

/* `format` may go on with "=FILE". NULL if there is no such report of a history. */
static review_writer *writer_of(const char *format)
{
    size_t length = strcspn(format, "=");
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (strlen(formats[i].name) == length && strncmp(formats[i].name, format, length) == 0)
            return formats[i].write;
    return NULL;
}

static bool check_reports(const struct options *options, struct error *error)
{
    if (!output_check(options, error))
        return false;
    for (size_t i = 0; i < options->reports.count; i++)
        if (!writer_of(options->reports.items[i]))
            return error_at(error, (struct place){.file = "--report"},
                            "'history show' writes text, json, markdown or html, not '%s'",
                            options->reports.items[i]);
    return true;
}

static void write_review(struct buffer *out, const char *format, const struct report_style *style,
                         const void *review)
{
    writer_of(format)(out, review, style);
}

static int report(const struct job *job, struct review *review)
{
    review_redact(review, job->redactor);
    return output_write_reports(
        job->options,
        &(struct reported){review, write_review, review->verdict, &review->exit_code});
}

int history_show(struct job *job)
{
    const struct options *options = job->options;
    struct error error;
    struct history history = {0};
    struct review review = {0};
    struct review_terms terms = {&job->policy, options->where,
                                 options->threads ? (size_t)options->threads
                                                  : parallel_processors()};
    bool sound = check_reports(options, &error) &&
                 job_load_history(job, options->operands.items[1], 0, &history, &error) &&
                 history_review(&review, &history, &terms, &error);
    int code = sound ? report(job, &review) : job_refuse(job, &error);
    review_release(&review);
    history_release(&history);
    return code;
}
