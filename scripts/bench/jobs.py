"""What is measured, and each target."""

import pathlib
import sys
from typing import NamedTuple


class Data(NamedTuple):
    layout: str  # a function in generate.py
    rows: int  # a side
    suffix: str = "csv"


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


class Growth(NamedTuple):
    """Timed on `data`, and on a tenth of it."""
    title: str
    data: Data
    options: str
    columns: int = 1  # of values kept: metrics, ids, and what a rule remembers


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

# As many runs as benchmarks, which must gate within so many seconds.
HISTORY = Data("nights", 1000)
HISTORY_OPTIONS = "--slice-by benchmark --overall false --better lower"
MOST_HISTORY_SECONDS, MOST_SHOW_SECONDS = 1, 10

# The options of `stochgate run` and of hyperfine for each way to start a command.
SHELLS = {"sh": ("", ""), "none": ("--shell none", "-N")}
LAUNCHES, MOST_LAUNCH_RATIO = 1000, 1.5
