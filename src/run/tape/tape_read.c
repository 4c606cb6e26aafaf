/* By events and to a fixed shape, so that neither nesting nor aliases can cost anything. */
#include <stdlib.h>
#include <yaml.h>

#include "base/memory/memory.h"
#include "base/system/file.h"
#include "run/schedule/schedule.h"
#include "run/tape/tape_file.h"

#define ADVICE "; restore the tape, or delete it and record again"

struct reader {
    yaml_parser_t parser;
    struct tape_file *reel;
    struct error *error;
    bool versioned;

    /* The newest event. */
    yaml_event_type_t type;
    const char *text; /* of a scalar */
    struct place place;
};

/* A key of a flat map, and where its text goes. */
struct member {
    const char *key;
    const char **text;
};

static bool advance(struct reader *reader)
{
    yaml_event_t event;
    if (!yaml_parser_parse(&reader->parser, &event)) {
        if (reader->parser.error == YAML_MEMORY_ERROR)
            memory_exhausted();
        reader->place.line = reader->parser.problem_mark.line + 1;
        return error_at(reader->error, reader->place, "this is not valid YAML: %s" ADVICE,
                        reader->parser.problem);
    }
    reader->type = event.type;
    reader->place.line = event.start_mark.line + 1;
    if (event.type == YAML_SCALAR_EVENT)
        reader->text = arena_string(&reader->reel->arena, (const char *)event.data.scalar.value);
    yaml_event_delete(&event);
    return true;
}

static bool refuse(const struct reader *reader, const char *fault)
{
    if (!reader->versioned)
        return error_at(reader->error, (struct place){.file = reader->place.file},
                        "this is not a tape, which starts with '" TAPE_VERSION_KEY
                        ":'; give --tape another file");
    return error_at(reader->error, reader->place, "%s" ADVICE, fault);
}

static bool require(const struct reader *reader, yaml_event_type_t type)
{
    return reader->type == type || refuse(reader, "a tape has nothing of this shape here");
}

static bool expect(struct reader *reader, yaml_event_type_t type)
{
    return advance(reader) && require(reader, type);
}

/* Fills members that start as NULL. Those that the map lacks stay so. */
static bool read_members(struct reader *reader, const struct member *members, size_t count)
{
    while (advance(reader)) {
        if (reader->type != YAML_SCALAR_EVENT)
            return require(reader, YAML_MAPPING_END_EVENT);
        size_t i = 0;
        while (i < count && strcmp(members[i].key, reader->text) != 0)
            i++;
        if (i == count || *members[i].text)
            return refuse(reader, "this key is unknown, or comes twice");
        if (!expect(reader, YAML_SCALAR_EVENT))
            return false;
        *members[i].text = reader->text;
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

static bool read_take(struct reader *reader)
{
    struct take take = {.line = reader->place.line};
    const char *seed = NULL;
    const struct member members[] = {
        {"command", &take.command},
        {"case", &take.case_id},
        {"case_sha256", &take.case_sha256},
        {"seed", &seed},
        {"output", &take.response.records},
        {"error", &take.response.error},
        {"stderr", &take.response.diagnostics},
    };
    if (!read_members(reader, members, COUNT_OF(members)))
        return false;
    reader->place.line = take.line;
    take.seed = parse_count(seed);
    if (!take.command || !take.seed || !take.response.records == !take.response.error)
        return refuse(reader, "a response needs a command, a seed, and an output or an error");
    for (size_t i = 0; i < COUNT_OF(members); i++)
        if (!*members[i].text)
            *members[i].text = "";
    *ARRAY_APPEND(reader->reel->takes, reader->reel->take_count) = take;
    return true;
}

static bool read_dependency(struct reader *reader)
{
    struct dependency dependency = {0};
    const char *digest = NULL;
    const struct member members[] = {{"path", &dependency.path}, {"sha256", &digest}};
    size_t line = reader->place.line;
    if (!read_members(reader, members, COUNT_OF(members)))
        return false;
    reader->place.line = line;
    if (!dependency.path || !digest || !digest_parse(&dependency.sha256, digest))
        return refuse(reader, "an item of 'depends' needs a path and a sha256");
    *ARRAY_APPEND(reader->reel->depends, reader->reel->depend_count) = dependency;
    return true;
}

static bool read_list(struct reader *reader, bool (*read_item)(struct reader *reader))
{
    bool sound = expect(reader, YAML_SEQUENCE_START_EVENT) && advance(reader);
    while (sound && reader->type == YAML_MAPPING_START_EVENT)
        sound = read_item(reader) && advance(reader);
    return sound && require(reader, YAML_SEQUENCE_END_EVENT);
}

static bool read_version(struct reader *reader)
{
    reader->versioned = true;
    if (!expect(reader, YAML_SCALAR_EVENT))
        return false;
    uint32_t version = parse_count(reader->text);
    if (version > TAPE_VERSION)
        return error_at(reader->error, reader->place,
                        "this tape has format version %u, and this stochgate reads up to %d; "
                        "upgrade stochgate",
                        (unsigned)version, TAPE_VERSION);
    return version || refuse(reader, "the version is not a whole number above 0");
}

static bool read_section(struct reader *reader, const char *key)
{
    if (strcmp(key, TAPE_VERSION_KEY) == 0)
        return read_version(reader);
    if (strcmp(key, "responses") == 0)
        return read_list(reader, read_take);
    if (strcmp(key, "depends") == 0)
        return read_list(reader, read_dependency);
    if (strcmp(key, "note") != 0)
        return refuse(reader, "this key is unknown");
    bool sound = expect(reader, YAML_SCALAR_EVENT);
    reader->reel->note = reader->text;
    return sound;
}

static bool read_document(struct reader *reader)
{
    bool sound = expect(reader, YAML_STREAM_START_EVENT) &&
                 expect(reader, YAML_DOCUMENT_START_EVENT) &&
                 expect(reader, YAML_MAPPING_START_EVENT) && advance(reader);
    while (sound && reader->type == YAML_SCALAR_EVENT)
        sound = read_section(reader, reader->text) && advance(reader);
    return sound && require(reader, YAML_MAPPING_END_EVENT) &&
           (reader->versioned || refuse(reader, "")) && expect(reader, YAML_DOCUMENT_END_EVENT) &&
           expect(reader, YAML_STREAM_END_EVENT);
}

bool tape_file_read(struct tape_file *reel, const char *path, struct error *error)
{
    struct buffer text = {0};
    struct reader reader = {.reel = reel, .error = error, .place.file = path};
    bool sound = file_read(path, TAPE_MOST_BYTES, &text, error);
    if (sound && text.length) {
        if (!yaml_parser_initialize(&reader.parser))
            memory_exhausted();
        yaml_parser_set_input_string(&reader.parser, (unsigned char *)text.bytes, text.length);
        sound = read_document(&reader);
        yaml_parser_delete(&reader.parser);
    }
    buffer_release(&text);
    return sound;
}

void tape_file_release(struct tape_file *reel)
{
    free(reel->depends);
    free(reel->takes);
    arena_release(&reel->arena);
}
