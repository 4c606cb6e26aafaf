#include "report/calibration.h"

#include <stdlib.h>

#include "base/text/quantity.h"
#include "gate/checks/kinds.h"
#include "report/common/json_parts.h"
#include "report/text/terminal.h"
#include "stats/numeric/interval.h"

enum { CALIBRATION_SCHEMA = 1, COLUMN_COUNT = 6, WIDEST_LABEL = 80 };

/* With more checks than fit on a screen, the text has only the weakest. */
enum { MOST_LISTED = 40, WEAKEST_LISTED = 10, MOST_SUMMED_UP = 10 };

/* Of the interval around a simulated share, whatever the policy's alpha. */
static const double INTERVAL_ALPHA = 0.05;

static double share_of(size_t count, const struct false_alarms *counts)
{
    return (double)count / (double)counts->splits;
}

static struct interval interval_of(size_t count, const struct false_alarms *counts)
{
    return interval_of_share(share_of(count, counts), (double)counts->splits, INTERVAL_ALPHA);
}

static bool has_small_check(const struct calibration *calibration)
{
    for (size_t i = 0; i < calibration->check_count; i++)
        if (calibration->checks[i].n >= CALIBRATE_FEWEST &&
            calibration->checks[i].n < CALIBRATE_SPLITTABLE)
            return true;
    return false;
}

/* Small checks repeat the same few splits, so their share is the samples' luck, not the gate's. */
static void judge_alarms(struct buffer *out, const struct calibration *calibration)
{
    const struct false_alarms *counts = &calibration->false_alarms;
    size_t rest = counts->alarms - counts->small;
    if (counts->small)
        buffer_printf(out,
                      "  Rough: %zu of those alarms came only from checks with an n under %d. Such "
                      "a check\n  splits in so few ways that one unlucky split keeps coming up. "
                      "Without them: %.1f%%.\n",
                      counts->small, CALIBRATE_SPLITTABLE, 100 * share_of(rest, counts));
    else if (has_small_check(calibration))
        buffer_printf(out,
                      "  Rough: a check with an n under %d splits in so few ways that chance "
                      "decides this.\n",
                      CALIBRATE_SPLITTABLE);
    if (interval_of(rest, counts).low > calibration->alpha)
        buffer_add_string(out, "  That is too many: raise the tolerances, or drop any "
                               "'judge: observed'.\n");
}

/* Halves of one run share its drift, so their rate must not be taken for that of two runs. */
static const char *name_rate(const struct false_alarms *counts)
{
    if (counts->one_sitting)
        return "False alarms: unknown. Drift between sittings is their usual cause, and a split of "
               "one sitting\n  cannot show it. To measure it, give several runs, a file each, and "
               "--cluster-by file.\n  Within the sitting";
    return counts->by_clusters ? "False alarms" : "False alarms, but for drift between runs";
}

static void write_alarms(struct buffer *out, const struct calibration *calibration)
{
    const struct false_alarms *counts = &calibration->false_alarms;
    struct interval interval = interval_of(counts->alarms, counts);
    buffer_printf(out, "%s: %.1f%% (%.1f%% to %.1f%%), where alpha allows %g%%.\n",
                  name_rate(counts), 100 * share_of(counts->alarms, counts), 100 * interval.low,
                  100 * interval.high, 100 * calibration->alpha);
    buffer_printf(out, "  Of %zu splits of ", counts->splits);
    if (counts->rows < calibration->rows)
        buffer_printf(out, "%zu of ", counts->rows);
    buffer_printf(out, "the %zu rows into halves, %zu warned and %zu failed.\n", calibration->rows,
                  counts->alarms - counts->fails, counts->fails);
    judge_alarms(out, calibration);
    if (counts->findings)
        buffer_printf(out,
                      "  Not in that rate: %zu did not pass for a reason that is no test, such as "
                      "'%s'.\n",
                      counts->findings, counts->reason);
}

static double two_digits(double value, double (*rounding)(double))
{
    double unit = pow(10, floor(log10(value)) - 1);
    return value > 0 ? rounding(value / unit) * unit : value;
}

const char *calibration_size(struct arena *arena, const struct sensitivity *check, double size)
{
    if (!isfinite(size))
        return isnan(size) ? "-" : "never";
    return phrase_visible(
        arena, quantity_size(two_digits(size, round), check->relative, check->unit).text);
}

