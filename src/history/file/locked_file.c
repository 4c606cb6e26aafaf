/* The file is replaced rather than written in place, so a reader needs no lock and never sees half
 * a line. A writer that has waited may find that the file which it locked has been replaced. */
#include "history/file/history_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/system/file.h"
#include "read/stream/limits.h"

enum { NEW_FILE_MODE = 0666 };

static bool lock_newest(struct locked_file *file, const char *path, int flags, struct error *error)
{
    struct place place = {.file = path};
    for (struct stat opened, named;; close(file->descriptor)) {
        file->descriptor = open(path, flags, NEW_FILE_MODE);
        if (file->descriptor < 0 || fstat(file->descriptor, &opened) != 0)
            return error_at(error, place, "cannot open: %s", strerror(errno));
        if (!S_ISREG(opened.st_mode))
            return error_at(error, place, "a history must be an ordinary file to be changed");
        if (flock(file->descriptor, LOCK_EX) != 0)
            return error_at(error, place, "cannot lock: %s", strerror(errno));
        if (stat(path, &named) == 0 && named.st_dev == opened.st_dev &&
            named.st_ino == opened.st_ino)
            return true;
    }
}

bool locked_file_open(struct locked_file *file, const char *path, bool create, struct error *error)
{
    *file = (struct locked_file){.descriptor = -1};
    if (strcmp(path, "-") == 0)
        return error_set(error, "the history to change must be a file, not '-'");
    if (!file_check_writable(path, error) ||
        !lock_newest(file, path, O_RDWR | O_CLOEXEC | (create ? O_CREAT : 0), error) ||
        !file_read(path, LARGEST_DOCUMENT, &file->text, error))
        return false;
    if (!records_detect(span_of_buffer(&file->text)))
        return error_at(error, (struct place){.file = path},
                        "this is no history file, so it is left alone; name the history first, "
                        "and 'stochgate history add NEW.jsonl' makes one from other files");
    return records_parse(&file->records, span_of_buffer(&file->text), path, error);
}

bool locked_file_append(struct locked_file *file, const struct buffer *lines, struct error *error)
{
    struct buffer *text = &file->text;
    if (text->length && text->bytes[text->length - 1] != '\n')
        buffer_add_string(text, "\n");
    buffer_add(text, buffer_string(lines), lines->length);
    if (text->length > LARGEST_DOCUMENT)
        return error_at(error, (struct place){.file = file->records.path},
                        "it would pass the limit of %d MiB; delete its oldest lines",
                        LARGEST_DOCUMENT / MEBIBYTE);
    return file_write(file->records.path, text, error);
}

void locked_file_close(struct locked_file *file)
{
    if (file->descriptor >= 0)
        close(file->descriptor);
    records_release(&file->records);
    buffer_release(&file->text);
}
