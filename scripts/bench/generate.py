"""usage: generate.py LAYOUT COUNT BASELINE CANDIDATE

Writes a seeded pair of sample files with COUNT rows each. Latencies are lognormal with sigma 1,
to four decimals.
"""

import pathlib
import sys
from typing import Any, Callable

import numpy as np
import polars as pl

Random = np.random.Generator

ROUTES = 20
ROWS_A_SLICE = 30
ROWS_A_RUN = 100
REGRESSED_SLICES = 20  # one in so many


def latencies(rng: Random, count: int, factor: Any = 1) -> Any:
    return np.round(factor * rng.lognormal(3, 1, count), 4)


def labels(prefix: str, codes: Any) -> pl.Series:
    return prefix + pl.Series(codes).cast(pl.String).str.zfill(2)


def numbers(rng: Random, count: int, worse: bool) -> pl.DataFrame:
    """The candidate is 15% slower."""
    return pl.DataFrame({"value": latencies(rng, count, 1.15 if worse else 1)})


def unrounded(rng: Random, count: int, worse: bool) -> pl.DataFrame:
    """The same with all 17 digits, as Python prints them."""
    return pl.DataFrame({"value": (1.15 if worse else 1) * rng.lognormal(3, 1, count)})


def requests(rng: Random, count: int, worse: bool) -> pl.DataFrame:
    """The candidate's first route is 15% slower."""
    routes = rng.integers(ROUTES, size=count)
    return pl.DataFrame({
        "id": np.arange(count),
        "route": labels("/api/", routes),
        "status": rng.choice([200, 404, 500], count, p=[0.97, 0.02, 0.01]),
        "latency_ms": latencies(rng, count, np.where(worse & (routes == 0), 1.15, 1)),
    })


def slices(rng: Random, count: int, worse: bool) -> pl.DataFrame:
    """Many small routes, a few of them five times slower in the candidate."""
    routes = np.arange(count) // ROWS_A_SLICE
    factor = np.where(worse & (routes % REGRESSED_SLICES == 0), 5, 1)
    return requests(rng, count, False).with_columns(
        route=labels("/api/", routes), latency_ms=latencies(rng, count, factor))


def designed(rng: Random, count: int, worse: bool) -> pl.DataFrame:
    """Requests with columns to cross and to cluster by."""
    return requests(rng, count, worse).with_columns(
        region=labels("r", rng.integers(5, size=count)), run=np.arange(count) // ROWS_A_RUN)


def wide(rng: Random, count: int, worse: bool) -> pl.DataFrame:
    """Requests with 40 more columns, half of them numbers and half text."""
    return requests(rng, count, worse).with_columns(
        *(pl.Series(f"step{i}_ms", latencies(rng, count)) for i in range(20)),
        *(labels("token-", rng.integers(10**9, size=count)).alias(f"tag{i}") for i in range(20)))


def nights(rng: Random, count: int, worse: bool) -> pl.DataFrame:
    """COUNT runs of COUNT benchmarks on runners that differ; the candidate is one run."""
    runs = 1 if worse else count
    run, benchmark = np.divmod(np.arange(runs * count), count)
    noise = rng.normal(0, 0.1, runs)[run] + rng.normal(0, 0.02, runs * count)
    return pl.DataFrame({"run": run, "benchmark": labels("suite/benchmark-", benchmark),
                         "value": np.round((100 + benchmark) * np.exp(noise), 4)})


LAYOUTS: dict[str, Callable[[Random, int, bool], pl.DataFrame]] = {
    layout.__name__: layout
    for layout in (numbers, unrounded, requests, slices, designed, wide, nights)}


def write(frame: pl.DataFrame, path: pathlib.Path, places: int | None) -> None:
    partial = path.with_suffix(".partial")
    if path.suffix == ".jsonl":
        frame.write_ndjson(partial)
    else:
        frame.write_csv(partial, include_header=path.suffix == ".csv", float_precision=places)
    partial.replace(path)


def main(layout: str, count: str, *paths: str) -> None:
    for side, path in enumerate(paths):
        frame = LAYOUTS[layout](np.random.default_rng(side), int(count), side == 1)
        write(frame, pathlib.Path(path), None if layout == "unrounded" else 4)


if __name__ == "__main__":
    main(*sys.argv[1:])
