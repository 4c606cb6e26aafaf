"""Two tables: KS against the baseline moved by 5%, for all rows and for each route."""

import json
import sys
from typing import Any

import polars as pl
from scipy import stats


def load(path: str) -> dict[str, Any]:
    scan = pl.scan_ndjson(path) if path.endswith(".jsonl") else pl.scan_csv(path)
    table = scan.select("route", "latency_ms").collect()
    routes = {key[0]: rows for key, rows in table.partition_by("route", as_dict=True).items()}
    return {name: rows["latency_ms"].to_numpy() for name, rows in {"": table, **routes}.items()}


baseline, candidate = load(sys.argv[1]), load(sys.argv[2])
print(json.dumps({
    name: {"statistic": stats.ks_2samp(1.05 * old, candidate[name], "greater").statistic}
    for name, old in baseline.items()}))
