/* Keys whose values are numbers: 5, 5%, 2pp, 3ms. */
#include <ctype.h>
#include <math.h>

#include "base/text/number.h"
#include "policy/keys_private.h"
#include "policy/settings.h"
#include "table/table.h"

enum number_form { FORM_BARE, FORM_PERCENT, FORM_POINTS, FORM_MEASURED };

struct written_number {
    enum number_form form;
    double value;
    const struct unit *unit;
};

/* Typography puts a no-break or a thin space before a unit. */
static const char *skip_spaces(const char *text)
{
    static const char *const spaces[] = {" ", "\t", "\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x89"};
    for (size_t i = 0; i < COUNT_OF(spaces);) {
        size_t length = strlen(spaces[i]);
        bool found = strncmp(text, spaces[i], length) == 0;
        text += found ? length : 0;
        i = found ? 0 : i + 1;
    }
    return text;
}

/* Moves the decimal point rather than dividing, so that 99.9% is exactly the double 0.999. */
static double hundredth(const char *digits, size_t length, double value)
{
    if (memchr(digits, 'e', length) || memchr(digits, 'E', length))
        return value / 100;
    struct buffer shifted = {0};
    buffer_printf(&shifted, "%.*se-2", (int)length, digits);
    number_scan(shifted.bytes, shifted.length, &value);
    buffer_release(&shifted);
    return value;
}

static bool figure_parse(const char *text, struct written_number *figure)
{
    *figure = (struct written_number){0};
    text = skip_spaces(text);
    size_t length = number_scan(text, strlen(text), &figure->value);
    if (!length || !isfinite(figure->value))
        return false;
    const char *suffix = skip_spaces(text + length);
    size_t suffix_length = strcspn(suffix, " \t\n");
    if (suffix[suffix_length + strspn(suffix + suffix_length, " \t\n")])
        return false;
    if (!suffix_length)
        return true;
    bool percent = suffix_length == 1 && *suffix == '%';
    if (percent || (suffix_length == 2 && strncasecmp(suffix, "pp", 2) == 0)) {
        figure->form = percent ? FORM_PERCENT : FORM_POINTS;
        figure->value = hundredth(text, length, figure->value);
        return true;
    }
    figure->form = FORM_MEASURED;
    figure->unit = unit_find(suffix, suffix_length);
    return figure->unit != NULL;
}

bool clause_refuse_number(const struct clause *clause, const char *wanted)
{
    const char *text = clause->node->text, *comma = strchr(text, ',');
    clause_refuse(clause, wanted);
    if (comma && comma > text && isdigit((unsigned char)comma[-1]) &&
        isdigit((unsigned char)comma[1]))
        return error_append(clause->error, "; write decimals with a point, as in 5.5, and "
                                           "thousands with no separator");
    if (comma)
        return error_append(clause->error, "; a list goes in [brackets]");
    return false;
}

bool amount_parse_plain(const char *text, double *value, bool *percent)
{
    struct written_number figure;
    if (!figure_parse(text, &figure) || (figure.form != FORM_BARE && figure.form != FORM_PERCENT))
        return false;
    *value = figure.value;
    if (percent)
        *percent = figure.form == FORM_PERCENT;
    return true;
}

static bool check_commas(const struct clause *clause)
{
    for (size_t i = 1; i < clause_item_count(clause); i++) {
        const struct yaml_node *left = clause_item(clause, i - 1).node,
                               *right = clause_item(clause, i).node;
        size_t digits = strspn(left->text, "0123456789");
        if (digits && !left->text[digits] && isdigit((unsigned char)*right->text) &&
            left->place.line == right->place.line &&
            left->place.column + digits + 1 == right->place.column)
            return error_at(clause->error, left->place,
                            "'%.30s,%.30s' may be one number or two; write a decimal point, or a "
                            "space after the comma",
                            left->text, right->text);
    }
    return true;
}

