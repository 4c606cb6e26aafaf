#include <stdlib.h>
#include <yaml.h>

#include "base/memory/memory.h"
#include "base/system/file.h"
#include "run/tape/tape_file.h"

struct writer {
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
static void emit(struct writer *writer, int made)
{
    if (made && writer->failed)
        yaml_event_delete(&writer->event);
    else if (!made || !yaml_emitter_emit(&writer->emitter, &writer->event))
        writer->failed = true;
}

static void put_scalar(struct writer *writer, const char *text, yaml_scalar_style_t style)
{
    emit(writer, yaml_scalar_event_initialize(&writer->event, NULL, NULL, (const yaml_char_t *)text,
                                              -1, 1, 1, style));
}

/* Quoted, so that no other YAML reader takes the command `true` or the case 007 for another type.
 */
static void put_text(struct writer *writer, const char *key, const char *text)
{
    put_scalar(writer, key, YAML_PLAIN_SCALAR_STYLE);
    put_scalar(writer, text,
               strchr(text, '\n') ? YAML_LITERAL_SCALAR_STYLE : YAML_SINGLE_QUOTED_SCALAR_STYLE);
}

static void put_text_if_any(struct writer *writer, const char *key, const char *text)
{
    if (text && *text)
        put_text(writer, key, text);
}

static void put_number(struct writer *writer, const char *key, uint32_t number)
{
    struct buffer text = {0};
    buffer_printf(&text, "%lu", (unsigned long)number);
    put_scalar(writer, key, YAML_PLAIN_SCALAR_STYLE);
    put_scalar(writer, text.bytes, YAML_PLAIN_SCALAR_STYLE);
    buffer_release(&text);
}

static void open_map(struct writer *writer)
{
    emit(writer, yaml_mapping_start_event_initialize(&writer->event, NULL, NULL, 1,
                                                     YAML_BLOCK_MAPPING_STYLE));
}

static void close_map(struct writer *writer)
{
    emit(writer, yaml_mapping_end_event_initialize(&writer->event));
}

static void open_list(struct writer *writer, const char *key)
{
    put_scalar(writer, key, YAML_PLAIN_SCALAR_STYLE);
    emit(writer, yaml_sequence_start_event_initialize(&writer->event, NULL, NULL, 1,
                                                      YAML_BLOCK_SEQUENCE_STYLE));
}

static void close_list(struct writer *writer)
{
    emit(writer, yaml_sequence_end_event_initialize(&writer->event));
}

static int compare_takes(const void *left_item, const void *right_item)
{
    const struct take *left = left_item, *right = right_item;
    int order = strcmp(left->command, right->command);
    if (!order)
        order = strcmp(left->case_id, right->case_id);
    return order ? order : (left->seed > right->seed) - (left->seed < right->seed);
}

static void put_take(struct writer *writer, const struct take *take)
{
    open_map(writer);
    put_text(writer, "command", take->command);
    put_text_if_any(writer, "case", take->case_id);
    put_text_if_any(writer, "case_sha256", take->case_sha256);
    put_number(writer, "seed", take->seed);
    if (*take->response.error)
        put_text(writer, "error", take->response.error);
    else
        put_text(writer, "output", take->response.records);
    put_text_if_any(writer, "stderr", take->response.diagnostics);
    close_map(writer);
}

static void put_takes(struct writer *writer, const struct tape_file *reel)
{
    struct take *sorted = memory_array(reel->take_count, sizeof *sorted);
    for (size_t i = 0; i < reel->take_count; i++)
        sorted[i] = reel->takes[i];
    qsort(sorted, reel->take_count, sizeof *sorted, compare_takes);
    open_list(writer, "responses");
    for (size_t i = 0; i < reel->take_count; i++)
        put_take(writer, &sorted[i]);
    close_list(writer);
    free(sorted);
}

static void put_depends(struct writer *writer, const struct tape_file *reel)
{
    open_list(writer, "depends");
    for (size_t i = 0; i < reel->depend_count; i++) {
        open_map(writer);
        put_text(writer, "path", reel->depends[i].path);
        put_text(writer, "sha256", reel->depends[i].sha256.text);
        close_map(writer);
    }
    close_list(writer);
}

static void put_reel(struct writer *writer, const struct tape_file *reel)
{
    emit(writer, yaml_stream_start_event_initialize(&writer->event, YAML_UTF8_ENCODING));
    emit(writer, yaml_document_start_event_initialize(&writer->event, NULL, NULL, NULL, 1));
    open_map(writer);
    put_number(writer, TAPE_VERSION_KEY, TAPE_VERSION);
    put_text_if_any(writer, "note", reel->note);
    put_depends(writer, reel);
    put_takes(writer, reel);
    close_map(writer);
    emit(writer, yaml_document_end_event_initialize(&writer->event, 1));
    emit(writer, yaml_stream_end_event_initialize(&writer->event));
}

bool tape_file_write(const struct tape_file *reel, const char *path, struct error *error)
{
    struct buffer text = {0};
    struct writer writer = {0};
    if (!yaml_emitter_initialize(&writer.emitter))
        memory_exhausted();
    yaml_emitter_set_output(&writer.emitter, collect, &text);
    yaml_emitter_set_unicode(&writer.emitter, 1);
    yaml_emitter_set_width(&writer.emitter, -1);
    put_reel(&writer, reel);
    yaml_emitter_delete(&writer.emitter);
    bool fits = !writer.failed && text.length <= TAPE_MOST_BYTES;
    bool written = fits ? file_write(path, &text, error)
                        : error_at(error, (struct place){.file = path},
                                   "cannot write: a tape is UTF-8 of up to %d MiB; use several",
                                   TAPE_MOST_BYTES >> 20);
    buffer_release(&text);
    return written;
}
