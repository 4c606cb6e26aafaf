/* Words about the whole run. */
#include "report/common/phrases.h"

#include <inttypes.h>

#include "base/text/quantity.h"
#include "base/text/text.h"
#include "gate/sequential.h"

/* A list in a sentence stops here, and counts the rest. */
enum { MOST_LISTED = 8 };

const char *phrase_heading(struct arena *arena, const struct result *result, enum check_field field)
{
    static const char *const headings[FIELD_COUNT] = {"baseline", "candidate", "change",
                                                      "interval", "limit",     "test"};
    if (field != FIELD_INTERVAL)
        return headings[field];
    return arena_printf(arena, "%g%% %s", 100 * (1 - result->alpha), headings[field]);
}

const char *phrase_numbers(struct arena *arena, const struct result *result,
                           const struct check *check)
{
    const char *text = "";
    for (enum check_field field = 0; check_is_measured(check) && field < FIELD_COUNT; field++) {
        const char *value = phrase_field(arena, check, field);
        if (*value)
            text =
                phrase_join(arena, text, ", ",
                            phrase_join(arena, phrase_heading(arena, result, field), " ", value));
    }
    return text;
}

const char *phrase_details(struct arena *arena, const struct result *result,
                           const struct check *check, const char *separator)
{
    const char *text = phrase_join(arena, phrase_numbers(arena, result, check), separator,
                                   phrase_grounds(arena, check));
    for (size_t i = 0; i < check->cases.example_count; i++)
        text =
            phrase_join(arena, text, separator, phrase_example(arena, &check->cases.examples[i]));
    if (check->doubt.one_sitting)
        text = phrase_join(arena, text, separator, phrase_one_sitting(arena, result));
    return phrase_join(arena, phrase_finding(arena, check, 1), separator, text);
}

const char *phrase_status(enum status status)
{
    return status == STATUS_FAIL ? "FAIL" : status == STATUS_WARN ? "WARN" : status_name(status);
}

const char *phrase_verdict(const struct result *result)
{
    return result->verdict == STATUS_PASS ? "PASS" : phrase_status(result->verdict);
}

const char *phrase_outcome(enum status status)
{
    static const char *const outcomes[] = {"passed", "improved", "not compared",
                                           "unsure", "warned",   "failed"};
    return outcomes[status];
}

const char *phrase_status_counts(struct arena *arena, const struct result *result)
{
    const char *text = "";
    for (int status = STATUS_FAIL; status >= STATUS_PASS; status--) {
        size_t count = result->status_counts[status];
        const char *outcome = phrase_outcome((enum status)status);
        if (count)
            text = phrase_join(arena, text, ", ", arena_printf(arena, "%zu %s", count, outcome));
    }
    size_t total = result->check_count;
    return phrase_join(arena, text, " ",
                       arena_printf(arena, "(%zu check%s)", total, text_plural(total)));
}

const char *phrase_input(struct arena *arena, const struct result_input *input)
{
    if (!input->count)
        return "";
    size_t rows = 0, others = input->count - 1;
    for (size_t i = 0; i < input->count; i++)
        rows += input->files[i].rows;
    const char *files = phrase_visible(arena, input->files[0].path);
    if (others)
        files = arena_printf(arena, "%s and %zu more file%s", files, others, text_plural(others));
    return arena_printf(arena, "%s (%zu row%s)", files, rows, text_plural(rows));
}

static const char *list_names(struct arena *arena, const struct names *names)
{
    const char *text = "";
    for (size_t i = 0; i < names->count && i < MOST_LISTED; i++)
        text = phrase_join(arena, text, ", ", phrase_visible(arena, names->items[i]));
    if (names->count <= MOST_LISTED)
        return text;
    return arena_printf(arena, "%s and %zu more", text, names->count - MOST_LISTED);
}

static const char *describe_geomean(struct arena *arena, const struct geomean *geomean)
{
    double change = geomean->candidate / geomean->baseline - 1;
    return phrase_printf(arena, "geomean of %s over %zu benchmark%s: %s to %s, %s (not tested).",
                         phrase_visible(arena, geomean->metric), geomean->count,
                         text_plural(geomean->count),
                         quantity_value(geomean->baseline, geomean->unit).text,
                         quantity_value(geomean->candidate, geomean->unit).text,
                         quantity_change(change, true, NULL).text);
}

static size_t count_cases(const struct pairing *pairing)
{
    return pairing->matched + pairing->baseline_only + pairing->candidate_only;
}

/* The note gives the pairing of the check that has the most cases. */
static void note_pairing(struct names *notes, struct arena *arena, const struct result *result)
{
    struct pairing most = {0};
    for (size_t i = 0; i < result->check_count; i++) {
        const struct pairing *pairing = &result->checks[i].cases.pairing;
        if (pairing->used && count_cases(pairing) > count_cases(&most))
            most = *pairing;
    }
    if (most.used)
        names_add(notes, arena_printf(arena,
                                      "paired cases: %zu matched, %zu only in the baseline, %zu "
                                      "only in the candidate.",
                                      most.matched, most.baseline_only, most.candidate_only));
}

static struct names find_missing(struct arena *arena, const struct result *result, bool sliced)
{
    struct names found = {0};
    for (size_t i = 0; i < result->check_count; i++) {
        const struct check *check = &result->checks[i];
        size_t old = check->baseline.missing, new = check->candidate.missing;
        if (!check_is_main(result, check) || (check->subject.slice.count > 0) != sliced ||
            !(old + new))
            continue;
        const char *counts =
            check->baseline.present
                ? arena_printf(arena, "%zu in the baseline, %zu in the candidate", old, new)
                : arena_printf(arena, "%zu", new);
        names_add(&found, arena_printf(arena, "%s (%s)", phrase_label(arena, check), counts));
    }
    return found;
}

