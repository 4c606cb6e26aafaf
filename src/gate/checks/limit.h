/* What a limit on a distance shares with one on a statistic. */
#ifndef STOCHGATE_GATE_CHECKS_LIMIT_H
#define STOCHGATE_GATE_CHECKS_LIMIT_H

#include "gate/verdict/explain.h"

/* Copies an outcome to the finding, to be judged by proof or as observed as `judge` says. */
void limit_show(struct finding *finding, const struct outcome *outcome, const struct work *work);

void limit_explain(struct explainer *explainer, struct finding *finding);

#endif
