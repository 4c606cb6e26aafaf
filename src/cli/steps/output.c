#include "cli/steps/output.h"

#include "base/system/file.h"
#include "cli/steps/console.h"
#include "report/redaction.h"

static const struct place REPORT_FLAG = {.file = "--report"};

static const char *path_of(const char *report)
{
    const char *equals = strchr(report, '=');
    return equals ? equals + 1 : "";
}

static const struct report_format *format_of(const char *report, struct error *error)
{
    struct buffer name = {0};
    buffer_add(&name, report, strcspn(report, "="));
    const struct report_format *format = report_format_find(buffer_string(&name), error);
    buffer_release(&name);
    return format;
}

static const char *changed_input(const struct options *options, const char *path)
{
    if (options->policy && file_would_change(path, options->policy))
        return options->policy;
    if (options->history && file_would_change(path, options->history))
        return options->history;
    const struct names lists[] = {options->operands, options->baseline, options->candidate};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (size_t j = 0; j < lists[i].count; j++)
            if (file_would_change(path, lists[i].items[j]))
                return lists[i].items[j];
    return NULL;
}

bool output_check_path(const struct options *options, const char *flag, const char *path,
                       struct error *error)
{
    const char *input = changed_input(options, path);
    if (input)
        return error_at(error, (struct place){.file = flag},
                        "writing '%s' would change the input '%s'; choose another place", path,
                        input);
    return file_check_writable(path, error);
}

bool output_check(const struct options *options, struct error *error)
{
    const struct names *reports = &options->reports;
    for (size_t i = 0; i < reports->count; i++) {
        const char *report = reports->items[i], *path = path_of(report);
        if (!*path)
            return error_at(error, REPORT_FLAG, "'%s' is not FORMAT=FILE, such as json=report.json",
                            report);
        if (!format_of(report, error) || !output_check_path(options, REPORT_FLAG.file, path, error))
            return false;
        for (size_t j = 0; j < i && !file_is_standard_output(path); j++)
            if (file_would_change(path, path_of(reports->items[j])))
                return error_at(error, REPORT_FLAG,
                                "two reports go to '%s'; give each its own file", path);
    }
    return true;
}

bool output_check_depends(const struct options *options, struct dependents files,
                          struct error *error)
{
    struct arena arena = {0};
    bool apart = true;
    for (size_t i = 0; i < files.count; i++) {
        const char *file = dependency_locate(&files.items[i], files.owner, &arena);
        for (size_t j = 0; apart && j <= options->reports.count; j++) {
            bool is_report = j < options->reports.count;
            const char *path = is_report ? path_of(options->reports.items[j]) : options->output;
            if (path && file_would_change(path, file))
                apart = error_at(
                    error, (struct place){.file = is_report ? REPORT_FLAG.file : "-o"},
                    "writing '%s' would change a file that %s depends on; choose another place",
                    path, files.owner);
        }
    }
    arena_release(&arena);
    return apart;
}

/* After a failure the other reports are still written, with the exit code that now holds. */
static void write_report(const struct options *options, const char *format, const char *path,
                         const struct reported *reported)
{
    struct error error;
    struct buffer text = {0};
    struct report_style style = console_style(options, path);
    reported->write(&text, format, &style, reported->subject);
    if (!file_write(path, &text, &error))
        *reported->exit_code = console_refuse(&error);
    buffer_release(&text);
}

static int exit_code_of(const struct options *options, enum status verdict)
{
    if (verdict == STATUS_FAIL)
        return (int)options->fail_exit;
    return verdict == STATUS_WARN ? (int)options->warn_exit : EXIT_PASS;
}

/* A report that is sent to standard output takes the place of the default one, so that it can be
 * parsed. */
int output_write_reports(const struct options *options, const struct reported *reported)
{
    *reported->exit_code = exit_code_of(options, reported->verdict);
    bool printed = false;
    for (size_t i = 0; i < options->reports.count; i++) {
        const char *report = options->reports.items[i];
        write_report(options, report, path_of(report), reported);
        printed = printed || file_is_standard_output(path_of(report));
    }
    if (options->format || !printed)
        write_report(options, options->format ? options->format : "text", "-", reported);
    return *reported->exit_code;
}

static void write_result(struct buffer *out, const char *format, const struct report_style *style,
                         const void *result)
{
    struct error error;
    format_of(format, &error)->write(out, result, style);
}

int output_write(const struct options *options, struct redactor *redactor, struct result *result)
{
    result_redact(result, redactor);
    return output_write_reports(
        options, &(struct reported){result, write_result, result->verdict, &result->exit_code});
}
