#include "read/csv/footer.h"

#include "read/builder/table_builder_private.h"

static const char *const summary_words[] = {
    "total",    "totals",   "grand total", "subtotal", "sum",    "mean",    "average",
    "avg",      "median",   "min",         "minimum",  "max",    "maximum", "count",
    "overall",  "sd",       "std",         "stdev",    "stddev", "std dev", "standard deviation",
    "variance", "std. dev", "geomean"};

/* These could also be the name of a case, so they continue a footer but never start one. */
static const char *const lesser_words[] = {"n", "se", "sem", "ci", "cv", "iqr", "range", "mode"};

enum { LONGEST_LABEL = 32, FEWEST_SUMMED = 4 };

/* "Mean (ms):" and "Avg." without what follows the word. */
static struct span bare_label(struct span text)
{
    const char *bracket = memchr(text.text, '(', text.length);
    if (bracket && bracket > text.text && bracket[-1] == ' ')
        text = span_between(text.text, bracket);
    while (text.length && strchr(":. ", text.text[text.length - 1]))
        text.length--;
    return text;
}

static size_t find_summary_word(struct span text)
{
    if (*text.text < 'A' || text.length > LONGEST_LABEL ||
        byte_is_digit(text.text[text.length - 1]))
        return COUNT_OF(summary_words);
    struct span label = bare_label(text);
    size_t word = 0;
    while (word < COUNT_OF(summary_words) && !span_among(label, &summary_words[word], 1))
        word++;
    return word;
}

/* A percentile, a lesser statistic, or a remark that fills one cell. */
static bool continues_footer(const struct csv *row, struct span text)
{
    bool is_quantile = text.length > 1 && strchr("pPqQ", *text.text) && byte_is_digit(text.text[1]);
    return is_quantile || text.text[text.length - 1] == '%' || csv_filled(row) == 1 ||
           span_among(bare_label(text), lesser_words, COUNT_OF(lesser_words));
}

/* A --where that only drops rows may have missed some of the footer's. */
static bool is_chosen_by_name(const struct table_builder *builder, const struct field *field)
{
    const struct row_filter *filter = &builder->filter;
    for (size_t i = 0; i < filter->filter_count; i++)
        if (filter->filters[i].field == field && !filter->filters[i].negated)
            return true;
    return filter->sides->field == field;
}

void footer_examine(struct footer *footer, const struct csv *row, struct field *const *fields,
                    const struct table_builder *builder)
{
    size_t column = 0;
    while (!row->cells[column].length)
        column++;
    size_t word = find_summary_word(row->cells[column]);
    if (word == COUNT_OF(summary_words)) {
        if (footer->line && (row->width < 2 || !continues_footer(row, row->cells[column])))
            footer->line = 0;
    } else if (footer->words_seen >> word & 1 || is_chosen_by_name(builder, fields[column])) {
        footer->line = 0;
    } else {
        footer->words_seen |= UINT32_C(1) << word;
        if (!footer->line && builder_file_rows(builder) > 1)
            *footer = (struct footer){row->line, word, fields[column]->name, footer->words_seen};
    }
}

bool footer_check(const struct footer *footer, const char *path, struct error *error)
{
    return !footer->line ||
           error_at(error, ((struct place){path, footer->line, 0}),
                    "this row looks like the %s of the rows above, not a sample; delete "
                    "such rows, or choose the samples with --where '%s=PATTERN', where * "
                    "keeps every row",
                    summary_words[footer->word], footer->column);
}

/* A total printed to five digits is this near to the sum. */
static const double SUM_TOLERANCE = 1e-4;

/* Among real samples the sum passes the last value within a few rows, which ends the search. */
static bool ends_in_sum(const double *numbers, size_t count)
{
    double last = numbers[count - 1], sum = 0, margin = SUM_TOLERANCE * last;
    size_t summed = 0;
    for (size_t row = 0; row + 1 < count && sum <= last + margin; row++) {
        if (numbers[row] > 0) {
            sum += numbers[row];
            summed++;
        }
    }
    return summed >= FEWEST_SUMMED && fabs(sum - last) <= margin;
}

void builder_note_bare_sum(struct table_builder *builder, const char *path)
{
    const struct table *table = builder_table(builder);
    size_t rows = table->files[table->file_count - 1].rows;
    for (size_t i = 0; rows && !builder_split_column(builder) && i < builder->wanted.count; i++) {
        const struct column_builder *column = builder->wanted.items[i];
        const double *numbers = column->kept->numbers;
        if (numbers && ends_in_sum(numbers + table->row_count - rows, rows)) {
            builder_note(builder,
                         "the last '%s' of %s is the sum of those above; if that row is a total, "
                         "delete it",
                         column->field.name, path);
            return;
        }
    }
}
