#include "report/common/writers.h"

/* Of each status. Findings that have no row in a table appear nowhere else, so they get more. */
static const size_t MOST_MEASURED[STATUS_COUNT] = {
    [STATUS_FAIL] = 10,
    [STATUS_WARN] = 5,
    [STATUS_UNSURE] = 3,
    [STATUS_PASS] = 3,
};
enum { MOST_UNMEASURED = 20 };

static bool are_alike(const struct check *left, const struct check *right)
{
    if (left->kind != right->kind || !left->kind->shares_sentence || !left->message ||
        !right->message)
        return false;
    return left->status == right->status && left->layer == right->layer &&
           left->test.method == METHOD_NONE && right->test.method == METHOD_NONE &&
           !left->cases.example_count && !right->cases.example_count &&
           left->threshold.source.line == right->threshold.source.line &&
           strcmp(left->message, right->message) == 0;
}

size_t top_findings_count_alike(const struct result *result, size_t first)
{
    size_t end = first + 1;
    while (end < result->check_count && are_alike(&result->checks[first], &result->checks[end]))
        end++;
    return end - first;
}

bool top_findings_admit(struct top_findings *top, const struct check *check, size_t count)
{
    /* An improvement asks nothing of the reader, and its row says it all. */
    if (!check_is_finding(check) || (check->status == STATUS_IMPROVED && check_is_measured(check)))
        return false;
    enum status status = check->status;
    bool fits = check_is_measured(check) ? ++top->measured[status] <= MOST_MEASURED[status]
                                         : ++top->unmeasured[status] <= MOST_UNMEASURED;
    top->left_out += fits ? 0 : count;
    return fits;
}
