"""Times stochgate beside its peers, and prints the tables of stochgate-speed(7).

Exits 1 if a target of jobs.py is missed or a peer finds other numbers.
"""

import argparse
import importlib.metadata
import math
import os
import pathlib
import platform
import re
import sys

from agreement import require_agreement
from jobs import (BYTES_A_VALUE, FREE_BYTES, GROWTHS, HISTORY, HISTORY_OPTIONS, LAUNCHES,
                  MOST_GROWTH, MOST_HISTORY_SECONDS, MOST_LAUNCH_RATIO, MOST_SHOW_SECONDS, RACES,
                  SHELLS, VARIATIONS, Growth, Job, Race, Variation)
from timing import (STOCHGATE, Run, command_of, make_files, median_ratio, run_once, summarize,
                    take_turns)

MISSES: list[str] = []


def figure(number: float) -> str:
    return f"{number:.3g}" if number < 999 else f"{number:,.0f}"


def duration(seconds: float) -> str:
    return f"{figure(seconds)} s" if seconds >= 1 else f"{figure(1000 * seconds)} ms"


def mebibytes(size: float) -> str:
    return f"{size / 2**20:,.0f} MiB"


def cost(run: Run) -> str:
    return f"{duration(run.seconds)}, {mebibytes(run.peak_bytes)}"


def hold(what: str, value: float, least: float = 0, most: float = math.inf) -> None:
    if not least <= value <= most:
        target = f"at least {figure(least)}" if value < least else f"at most {figure(most)}"
        MISSES.append(f"{what} is {figure(value)}, and should be {target}")


def race_rows(race: Race, repeats: int) -> list[list[str]]:
    files, gate = make_files(race.data), command_of(Job(race.data, race.options))
    report = run_once([*gate, "--format", "json"]).output
    peers = [[*peer.command, *files, *peer.after] for peer in race.peers]
    ours, floor, *others = take_turns([gate, ["wc", "-l", *files], *peers], repeats)
    hold(f"{race.title}: the time over wc's", median_ratio(ours, floor), most=race.most_floors)
    rows: list[list[str]] = []
    for peer, theirs in zip(race.peers, others):
        require_agreement(report, peer, theirs[-1].output)
        ratio = median_ratio(theirs, ours)
        hold(f"{race.title}: the ratio to {peer.name}", ratio, least=peer.least_ratio)
        own = [race.title, duration(summarize(floor).seconds), cost(summarize(ours))]
        rows.append([*([""] * len(own) if rows else own), peer.name, cost(summarize(theirs)),
                     figure(ratio)])
    return rows


