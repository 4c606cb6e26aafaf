/* A tape's YAML to its entries, as a stream, so that no tree of it is held. Of several faults, the
 * first in the file is reported. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <yaml.h>

#include "base/memory/memory.h"
#include "read/json/json.h"
#include "run/tape/tape.h"

#define ADVICE "; restore the tape, or delete it and record again"

struct tape_reader {
    struct tape_file *file;
    const char *path;
    struct error *error;
    FILE *stream;
    size_t size; /* read so far */
    yaml_parser_t parser;
    yaml_event_t event;
    bool versioned; /* the version's key has been seen, so the file is meant as a tape */
    struct tape_entry previous;
};

/* A key of a flat map, and where its text goes. */
struct tape_key {
    const char *name;
    const char **text;
    const char *likely; /* a copy that can be shared, or NULL */
};

static bool refuse_at(const struct tape_reader *reader, size_t line, const char *fault)
{
    if (!reader->versioned)
        return error_at(reader->error, (struct place){.file = reader->path},
                        "this is not a tape, which starts with '" TAPE_VERSION_KEY
                        ":'; give --tape another file");
    return error_at(reader->error, ((struct place){reader->path, line, 0}), "%s" ADVICE, fault);
}

static size_t line_of(const struct tape_reader *reader)
{
    return reader->event.start_mark.line + 1;
}

static bool refuse_size(const struct tape_reader *reader)
{
    return error_at(reader->error, (struct place){.file = reader->path},
                    "this is over the limit of %d MiB for a tape; split the cases over several, or "
                    "give --tape another file",
                    TAPE_MOST_BYTES >> 20);
}

static int read_bytes(void *context, unsigned char *bytes, size_t most, size_t *size)
{
    struct tape_reader *reader = context;
    *size = fread(bytes, 1, most, reader->stream);
    reader->size += *size;
    return !ferror(reader->stream) && reader->size <= TAPE_MOST_BYTES;
}

static bool advance(struct tape_reader *reader)
{
    yaml_parser_t *parser = &reader->parser;
    yaml_event_delete(&reader->event);
    if (yaml_parser_parse(parser, &reader->event))
        return true;
    if (reader->size > TAPE_MOST_BYTES)
        return refuse_size(reader);
    if (ferror(reader->stream))
        return error_at(reader->error, (struct place){.file = reader->path}, "cannot read: %s",
                        strerror(errno));
    if (!parser->problem)
        memory_exhausted();
    return error_at(reader->error, ((struct place){reader->path, parser->problem_mark.line + 1, 0}),
                    "this is not valid YAML: %s" ADVICE, parser->problem);
}

static bool require(const struct tape_reader *reader, yaml_event_type_t type)
{
    return reader->event.type == type ||
           refuse_at(reader, line_of(reader), "a tape has nothing of this shape here");
}

static bool expect(struct tape_reader *reader, yaml_event_type_t type)
{
    return advance(reader) && require(reader, type);
}

static const char *text_of(const struct tape_reader *reader)
{
    return (const char *)reader->event.data.scalar.value;
}

/* Fills texts that start as NULL. Those that the map lacks stay so. */
static bool read_texts(struct tape_reader *reader, const struct tape_key *keys, size_t count)
{
    while (advance(reader)) {
        if (reader->event.type != YAML_SCALAR_EVENT)
            return require(reader, YAML_MAPPING_END_EVENT);
        const struct tape_key *key = keys;
        while (key < keys + count && strcmp(key->name, text_of(reader)) != 0)
            key++;
        if (key == keys + count || *key->text)
            return refuse_at(reader, line_of(reader), "this key is unknown, or comes twice");
        if (!expect(reader, YAML_SCALAR_EVENT))
            return false;
        *key->text = key->likely && strcmp(key->likely, text_of(reader)) == 0
                         ? key->likely
                         : arena_string(&reader->file->arena, text_of(reader));
    }
    return false;
}

/* 0 unless the text is a whole number that a seed can be. */
static uint32_t parse_count(const char *text)
{
    if (!text || text[strspn(text, "0123456789")])
        return 0;
    unsigned long long number = strtoull(text, NULL, 10);
    return number <= SCHEDULE_LARGEST_SEED ? (uint32_t)number : 0;
}

static bool read_response(struct tape_reader *reader)
{
    struct tape_entry entry = {.line = (uint32_t)line_of(reader)};
    const struct tape_entry *previous = &reader->previous;
    const char *seed = NULL;
    const struct tape_key keys[] = {
        {"command", &entry.command, previous->command},
        {"case", &entry.case_id, previous->case_id},
        {"case_sha256", &entry.case_sha256, previous->case_sha256},
        {"seed", &seed, NULL},
        {"output", &entry.response.records, NULL},
        {"error", &entry.response.error, NULL},
        {"stderr", &entry.response.diagnostics, NULL},
    };
    if (!read_texts(reader, keys, COUNT_OF(keys)))
        return false;
    entry.seed = parse_count(seed);
    if (!entry.command || !entry.seed || !entry.response.records == !entry.response.error)
        return refuse_at(reader, entry.line,
                         "a response needs a command, a seed, and an output or an error");
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (!*keys[i].text)
            *keys[i].text = "";
    *ARRAY_APPEND(reader->file->entries, reader->file->entry_count) = reader->previous = entry;
    return true;
}

