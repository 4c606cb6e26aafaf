/* The scores in a row of lm-evaluation-harness's samples. */
#ifndef STOCHGATE_FORMATS_EVALS_LM_EVAL_SCORES_H
#define STOCHGATE_FORMATS_EVALS_LM_EVAL_SCORES_H

#include "formats/common/tool.h"

/* What the results say of one task's metrics. Either part may be NULL. */
struct task_metrics {
    const struct json *directions; /* its `higher_is_better` */
    const struct json *list;       /* its `metric_list` */
};

void lm_eval_put_scores(const struct reading *reading, struct task_metrics task,
                        const struct json *record);

#endif
