/* A tape's entries to YAML. */
#include <stdio.h>
#include <yaml.h>

#include "base/memory/memory.h"
#include "base/system/file.h"
#include "run/tape/tape.h"

struct tape_writer {
    yaml_emitter_t emitter;
    yaml_event_t event;
    bool failed;
};

static int collect(void *text, unsigned char *bytes, size_t size)
{
    buffer_add(text, bytes, size);
    return 1;
}

/* `made` is what libyaml answered when it filled the writer's event. */
static void emit(struct tape_writer *writer, int made)
{
    if (made && writer->failed)
        yaml_event_delete(&writer->event);
    else if (!made || !yaml_emitter_emit(&writer->emitter, &writer->event))
        writer->failed = true;
}

static void put_scalar(struct tape_writer *writer, const char *text, yaml_scalar_style_t style)
{
    emit(writer, yaml_scalar_event_initialize(&writer->event, NULL, NULL, (const yaml_char_t *)text,
                                              -1, 1, 1, style));
}

/* Quoted, so that no YAML reader takes the command `true` or the case 007 for another type. */
static void put_text(struct tape_writer *writer, const char *key, const char *text)
{
    put_scalar(writer, key, YAML_PLAIN_SCALAR_STYLE);
    put_scalar(writer, text,
               strchr(text, '\n') ? YAML_LITERAL_SCALAR_STYLE : YAML_SINGLE_QUOTED_SCALAR_STYLE);
}

static void put_text_if_any(struct tape_writer *writer, const char *key, const char *text)
{
    if (text && *text)
        put_text(writer, key, text);
}

static void put_number(struct tape_writer *writer, const char *key, uint32_t number)
{
    char text[sizeof "4294967295"];
    snprintf(text, sizeof text, "%lu", (unsigned long)number);
    put_scalar(writer, key, YAML_PLAIN_SCALAR_STYLE);
    put_scalar(writer, text, YAML_PLAIN_SCALAR_STYLE);
}

static void open_map(struct tape_writer *writer)
{
    emit(writer, yaml_mapping_start_event_initialize(&writer->event, NULL, NULL, 1,
                                                     YAML_BLOCK_MAPPING_STYLE));
}

static void close_map(struct tape_writer *writer)
{
    emit(writer, yaml_mapping_end_event_initialize(&writer->event));
}

static void open_list(struct tape_writer *writer, const char *key)
{
    put_scalar(writer, key, YAML_PLAIN_SCALAR_STYLE);
    emit(writer, yaml_sequence_start_event_initialize(&writer->event, NULL, NULL, 1,
                                                      YAML_BLOCK_SEQUENCE_STYLE));
}

static void close_list(struct tape_writer *writer)
{
    emit(writer, yaml_sequence_end_event_initialize(&writer->event));
}

static void put_entry(struct tape_writer *writer, const struct tape_entry *entry)
{
    open_map(writer);
    put_text(writer, "command", entry->command);
    put_text_if_any(writer, "case", entry->case_id);
    put_text_if_any(writer, "case_sha256", entry->case_sha256);
    put_number(writer, "seed", entry->seed);
    if (*entry->response.error)
        put_text(writer, "error", entry->response.error);
    else
        put_text(writer, "output", entry->response.records);
    put_text_if_any(writer, "stderr", entry->response.diagnostics);
    close_map(writer);
}

static uint32_t version_of(const struct tape_file *file)
{
    for (size_t i = 0; i < file->entry_count; i++)
        if (response_has_form(&file->entries[i].response))
            return TAPE_VERSION;
    return TAPE_PLAIN_VERSION;
}

static void put_tape(struct tape_writer *writer, const struct tape_file *file)
{
    emit(writer, yaml_stream_start_event_initialize(&writer->event, YAML_UTF8_ENCODING));
    emit(writer, yaml_document_start_event_initialize(&writer->event, NULL, NULL, NULL, 1));
    open_map(writer);
    put_number(writer, TAPE_VERSION_KEY, version_of(file));
    put_text_if_any(writer, "note", file->note);
    open_list(writer, "depends");
    for (size_t i = 0; i < file->depend_count; i++) {
        open_map(writer);
        put_text(writer, "path", file->depends[i].path);
        put_text(writer, "sha256", file->depends[i].sha256.text);
        close_map(writer);
    }
    close_list(writer);
    open_list(writer, "responses");
    for (size_t i = 0; i < file->entry_count; i++)
        put_entry(writer, &file->entries[i]);
    close_list(writer);
    close_map(writer);
    emit(writer, yaml_document_end_event_initialize(&writer->event, 1));
    emit(writer, yaml_stream_end_event_initialize(&writer->event));
}

bool tape_refuse_size(const char *path, struct error *error)
{
    return error_at(error, (struct place){.file = path},
                    "cannot write: a tape is UTF-8 of up to %d MiB; use several",
                    TAPE_MOST_BYTES >> 20);
}

bool tape_file_write(const struct tape_file *file, const char *path, struct error *error)
{
    struct buffer text = {0};
    struct tape_writer writer = {0};
    if (!yaml_emitter_initialize(&writer.emitter))
        memory_exhausted();
    yaml_emitter_set_output(&writer.emitter, collect, &text);
    yaml_emitter_set_unicode(&writer.emitter, 1);
    yaml_emitter_set_width(&writer.emitter, -1);
    put_tape(&writer, file);
    yaml_emitter_delete(&writer.emitter);
    bool fits = !writer.failed && text.length <= TAPE_MOST_BYTES;
    bool written = fits ? file_write(path, &text, error) : tape_refuse_size(path, error);
    buffer_release(&text);
    return written;
}
