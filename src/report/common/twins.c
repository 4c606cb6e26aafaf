/* Which checks of one slice say the same thing: a time and its throughput, real and CPU time that
 * agree, or one benchmark that is gone from every metric. Units and values decide, never names. */
#include "report/common/digest.h"

#include "base/text/unit.h"

/* Two speeds agree if the logarithms of their changes differ by no more than a constant, which
 * covers rounding, and a share of the change. Two times must also be about as long. */
static const double SPEED_SLACK = 0.01, SPEED_SHARE = 0.2, LENGTH_SLACK = 0.1;

/* Other metrics must be multiples or reciprocals of each other, value by value, to within this
 * share of their spread. Unrelated samples of this many values do not come that close. */
static const double SPREAD_SHARE = 0.01;
enum { LEAST_VALUES = 4 };

static const struct unit *find_time(const char *name)
{
    const struct unit *unit = name ? unit_find(name, strlen(name)) : NULL;
    return unit && unit->dimension == DIMENSION_TIME ? unit : NULL;
}

/* The power of time in the unit: 1 for a time, -1 for an amount per time, and else 0. */
static int power_of_time(const struct check *check)
{
    const char *per = check->stat.unit ? strrchr(check->stat.unit, '/') : NULL;
    return find_time(check->stat.unit) ? 1 : per && find_time(per + 1) ? -1 : 0;
}

bool check_is_of_speed(const struct check *check)
{
    return power_of_time(check) != 0;
}

/* The checks may show different statistics. A median is the one that survives a reciprocal. */
static double centre(const struct side *side)
{
    return isnan(side->median) ? side->value : side->median;
}

static double log_slowing(const struct check *check)
{
    return power_of_time(check) * log(centre(&check->candidate) / centre(&check->baseline));
}

static bool speeds_agree(const struct check *one, const struct check *other)
{
    if (!check_is_of_speed(one) || !check_is_of_speed(other))
        return false;
    const struct unit *unit = find_time(one->stat.unit), *other_unit = find_time(other->stat.unit);
    if (unit && other_unit) {
        double ratio =
            centre(&one->baseline) * unit->size / (centre(&other->baseline) * other_unit->size);
        if (!(fabs(log(ratio)) <= LENGTH_SLACK))
            return false;
    }
    double a = log_slowing(one), b = log_slowing(other);
    return fabs(a - b) <= SPEED_SLACK + SPEED_SHARE * fmin(fabs(a), fabs(b));
}

/* Whether other = factor * one^power, value by value. A power of -1 reverses their order. */
static bool side_follows(const struct side *one, const struct side *other, int power, double factor)
{
    size_t count = one->sketch_count;
    double slack = SPREAD_SHARE * log(one->sketch[count - 1] / one->sketch[0]);
    for (size_t i = 0; i < count; i++) {
        double expected = power > 0 ? factor * one->sketch[i] : factor / one->sketch[count - 1 - i];
        if (!(fabs(other->sketch[i] / expected - 1) < slack))
            return false;
    }
    return true;
}

static bool have_like_sketches(const struct side *one, const struct side *other)
{
    return one->sketch_count >= LEAST_VALUES && one->sketch_count == other->sketch_count &&
           one->sketch[0] > 0 && other->sketch[0] > 0;
}

static bool values_follow(const struct check *one, const struct check *other, int power)
{
    if (!have_like_sketches(&one->baseline, &other->baseline) ||
        !have_like_sketches(&one->candidate, &other->candidate))
        return false;
    const double *values = one->baseline.sketch, first = other->baseline.sketch[0];
    double factor = power > 0 ? first / values[0] : first * values[one->baseline.sketch_count - 1];
    return side_follows(&one->baseline, &other->baseline, power, factor) &&
           side_follows(&one->candidate, &other->candidate, power, factor);
}

bool statuses_disagree(enum status one, enum status other)
{
    enum status better = one < other ? one : other, worse = one < other ? other : one;
    return (better <= STATUS_IMPROVED && worse >= STATUS_WARN) ||
           (better == STATUS_IMPROVED && worse == STATUS_UNSURE);
}

static bool is_central(const struct check_stat *stat)
{
    return stat->form == FORM_MEAN || strcmp(stat->name, "median") == 0;
}

/* A detail of a change, such as its tail, also repeats a main check that is at least as bad. */
static bool ask_the_same(const struct check *check, const struct check *earlier)
{
    if (check->kind->shows != SHOWS_CHANGE || earlier->kind->shows != SHOWS_CHANGE)
        return false;
    if (check->kind != earlier->kind)
        return check->kind->follows_change && check->status <= earlier->status;
    return (is_central(&check->stat) && is_central(&earlier->stat)) ||
           check->kind->follows_change || strcmp(check->stat.name, earlier->stat.name) == 0;
}

static bool lack_the_same(const struct check *one, const struct check *other)
{
    return one->kind == other->kind && one->kind->shares_sentence && one->subject.slice.count &&
           one->status == other->status && one->message && other->message &&
           strcmp(one->message, other->message) == 0;
}

bool check_repeats(const struct check *check, const struct check *earlier)
{
    if (!check->subject.metric || !earlier->subject.metric ||
        strcmp(check->subject.metric, earlier->subject.metric) == 0)
        return false;
    if (!check_is_measured(check))
        return lack_the_same(check, earlier);
    return ask_the_same(check, earlier) && !statuses_disagree(check->status, earlier->status) &&
           (speeds_agree(check, earlier) || values_follow(check, earlier, 1) ||
            values_follow(check, earlier, -1));
}
