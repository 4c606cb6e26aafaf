#include "baseline/read/format.h"

#include <stdlib.h>

#include "baseline/read/reader.h"

static const char FORMAT_NAME[] = "baseline", quoted_mark[] = "\"" STORED_MARK "\"";

bool baseline_refuse_damage(const struct baseline_reader *reader, const char *part)
{
    return reading_fail(reader->reading, 0,
                        "this baseline is damaged (see its '%s'); restore it, or record it again "
                        "with --update",
                        part);
}

/* A baseline that is cut short or holds a merge conflict does not parse, so its start counts too.
 */
static bool detect(const struct reading *reading)
{
    struct span head = span_trim(reading->head);
    return json_object_get(reading->document, STORED_MARK) ||
           (span_starts(head, "{") && span_starts(span_trim(span_after(head, 1)), quoted_mark));
}

static bool check_version(const struct baseline_reader *reader)
{
    json_t *mark = json_object_get(reader->document, STORED_MARK);
    if (!mark)
        return reading_fail(reader->reading, 0,
                            "this is no recorded baseline; make one with 'stochgate record'");
    if (json_number_value(mark) > STORED_VERSION)
        return reading_fail(reader->reading, 0,
                            "this baseline has format version %g, and this stochgate reads up to "
                            "%d; upgrade stochgate, or record the baseline again with this one",
                            json_number_value(mark), STORED_VERSION);
    return json_number_value(mark) == STORED_VERSION || baseline_refuse_damage(reader, STORED_MARK);
}

static bool check_checksum(const struct baseline_reader *reader)
{
    const char *stated = json_string_value(json_object_get(reader->document, "checksum"));
    if (stated && strcmp(stated, stored_checksum(reader->document).text) == 0)
        return true;
    return reading_fail(reader->reading, 0,
                        "this baseline was edited or merged after it was recorded, so its checksum "
                        "no longer fits; restore it, or record it again with --update");
}

static bool read_dependencies(const struct baseline_reader *reader, struct arena *arena)
{
    struct recording *recording = reader->recording;
    json_t *list = json_object_get(reader->document, "depends");
    recording->dependencies = arena_array(arena, json_array_size(list), sizeof(struct dependency));
    for (size_t i = 0; i < json_array_size(list); i++) {
        struct dependency *dependency = &recording->dependencies[i];
        const char *path, *digest;
        if (json_unpack(json_array_get(list, i), "{ss ss}", "path", &path, "sha256", &digest) ||
            !digest_parse(&dependency->sha256, digest))
            return baseline_refuse_damage(reader, "depends");
        dependency->path = arena_string(arena, path);
        recording->dependency_count++;
    }
    return true;
}

static bool read_recording(struct baseline_reader *reader)
{
    struct table *table = builder_table(reader->reading->builder);
    const char *format, *contents;
    if (json_unpack(reader->document, "{ss ss}", "format", &format, "contents", &contents) ||
        (strcmp(contents, "values") != 0 && strcmp(contents, "summary") != 0))
        return baseline_refuse_damage(reader, "contents");
    const char *note = json_string_value(json_object_get(reader->document, "note"));
    reader->recording = arena_array(&table->arena, 1, sizeof *reader->recording);
    *reader->recording = (struct recording){
        .path = arena_string(&table->arena, reader->reading->path),
        .format = arena_string(&table->arena, format),
        .note = note ? arena_string(&table->arena, note) : NULL,
        .summary = strcmp(contents, "summary") == 0,
        .next = table->recording,
    };
    table->recording = reader->recording;
    table->source_format = reader->recording->format;
    table->check = &baseline_check;
    json_t *remarks = json_object_get(reader->document, "remarks");
    for (size_t i = 0; i < json_array_size(remarks); i++)
        if (json_is_string(json_array_get(remarks, i)))
            builder_note(reader->reading->builder, "%s",
                         json_string_value(json_array_get(remarks, i)));
    return read_dependencies(reader, &table->arena);
}

/* Each file that was recorded stays a file of its own, since a warm-up starts with each. */
static bool read_files(struct baseline_reader *reader)
{
    struct reading *reading = reader->reading;
    json_t *files = json_object_get(reader->document, "files");
    for (size_t file = 0; file < json_array_size(files); file++) {
        json_t *rows = json_object_get(json_array_get(files, file), "rows");
        if (file)
            builder_add_file(reading->builder, reading->path, FORMAT_NAME, NULL);
        for (size_t i = 0; i < json_array_size(rows); i++)
            if (!baseline_read_row(reader, json_array_get(rows, i)))
                return false;
    }
    baseline_restore_types(reader);
    return true;
}

/* Rules watch the cells as they are read, and most of those are not stored. */
static bool refuse_observer(struct reading *reading)
{
    return !builder_is_observed(reading->builder) ||
           reading_fail(reading, 0,
                        "this is a recorded baseline, and rules need the candidate's samples "
                        "themselves; give the baseline first and the samples second");
}

static bool read_baseline(struct reading *reading)
{
    struct baseline_reader reader = {.reading = reading, .document = reading_document(reading)};
    if (!reader.document)
        return error_append(reading->error, " (this is a recorded baseline: restore it, or record "
                                            "it again with --update)");
    bool sound = check_version(&reader) && check_checksum(&reader) && refuse_observer(reading) &&
                 read_recording(&reader) && baseline_read_columns(&reader) && read_files(&reader);
    free(reader.columns);
    return sound;
}

static const struct format format = {.name = FORMAT_NAME, .detect = detect, .read = read_baseline};
const struct format *const baseline_formats[] = {&format, NULL};