/* Slices are listed only if no check of all rows has missing values, which they would repeat. */
static void note_missing(struct names *notes, struct arena *arena, const struct result *result)
{
    struct names found = find_missing(arena, result, false);
    if (!found.count)
        found = find_missing(arena, result, true);
    if (found.count)
        names_add(notes, arena_printf(arena, "rows with no value are left out: %s.",
                                      list_names(arena, &found)));
    names_release(&found);
}

const char *phrase_replay(struct arena *arena, const struct result *result)
{
    return result->run && result->run->replay ? phrase_printf(arena, "%s", result->run->replay)
                                              : "";
}

static const char *describe_runs(struct arena *arena, const struct result *result)
{
    const struct result_run *run = result->run;
    const char *commands = arena_printf(arena, "'%s'", phrase_visible(arena, run->candidate));
    if (run->baseline && !run->trees.against)
        commands = arena_printf(arena, "'%s' (baseline) and %s (candidate)",
                                phrase_visible(arena, run->baseline), commands);
    const char *failures = run->failed ? arena_printf(arena, "; %zu failed", run->failed) : "";
    return arena_printf(arena, "%zu run%s of %s, from --seed %" PRIu64 "%s.", run->runs,
                        text_plural(run->runs), commands, result->seed, failures);
}

static const char *describe_trees(struct arena *arena, const struct result_trees *trees)
{
    const char *built = trees->build ? arena_printf(arena, "; each was built with '%s'",
                                                    phrase_visible(arena, trees->build))
                                     : "";
    return arena_printf(
        arena,
        "the baseline is commit %.12s, the merge base with %s, and the candidate is %s %.12s%s%s.",
        trees->baseline, phrase_visible(arena, trees->against),
        trees->working_tree ? "the working tree at" : "commit", trees->candidate,
        trees->modified ? ", with uncommitted changes" : "", built);
}

static const char *describe_tape(struct arena *arena, const struct result_tape *tape)
{
    const char *name = phrase_visible(arena, tape->path);
    if (tape->note)
        name = arena_printf(arena, "%s (%s)", name, phrase_visible(arena, tape->note));
    if (!tape->replayed)
        return arena_printf(arena, "every run was recorded on the tape %s.", name);
    if (!tape->recorded)
        return arena_printf(arena, "no command ran: every run was replayed from the tape %s.",
                            name);
    return arena_printf(arena, "%zu run%s came from the tape %s, which now has %zu more.",
                        tape->replayed, text_plural(tape->replayed), name, tape->recorded);
}

const char *phrase_open_checks(struct arena *arena, const struct result *result)
{
    struct check *open = arena_array(arena, result->check_count, sizeof *open);
    size_t count = 0;
    for (size_t i = 0; i < result->check_count; i++)
        if (sequential_is_open(&result->checks[i]))
            open[count++] = result->checks[i];
    return count ? arena_printf(arena, "%zu open: %s", count, phrase_labels(arena, open, count))
                 : "";
}

static const char *describe_budget(struct arena *arena, const struct result *result)
{
    const struct result_budget *budget = &result->run->budget;
    const char *open = phrase_open_checks(arena, result);
    const char *rounds =
        arena_printf(arena, "%zu round%s", budget->rounds, text_plural(budget->rounds));
    const char *level = arena_printf(arena, "look %zu was judged at alpha %.3g, its share of %g.",
                                     result->run->look, result->alpha, result->run->total_alpha);
    if (!budget->spent)
        return arena_printf(arena, "stopped after %s, within the budget of %g s, as %s; %s", rounds,
                            budget->seconds,
                            result->verdict == STATUS_FAIL ? "a failure was clear"
                                                           : "every check was settled",
                            level);
    return arena_printf(arena, "the budget of %g s was spent after %s%s%s%s; %s", budget->seconds,
                        rounds, *open ? ", with " : "", open,
                        *open ? "; a longer --budget could settle more" : "", level);
}

static void note_sampling(struct names *notes, struct arena *arena, const struct result *result)
{
    const struct result_run *run = result->run;
    names_add(notes, describe_runs(arena, result));
    if (run->trees.against)
        names_add(notes, describe_trees(arena, &run->trees));
    if (run->tape.path)
        names_add(notes, describe_tape(arena, &run->tape));
    if (run->tape.replayed && run->tape.blind)
        names_add(notes, "the tape cannot see a change in the redacted part of a command; after "
                         "one that matters, give --tape-mode record.");
    if (run->budget.seconds > 0)
        names_add(notes, describe_budget(arena, result));
    else if (run->looks > 1)
        names_add(notes,
                  arena_printf(arena,
                               "ended at look %zu of %zu, judged at alpha %.3g, its share of %g.",
                               run->look, run->looks, result->alpha, run->total_alpha));
    if (run->timed && run->jobs > 1)
        names_add(notes, "timed runs competed for the machine; -j 1 gives steadier timings.");
}

struct names phrase_notes(struct arena *arena, const struct result *result)
{
    struct names notes = {0};
    if (result->run)
        note_sampling(&notes, arena, result);
    for (size_t i = 0; i < result->geomean_count; i++)
        names_add(&notes, describe_geomean(arena, &result->geomeans[i]));
    note_pairing(&notes, arena, result);
    note_missing(&notes, arena, result);
    if (result->skipped.count)
        names_add(&notes, arena_printf(arena, "skipped as identifiers: %s; --metric gates one.",
                                       list_names(arena, &result->skipped)));
    for (size_t i = 0; i < result->notes.count; i++)
        names_add(&notes, phrase_printf(arena, "%s.", result->notes.items[i]));
    return notes;
}