static bool read_dependency(struct tape_reader *reader)
{
    struct dependency dependency = {0};
    size_t line = line_of(reader);
    const char *digest = NULL;
    const struct tape_key keys[] = {{"path", &dependency.path, NULL}, {"sha256", &digest, NULL}};
    if (!read_texts(reader, keys, COUNT_OF(keys)))
        return false;
    if (!dependency.path || !digest || !digest_parse(&dependency.sha256, digest))
        return refuse_at(reader, line, "an item of 'depends' needs a path and a sha256");
    *ARRAY_APPEND(reader->file->depends, reader->file->depend_count) = dependency;
    return true;
}

static bool read_list(struct tape_reader *reader, bool (*read_item)(struct tape_reader *reader))
{
    bool sound = expect(reader, YAML_SEQUENCE_START_EVENT);
    while (sound && (sound = advance(reader)) && reader->event.type != YAML_SEQUENCE_END_EVENT)
        sound = require(reader, YAML_MAPPING_START_EVENT) && read_item(reader);
    return sound;
}

static bool read_version(struct tape_reader *reader)
{
    reader->versioned = true;
    if (!expect(reader, YAML_SCALAR_EVENT))
        return false;
    uint32_t version = parse_count(text_of(reader));
    if (version > TAPE_VERSION)
        return error_at(reader->error, ((struct place){reader->path, line_of(reader), 0}),
                        "this tape has format version %u, and this stochgate reads up to %d; "
                        "upgrade stochgate",
                        (unsigned)version, TAPE_VERSION);
    return version ||
           refuse_at(reader, line_of(reader), "the version is not a whole number above 0");
}

static bool read_section(struct tape_reader *reader)
{
    const char *key = text_of(reader);
    if (strcmp(key, TAPE_VERSION_KEY) == 0)
        return read_version(reader);
    if (strcmp(key, "responses") == 0)
        return read_list(reader, read_response);
    if (strcmp(key, "depends") == 0)
        return read_list(reader, read_dependency);
    if (strcmp(key, "note") != 0)
        return refuse_at(reader, line_of(reader), "this key is unknown");
    if (!expect(reader, YAML_SCALAR_EVENT))
        return false;
    reader->file->note = arena_string(&reader->file->arena, text_of(reader));
    return true;
}

static bool read_document(struct tape_reader *reader)
{
    if (!expect(reader, YAML_STREAM_START_EVENT) || !advance(reader))
        return false;
    if (!reader->size)
        return true;
    bool sound =
        require(reader, YAML_DOCUMENT_START_EVENT) && expect(reader, YAML_MAPPING_START_EVENT);
    while (sound && (sound = advance(reader)) && reader->event.type != YAML_MAPPING_END_EVENT)
        sound = require(reader, YAML_SCALAR_EVENT) && read_section(reader);
    return sound && (reader->versioned || refuse_at(reader, 0, "")) &&
           expect(reader, YAML_DOCUMENT_END_EVENT) && expect(reader, YAML_STREAM_END_EVENT);
}

/* A line that a kill cut short is no JSON, and is passed over. */
static void read_appended_line(struct tape_file *file, struct span line)
{
    struct error ignored;
    struct tape_entry entry = {0};
    const char **texts[] = {&entry.command,        &entry.case_id,
                            &entry.case_sha256,    &entry.response.records,
                            &entry.response.error, &entry.response.diagnostics};
    json_t *items = json_parse(line, (struct place){0}, &ignored);
    entry.seed = (uint32_t)json_integer_value(json_array_get(items, 0));
    bool whole = entry.seed != 0;
    for (size_t i = 0; whole && i < COUNT_OF(texts); i++) {
        const char *text = json_string_value(json_array_get(items, i + 1));
        whole = text != NULL;
        *texts[i] = arena_string(&file->arena, whole ? text : "");
    }
    if (whole)
        *ARRAY_APPEND(file->entries, file->entry_count) = entry;
    json_decref(items);
}

static void read_appended(struct tape_reader *reader)
{
    char *line = NULL;
    size_t room = 0;
    if (fseek(reader->stream, 0, SEEK_SET) != 0)
        return;
    for (ssize_t length; (length = getline(&line, &room, reader->stream)) > 0;) {
        struct span text = {line, (size_t)length};
        if (span_starts(text, TAPE_APPENDED))
            read_appended_line(reader->file, span_after(text, strlen(TAPE_APPENDED)));
    }
    free(line);
}

bool tape_file_read(struct tape_file *file, const char *path, struct error *error)
{
    struct tape_reader reader = {
        .file = file, .path = path, .error = error, .stream = fopen(path, "r")};
    struct stat status;
    if (!reader.stream)
        return error_at(error, (struct place){.file = path}, "cannot open: %s", strerror(errno));
    if (!yaml_parser_initialize(&reader.parser))
        memory_exhausted();
    yaml_parser_set_input(&reader.parser, read_bytes, &reader);
    bool too_long = fstat(fileno(reader.stream), &status) == 0 && status.st_size > TAPE_MOST_BYTES;
    bool sound = too_long ? refuse_size(&reader) : read_document(&reader);
    if (sound)
        read_appended(&reader);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    fclose(reader.stream);
    return sound;
}

void tape_file_release(struct tape_file *file)
{
    free(file->depends);
    free(file->entries);
    arena_release(&file->arena);
}
