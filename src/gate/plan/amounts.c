#include "gate/plan/amounts.h"

#include "base/text/number.h"

/* The default `warn` where `fail` is off: half of the default `fail`. */
static const double WARN_ONLY_SHARE = 0.025;

static double convert(double value, const struct unit *unit, const struct bound_metric *bound)
{
    double factor = 1;
    if (unit && (!bound->unit || !unit_factor(unit->name, bound->unit, &factor)))
        return NAN;
    return value * factor;
}

/* A bare 0 is the same in any unit, so it counts as 0%, and the change is shown as a share. */
struct tolerance amounts_tolerance(const struct amount *amount, const struct bound_metric *bound)
{
    double absolute = fmax(amount->points, amount->absolute);
    if (amount->unit)
        absolute = fmax(absolute, convert(amount->measured, amount->unit, bound));
    bool bare_zero = absolute == 0 && amount->absolute == 0 && isnan(amount->relative);
    return (struct tolerance){bare_zero ? 0 : amount->relative, absolute};
}

struct tolerance amounts_fail(const struct settings *settings, const struct bound_metric *bound)
{
    if (!settings->fail.off)
        return amounts_tolerance(&settings->fail, bound);
    if (settings->source[SETTING_WARN].file && !settings->warn.off)
        return amounts_tolerance(&settings->warn, bound);
    return (struct tolerance){WARN_ONLY_SHARE, NAN};
}

struct tolerance amounts_warn(const struct settings *settings, const struct bound_metric *bound)
{
    struct tolerance fail = amounts_fail(settings, bound);
    if (settings->fail.off)
        return fail;
    if (settings->source[SETTING_WARN].file && !settings->warn.off)
        return amounts_tolerance(&settings->warn, bound);
    return (struct tolerance){fail.relative / 2, fail.absolute / 2};
}

double amounts_limit(const struct limit *limit, const struct bound_metric *bound)
{
    return limit->text ? convert(limit->value, limit->unit, bound) : NAN;
}

/* A value outside 0 to 1, or NaN if there is none. */
static double find_beyond_share(const struct bound_metric *bound)
{
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
        const struct metric_side *own = &bound->sides[side];
        if (own->values && (own->greatest > 1 || own->least < 0))
            return own->greatest > 1 ? own->greatest : own->least;
    }
    return NAN;
}

struct written_amount {
    const char *key;
    struct place place; /* `file` is NULL if it was not written */
    const char *text;
    double share; /* NaN unless it was written in pp, or as a % limit */
    const struct unit *unit;
};

static bool written_fits(struct written_amount written, const struct bound_metric *bound,
                         struct error *error)
{
    struct place place = written.place;
    const char *key = written.key, *name = bound->metric->name;
    double beyond = find_beyond_share(bound);
    if (!isnan(written.share) && !isnan(beyond))
        return error_at(error, place,
                        "'%s: %s' is for data between 0 and 1, but %s reaches %g; on a scale of "
                        "0 to 100, write '%s: %.12g'",
                        key, written.text, name, beyond, key, 100 * written.share);
    if (!written.unit || !isnan(convert(1, written.unit, bound)))
        return true;
    if (bound->unit)
        return error_at(error, place, "'%s: %s' does not fit %s, which is in %s", key, written.text,
                        name, bound->unit);
    return error_at(error, place,
                    "'%s: %s' has a unit, but the input declares none for %s; write a bare number "
                    "in the column's own unit",
                    key, written.text, name);
}

static bool all_written_fit(const struct settings *settings, const struct bound_metric *bound,
                            struct error *error)
{
    const struct amount *fail = &settings->fail, *warn = &settings->warn;
    const struct limit *min = &settings->min, *max = &settings->max;
    const struct gap *gap = &bound->metric->gap;
    const struct place *source = settings->source;
    const struct written_amount all[] = {
        {"fail", source[SETTING_FAIL], fail->text, fail->off ? NAN : fail->points, fail->unit},
        {"warn", source[SETTING_WARN], warn->text, warn->off ? NAN : warn->points, warn->unit},
        {"min", source[SETTING_MIN], min->text, min->percent ? min->value : NAN, min->unit},
        {"max", source[SETTING_MAX], max->text, max->percent ? max->value : NAN, max->unit},
        {"limit", gap->place, gap->limit.text, gap->limit.points, gap->limit.unit},
    };
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (all[i].place.file && !written_fits(all[i], bound, error))
            return false;
    return true;
}

/* A bare 5 for a rate is meant as 5% or 5pp. A count that happens to be all 0 and 1 is no rate. */
static bool tolerance_can_break(const struct settings *settings, const struct bound_metric *bound,
                                struct error *error)
{
    const struct column *column = bound->sides[CANDIDATE].column;
    bool is_rate = settings->stat.kind == STAT_RATE ||
                   (bound->rate && column && column->types & 1U << CELL_BOOLEAN);
    if (!is_rate || !(settings->fail.absolute >= 1))
        return true;
    return error_at(error, settings->source[SETTING_FAIL],
                    "'fail: %s' can never be crossed by %s, a rate from 0 to 1; write %gpp or %g%%",
                    settings->fail.text, bound->metric->name, settings->fail.absolute,
                    settings->fail.absolute);
}

static bool rate_fits(const struct settings *settings, const struct bound_metric *bound,
                      const struct grouping *grouping, struct error *error)
{
    for (enum side_index side = BASELINE; side < SIDE_COUNT; side++) {
        const struct metric_side *own = &bound->sides[side];
        if (own->not_binary == NO_ROW || (own->count && isnan(find_beyond_share(bound))))
            continue;
        struct place row = table_place(grouping->tables[side], own->not_binary);
        return error_at(error, settings->source[SETTING_STAT],
                        "'stat: rate' needs 0/1 or true/false values, but %s is %s at %s:%zu; use "
                        "'stat: mean'",
                        bound->metric->name,
                        number_exact(own->column->numbers[own->not_binary]).text, row.file,
                        row.line);
    }
    return true;
}

enum setting setting_that_needs_values(const struct settings *settings)
{
    if (settings->stat.kind == STAT_QUANTILE)
        return SETTING_STAT;
    if (settings->test == METHOD_KS || settings->test == METHOD_BOOTSTRAP)
        return SETTING_TEST;
    if (!isnan(settings->max_distance))
        return SETTING_MAX_DISTANCE;
    return settings->warmup ? SETTING_WARMUP : SETTING_COUNT;
}

static bool summary_fits(const struct settings *settings, const struct bound_metric *bound,
                         const struct grouping *grouping, struct error *error)
{
    enum setting needy = setting_that_needs_values(settings);
    if (needy == SETTING_COUNT)
        return true;
    enum side_index side = bound->sides[BASELINE].count ? BASELINE : CANDIDATE;
    return error_at(error, settings->source[needy],
                    "this '%s' needs the values of %s, but %s has only their n, mean and sd; save "
                    "the raw samples, or drop the setting",
                    setting_name(needy), bound->metric->name, side_path(grouping->tables[side]));
}

bool amounts_fit(const struct settings *settings, const struct bound_metric *bound,
                 const struct grouping *grouping, struct error *error)
{
    return all_written_fit(settings, bound, error) && tolerance_can_break(settings, bound, error) &&
           (settings->stat.kind != STAT_RATE || rate_fits(settings, bound, grouping, error)) &&
           (!bound_metric_is_summary(bound) || summary_fits(settings, bound, grouping, error));
}
