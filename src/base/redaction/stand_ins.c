#include "base/redaction/stand_ins.h"

#include <stdlib.h>

#include "base/memory/memory.h"

struct known_secret {
    struct digest_text digest;
    uint8_t tag_length; /* 0 until its stand-in is first written */
    uint32_t older;     /* the secret before it that has the same shortest tag, or NO_CODE */
};

uint32_t stand_ins_learn(struct stand_ins *stand_ins, struct span secret)
{
    size_t count = stand_ins->secrets.count, tag_count = stand_ins->shortest_tags.count;
    uint32_t code = dictionary_add(&stand_ins->secrets, secret.text, secret.length);
    if (code < count)
        return code;
    struct digest_text digest = marker_digest(secret);
    uint32_t tag = dictionary_add(&stand_ins->shortest_tags, digest.text, marker_tag_length());
    if (tag == tag_count)
        *ARRAY_APPEND(stand_ins->newest, tag_count) = NO_CODE;
    *ARRAY_APPEND(stand_ins->known, count) =
        (struct known_secret){.digest = digest, .older = stand_ins->newest[tag]};
    stand_ins->newest[tag] = code;
    return code;
}

/* How many known secrets have the tag; `found` becomes one of them. */
static size_t count_owners(const struct stand_ins *stand_ins, struct span tag, uint32_t *found)
{
    uint32_t shortest = dictionary_find(&stand_ins->shortest_tags, tag.text, marker_tag_length());
    size_t count = 0;
    for (uint32_t code = shortest == NO_CODE ? NO_CODE : stand_ins->newest[shortest];
         code != NO_CODE; code = stand_ins->known[code].older) {
        if (memcmp(stand_ins->known[code].digest.text, tag.text, tag.length) == 0) {
            *found = code;
            count++;
        }
    }
    return count;
}

void stand_ins_add(struct stand_ins *stand_ins, struct buffer *out, uint32_t code)
{
    struct known_secret *secret = &stand_ins->known[code];
    if (!secret->tag_length) {
        struct span tag = {secret->digest.text, marker_tag_length()};
        while (tag.length < DIGEST_LENGTH && count_owners(stand_ins, tag, &code) > 1)
            tag.length++;
        secret->tag_length = (uint8_t)tag.length;
    }
    buffer_printf(out, MARKER_START "-%.*s]", secret->tag_length, secret->digest.text);
}

void stand_ins_restore(const struct stand_ins *stand_ins, struct buffer *out, struct span text)
{
    while (text.length) {
        struct marker marker = marker_take(&text);
        uint32_t code = 0;
        size_t owners = marker.tag.length ? count_owners(stand_ins, marker.tag, &code) : 0;
        buffer_add(out, marker.before.text, marker.before.length);
        if (owners > 1)
            buffer_add_string(out, MARKER_REDACTED);
        else if (owners)
            buffer_add(out, stand_ins->secrets.entries[code].text,
                       stand_ins->secrets.entries[code].length);
        else if (marker.text.length)
            buffer_add(out, marker.text.text, marker.text.length);
    }
}

void stand_ins_release(struct stand_ins *stand_ins)
{
    dictionary_release(&stand_ins->secrets);
    dictionary_release(&stand_ins->shortest_tags);
    free(stand_ins->known);
    free(stand_ins->newest);
}
