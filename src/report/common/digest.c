#include "report/common/digest.h"

#include <stdlib.h>

#include "base/memory/memory.h"
#include "gate/verdict/decide.h"

/* A gate with no more rows than this shows them all. */
enum { SMALL_GATE = 10 };

/* A check is compared with this many earlier ones of its slice, which keeps the time linear. */
enum { MOST_COMPARED = 16 };

static const size_t MOST_ROWS[STATUS_COUNT] = {
    [STATUS_FAIL] = 40,     [STATUS_WARN] = 20, [STATUS_UNSURE] = 8,
    [STATUS_IMPROVED] = 12, [STATUS_PASS] = 8,
};

/* Passages about one row each. Those about entries with no row are all that tells of them. */
enum { MOST_ROW_PASSAGES = 3, MOST_OTHER_PASSAGES = 10 };

/* A change that is not gated has a row if it is larger than this share. */
static const double NOTABLE_UNGATED = 0.05;

bool check_is_measured(const struct check *check)
{
    return check->kind->shows != SHOWS_NOTHING;
}

bool check_is_main(const struct result *result, const struct check *check)
{
    return result->baseline.count ? check_is_change(check) : check->kind->shows == SHOWS_VALUE;
}

bool check_is_finding(const struct check *check)
{
    if (check->status != STATUS_PASS || check->doubt.spared)
        return true;
    return check->message && !check_is_measured(check) && !check->kind->counts_rows;
}

bool check_is_large_and_unproven(const struct check *check)
{
    if (!check->doubt.unsure && !(check->doubt.spared && check->status < STATUS_WARN))
        return false;
    if (check->kind->shows == SHOWS_VALUE)
        return threshold_is_broken(&check->threshold, check->change.estimate);
    if (check->kind->shows == SHOWS_SPREAD)
        return clearly_above(check->change.estimate, check->threshold.fail_size);
    return clearly_above(decide_worsening(check), check_tolerance(check));
}

/* One for each check, while the entries are made. */
struct member {
    const struct check *check;
    int rank;
    uint32_t slice;
    struct member *before; /* in its slice, in the order of the policy */
    struct member *first;  /* of those that say the same; the rest is kept only in that one */
    const struct member *leader;
    size_t size;
    struct entry *entry;
};

enum { RANKS = 2 * STATUS_COUNT };

/* The result goes by the size of a change, either way. Here, within a status, an open check that
 * moved the good way comes last. */
static int rank_of(const struct check *check)
{
    bool gained =
        check->doubt.unsure && check->kind->shows == SHOWS_CHANGE && decide_worsening(check) < 0;
    return 2 * (int)check->status + !gained;
}

static uint32_t number_slice(struct dictionary *slices, struct buffer *key,
                             const struct slice *slice)
{
    buffer_truncate(key, 0);
    for (size_t i = 0; i < slice->count; i++) {
        buffer_add(key, slice->columns[i], strlen(slice->columns[i]) + 1);
        buffer_add(key, slice->values[i], strlen(slice->values[i]) + 1);
    }
    return dictionary_add(slices, buffer_string(key), key->length);
}

static struct member *find_first(struct member *member)
{
    struct member *other = member->before;
    for (size_t tried = 0; other && tried < MOST_COMPARED; other = other->before, tried++)
        if (check_repeats(member->check, other->check) &&
            !statuses_disagree(member->check->status, other->first->leader->check->status))
            return other->first;
    return member;
}

static bool is_worse(const struct check *check, const struct check *other)
{
    return check->status > other->status && check->status != STATUS_IMPROVED;
}

