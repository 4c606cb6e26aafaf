/* A policy file, however an editor saved it, and its top level. */
#include "policy/policy.h"

#include "base/system/file.h"
#include "base/text/encoding.h"
#include "base/text/text.h"
#include "policy/keys_private.h"

#define DEFAULT_ALPHA 0.05
/* Above this, a test would raise more false alarms than not. */
#define LARGEST_ALPHA 0.5
enum { POLICY_VERSION = 1 };
/* Fewer runs of a history than the least show no noise. */
enum { DEFAULT_WINDOW = 60, LEAST_WINDOW = 8, LARGEST_WINDOW = 10000 };
/* Each slicing is a pass over every row, and a set of checks for every metric. */
enum { MOST_SLICINGS = 100 };

static bool read_version(const struct clause *clause, void *unused)
{
    (void)unused;
    size_t version;
    if (clause_count(clause, &version) && version == POLICY_VERSION)
        return true;
    clause_refuse(clause, "1");
    return error_append(clause->error, "; a later version needs a newer stochgate");
}

static bool read_alpha(const struct clause *clause, void *target)
{
    double *alpha = target;
    if (amount_parse_plain(clause->node->text, alpha, NULL) && *alpha > 0 &&
        *alpha <= LARGEST_ALPHA)
        return true;
    return clause_refuse_number(clause, "the share of false alarms allowed, above 0 and at most "
                                        "0.5 (0.05 means 95% confidence)");
}

static bool read_window(const struct clause *clause, void *target)
{
    size_t *window = target;
    return (clause_count(clause, window) && *window >= LEAST_WINDOW && *window <= LARGEST_WINDOW) ||
           clause_refuse(clause, "a number of runs from 8 to 10000");
}

static bool read_key_columns(const struct clause *clause, void *target)
{
    struct key_columns *key = target;
    key->names = (struct names){0};
    return !clause_item_count(clause) || clause_columns(clause, &key->names);
}

static bool same_columns(const struct names *left, const struct names *right)
{
    for (size_t i = 0; i < left->count; i++)
        if (left->count != right->count || !names_contain(right, left->items[i]))
            return false;
    return true;
}

static bool read_slice_by(const struct clause *clause, void *target)
{
    struct policy *policy = target;
    size_t count = clause_item_count(clause);
    if (count > MOST_SLICINGS)
        return error_at(clause->error, clause->node->place, "'slice_by' takes at most %d items",
                        MOST_SLICINGS);
    policy->slicings = arena_array(clause->arena, count, sizeof *policy->slicings);
    policy->slicing_count = count;
    for (size_t i = 0; i < count; i++) {
        struct clause item = clause_item(clause, i);
        struct key_columns *slicing = &policy->slicings[i];
        slicing->place = item.node->place;
        if (!clause_columns(&item, &slicing->names))
            return false;
        for (size_t j = 0; j < i; j++)
            if (same_columns(&policy->slicings[j].names, &slicing->names))
                return error_at(clause->error, slicing->place,
                                "'slice_by' has the slices of '%.60s' twice; keep one",
                                slicing->names.items[0]);
    }
    return true;
}

static bool read_redact(const struct clause *clause, void *target)
{
    struct operands checked;
    return !clause_item_count(clause) ||
           (clause_patterns(clause, &checked) && clause_texts(clause, target));
}

/* Flags add to the policy's entries. */
static bool read_rename(const struct clause *clause, void *target)
{
    const struct yaml_node *node = clause->node;
    bool is_map = node->kind == NODE_MAP;
    for (size_t i = 0; i < (is_map ? node->count : clause_item_count(clause)); i++) {
        struct clause item = clause_item(clause, i);
        const char *text;
        if (is_map)
            item.node = node->entries[i].value;
        if (!clause_text(&item, &text))
            return false;
        if (is_map)
            text = arena_printf(clause->arena, "%s=%s", node->entries[i].key->text, text);
        if (!strchr(text + 1, '=') || text[strlen(text) - 1] == '=')
            return clause_refuse(&item, "an old name and a new one, as {OLD: NEW} or OLD=NEW");
        names_add(target, text);
    }
    return true;
}

#define TOP(member) KEY_MEMBER(struct policy, member)
#define SOURCE(member) .source = offsetof(struct policy, member)

