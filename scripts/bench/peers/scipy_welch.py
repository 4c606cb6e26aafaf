"""Two tables: a loop of Welch's tests, one for each route."""

import json
import sys
from typing import Any

import polars as pl
from scipy import stats


def load(path: str) -> dict[str, Any]:
    routes = pl.scan_csv(path).group_by("route").agg("latency_ms").collect()
    return {route: values.to_numpy() for route, values in zip(*routes)}


baseline, candidate = load(sys.argv[1]), load(sys.argv[2])
figures, regressed = {}, 0
for route, old in baseline.items():
    new = candidate[route]
    regressed += stats.ttest_ind(new, old, equal_var=False, alternative="greater").pvalue < 0.025
    figures[route] = {"baseline.mean": old.mean(), "candidate.mean": new.mean()}
print(json.dumps(figures))
print(regressed, "regressed", file=sys.stderr)
