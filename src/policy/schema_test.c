/* Keeps the JSON Schema and the manual in step with the parser's tables of keys. */
#include <jansson.h>

#include "base/system/file.h"
#include "base/testing.h"
#include "policy/keys_private.h"
#include "policy/settings.h"

#define DEFINITIONS "#/definitions/"

enum { LARGEST_PAGE = 1 << 20 };

/* The top level is the schema itself. */
static const struct part {
    const struct section *section;
    const char *definition;
} parts[] = {
    {&top_section, NULL},  {&metric_section, "metric"}, {&slice_section, "slice"},
    {&gap_section, "gap"}, {&rule_section, "rule"},     {&operand_section, "operand"},
};

static json_t *definition(const json_t *schema, const char *name)
{
    json_t *found = json_object_get(json_object_get(schema, "definitions"), name);
    if (!found)
        fail_msg("the schema does not define '%s'", name);
    return found;
}

static json_t *resolve(const json_t *schema, json_t *property)
{
    const char *target = json_string_value(json_object_get(property, "$ref"));
    return target ? definition(schema, target + strlen(DEFINITIONS)) : property;
}

static size_t key_count(const struct section *section)
{
    return section->count + (section->settings ? SETTING_COUNT : 0);
}

static const struct policy_key *key_at(const struct section *section, size_t index)
{
    return index < section->count ? &section->keys[index] : &setting_keys[index - section->count];
}

static bool lists(const json_t *words, const char *word)
{
    for (size_t i = 0; i < json_array_size(words); i++)
        if (strcmp(json_string_value(json_array_get(words, i)), word) == 0)
            return true;
    return false;
}

static void assert_same_choices(const struct policy_key *key, const json_t *property)
{
    const json_t *first = json_array_get(json_object_get(property, "anyOf"), 0);
    const json_t *words = json_object_get(first ? first : property, "enum");
    size_t count = 0;
    for (size_t i = 0; i < key->word_count; i++) {
        const char *word = key->words[i];
        if (word && !lists(words, word))
            fail_msg("the schema's '%s' lacks '%s'", key->name, word);
        count += word != NULL;
    }
    if (json_array_size(words) != count)
        fail_msg("the schema's '%s' has a choice that the parser lacks", key->name);
}

static void assert_same_keys(json_t *schema, const struct part *part)
{
    const json_t *object = part->definition ? definition(schema, part->definition) : schema;
    const json_t *properties = json_object_get(object, "properties");
    assert_true(json_is_false(json_object_get(object, "additionalProperties")));
    for (size_t i = 0; i < key_count(part->section); i++) {
        const struct policy_key *key = key_at(part->section, i);
        const json_t *property = resolve(schema, json_object_get(properties, key->name));
        if (!json_object_get(property, "description"))
            fail_msg("the schema does not describe '%s' %s", key->name, part->section->position);
        assert_same_choices(key, property);
    }
    assert_int_equal(json_object_size(properties), key_count(part->section));
}

TEST(the_schema_has_the_parsers_keys_and_choices)
{
    json_t *schema = json_load_file("man/policy.schema.json", JSON_REJECT_DUPLICATES, NULL);
    assert_non_null(schema);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        assert_same_keys(schema, &parts[i]);
    json_decref(schema);
}

static void assert_mentions(const char *page, const char *word)
{
    struct arena arena = {0};
    bool found = strstr(page, arena_printf(&arena, "`%s`", word)) ||
                 strstr(page, arena_printf(&arena, "`{%s:", word));
    arena_release(&arena);
    if (!found)
        fail_msg("the manual does not mention `%s`", word);
}

TEST(the_manual_mentions_every_key_and_choice)
{
    struct buffer page = {0};
    struct error error;
    assert_true(file_read("man/stochgate-policy.5.md", LARGEST_PAGE, &page, &error));
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        for (size_t j = 0; j < key_count(parts[i].section); j++) {
            const struct policy_key *key = key_at(parts[i].section, j);
            assert_mentions(buffer_string(&page), key->name);
            for (size_t k = 0; k < key->word_count; k++)
                if (key->words[k])
                    assert_mentions(buffer_string(&page), key->words[k]);
        }
    }
    buffer_release(&page);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_schema_has_the_parsers_keys_and_choices),
        cmocka_unit_test(the_manual_mentions_every_key_and_choice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
