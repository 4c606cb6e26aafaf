"""A function that takes `worse` makes one side's table, of `count` rows unless it says otherwise.

Latencies are lognormal with sigma 1, to four decimals.
"""

from typing import Any, Callable

import numpy as np
import polars as pl

Random = np.random.Generator

ROUTES = 20
ROWS_A_SLICE = 30
ROWS_A_RUN = 100
ROWS_A_RATE = 50
RULED_ROWS = 500_000
RUNS_A_BENCHMARK = 10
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


def routes(rng: Random, count: int, worse: bool) -> pl.DataFrame:
    """COUNT small routes, none of them slower."""
    return slices(rng, count * ROWS_A_SLICE, False)


def failing(rng: Random, count: int, worse: bool) -> pl.DataFrame:
    """COUNT small routes, all 50% slower. Their skew gives most of them the bootstrap."""
    times = rng.lognormal(3, 0.1, count * ROWS_A_SLICE) + rng.exponential(3, count * ROWS_A_SLICE)
    return routes(rng, count, False).with_columns(
        latency_ms=np.round(times * (1.5 if worse else 1), 4))


def rates(rng: Random, count: int, worse: bool) -> pl.DataFrame:
    """COUNT routes with a latency and a pass/fail column, whose rate differs by route."""
    route = np.arange(count * ROWS_A_RATE) // ROWS_A_RATE
    return pl.DataFrame({"route": labels("/api/", route),
                         "latency_ms": np.round(rng.normal(100, 10, len(route)), 4),
                         "failed": rng.binomial(1, 0.02 + 0.4 * route / count)})


def columns(rng: Random, count: int, worse: bool) -> pl.DataFrame:
    """COUNT metrics."""
    return pl.DataFrame({f"step{i}_ms": latencies(rng, ROWS_A_SLICE) for i in range(count)})


def codes(rng: Random, count: int, worse: bool) -> pl.DataFrame:
    """Requests that each hold one of COUNT codes."""
    return requests(rng, RULED_ROWS, False).with_columns(
        code=labels("code-", rng.integers(count, size=RULED_ROWS)))


def go(rng: Random, count: int, worse: bool) -> pl.DataFrame:
    """The lines of `go test -bench -benchmem` for COUNT benchmarks; one in twenty is slower."""
    benchmark = np.arange(count * RUNS_A_BENCHMARK) // RUNS_A_BENCHMARK
    factor = np.where(worse & (benchmark % REGRESSED_SLICES == 0), 1.3, 1)
    times = (100 + benchmark) * factor * rng.lognormal(0, 0.02, len(benchmark))
    return pl.DataFrame({"name": labels("BenchmarkCase/size=", benchmark) + "-8",
                         "iterations": 10_000, "time": times, "time unit": "ns/op",
                         "bytes": 16 * (benchmark % 100), "bytes unit": "B/op",
                         "allocations": benchmark % 7, "allocations unit": "allocs/op"})


def k6(rng: Random, count: int, worse: bool) -> pl.DataFrame:
    """The nine points that `k6 run --out json` writes for each of COUNT requests."""
    phases = "duration blocked connecting tls_handshaking sending waiting receiving".split()
    url = "https://shop.example" + pl.col("route")
    tags = pl.struct(expected_response=pl.lit("true"), group=pl.lit(""), method=pl.lit("GET"),
                     name=url, proto=pl.lit("HTTP/1.1"), scenario=pl.lit("default"),
                     status=pl.lit("200"), url=url)
    time = (pl.datetime(2024, 1, 1) + pl.duration(microseconds=9973 * pl.col("id"))).dt.strftime(
        "%Y-%m-%dT%H:%M:%S%.9f+00:00")
    values = {"http_reqs": pl.lit(1.0),
              **{f"http_req_{phase}": pl.col("latency_ms") / (1 + i)
                 for i, phase in enumerate(phases)},
              "http_req_failed": pl.lit(0.0)}
    table = requests(rng, count, worse)
    points = [table.select("id", metric=pl.lit(metric), type=pl.lit("Point"),
                           data=pl.struct(time=time, value=value.round(6), tags=tags))
              for metric, value in values.items()]
    return pl.concat(points).sort("id", maintain_order=True).drop("id")


def overrides(count: int) -> dict[str, Any]:
    own = [{"where": {"route": route}, "fail": f"{10 + i % 10}%"}
           for i, route in enumerate(labels("/api/", range(count)))]
    return {"slice_by": "route", "metrics": {"latency_ms": {"slices": own}}}


def every_column(count: int) -> dict[str, Any]:
    return {"metrics": {f"step{i}_ms": {"fail": "10%"} for i in range(count)}}


def known_codes(count: int) -> dict[str, Any]:
    known = labels("code-", range(count)).to_list()
    return {"rules": [{"name": "code is known", "column": "code", "one_of": known}]}


LAYOUTS: dict[str, Callable[[Random, int, bool], pl.DataFrame]] = {
    "overridden": routes,
    **{layout.__name__: layout for layout in (
        numbers, unrounded, requests, slices, designed, wide, nights, routes, failing, rates,
        columns, codes, go, k6)}}

# The layouts whose policy grows with their COUNT.
POLICIES = {"overridden": overrides, "columns": every_column, "codes": known_codes}
