/* What dropped out while the samples were built: paired cases, and clusters with too few rows. */
#include "base/text/text.h"
#include "gate/checks/kinds.h"
#include "gate/samples/build_samples.h"

static void find_lost_cases(struct work *work)
{
    struct check_cases lost = cases_list_lost(work);
    if (!lost.violations)
        return;
    size_t total = work->samples->sides[BASELINE].cases.count;
    const char *them = lost.violations == 1 ? "it" : "them";
    struct finding *finding = work_add_finding(work, &lost_check, SETTING_MISSING_SLICE);
    finding_set_absence(finding, ABSENT_CASES, SETTING_MISSING_SLICE, work->settings.missing_slice);
    finding->check.cases = lost;
    finding->check.message = arena_printf(
        &work->findings->arena,
        "the candidate lacks %zu of the baseline's %zu case%s, so the comparison cannot see %s; "
        "run %s again, or set 'missing_slice: pass'",
        lost.violations, total, text_plural(total), them, them);
}

static void find_short_clusters(struct work *work)
{
    size_t emptied = work->samples->sides[CANDIDATE].emptied;
    if (!emptied)
        return;
    struct finding *finding = work_add_finding(work, &lost_check, SETTING_TOO_FEW);
    finding_set_absence(finding, ABSENT_CLUSTERS, SETTING_TOO_FEW, work->settings.too_few);
    finding->check.cases.violations = emptied;
    finding->check.message = arena_printf(
        &work->findings->arena,
        "%zu of the candidate's clusters %s too few rows%s to count, and %s left out; find why, or "
        "set 'too_few: pass'",
        emptied, emptied == 1 ? "has" : "have", work->settings.warmup ? " after the warm-up" : "",
        emptied == 1 ? "is" : "are");
}

static void measure(struct work *work)
{
    if (task_is_compared(work->task))
        find_lost_cases(work);
    if (!work_is_resampled(work))
        find_short_clusters(work);
}

const struct check_kind lost_check = {
    .name = "missing", .shares_sentence = true, .measure = measure};