static const char *needed_text(struct arena *arena, const struct sensitivity *check)
{
    if (check->n < CALIBRATE_FEWEST)
        return "too few to say";
    if (!check->needed)
        return check->tolerance == 0 ? "-" : "out of reach";
    if (check->needed <= check->n)
        return arena_printf(arena, "%zu, enough", check->needed);
    return arena_printf(arena, "%.0f", two_digits((double)check->needed, ceil));
}

static bool is_rough(const struct sensitivity *check)
{
    return check->n >= CALIBRATE_FEWEST && check->n < CALIBRATE_STEADY;
}

static struct grid_row make_row(const struct sensitivity *check, struct arena *arena)
{
    const struct check named = {.kind = &change_check,
                                .subject = {NULL, check->metric, check->slice}};
    return (struct grid_row){
        .cells = {phrase_label(arena, &named),
                  arena_printf(arena, "%zu%s", check->n, is_rough(check) ? "*" : ""),
                  phrase_visible(
                      arena, quantity_size(check->tolerance, check->relative, check->unit).text),
                  calibration_size(arena, check, check->warns),
                  calibration_size(arena, check, check->fails), needed_text(arena, check)}};
}

/* How many times its n a check needs. */
static double shortfall(const struct sensitivity *check)
{
    if (check->needed)
        return (double)check->needed / (double)check->n;
    return check->n >= CALIBRATE_FEWEST && check->tolerance == 0 ? 0 : INFINITY;
}

static int compare_shortfalls(const void *left_item, const void *right_item)
{
    const struct sensitivity *left = *(const struct sensitivity *const *)left_item;
    const struct sensitivity *right = *(const struct sensitivity *const *)right_item;
    if (shortfall(left) != shortfall(right))
        return shortfall(left) < shortfall(right) ? 1 : -1;
    return (left > right) - (left < right);
}

/* One line about the checks of a metric, or about all if that is NULL. They come weakest first. */
static void sum_up(struct buffer *out, const struct sensitivity **checks, size_t count,
                   const char *metric, struct arena *arena)
{
    const struct sensitivity **own = arena_array(arena, count, sizeof(const struct sensitivity *));
    size_t total = 0, enough = 0;
    for (size_t i = 0; i < count; i++) {
        if (metric && strcmp(checks[i]->metric, metric) != 0)
            continue;
        own[total++] = checks[i];
        enough += shortfall(checks[i]) <= 1;
    }
    buffer_printf(out, "  %s%s%zu of %zu check%s enough %ss",
                  metric ? phrase_visible(arena, metric) : "", metric ? ": " : "", enough, total,
                  total == 1 ? " has" : "s have", own[0]->counted);
    double times = shortfall(own[total / 10]);
    if (times > 1 && isfinite(times))
        buffer_printf(out, "; nine in ten would with %g times as many", two_digits(times, ceil));
    buffer_add_string(out, ".\n");
}

static void write_summary(struct buffer *out, const struct calibration *calibration,
                          const struct sensitivity **checks, struct arena *arena)
{
    struct names metrics = {0};
    for (size_t i = 0; i < calibration->check_count && metrics.count <= MOST_SUMMED_UP; i++)
        if (!names_contain(&metrics, calibration->checks[i].metric))
            names_add(&metrics, calibration->checks[i].metric);
    buffer_printf(out, "\nThose are the %d weakest of %zu checks; --format json has them all.\n",
                  WEAKEST_LISTED, calibration->check_count);
    bool apart = metrics.count <= MOST_SUMMED_UP;
    for (size_t i = 0; i < (apart ? metrics.count : 1); i++)
        sum_up(out, checks, calibration->check_count, apart ? metrics.items[i] : NULL, arena);
    names_release(&metrics);
}

