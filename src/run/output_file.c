#include "run/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "base/system/file.h"

static bool refuse(const struct output_file *journal, struct error *error)
{
    return error_at(error, (struct place){.file = journal->path}, "cannot write: %s",
                    strerror(errno));
}

/* file_write() would add to such a file, not replace it. */
static bool is_descriptor(const char *path)
{
    return span_starts(span_of(path), "/dev/fd/") || strcmp(path, "/dev/stderr") == 0;
}

static bool append(struct output_file *journal, struct span rows, struct error *error)
{
    if (!journal->file) {
        journal->file = fopen(journal->path, "w");
        if (!journal->file)
            return refuse(journal, error);
        fcntl(fileno(journal->file), F_SETFD, FD_CLOEXEC);
    }
    return (fwrite(rows.text, 1, rows.length, journal->file) == rows.length &&
            fflush(journal->file) == 0) ||
           refuse(journal, error);
}

bool output_file_add(struct output_file *journal, const struct run *run, struct error *error)
{
    if (!journal->path)
        return true;
    journal->disordered |= journal->latest && run < journal->latest;
    journal->latest = run;
    if (journal->file || !file_is_standard_output(journal->path))
        return append(journal, run->rows, error);
    const struct buffer rows = {.bytes = (char *)run->rows.text, .length = run->rows.length};
    return file_write(journal->path, &rows, error);
}

bool output_file_close(struct output_file *journal, const struct buffer *all, struct error *error)
{
    if (!journal->file)
        return true;
    struct stat status;
    bool replaceable = fstat(fileno(journal->file), &status) == 0 && S_ISREG(status.st_mode) &&
                       !is_descriptor(journal->path);
    bool closed = fclose(journal->file) == 0 || refuse(journal, error);
    journal->file = NULL;
    return closed &&
           (!journal->disordered || !replaceable || file_write(journal->path, all, error));
}