static bool add_measured(const struct clause *clause, struct written_number figure,
                         struct amount *amount)
{
    if (amount->unit && amount->unit->dimension != figure.unit->dimension)
        return error_at(clause->error, clause->node->place,
                        "'%s' mixes %s with %s; keep the one that the metric is measured in",
                        clause->key->name, amount->unit->name, figure.unit->name);
    if (!amount->unit || figure.value * figure.unit->size > amount->measured * amount->unit->size) {
        amount->measured = figure.value;
        amount->unit = figure.unit;
    }
    return true;
}

static bool add_figure(const struct clause *clause, struct amount *amount)
{
    struct written_number figure;
    if (!figure_parse(clause->node->text, &figure))
        return clause_refuse_number(clause, "an amount such as 5%, 2pp, 0.5 or 3ms");
    if (figure.value < 0)
        return error_at(clause->error, clause->node->place,
                        "'%s' is a size, so it cannot be %.60s; leave out the sign ('better' says "
                        "which way is worse)",
                        clause->key->name, clause->node->text);
    figure.value = fabs(figure.value);
    if (figure.form == FORM_MEASURED)
        return add_measured(clause, figure, amount);
    double *largest = figure.form == FORM_PERCENT  ? &amount->relative
                      : figure.form == FORM_POINTS ? &amount->points
                                                   : &amount->absolute;
    *largest = fmax(*largest, figure.value);
    return true;
}

static const char *text_as_written(const struct clause *clause)
{
    if (clause->node->kind != NODE_LIST)
        return clause->node->text;
    struct buffer text = {0};
    for (size_t i = 0; i < clause->node->count; i++)
        buffer_printf(&text, "%s%s", i ? ", " : "[", clause->node->entries[i].value->text);
    buffer_add_string(&text, "]");
    return arena_take_buffer(clause->arena, &text);
}

bool clause_amount(const struct clause *clause, void *amount)
{
    if (!clause_item_count(clause))
        return clause_refuse(clause, "an amount such as 5%");
    *(struct amount *)amount = amount_blank(text_as_written(clause));
    for (size_t i = 0; i < clause_item_count(clause); i++) {
        struct clause item = clause_item(clause, i);
        if (!add_figure(&item, amount))
            return false;
    }
    return check_commas(clause);
}

bool clause_amount_or_off(const struct clause *clause, void *amount)
{
    if (!clause_is_off(clause))
        return clause_amount(clause, amount);
    *(struct amount *)amount = amount_blank("off");
    ((struct amount *)amount)->off = true;
    return true;
}

bool clause_limit(const struct clause *clause, void *limit)
{
    struct written_number figure = {.value = NAN};
    bool off = clause_is_off(clause);
    if (!off && (!figure_parse(clause->node->text, &figure) || figure.form == FORM_POINTS))
        return clause_refuse_number(clause, "a value such as 0.9, 95% or 800ms");
    *(struct limit *)limit = (struct limit){off ? NULL : clause->node->text, figure.value,
                                            figure.form == FORM_PERCENT, figure.unit};
    return true;
}

bool clause_share(const struct clause *clause, void *a_double)
{
    static const char wanted[] = "a share from 0 to 1, or from 0% to 100%";
    double *share = a_double;
    bool percent;
    if (!amount_parse_plain(clause->node->text, share, &percent))
        return clause_refuse_number(clause, wanted);
    if (*share >= 0 && *share <= 1)
        return true;
    clause_refuse(clause, wanted);
    if (!percent && *share > 1 && *share <= 100)
        error_append(clause->error, "; did you mean '%.60s%%'?", clause->node->text);
    return false;
}

bool clause_count(const struct clause *clause, void *a_size)
{
    struct written_number figure;
    if (!figure_parse(clause->node->text, &figure) || figure.form != FORM_BARE ||
        figure.value < 0 || figure.value != floor(figure.value))
        return clause_refuse_number(clause, "a whole number, 0 or more");
    *(size_t *)a_size = (size_t)fmin(figure.value, TABLE_MOST_ROWS);
    return true;
}
