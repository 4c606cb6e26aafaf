"""usage: generate.py LAYOUT COUNT BASELINE CANDIDATE

Writes a seeded pair of sample files in a layout of layouts.py, and beside the baseline the layout's
policy, if it has one.
"""

import json
import pathlib
import sys

import numpy as np
import polars as pl

from layouts import LAYOUTS, POLICIES


def write(frame: pl.DataFrame, path: pathlib.Path, places: int | None) -> None:
    partial = path.with_suffix(".partial")
    if path.suffix == ".jsonl":
        frame.write_ndjson(partial)
    elif path.suffix == ".json":
        # Inside an object the rows are read whole; a bare array would be read as a stream.
        partial.write_text(f'{{"results":{frame.write_json()}}}', encoding="utf-8")
    elif path.suffix == ".csv":
        frame.write_csv(partial, float_precision=places)
    else:
        frame.write_csv(partial, include_header=False, separator=" ", float_precision=places)
    partial.replace(path)


def main(layout: str, count: str, *paths: str) -> None:
    if layout in POLICIES:
        policy = json.dumps(POLICIES[layout](int(count)), indent=1)
        pathlib.Path(paths[0]).with_suffix(".yaml").write_text(policy, encoding="utf-8")
    for side, path in enumerate(paths):
        frame = LAYOUTS[layout](np.random.default_rng(side), int(count), side == 1)
        write(frame, pathlib.Path(path), None if layout == "unrounded" else 4)


if __name__ == "__main__":
    main(*sys.argv[1:])
