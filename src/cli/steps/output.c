#include "cli/steps/output.h"

#include "base/system/file.h"
#include "cli/steps/console.h"

static const struct place REPORT_FLAG = {.file = "--report"};

struct destination {
    const struct report_format *format;
    const char *path;
};

static const char *path_of(const char *report)
{
    const char *equals = strchr(report, '=');
    return equals ? equals + 1 : "";
}

static bool parse_destination(const char *report, struct destination *destination,
                              struct error *error)
{
    destination->path = path_of(report);
    if (!*destination->path)
        return error_at(error, REPORT_FLAG, "'%s' is not FORMAT=FILE, such as json=report.json",
                        report);
    struct buffer name = {0};
    buffer_add(&name, report, strcspn(report, "="));
    destination->format = report_format_find(buffer_string(&name), error);
    buffer_release(&name);
    return destination->format != NULL;
}

static const char *changed_input(const struct options *options, const char *path)
{
    if (options->policy && file_would_change(path, options->policy))
        return options->policy;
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
        struct destination to;
        if (!parse_destination(reports->items[i], &to, error) ||
            !output_check_path(options, REPORT_FLAG.file, to.path, error))
            return false;
        for (size_t j = 0; j < i && !file_is_standard_output(to.path); j++)
            if (file_would_change(to.path, path_of(reports->items[j])))
                return error_at(error, REPORT_FLAG,
                                "two reports go to '%s'; give each its own file", to.path);
    }
    return true;
}

/* After a failure the other reports are still written, with the exit code that now holds. */
static void write_report(const struct options *options, const char *report, struct result *result)
{
    struct error error;
    struct destination to;
    struct buffer text = {0};
    bool ok = parse_destination(report, &to, &error);
    if (ok) {
        struct report_style style = console_style(options, to.path);
        to.format->write(&text, result, &style);
        ok = file_write(to.path, &text, &error);
    }
    if (!ok)
        result->exit_code = console_refuse(&error);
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
int output_write(const struct options *options, struct result *result)
{
    result->exit_code = exit_code_of(options, result->verdict);
    bool printed = false;
    for (size_t i = 0; i < options->reports.count; i++) {
        write_report(options, options->reports.items[i], result);
        printed = printed || file_is_standard_output(path_of(options->reports.items[i]));
    }
    if (options->format || !printed) {
        struct buffer report = {0};
        buffer_printf(&report, "%s=-", options->format ? options->format : "text");
        write_report(options, buffer_string(&report), result);
        buffer_release(&report);
    }
    return result->exit_code;
}
