/* Words about the whole run. */
#include "report/common/phrases.h"

#include <inttypes.h>

#include "base/text/quantity.h"
#include "base/text/text.h"
#include "gate/sequential.h"

/* A list in a sentence stops here, and counts the rest. */
enum { MOST_LISTED = 8 };

/* A brief report leaves out a geometric mean that moved by less than this share. */
static const double NOTABLE_GEOMEAN = 0.01;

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

const char *phrase_details(struct arena *arena, const struct digest *digest,
                           const struct entry *entry, const char *separator)
{
    const struct check *check = entry->check;
    const struct passage alone = {&entry, 1, 0};
    const char *text = phrase_finding(arena, entry);
    text = phrase_join(arena, text, separator, phrase_numbers(arena, digest->result, check));
    text =
        phrase_join(arena, text, separator, phrase_passage_grounds(arena, &alone, digest->depth));
    for (size_t i = 0; i < check->cases.example_count; i++)
        text =
            phrase_join(arena, text, separator, phrase_example(arena, &check->cases.examples[i]));
    if (check_may_be_drift(check))
        text = phrase_join(arena, text, separator, phrase_one_sitting(arena, digest->result));
    return text;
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
    double before = geomean->baseline, after = geomean->candidate;
    struct number_text change = quantity_change(after / before - 1, true, NULL);
    bool shows = strcmp(change.text, "0%") != 0;
    return phrase_printf(
        arena, "geomean of %s over %zu benchmark%s: %s to %s, %s (not tested).",
        phrase_visible(arena, geomean->metric), geomean->count, text_plural(geomean->count),
        quantity_value_beside(before, shows ? after : NAN, geomean->unit).text,
        quantity_value_beside(after, shows ? before : NAN, geomean->unit).text, change.text);
}

/* Whether the metric's checks mostly repeat those of another. */
static bool is_mostly_twin(const struct digest *digest, const struct geomean *geomean)
{
    size_t count = 0;
    for (const struct entry *entry = digest->entries; entry < digest->entries + digest->count;
         entry++)
        for (size_t i = 0; i < entry->twin_count; i++)
            count += check_is_change(entry->twins[i]) &&
                     strcmp(entry->twins[i]->subject.metric, geomean->metric) == 0;
    return 2 * count > geomean->count;
}

static void note_geomeans(struct names *notes, struct arena *arena, const struct digest *digest)
{
    for (size_t i = 0, moved = 0; i < digest->result->geomean_count; i++) {
        const struct geomean *geomean = &digest->result->geomeans[i];
        if (digest->depth == DIGEST_WHOLE ||
            (fabs(geomean->candidate / geomean->baseline - 1) > NOTABLE_GEOMEAN &&
             moved++ < MOST_LISTED && !is_mostly_twin(digest, geomean)))
            names_add(notes, describe_geomean(arena, geomean));
    }
}

/* An alarm brings a note of the result's own. */
static void note_doubtful_gain(struct names *notes, struct arena *arena,
                               const struct digest *digest)
{
    bool gain = false;
    for (size_t i = 0; i < digest->count; i++) {
        if (check_may_be_drift(digest->entries[i].check))
            return;
        gain |= digest->entries[i].check->doubt.one_sitting;
    }
    if (gain && digest->depth == DIGEST_BRIEF)
        names_add(notes, arena_printf(arena,
                                      "this compares two sittings, so what looks better could be "
                                      "the machine's drift; confirm with %s.",
                                      digest->result->confirm_with));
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
    struct digest digest = digest_make(result, DIGEST_BRIEF);
    struct names open = {0};
    for (size_t i = 0; i < digest.count; i++)
        if (sequential_is_open(digest.entries[i].check))
            names_add(&open, phrase_label(arena, digest.entries[i].check));
    const char *text =
        open.count ? arena_printf(arena, "%zu open: %s", open.count, list_names(arena, &open)) : "";
    names_release(&open);
    digest_release(&digest);
    return text;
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

struct names phrase_notes(struct arena *arena, const struct digest *digest)
{
    const struct result *result = digest->result;
    struct names notes = {0};
    if (result->run)
        note_sampling(&notes, arena, result);
    note_geomeans(&notes, arena, digest);
    note_doubtful_gain(&notes, arena, digest);
    note_pairing(&notes, arena, result);
    note_missing(&notes, arena, result);
    if (result->skipped.count)
        names_add(&notes, arena_printf(arena, "skipped as identifiers: %s; --metric gates one.",
                                       list_names(arena, &result->skipped)));
    for (size_t i = 0; i < result->notes.count; i++)
        names_add(&notes, phrase_printf(arena, "%s.", result->notes.items[i]));
    return notes;
}
