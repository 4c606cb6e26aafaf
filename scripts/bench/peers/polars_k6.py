"""Two files of k6's points: each endpoint's median duration, and no test."""

import collections
import json
import sys

import polars as pl

TAGS = pl.Struct({"method": pl.String, "name": pl.String})
SCHEMA = pl.Schema({"metric": pl.String, "data": pl.Struct({"value": pl.Float64, "tags": TAGS})})

tables = pl.collect_all([
    pl.scan_ndjson(path, schema=SCHEMA).filter(metric="http_req_duration")
    .unnest("data").unnest("tags").group_by("method", "name").agg(pl.median("value"))
    for path in sys.argv[1:3]])
figures: dict[str, dict[str, float]] = collections.defaultdict(dict)
for side, table in zip(("baseline", "candidate"), tables):
    for method, name, median in table.iter_rows():
        figures[f"{method} {name}"][f"{side}.median"] = median
print(json.dumps(figures))