/* In the order of the policy, so that of two equal twins it is always the same that leads. */
static void join_members(struct digest *digest, struct member *members)
{
    size_t count = digest->result->check_count;
    struct member **in_order = memory_zeroed(count, sizeof(struct member *));
    struct member **latest = memory_zeroed(count, sizeof(struct member *));
    struct dictionary slices = {0};
    struct buffer key = {0};
    for (size_t i = 0; i < count; i++) {
        members[i].check = &digest->result->checks[i];
        members[i].rank = rank_of(members[i].check);
        in_order[members[i].check->position - 1] = &members[i];
    }
    for (size_t i = 0; i < count; i++) {
        struct member *member = in_order[i];
        member->slice = number_slice(&slices, &key, &member->check->subject.slice);
        member->before = latest[member->slice];
        latest[member->slice] = member;
        struct member *first = digest->depth == DIGEST_WHOLE ? member : find_first(member);
        member->first = first;
        if (!first->size++ || is_worse(member->check, first->leader->check))
            first->leader = member;
    }
    digest->slice_count = slices.count;
    buffer_release(&key);
    dictionary_release(&slices);
    free(latest);
    free(in_order);
}

static int compare_positions(const void *left_item, const void *right_item)
{
    const struct check *const *left = left_item, *const *right = right_item;
    return ((*left)->position > (*right)->position) - ((*left)->position < (*right)->position);
}

static void add_entry(struct digest *digest, struct member *first)
{
    const struct check *check = first->leader->check;
    first->entry = &digest->entries[digest->count++];
    *first->entry = (struct entry){.check = check, .slice = first->slice};
    first->entry->twins = arena_array(&digest->arena, first->size - 1, sizeof(struct check *));
    digest->counts[check->status]++;
}

static void make_entries(struct digest *digest)
{
    size_t count = digest->result->check_count;
    struct member *members = memory_zeroed(count, sizeof *members);
    join_members(digest, members);
    digest->entries = arena_array(&digest->arena, count, sizeof *digest->entries);
    for (int rank = RANKS; rank-- > 0;)
        for (struct member *member = members; member < members + count; member++)
            if (member->first->leader == member && member->rank == rank)
                add_entry(digest, member->first);
    for (struct member *member = members; member < members + count; member++) {
        struct entry *entry = member->first->entry;
        if (member->check != entry->check)
            entry->twins[entry->twin_count++] = member->check;
    }
    for (struct entry *entry = digest->entries; entry < digest->entries + digest->count; entry++)
        qsort(entry->twins, entry->twin_count, sizeof(struct check *), compare_positions);
    free(members);
}

/* An unsure check that did not move is left to the sentence that it shares. */
static bool needs_attention(const struct check *check)
{
    if (threshold_is_off(&check->threshold))
        return check->change.relative && fabs(check->change.estimate) > NOTABLE_UNGATED;
    if (!check->doubt.unsure || check->doubt.spared || check->kind->shows != SHOWS_CHANGE)
        return check_is_finding(check);
    double worsening = decide_worsening(check);
    return check->status == STATUS_FAIL || worsening > check->threshold.warn_size ||
           (check->doubt.cause == DOUBT_TOO_FEW && -worsening > check_tolerance(check));
}

/* A speed that held stands beside one that did not, as when a program waits more but works no
 * more. */
static void choose_rows(struct digest *digest)
{
    bool *slowed = memory_zeroed(digest->slice_count, sizeof *slowed);
    size_t measured = 0, shown[STATUS_COUNT] = {0};
    for (size_t i = 0; i < digest->count; i++)
        measured += check_is_measured(digest->entries[i].check);
    bool all = digest->depth == DIGEST_WHOLE || measured <= SMALL_GATE;
    for (struct entry *entry = digest->entries; entry < digest->entries + digest->count; entry++) {
        const struct check *check = entry->check;
        if (!check_is_measured(check))
            continue;
        bool is_speed = check_is_change(check) && check_is_of_speed(check);
        bool wanted = needs_attention(check) || (is_speed && slowed[entry->slice]);
        entry->has_row = all || (wanted && shown[check->status]++ < MOST_ROWS[check->status]);
        digest->folded[check->status] += !entry->has_row;
        slowed[entry->slice] |=
            is_speed && entry->has_row && check->status >= STATUS_WARN && !check->doubt.unsure;
    }
    free(slowed);
}

