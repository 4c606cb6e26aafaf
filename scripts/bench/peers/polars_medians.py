"""Two tables: each route's median, and no test."""

import collections
import json
import sys

import polars as pl

scans = [pl.scan_ndjson(path) if path.endswith(".jsonl") else pl.scan_csv(path)
         for path in sys.argv[1:3]]
tables = pl.collect_all([scan.group_by("route").agg(pl.median("latency_ms")) for scan in scans])
figures: dict[str, dict[str, float]] = collections.defaultdict(dict)
for side, table in zip(("baseline", "candidate"), tables):
    for route, median in table.iter_rows():
        figures[route][f"{side}.median"] = median
print(json.dumps(figures))
