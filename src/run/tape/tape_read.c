/* A tape's YAML to its entries. Of several faults, the first in the file is reported. */
#include <stdlib.h>

#include "base/memory/memory.h"
#include "base/system/file.h"
#include "base/yaml/loader.h"
#include "run/tape/tape.h"

#define ADVICE "; restore the tape, or delete it and record again"

struct tape_reader {
    struct tape_file *file;
    struct error *error;
    bool versioned; /* the version's key has been seen, so the file is meant as a tape */
};

/* A key of a flat map, and where its text goes. */
struct tape_key {
    const char *name;
    const char **text;
};

static struct place line_of(const struct yaml_node *node)
{
    return (struct place){node->place.file, node->place.line, 0};
}

static bool refuse(const struct tape_reader *reader, const struct yaml_node *node,
                   const char *fault)
{
    if (node->kind == NODE_BROKEN && *node->text)
        return error_at(reader->error, line_of(node), "this is not valid YAML: %s" ADVICE,
                        node->text);
    if (!reader->versioned)
        return error_at(reader->error, (struct place){.file = node->place.file},
                        "this is not a tape, which starts with '" TAPE_VERSION_KEY
                        ":'; give --tape another file");
    return error_at(reader->error, line_of(node), "%s" ADVICE, fault);
}

static bool refuse_shape(const struct tape_reader *reader, const struct yaml_node *node)
{
    return refuse(reader, node, "a tape has nothing of this shape here");
}

static bool require(const struct tape_reader *reader, const struct yaml_node *node,
                    enum node_kind kind)
{
    return node->kind == kind || refuse_shape(reader, node);
}

/* Fills texts that start as NULL. Those that the map lacks stay so. */
static bool read_texts(struct tape_reader *reader, const struct yaml_node *map,
                       const struct tape_key *keys, size_t count)
{
    for (const struct yaml_entry *entry = map->entries; entry < map->entries + map->count;
         entry++) {
        size_t i = 0;
        while (i < count && strcmp(keys[i].name, entry->key->text) != 0)
            i++;
        if (!require(reader, entry->key, NODE_TEXT))
            return false;
        if (i == count || *keys[i].text)
            return refuse(reader, entry->key, "this key is unknown, or comes twice");
        if (!require(reader, entry->value, NODE_TEXT))
            return false;
        *keys[i].text = arena_string(&reader->file->arena, entry->value->text);
    }
    return true;
}

/* 0 unless the text is a whole number that a seed can be. */
static uint32_t parse_count(const char *text)
{
    if (!text || text[strspn(text, "0123456789")])
        return 0;
    unsigned long long number = strtoull(text, NULL, 10);
    return number <= SCHEDULE_LARGEST_SEED ? (uint32_t)number : 0;
}

static bool read_response(struct tape_reader *reader, const struct yaml_node *map)
{
    struct tape_entry entry = {.line = map->place.line};
    const char *seed = NULL;
    const struct tape_key keys[] = {
        {"command", &entry.command},
        {"case", &entry.case_id},
        {"case_sha256", &entry.case_sha256},
        {"seed", &seed},
        {"output", &entry.response.records},
        {"error", &entry.response.error},
        {"stderr", &entry.response.diagnostics},
    };
    if (!read_texts(reader, map, keys, COUNT_OF(keys)))
        return false;
    entry.seed = parse_count(seed);
    if (!entry.command || !entry.seed || !entry.response.records == !entry.response.error)
        return refuse(reader, map, "a response needs a command, a seed, and an output or an error");
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (!*keys[i].text)
            *keys[i].text = "";
    *ARRAY_APPEND(reader->file->entries, reader->file->entry_count) = entry;
    return true;
}

static bool read_dependency(struct tape_reader *reader, const struct yaml_node *map)
{
    struct dependency dependency = {0};
    const char *digest = NULL;
    const struct tape_key keys[] = {{"path", &dependency.path}, {"sha256", &digest}};
    if (!read_texts(reader, map, keys, COUNT_OF(keys)))
        return false;
    if (!dependency.path || !digest || !digest_parse(&dependency.sha256, digest))
        return refuse(reader, map, "an item of 'depends' needs a path and a sha256");
    *ARRAY_APPEND(reader->file->depends, reader->file->depend_count) = dependency;
    return true;
}

static bool read_list(struct tape_reader *reader, const struct yaml_node *list,
                      bool (*read_item)(struct tape_reader *reader, const struct yaml_node *map))
{
    bool sound = require(reader, list, NODE_LIST);
    for (size_t i = 0; sound && i < list->count; i++)
        sound = require(reader, list->entries[i].value, NODE_MAP) &&
                read_item(reader, list->entries[i].value);
    return sound;
}

static bool read_version(struct tape_reader *reader, const struct yaml_node *value)
{
    reader->versioned = true;
    if (!require(reader, value, NODE_TEXT))
        return false;
    uint32_t version = parse_count(value->text);
    if (version > TAPE_VERSION)
        return error_at(reader->error, line_of(value),
                        "this tape has format version %u, and this stochgate reads up to %d; "
                        "upgrade stochgate",
                        (unsigned)version, TAPE_VERSION);
    return version || refuse(reader, value, "the version is not a whole number above 0");
}

static bool read_section(struct tape_reader *reader, struct yaml_entry section)
{
    const char *key = section.key->text;
    if (!require(reader, section.key, NODE_TEXT))
        return false;
    if (strcmp(key, TAPE_VERSION_KEY) == 0)
        return read_version(reader, section.value);
    if (strcmp(key, "responses") == 0)
        return read_list(reader, section.value, read_response);
    if (strcmp(key, "depends") == 0)
        return read_list(reader, section.value, read_dependency);
    if (strcmp(key, "note") != 0)
        return refuse(reader, section.key, "this key is unknown");
    reader->file->note = arena_string(&reader->file->arena, section.value->text);
    return require(reader, section.value, NODE_TEXT);
}

static bool read_documents(struct tape_reader *reader, const struct yaml_node *documents)
{
    const struct yaml_node *root = documents->count ? documents->entries[0].value : documents;
    bool sound = require(reader, root, NODE_MAP);
    for (size_t i = 0; sound && i < root->count; i++)
        sound = read_section(reader, root->entries[i]);
    return sound && (reader->versioned || refuse_shape(reader, root)) &&
           (documents->count == 1 || refuse_shape(reader, documents->entries[1].value));
}

bool tape_file_read(struct tape_file *file, const char *path, struct error *error)
{
    struct buffer text = {0};
    struct arena tree = {0};
    bool sound = file_read(path, TAPE_MOST_BYTES, &text, error);
    if (sound && text.length) {
        struct yaml_source source = {.text = span_of_buffer(&text), .name = path};
        sound = read_documents(&(struct tape_reader){.file = file, .error = error},
                               yaml_load_verbatim(source, &tree));
    }
    arena_release(&tree);
    buffer_release(&text);
    return sound;
}