/* Entries with the same key share a passage. False if this one needs its own. */
static bool make_sharing_key(struct buffer *key, const struct check *check)
{
    buffer_truncate(key, 0);
    buffer_printf(key, "%d ", check->status);
    if (check->doubt.unsure && check->doubt.cause != DOUBT_OTHER) {
        buffer_printf(key, "%d", check->doubt.cause);
        return true;
    }
    if (!check->kind->shares_sentence || !check->message || check->test.method != METHOD_NONE ||
        check->cases.example_count)
        return false;
    buffer_printf(key, "%d %zu %s", check->layer, check->threshold.source.line, check->message);
    return true;
}

/* A row says all that there is to say of a pass or an improvement. */
static bool needs_words(const struct check *check)
{
    return check_is_measured(check) ? check->status > STATUS_IMPROVED : check_is_finding(check);
}

struct passage_maker {
    struct digest *digest;
    struct dictionary keys;
    struct buffer key;
    struct passage **by_key;
    size_t of_rows, others[STATUS_COUNT];
};

static struct passage *open_passage(struct passage_maker *maker, const struct check *check,
                                    bool shared)
{
    bool fits = check_is_measured(check) && !shared
                    ? maker->of_rows++ < MOST_ROW_PASSAGES
                    : maker->others[check->status]++ < MOST_OTHER_PASSAGES;
    return fits ? &maker->digest->passages[maker->digest->passage_count++] : NULL;
}

/* NULL if there is no room for the entry. */
static struct passage *find_passage(struct passage_maker *maker, const struct check *check)
{
    if (maker->digest->depth == DIGEST_WHOLE)
        return &maker->digest->passages[maker->digest->passage_count++];
    if (!make_sharing_key(&maker->key, check))
        return open_passage(maker, check, false);
    size_t known = maker->keys.count;
    uint32_t code = dictionary_add(&maker->keys, maker->key.bytes, maker->key.length);
    if (code == known)
        maker->by_key[code] = open_passage(maker, check, true);
    return maker->by_key[code];
}

static bool have_same_examples(const struct check_cases *one, const struct check_cases *other)
{
    bool same = one->example_count == other->example_count;
    for (size_t i = 0; same && i < one->example_count; i++) {
        const struct example *left = &one->examples[i], *right = &other->examples[i];
        same = left->place.line == right->place.line && left->text && right->text &&
               strcmp(left->text, right->text) == 0;
    }
    return same;
}

/* The cases that spoil one score often spoil the next, and are listed once. */
static void choose_examples(struct digest *digest)
{
    const struct check *last = NULL;
    for (size_t i = 0; i < digest->passage_count; i++) {
        struct passage *passage = &digest->passages[i];
        const struct check *check = passage->entries[0]->check;
        if (passage->count > 1 || !check->cases.example_count ||
            (digest->depth == DIGEST_BRIEF && last && check_is_measured(check) &&
             have_same_examples(&check->cases, &last->cases)))
            continue;
        passage->example_count = check->cases.example_count;
        last = check;
    }
}

static void make_passages(struct digest *digest)
{
    struct passage_maker maker = {.digest = digest};
    maker.by_key = memory_zeroed(digest->count, sizeof(struct passage *));
    digest->passages = arena_array(&digest->arena, digest->count, sizeof *digest->passages);
    for (struct entry *entry = digest->entries; entry < digest->entries + digest->count; entry++) {
        if (digest->depth != DIGEST_WHOLE && !needs_words(entry->check))
            continue;
        struct passage *passage = find_passage(&maker, entry->check);
        entry->has_passage = passage != NULL;
        if (passage)
            *ARRAY_APPEND(passage->entries, passage->count) = entry;
        else
            digest->unexplained += !check_is_measured(entry->check);
    }
    dictionary_release(&maker.keys);
    buffer_release(&maker.key);
    free(maker.by_key);
}

struct digest digest_make(const struct result *result, enum digest_depth depth)
{
    struct digest digest = {.result = result, .depth = depth};
    make_entries(&digest);
    choose_rows(&digest);
    make_passages(&digest);
    choose_examples(&digest);
    return digest;
}

void digest_release(struct digest *digest)
{
    for (size_t i = 0; i < digest->passage_count; i++)
        free(digest->passages[i].entries);
    arena_release(&digest->arena);
    *digest = (struct digest){0};
}