static void write_checks(struct buffer *out, const struct calibration *calibration,
                         struct arena *arena)
{
    size_t count = calibration->check_count;
    size_t listed = count > MOST_LISTED ? WEAKEST_LISTED : count;
    const struct sensitivity **checks =
        arena_array(arena, count, sizeof(const struct sensitivity *));
    for (size_t i = 0; i < count; i++)
        checks[i] = &calibration->checks[i];
    if (listed < count)
        qsort(checks, count, sizeof(const struct sensitivity *), compare_shortfalls);
    struct grid grid = {.count = listed + 1, .indent = GRID_GAP};
    grid.rows = arena_array(arena, grid.count, sizeof *grid.rows);
    *grid.rows =
        (struct grid_row){.cells = {"check", "n", "tolerance", "warns at", "fails at", "n needed"}};
    bool rough = false;
    for (size_t i = 0; i < listed; i++) {
        grid.rows[i + 1] = make_row(checks[i], arena);
        rough |= is_rough(checks[i]);
    }
    for (size_t column = 0; column < COLUMN_COUNT; column++)
        grid_widen(&grid, column, WIDEST_LABEL);
    buffer_printf(out, "\nThe smallest worsening that %g%% of runs catch, with n %ss a side:\n\n",
                  100 * CALIBRATE_POWER, calibration->checks->counted);
    grid_write(&(struct terminal){out, &(struct report_style){0}, 0, arena}, &grid);
    if (listed < count)
        write_summary(out, calibration, checks, arena);
    buffer_add_string(out, "\nAt the n needed, a worsening as large as the tolerance is proven, "
                           "and warns.\n");
    if (rough)
        buffer_printf(out, "* Rough: under %d %ss say little about their own spread.\n",
                      CALIBRATE_STEADY, calibration->checks->counted);
}

void calibration_write_text(struct buffer *out, const struct calibration *calibration)
{
    struct arena arena = {0};
    write_alarms(out, calibration);
    if (calibration->check_count)
        write_checks(out, calibration, &arena);
    for (size_t i = 0; i < calibration->notes.count; i++)
        buffer_printf(out, "Note: %s.\n", phrase_visible(&arena, calibration->notes.items[i]));
    arena_release(&arena);
}

static void put_alarms(struct json_writer *writer, const struct false_alarms *counts)
{
    json_open_object(writer, "false_alarms", LAYOUT_INDENTED);
    json_put_number(writer, "rate", share_of(counts->alarms, counts));
    json_put_number(writer, "low", interval_of(counts->alarms, counts).low);
    json_put_number(writer, "high", interval_of(counts->alarms, counts).high);
    json_put_boolean(writer, "one_sitting", counts->one_sitting);
    json_put_count(writer, "splits", counts->splits);
    json_put_count(writer, "rows", counts->rows);
    json_put_count(writer, "warned", counts->alarms - counts->fails);
    json_put_count(writer, "failed", counts->fails);
    json_put_count(writer, "small", counts->small);
    json_put_count(writer, "findings", counts->findings);
    json_put_string(writer, "reason", counts->reason);
    json_close_object(writer);
}

static void put_check(struct json_writer *writer, const struct sensitivity *check)
{
    json_open_object(writer, NULL, LAYOUT_INDENTED);
    json_put_metric_and_slice(writer, check->metric, &check->slice);
    json_put_count(writer, "n", check->n);
    json_put_string(writer, "counted", check->counted);
    json_put_boolean(writer, "rough", check->n < CALIBRATE_STEADY);
    json_put_boolean(writer, "relative", check->relative);
    json_put_string(writer, "unit", check->unit);
    json_put_number(writer, "tolerance", check->tolerance);
    json_put_number(writer, "proven_at", check->proven);
    json_put_number(writer, "warns_at", check->warns);
    json_put_number(writer, "fails_at", check->fails);
    json_put_number(writer, "n_needed", check->needed ? (double)check->needed : NAN);
    json_close_object(writer);
}

void calibration_write_json(struct buffer *out, const struct calibration *calibration)
{
    struct json_writer writer = {.out = out};
    json_open_object(&writer, NULL, LAYOUT_INDENTED);
    json_put_count(&writer, "schema", CALIBRATION_SCHEMA);
    json_put_string(&writer, "version", STOCHGATE_VERSION);
    json_put_number(&writer, "alpha", calibration->alpha);
    json_put_number(&writer, "power", CALIBRATE_POWER);
    json_put_count(&writer, "seed", calibration->seed);
    json_put_count(&writer, "rows", calibration->rows);
    put_alarms(&writer, &calibration->false_alarms);
    json_open_array(&writer, "checks", LAYOUT_INDENTED);
    for (size_t i = 0; i < calibration->check_count; i++)
        put_check(&writer, &calibration->checks[i]);
    json_close_array(&writer);
    json_put_names(&writer, "notes", &calibration->notes, LAYOUT_INDENTED);
    json_close_object(&writer);
}
