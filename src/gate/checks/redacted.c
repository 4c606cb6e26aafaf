/* A stored file has markers for its secrets. The reader has put back those that this process knows,
 * and stand-ins compare as the secrets would. A metric that needs more than that cannot pass. */
#include "base/redaction/marker.h"
#include "gate/checks/kinds.h"
#include "gate/plan/plan.h"

/* Both have a column's address as the key. */
struct marked_labels {
    struct dictionary scanned;
    struct multimap codes;
};

struct search_for_markers {
    const struct plan *plan;
    struct marked_labels *marked;
    const char *column; /* the first that was found to hide too much, or NULL */
};

/* The labels that have markers, in a column of a stored file. */
static struct positions marked_labels(struct search_for_markers *search,
                                      const struct column *column)
{
    uintptr_t key = (uintptr_t)column;
    size_t known = search->marked->scanned.count;
    if (dictionary_add(&search->marked->scanned, &key, sizeof key) == known)
        for (size_t code = 0; code < column->texts.count; code++)
            if (marker_hiding(span_of(column->texts.entries[code].text)) != HIDES_NOTHING)
                multimap_add(&search->marked->codes, &key, sizeof key, code);
    return multimap_find(&search->marked->codes, &key, sizeof key);
}

/* `glob` is one that the labels are held against, or NULL. */
static void look_in(struct search_for_markers *search, const char *name, enum hiding least,
                    const char *glob)
{
    for (enum side_index side = BASELINE; name && side < SIDE_COUNT; side++) {
        const struct table *table = search->plan->grouping.tables[side];
        const struct column *column = table && table->redacted ? table_find(table, name) : NULL;
        struct positions codes = column ? marked_labels(search, column) : (struct positions){0};
        for (size_t i = 0; !search->column && i < codes.count; i++) {
            struct span label = span_of(column->texts.entries[codes.items[i]].text);
            if (marker_hiding(label) >= least || (glob && marker_obscures_glob(label, glob)))
                search->column = column->name;
        }
    }
}

static void look_in_all(struct search_for_markers *search, const struct names *names)
{
    for (size_t i = 0; names && i < names->count; i++)
        look_in(search, names->items[i], HIDES_WHOLLY, NULL);
}

static void look_in_overrides(struct search_for_markers *search, const struct overrides *overrides)
{
    for (size_t i = 0; i < overrides->count; i++) {
        const struct where *where = &overrides->items[i].where;
        for (const struct condition *at = where->conditions; at < where->conditions + where->count;
             at++)
            for (size_t j = 0; j < at->patterns.count; j++)
                look_in(search, at->column, HIDES_WHOLLY, at->patterns.items[j]);
    }
}

static void look_in_metric(struct search_for_markers *search, const struct metric *metric)
{
    enum hiding least = metric->score.kind == SCORE_SIMILARITY ? HIDES_COMPARABLY : HIDES_WHOLLY;
    look_in(search, metric->score.label, least, NULL);
    look_in(search, metric->score.prediction, least, NULL);
    look_in(search, metric->score.kind == SCORE_CATEGORIES ? metric->column : NULL, least, NULL);
    look_in(search, metric->gap.by, HIDES_WHOLLY, NULL);
    look_in_overrides(search, &metric->slices);
}

static const char *column_that_hides_slice(const struct slice *slice)
{
    for (size_t i = 0; i < slice->count; i++)
        if (marker_hiding(span_of(slice->values[i])) == HIDES_WHOLLY)
            return slice->columns[i];
    return NULL;
}

static void withhold_pass(struct check *check, const char *column, struct arena *arena)
{
    if (!column)
        return;
    if (check->status < STATUS_WARN) {
        check->status = STATUS_WARN;
        check->raised_by = "redact";
    }
    check->message = arena_printf(
        arena,
        "cannot be judged, as secrets were taken out of '%s' when it was stored; take the samples "
        "again, with the same " MARKER_KEY_SETTING " if one is used. As stored: %s",
        column, check->message ? check->message : "it holds");
}

/* The caller releases it. */
static struct multimap checks_by_metric(const struct result *result)
{
    struct multimap map = {0};
    for (size_t i = 0; i < result->check_count; i++) {
        const char *metric = result->checks[i].subject.metric;
        if (metric)
            multimap_add(&map, metric, strlen(metric), i);
    }
    return map;
}

static void judge(const struct plan *plan, struct result *result)
{
    const struct table *const *tables = plan->grouping.tables;
    if (!tables[CANDIDATE]->redacted && !(tables[BASELINE] && tables[BASELINE]->redacted))
        return;
    struct marked_labels marked = {0};
    struct search_for_markers shared = {.plan = plan, .marked = &marked};
    look_in_all(&shared, plan->grouping.pair_by);
    look_in_all(&shared, plan->grouping.cluster_by);
    look_in_overrides(&shared, &plan->policy->slices);
    struct multimap by_metric = checks_by_metric(result);
    for (size_t i = 0; i < plan->metrics.count; i++) {
        struct search_for_markers search = shared;
        const struct metric *metric = plan->metrics.items[i].metric;
        look_in_metric(&search, metric);
        struct positions own = multimap_find(&by_metric, metric->name, strlen(metric->name));
        for (size_t j = 0; j < own.count; j++) {
            struct check *check = &result->checks[own.items[j]];
            if (!check->kind->counts_rows)
                withhold_pass(check,
                              search.column ? search.column
                                            : column_that_hides_slice(&check->subject.slice),
                              &result->arena);
        }
    }
    multimap_release(&by_metric);
    multimap_release(&marked.codes);
    dictionary_release(&marked.scanned);
}

const struct check_kind redacted_check = {.name = "missing", .judge = judge};