def growth_row(growth: Growth, repeats: int) -> list[str]:
    tenth = growth.data._replace(rows=growth.data.rows // 10)
    large, small = take_turns([command_of(Job(data, growth.options))
                               for data in (growth.data, tenth)], repeats)
    ratio, run = median_ratio(large, small), summarize(large)
    bound = BYTES_A_VALUE * 2 * growth.data.rows * growth.columns + FREE_BYTES
    hold(f"{growth.title}: growth", ratio, most=MOST_GROWTH)
    hold(f"{growth.title}: the peak in bytes", run.peak_bytes, most=bound)
    return [growth.title, f"{growth.data.rows:,}", cost(run), figure(ratio), mebibytes(bound)]


def variation_row(variation: Variation, repeats: int) -> list[str]:
    varied, plain = take_turns([command_of(variation.job), command_of(variation.plain)], repeats)
    ratio, run = median_ratio(varied, plain, "cpu_seconds"), summarize(varied)
    title, report_bytes = variation.title, len(run.output.encode())
    hold(f"{title}: the ratio", ratio, most=variation.most_ratio)
    hold(f"{title}: CPU seconds", run.cpu_seconds, most=variation.most_cpu_seconds)
    hold(f"{title}: the peak in bytes", run.peak_bytes, most=variation.most_peak_bytes)
    hold(f"{title}: the report in bytes", report_bytes, most=variation.most_report_bytes)
    if variation.most_report_bytes < math.inf:
        title += f" ({figure(report_bytes / 1e6)} MB)"
    return [title, f"{duration(run.cpu_seconds)}, {mebibytes(run.peak_bytes)}",
            variation.plain_title, figure(ratio)]


def launch_row(shell: str, repeats: int) -> list[str]:
    own, other = SHELLS[shell]
    ours, theirs = take_turns([[STOCHGATE, *f"run -q --time -n {LAUNCHES} {own} true".split()],
                               f"hyperfine --style none -r {LAUNCHES} {other} true".split()],
                              repeats)
    ratio = median_ratio(ours, theirs)
    hold(f"run, with shell {shell}: the time over hyperfine's", ratio, most=MOST_LAUNCH_RATIO)
    return [shell, duration(summarize(ours).seconds), duration(summarize(theirs).seconds),
            figure(ratio)]


def history_rows(repeats: int) -> list[list[str]]:
    table, candidate = make_files(HISTORY)
    stored, page = (pathlib.Path(table).with_suffix(suffix) for suffix in (".jsonl", ".html"))
    stored.unlink(missing_ok=True)
    options = ["--run-by", "run", *HISTORY_OPTIONS.split()]
    run_once([STOCHGATE, "history", "add", str(stored), table, *options])
    jobs = [("a gate on a history file", ["--history", str(stored), candidate],
             MOST_HISTORY_SECONDS),
            ("a gate on a CSV table", ["--history", table, candidate], MOST_HISTORY_SECONDS),
            ("`history show` with HTML, on one thread",
             ["history", "show", table, "--threads", "1", "--report", f"html={page}"],
             MOST_SHOW_SECONDS)]
    rows = []
    for title, arguments, most_seconds in jobs:
        run = summarize(take_turns([[STOCHGATE, *arguments, *options]], repeats)[0])
        hold(f"{title}: the time in seconds", run.seconds, most=most_seconds)
        rows.append([title, cost(run)])
    return rows


def print_table(heads: str, rows: list[list[str]]) -> None:
    if rows:
        print(f"\n| {heads} |\n{'|---' * len(rows[0])}|")
        print("\n".join(f"| {' | '.join(row)} |" for row in rows), flush=True)


def describe_machine() -> str:
    listing = pathlib.Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", listing.read_text() if listing.exists() else "")
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    versions = ", ".join(f"{name} {importlib.metadata.version(name)}"
                         for name in ("polars", "NumPy", "SciPy"))
    return (f"{model[1] if model else platform.processor()}, {os.cpu_count()} cores, "
            f"{memory / 2**30:.0f} GiB, {platform.system()} {platform.machine()}; "
            f"Python {platform.python_version()}, {versions}")


def parse_arguments() -> argparse.Namespace:
    names = [*RACES, *GROWTHS, *VARIATIONS, "history", "run"]
    parser = argparse.ArgumentParser(prog="scripts/bench/run", description=__doc__)
    parser.add_argument("-n", "--repeats", type=int, default=5, help="turns each (default: 5)")
    parser.add_argument("jobs", nargs="*", metavar="JOB", default=names,
                        help=f"{', '.join(names)} (default: all)")
    arguments = parser.parse_args()
    if arguments.repeats < 1 or set(arguments.jobs) - set(names):
        parser.error(f"give one repeat or more, and jobs among: {', '.join(names)}")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    jobs, repeats = arguments.jobs, arguments.repeats
    print(describe_machine(), flush=True)
    print_table("job | `wc -l` | stochgate | peer | its cost | ratio",
                [row for name in jobs if name in RACES for row in race_rows(RACES[name], repeats)])
    print_table("job | rows a side | cost | growth | bound",
                [growth_row(GROWTHS[name], repeats) for name in jobs if name in GROWTHS])
    print_table("job | cost | beside | ratio",
                [variation_row(VARIATIONS[name], repeats) for name in jobs if name in VARIATIONS])
    print_table("job | cost", history_rows(repeats) if "history" in jobs else [])
    print_table("shell | stochgate | hyperfine | ratio",
                [launch_row(shell, repeats) for shell in SHELLS if "run" in jobs])
    for miss in MISSES:
        print(f"bench: {miss}", file=sys.stderr)
    return bool(MISSES)


if __name__ == "__main__":
    sys.exit(main())
