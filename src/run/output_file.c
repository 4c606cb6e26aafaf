#include "run/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "base/system/file.h"

static bool refuse(const struct output_file *output, struct error *error)
{
    return error_at(error, (struct place){.file = output->path}, "cannot write: %s",
                    strerror(errno));
}

/* file_write() would add to such a file, not replace it. */
static bool is_descriptor(const char *path)
{
    return span_starts(span_of(path), "/dev/fd/") || strcmp(path, "/dev/stderr") == 0;
}

static bool append(struct output_file *output, struct span rows, struct error *error)
{
    if (!output->file) {
        output->file = fopen(output->path, "w");
        if (!output->file)
            return refuse(output, error);
        fcntl(fileno(output->file), F_SETFD, FD_CLOEXEC);
    }
    return (fwrite(rows.text, 1, rows.length, output->file) == rows.length &&
            fflush(output->file) == 0) ||
           refuse(output, error);
}

bool output_file_add(struct output_file *output, const struct run *run, struct error *error)
{
    if (!output->path)
        return true;
    output->out_of_order |= output->latest && run < output->latest;
    output->latest = run;
    if (output->file || !file_is_standard_output(output->path))
        return append(output, run->rows, error);
    const struct buffer rows = {.bytes = (char *)run->rows.text, .length = run->rows.length};
    return file_write(output->path, &rows, error);
}

bool output_file_close(struct output_file *output, const struct buffer *all, struct error *error)
{
    if (!output->file)
        return true;
    struct stat status;
    bool replaceable = fstat(fileno(output->file), &status) == 0 && S_ISREG(status.st_mode) &&
                       !is_descriptor(output->path);
    bool closed = fclose(output->file) == 0 || refuse(output, error);
    output->file = NULL;
    return closed &&
           (!output->out_of_order || !replaceable || file_write(output->path, all, error));
}
