/* Through minizip and libzstd. libarchive and libzip would each bring libraries whose loading
 * makes a small gate half as slow again. Offsets are those of PKWARE's APPNOTE.TXT, section 4.3. */
#include "read/stream/zip_archive.h"

#include <stdio.h>
#include <zstd.h>

/* minizip's releases differ in which folder their pkg-config file names. */
#if __has_include(<minizip/unzip.h>)
#include <minizip/unzip.h>
#else
#include <unzip.h>
#endif

#include "base/memory/memory.h"
#include "read/stream/limits.h"

enum {
    METHOD_ZSTANDARD = 93,
    /* In a member's own header, which its name, its extra field and its data follow. */
    NAME_LENGTH_AT = 26,
    EXTRA_LENGTH_AT = 28,
    HEADER_LENGTH = 30,
    /* In a member's entry in the index. */
    HEADER_OFFSET_AT = 42,
};

struct archive {
    struct span bytes;
    struct place place;
    struct error *error;
    unzFile index;
    uint64_t allowance; /* of bytes still to be unpacked */
    struct buffer name, content;
};

/* A little-endian number; 0 if it lies outside the bytes. */
static uint64_t number_at(struct span bytes, uint64_t offset, size_t size)
{
    uint64_t number = 0;
    for (size_t i = size; i && offset < bytes.length && size <= bytes.length - offset; i--)
        number = number << 8 | (unsigned char)bytes.text[offset + i - 1];
    return number;
}

struct span zip_first_name(struct span head)
{
    size_t length = number_at(head, NAME_LENGTH_AT, 2);
    bool is_whole = span_starts(head, "PK\x03\x04") && HEADER_LENGTH + length <= head.length;
    return is_whole ? (struct span){head.text + HEADER_LENGTH, length} : span_of("");
}

static bool fail_as_damaged(const struct archive *archive)
{
    return error_at(archive->error, archive->place,
                    "this archive is damaged, cut short or compressed in an unknown way; copy it "
                    "again once it is whole");
}

/* minizip lists a member in Zstandard, but will not open it, even raw. */
static bool unpack_zstandard(struct archive *archive, const unz_file_info64 *member)
{
    struct span bytes = archive->bytes;
    uint64_t header = number_at(bytes, unzGetOffset64(archive->index) + HEADER_OFFSET_AT, 4);
    uint64_t data = header + HEADER_LENGTH + number_at(bytes, header + NAME_LENGTH_AT, 2) +
                    number_at(bytes, header + EXTRA_LENGTH_AT, 2);
    return data <= bytes.length && member->compressed_size <= bytes.length - data &&
           ZSTD_decompress(archive->content.bytes, member->uncompressed_size, bytes.text + data,
                           member->compressed_size) == member->uncompressed_size;
}

static bool unpack_other(struct archive *archive, const unz_file_info64 *member)
{
    if (unzOpenCurrentFile(archive->index) != UNZ_OK)
        return false;
    int count = unzReadCurrentFile(archive->index, archive->content.bytes,
                                   (unsigned)member->uncompressed_size);
    return unzCloseCurrentFile(archive->index) == UNZ_OK && count == (int)member->uncompressed_size;
}

static bool unpack(struct archive *archive, const unz_file_info64 *member)
{
    uint64_t size = member->uncompressed_size;
    /* Members may share their data, so what is read counts even if it unpacks to little. */
    uint64_t cost = size > member->compressed_size ? size : member->compressed_size;
    if (size > LARGEST_DOCUMENT || cost > archive->allowance)
        return error_at(archive->error, archive->place,
                        "this archive unpacks past the limit, which is %d MiB a member and %d "
                        "times its own size; unpack or convert it first",
                        LARGEST_DOCUMENT / MEBIBYTE, LARGEST_EXPANSION);
    archive->allowance -= cost;
    buffer_truncate(&archive->content, 0);
    buffer_reserve(&archive->content, size);
    bool sound = member->compression_method == METHOD_ZSTANDARD ? unpack_zstandard(archive, member)
                                                                : unpack_other(archive, member);
    if (!sound || crc32(0, (const Bytef *)archive->content.bytes, (uInt)size) != member->crc)
        return fail_as_damaged(archive);
    archive->content.length = size;
    archive->content.bytes[size] = '\0';
    return true;
}

static bool visit_members(struct archive *archive, struct zip_visitor visitor)
{
    buffer_reserve(&archive->name, UINT16_MAX);
    char *name = archive->name.bytes;
    int status = unzGoToFirstFile(archive->index);
    for (; status == UNZ_OK; status = unzGoToNextFile(archive->index)) {
        unz_file_info64 member;
        if (unzGetCurrentFileInfo64(archive->index, &member, name, UINT16_MAX + 1, NULL, 0, NULL,
                                    0) != UNZ_OK)
            break;
        if (visitor.wants(visitor.context, name) &&
            !(unpack(archive, &member) &&
              visitor.see(visitor.context, name, span_of_buffer(&archive->content))))
            return false;
    }
    return status == UNZ_END_OF_LIST_OF_FILE || fail_as_damaged(archive);
}

static void *open_bytes(void *context, const void *name, int mode)
{
    (void)name, (void)mode;
    const struct buffer *bytes = context;
    return fmemopen(bytes->bytes, bytes->length, "r");
}

static bool read_whole(struct byte_stream *stream, const struct archive *archive,
                       struct buffer *bytes)
{
    for (size_t count = STREAM_BLOCK; count == STREAM_BLOCK; bytes->length += count) {
        if (bytes->length > LARGEST_DOCUMENT)
            return error_at(archive->error, archive->place,
                            "the limit for an archive is %d MiB; split what it holds",
                            LARGEST_DOCUMENT / MEBIBYTE);
        buffer_reserve(bytes, STREAM_BLOCK);
        if (!stream_read(stream, bytes->bytes + bytes->length, STREAM_BLOCK, &count,
                         archive->error))
            return false;
    }
    return true;
}

static bool open_index(struct archive *archive, struct buffer *bytes)
{
    zlib_filefunc64_def files;
    fill_fopen64_filefunc(&files);
    files.zopen64_file = open_bytes;
    files.opaque = bytes;
    archive->bytes = span_of_buffer(bytes);
    archive->allowance = FREE_EXPANSION + (uint64_t)LARGEST_EXPANSION * bytes->length;
    archive->index = unzOpen2_64(archive->place.file, &files);
    return archive->index || fail_as_damaged(archive);
}

bool zip_each_member(struct byte_stream *stream, const char *path, struct zip_visitor visitor,
                     struct error *error)
{
    struct buffer bytes = {0};
    struct archive archive = {.place.file = path, .error = error};
    bool sound = read_whole(stream, &archive, &bytes) && open_index(&archive, &bytes) &&
                 visit_members(&archive, visitor);
    if (archive.index)
        unzClose(archive.index);
    buffer_release(&archive.name);
    buffer_release(&archive.content);
    buffer_release(&bytes);
    return sound;
}
