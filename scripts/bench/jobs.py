"""What is measured, and each target."""

import math
import pathlib
import sys
from typing import NamedTuple


class Data(NamedTuple):
    layout: str  # a function in layouts.py
    rows: int  # a side; or whatever else the layout counts
    suffix: str = "csv"


class Job(NamedTuple):
    data: Data
    options: str = ""
    command: str = ""  # none for a gate


class Peer(NamedTuple):
    name: str
    command: tuple[str, ...]  # the two files follow it, and then `after`
    least_ratio: float = 0  # the target for its time over stochgate's; 0 for none
    after: tuple[str, ...] = ()


class Race(NamedTuple):
    title: str
    data: Data
    options: str
    peers: tuple[Peer, ...]
    most_floors: float = math.inf  # the target for stochgate's time over that of `wc -l`


class Growth(NamedTuple):
    """Timed on `data`, and on a tenth of it."""
    title: str
    data: Data
    options: str
    columns: int = 1  # of values kept: metrics, ids, and what a rule remembers


class Variation(NamedTuple):
    """A job that should cost little more than a plainer one. The rest are targets."""
    title: str
    job: Job
    plain_title: str
    plain: Job
    most_ratio: float = math.inf
    most_cpu_seconds: float = math.inf
    most_peak_bytes: float = math.inf
    most_report_bytes: float = math.inf


def script(name: str) -> tuple[str, ...]:
    return sys.executable, str(pathlib.Path(__file__).parent / "peers" / f"{name}.py")


MOST_GROWTH = 13
BYTES_A_VALUE, FREE_BYTES = 24, 32 * 2**20

# With 20,000 values, src/stats/tests/bootstrap.c draws at most this many, and stops sooner only
# with a one-sided p of at least EXCEEDANCES / RESAMPLES. agreement.py checks that it did not.
RESAMPLES, EXCEEDANCES = 4000, 50

MINISTAT = ("ministat", "-A")
ROUTES = "-m latency_ms --slice-by route"
TABLE_PEERS = (Peer("polars, SciPy KS", script("polars_ks"), 10),
               Peer("polars, medians only", script("polars_medians"), 1))

RACES = {
    "small": Race("2 x 1,000 numbers", Data("numbers", 1000, "txt"), "",
                  (Peer("ministat", MINISTAT, 1 / 2.5),
                   Peer("NumPy, SciPy KS", script("numpy_ks")))),
    "numbers": Race("2 x 5M numbers", Data("numbers", 5_000_000, "txt"), "",
                    (Peer("ministat", MINISTAT, 10), Peer("NumPy, SciPy KS", script("numpy_ks")))),
    "digits": Race("2 x 1M numbers of 17 digits", Data("unrounded", 1_000_000, "txt"), "",
                   (Peer("ministat", MINISTAT),)),
    "csv": Race("2 x 5M CSV rows", Data("requests", 5_000_000), ROUTES, TABLE_PEERS),
    "jsonl": Race("2 x 1M JSON lines", Data("requests", 1_000_000, "jsonl"), ROUTES, TABLE_PEERS),
    "k6": Race("2 x 106 MB of k6 JSON", Data("k6", 38_600, "jsonl"), "",
               (Peer("polars, medians only", script("polars_k6"), 1),), most_floors=10),
    "bootstrap": Race("bootstrap, 2 x 10,000", Data("numbers", 10_000, "txt"), "--test bootstrap",
                      (Peer("SciPy bootstrap", script("scipy_bootstrap"), 20, (str(RESAMPLES),)),)),
    "slices": Race("2,000 slices of 2 x 30", Data("slices", 60_000), ROUTES,
                   (Peer("SciPy Welch loop", script("scipy_welch"), 1),)),
}

DESIGNED = Data("designed", 2_000_000)
GROWTHS = {
    "rows": Growth("20 routes", Data("requests", 5_000_000), ROUTES),
    "many-slices": Growth("20,000 slices", Data("slices", 600_000), ROUTES),
    "wide": Growth("44 columns, 1 metric", Data("wide", 500_000), ROUTES),
    "metrics": Growth("44 columns, 21 metrics", Data("wide", 500_000), "--slice-by route", 21),
    "crossed": Growth("route x region", DESIGNED, "-m latency_ms -p crossed.yaml"),
    "clusters": Growth("clusters of 100 rows", DESIGNED, f"{ROUTES} --cluster-by run"),
    "pairs": Growth("paired by id", DESIGNED, "-m latency_ms --pair-by id", 2),
    "rules": Growth("three rules", DESIGNED, "-m latency_ms -p rules.yaml"),
    "unique": Growth("a rule: unique ids", DESIGNED, "-m latency_ms -p unique.yaml", 2),
    "equals": Growth("a rule: equals the baseline's", DESIGNED, "-p equals.yaml", 2),
}

RATES, REQUESTS, GO = Data("rates", 1000), Data("requests", 20_000), Data("go", 2000, "txt")
DOCUMENT, LARGE_GO = Data("requests", 1_370_000, "json"), Data("go", 20_000, "txt")
VARIATIONS = {
    "overrides": Variation("5,000 slices, each overridden", Job(Data("overridden", 5000)),
                           "500", Job(Data("overridden", 500)), MOST_GROWTH),
    "many-metrics": Variation("9,000 metrics", Job(Data("columns", 9000)),
                              "900", Job(Data("columns", 900)), MOST_GROWTH),
    "one-of": Variation("`one_of` 10,000 items, 500,000 rows", Job(Data("codes", 10_000)),
                        "10 items", Job(Data("codes", 10)), 1.5),
    "rates": Variation("1,000 slices of 50 pass/fail values",
                       Job(RATES, "-m failed --slice-by route"), "numbers", Job(RATES, ROUTES), 3),
    "failing": Variation("5,000 slices that all fail", Job(Data("failing", 5000), ROUTES),
                         "unchanged", Job(Data("routes", 5000), ROUTES), most_cpu_seconds=1),
    "calibrate": Variation("`calibrate`, 20,000 rows",
                           Job(REQUESTS, "-m latency_ms --better lower", "calibrate"),
                           "a gate", Job(REQUESTS, "-m latency_ms"), most_cpu_seconds=1.3),
    "calibrate-go": Variation("`calibrate`, 2,000 Go benchmarks", Job(GO, command="calibrate"),
                              "a gate", Job(GO), most_cpu_seconds=2.9),
    "init-go": Variation("`init`, 2,000 Go benchmarks", Job(GO, command="init"),
                         "a gate", Job(GO), most_cpu_seconds=0.9),
    "document": Variation("JSON documents of 90 MB", Job(DOCUMENT, f"{ROUTES} --rows results"),
                          "JSON Lines",
                          Job(DOCUMENT._replace(suffix="jsonl"), ROUTES), most_peak_bytes=5 * 90e6),
    "html": Variation("HTML, 20,000 Go benchmarks", Job(LARGE_GO, "--format html"),
                      "text", Job(LARGE_GO), most_report_bytes=5e6),
}

# As many runs as benchmarks, which must gate within so many seconds.
HISTORY = Data("nights", 1000)
HISTORY_OPTIONS = "--slice-by benchmark --overall false --better lower"
MOST_HISTORY_SECONDS, MOST_SHOW_SECONDS = 1, 10

# The options of `stochgate run` and of hyperfine for each way to start a command.
SHELLS = {"sh": ("", ""), "none": ("--shell none", "-N")}
LAUNCHES, MOST_LAUNCH_RATIO = 1000, 1.5
