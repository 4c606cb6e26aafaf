/* The YAML is written by hand because libyaml's emitter cannot write comments. Users' text goes
 * only into escaped scalars, never into a comment. */
#include "base/text/escape.h"
#include "base/text/quantity.h"
#include "report/calibration.h"

enum {
    COMMENT_COLUMN = 26,
    MOST_IN_A_RULE = 12,
    LONGEST_PLAIN_KEY = 1000, /* YAML looks no further than 1,024 characters for a key's colon */
};

/* The metrics' part of the text. A terse one has no comments. */
struct page {
    struct buffer *out;
    const struct starter *starter;
    bool terse;
    struct arena arena;
};

static const unsigned NO_VALUE = 1U << CELL_ABSENT | 1U << CELL_MISSING;

static bool is_plain(const char *name)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";
    static const char *const reserved[] = {"null", "true", "false", "yes", "no", "on", "off"};
    for (const char *at = name; *at; at++)
        if (!strchr(letters, *at) && (at == name || !strchr("0123456789./-", *at)))
            return false;
    return *name && !span_among(span_of(name), reserved, COUNT_OF(reserved));
}

/* For double quotes. YAML would take U+FEFF for a byte order mark. */
static const struct escape_style YAML_STRING = {
    .ascii = {['"'] = "\\\"", ['\\'] = "\\\\", [0x7f] = "\\u007f"},
    .ranges = {{0, 0x1f, ESCAPE_UTF16},
               {0xfeff, 0xfeff, ESCAPE_UTF16},
               {TEXT_INVALID, TEXT_INVALID, ESCAPE_UTF16}},
    .shows_hidden = true,
};

static void add_name(struct buffer *out, const char *name)
{
    const char *quote = is_plain(name) ? "" : "\"";
    buffer_add_string(out, quote);
    escape_add(out, span_of(name), &YAML_STRING);
    buffer_add_string(out, quote);
}

static void add_names(struct buffer *out, const struct names *names)
{
    buffer_add_string(out, names->count == 1 ? "" : "[");
    for (size_t i = 0; i < names->count; i++) {
        buffer_add_string(out, i ? ", " : "");
        add_name(out, names->items[i]);
    }
    buffer_add_string(out, names->count == 1 ? "" : "]");
}

/* `comment` may be NULL. */
static void end_line(struct buffer *out, const char *comment)
{
    if (comment) {
        const char *line = out->bytes + out->length;
        while (line[-1] != '\n')
            line--;
        size_t width = text_width(line);
        buffer_add_repeated(out, ' ', width + 2 < COMMENT_COLUMN ? COMMENT_COLUMN - width : 2);
        buffer_printf(out, "# %s", comment);
    }
    buffer_add_string(out, "\n");
}

static void write_key_columns(struct buffer *out, const char *key, struct key_columns columns,
                              const char *guess)
{
    if (!columns.names.count && !columns.place.file)
        return;
    buffer_printf(out, "%s: ", key);
    add_names(out, &columns.names);
    end_line(out, columns.place.file ? NULL : guess);
}

static void write_design(struct buffer *out, const struct starter *starter)
{
    const struct policy *design = &starter->design;
    if (design->slicing_count || design->slice_by_source.file) {
        buffer_add_string(out, "slice_by: [");
        for (size_t i = 0; i < design->slicing_count; i++) {
            buffer_add_string(out, i ? ", " : "");
            add_names(out, &design->slicings[i].names);
        }
        buffer_add_string(out, "]");
        end_line(out,
                 design->slice_by_source.file ? NULL : "guess: each value is checked apart too");
    }
    if (!design->overall) {
        buffer_add_string(out, "overall: false");
        end_line(out, "guess: these are unlike things, so they are not pooled");
    }
    write_key_columns(out, "pair_by", design->pair_by, "guess: both sides run the same cases");
    write_key_columns(out, "cluster_by", design->cluster_by,
                      "guess: the rows of one of these are not independent");
    if (!starter->sought)
        buffer_add_string(
            out, "# A pipe is read once, so no slices, pairs, runs or scores were sought.\n");
    if (starter->unscored)
        buffer_add_string(
            out, "# The labels and predictions are NOT gated, as no score suits them. To see why,\n"
                 "# give init --score, --label and --prediction.\n");
    buffer_add_string(out, "shape: fail");
    end_line(out, "no column may go, or change its type");
}

static const char *explain_tolerance(struct page *page, const struct starter_metric *metric)
{
    struct arena *arena = &page->arena;
    if (!metric->typical)
        return "the default, not fitted to these samples";
    struct sensitivity typical = *metric->typical;
    typical.unit = metric->rate ? UNIT_RATE : NULL;
    if (typical.proven == 0)
        return "these samples do not vary";
    if (isinf(typical.proven))
        return arena_printf(arena, "%zu %ss can prove no change; take more", typical.n,
                            typical.counted);
    bool short_of = typical.relative == metric->relative && typical.proven > metric->tolerance;
    return arena_printf(arena, "%zu %ss can prove a change of about %s%s", typical.n,
                        typical.counted, calibration_size(arena, &typical, typical.proven),
                        page->starter->calibration.unpaired ? ", or less as pairs"
                        : short_of                          ? "; take more"
                                                            : "");
}

static void write_setting(struct page *page, const char *setting, const char *comment)
{
    buffer_printf(page->out, "    %s", setting);
    end_line(page->out, page->terse ? NULL : comment);
}

static void write_name_setting(struct page *page, const char *key, const char *name,
                               const char *comment)
{
    if (!name)
        return;
    buffer_printf(page->out, "    %s: ", key);
    add_name(page->out, name);
    end_line(page->out, page->terse ? NULL : comment);
}