/* The reader of a key with no TOP() member gets the whole policy as its target. */
static const struct policy_key top_keys[] = {
    {"metrics", clause_metrics, SOURCE(metrics_source)},
    {"rules", clause_rules, SOURCE(rules_source)},
    {"slice_by", read_slice_by, SOURCE(slice_by_source)},
    {"slices", clause_slices, TOP(slices)},
    {"overall", clause_boolean, TOP(overall), SOURCE(overall_source)},
    {"pair_by", read_key_columns, TOP(pair_by), SOURCE(pair_by.place)},
    {"cluster_by", read_key_columns, TOP(cluster_by), SOURCE(cluster_by.place)},
    {"rename", read_rename, TOP(rename), SOURCE(rename_source)},
    {"alpha", read_alpha, TOP(alpha)},
    {"window", read_window, TOP(window)},
    {"shape", clause_choice, TOP(shape), KEY_WORDS(action_words), SOURCE(shape_source)},
    {"stale", clause_choice, TOP(stale), KEY_WORDS(action_words), SOURCE(stale_source)},
    {"redact", read_redact, TOP(redact)},
    {.name = "version", .read = read_version},
};

const struct section top_section = {"at the top level", top_keys, COUNT_OF(top_keys),
                                    offsetof(struct policy, top)};

void policy_init(struct policy *policy)
{
    *policy = (struct policy){
        .alpha = DEFAULT_ALPHA, .window = DEFAULT_WINDOW, .overall = true, .stale = ACTION_FAIL};
}

/* Keys that start with x- hold anchors, and $schema is for editors. */
static bool is_for_others(const char *key)
{
    return strncmp(key, "x-", 2) == 0 || strcmp(key, "$schema") == 0;
}

static bool read_top(struct policy *policy, const struct yaml_node *root, struct error *error)
{
    const struct policy_key key = {.name = "--policy"};
    const struct clause clause = {&key, root, &policy->arena, error};
    if (root->kind != NODE_MAP && root->kind != NODE_NULL)
        return clause_refuse(&clause, "a YAML file of keys such as 'metrics' and 'fail'");
    /* The version is read first, so that a newer policy is not refused for its unknown keys. */
    const struct clause version = {section_find(&top_section, "version"),
                                   yaml_find(root, "version"), &policy->arena, error};
    if (version.node && !read_version(&version, NULL))
        return false;
    size_t keys_read = 0;
    for (size_t i = 0; i < root->count; i++) {
        if (is_for_others(root->entries[i].key->text))
            continue;
        if (!section_set(&top_section, &clause, root->entries[i], policy))
            return false;
        keys_read++;
    }
    if (keys_read == (version.node ? 1 : 0))
        return error_at(error, root->place,
                        "the policy sets nothing, so it checks nothing; add 'metrics', 'rules' or "
                        "a setting such as 'fail: 5%%'");
    return settings_check(&policy->top, error);
}

static bool is_control(uint32_t code)
{
    if (code == '\t' || code == '\n' || code == '\r')
        return false;
    return code < ' ' || (code >= 0x7f && code <= 0x9f) || code == 0xfffe || code == 0xffff;
}

static bool refuse_controls(const struct buffer *text, const char *path, struct error *error)
{
    struct place place = {path, 1, 1};
    for (size_t at = 0; at < text->length;) {
        uint32_t code;
        at += text_decode(text->bytes + at, text->length - at, &code);
        if (is_control(code))
            return error_at(
                error, place,
                "the control character U+%04X cannot stand in a policy; save it as plain YAML text",
                (unsigned)code);
        bool ends_line = code == '\n' || (code == '\r' && text->bytes[at] != '\n');
        place.line += ends_line;
        place.column = ends_line ? 1 : place.column + 1;
    }
    return true;
}

bool policy_load(struct policy *policy, const char *path, struct error *error)
{
    policy->path = arena_string(&policy->arena, path);
    struct buffer bytes = {0}, text = {0};
    struct decoder decoder = {0};
    const struct yaml_node *root = NULL;
    if (file_read(path, POLICY_MOST_BYTES, &bytes, error) &&
        decoder_add(&decoder, &(struct span){buffer_string(&bytes), bytes.length}, true, &text,
                    path, error) &&
        refuse_controls(&text, path, error))
        root = yaml_load((struct yaml_source){.text = span_of_buffer(&text), .name = policy->path},
                         &policy->arena, error);
    decoder_close(&decoder);
    buffer_release(&bytes);
    buffer_release(&text);
    return root && read_top(policy, root, error);
}

bool policy_discovers(const struct policy *policy)
{
    return !policy->metric_count && !policy->rule_count;
}

void policy_release(struct policy *policy)
{
    names_release(&policy->chosen);
    names_release(&policy->rename);
    arena_release(&policy->arena);
    *policy = (struct policy){0};
}
