#include "report/report.h"

static const struct report_format formats[] = {
    {"text", report_write_text},         {"json", report_write_json},
    {"markdown", report_write_markdown}, {"junit", report_write_junit},
    {"github", report_write_github},     {"html", report_write_html},
};

const struct report_format *report_format_find(const char *name, struct error *error)
{
    const char *names[COUNT_OF(formats)];
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (strcmp(formats[i].name, name) == 0)
            return &formats[i];
        names[i] = formats[i].name;
    }
    error_format(error, (struct place){0}, "unknown report format '%.60s'", name);
    error_suggest(error, name, "formats", names, COUNT_OF(names));
    return NULL;
}

const char *report_format_name(size_t index)
{
    return index < COUNT_OF(formats) ? formats[index].name : NULL;
}