static void write_score(struct page *page, const struct score *score)
{
    write_name_setting(page, "score", score_name(score->kind), NULL);
    write_name_setting(page, "label", score->label, "the right answers");
    write_name_setting(page, "prediction", score->prediction, "the model's");
    write_name_setting(page, "positive", score->positive, NULL);
}

static void write_metric_key(struct buffer *out, const char *name)
{
    struct buffer key = {0};
    add_name(&key, name);
    buffer_printf(out, key.length > LONGEST_PLAIN_KEY ? "  ? %s\n  :\n" : "  %s:\n", key.bytes);
    buffer_release(&key);
}

static void write_metric(struct page *page, const struct starter_metric *metric)
{
    struct arena *arena = &page->arena;
    write_metric_key(page->out, metric->column->name);
    if (metric->score.label)
        write_score(page, &metric->score);
    else
        write_setting(page, arena_printf(arena, "better: %s", better_name(metric->better)),
                      !metric->guessed ? NULL
                      : metric->better == BETTER_SAME
                          ? "no guess: any change counts; or lower, higher"
                          : "guess, from the name");
    const char *suffix = metric->rate ? "pp" : metric->relative ? "%" : "";
    write_setting(
        page, arena_printf(arena, "fail: %g%s", metric->tolerance * (*suffix ? 100 : 1), suffix),
        explain_tolerance(page, metric));
    if (!isnan(metric->least_rate))
        write_setting(page, arena_printf(arena, "min: %g%%", 100 * metric->least_rate),
                      "some of these runs failed");
    if (metric->too_few && !metric->tested)
        write_setting(page, "judge: observed",
                      "one value allows no test; take more, then drop this");
    else if (metric->too_few)
        write_setting(page, "too_few: pass",
                      metric->score.label ? "a check has too few rows of some kind; take more"
                                          : "a check has under 5; take more, then drop this");
    if (!isnan(metric->least_present))
        write_setting(page, "missing_values: pass",
                      metric->least_present > 0 ? "some are missing; a rule below limits them"
                      : metric->score.label     ? "some rows lack one of the two"
                                                : "nearly all are missing");
}

static enum value_type type_of(const struct column *column)
{
    unsigned types = column->types & ~NO_VALUE;
    return types == 1U << CELL_NUMBER    ? TYPE_NUMBER
           : types == 1U << CELL_BOOLEAN ? TYPE_BOOLEAN
                                         : TYPE_ANY;
}

/* One rule may not list two names as alike as "Time" and "time". */
static void write_rule(struct buffer *out, const struct names *columns, const char *keys)
{
    for (size_t first = 0; first < columns->count;) {
        struct names listed = {columns->items + first, 1};
        while (first + listed.count < columns->count && listed.count < MOST_IN_A_RULE &&
               !names_contain(&listed, listed.items[listed.count]))
            listed.count++;
        buffer_add_string(out, "  - {column: ");
        add_names(out, &listed);
        buffer_printf(out, "%s}\n", keys);
        first += listed.count;
    }
}

/* Numbers that are written as text have no one type, and are only required to be there. */
static void write_type_rule(struct buffer *out, const struct starter *starter, enum value_type type,
                            bool sparse, struct arena *arena)
{
    struct names columns = {0};
    for (size_t i = 0; i < starter->metric_count; i++) {
        const struct column *column = starter->metrics[i].column;
        if (!starter->metrics[i].score.label && type_of(column) == type &&
            ((column->types & NO_VALUE) != 0) == sparse)
            names_add(&columns, column->name);
    }
    const char *keys =
        type == TYPE_ANY ? "" : arena_printf(arena, ", type: %s", value_type_name(type));
    write_rule(out, &columns, sparse ? arena_printf(arena, "%s, optional: true", keys) : keys);
    names_release(&columns);
}

/* A terse policy leaves the types to `shape`. */
static void write_rules(struct page *page)
{
    const struct starter *starter = page->starter;
    struct arena *arena = &page->arena;
    static const enum value_type types[] = {TYPE_NUMBER, TYPE_BOOLEAN, TYPE_ANY};
    struct buffer rules = {0};
    for (size_t i = 0; i < COUNT_OF(types) && !page->terse; i++) {
        write_type_rule(&rules, starter, types[i], false, arena);
        if (types[i] != TYPE_ANY)
            write_type_rule(&rules, starter, types[i], true, arena);
    }
    for (size_t i = 0; i < starter->metric_count; i++) {
        const struct starter_metric *metric = &starter->metrics[i];
        const char *name = metric->column->name;
        if (metric->least_present > 0)
            write_rule(
                &rules, &(struct names){&name, 1},
                arena_printf(arena, ", mostly: %g%%, severity: warn", 100 * metric->least_present));
    }
    if (rules.length)
        buffer_printf(page->out,
                      "\n# Each row must have these, unless they are optional.\nrules:\n%s",
                      rules.bytes);
    buffer_release(&rules);
}

void starter_write(struct buffer *out, const struct starter *starter, bool terse)
{
    struct page page = {out, starter, terse, {0}};
    buffer_printf(
        out,
        "# A starter policy from %zu row%s. Check each guess, and set each 'fail' to the\n"
        "# worsening that matters; 'stochgate calibrate' says how many samples it needs.\n"
        "version: 1\n",
        starter->rows, text_plural(starter->rows));
    write_design(out, starter);
    if (terse)
        buffer_add_string(out, "\n# So many metrics leave no room for comments. Directions may be "
                               "guesses from names.");
    buffer_add_string(out, "\nmetrics:\n");
    for (size_t i = 0; i < starter->metric_count; i++)
        write_metric(&page, &starter->metrics[i]);
    write_rules(&page);
    arena_release(&page.arena);
}
