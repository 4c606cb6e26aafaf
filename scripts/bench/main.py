"""Times stochgate beside its peers, and prints the tables of stochgate-speed(7).

Exits 1 if a target is missed or a peer finds other numbers.
"""

import argparse
import importlib.metadata
import os
import pathlib
import platform
import re
import sys

from agreement import require_agreement
from jobs import (BYTES_A_VALUE, FREE_BYTES, GROWTHS, HISTORY, HISTORY_OPTIONS, LAUNCHES,
                  MOST_GROWTH, MOST_HISTORY_SECONDS, MOST_LAUNCH_RATIO, MOST_SHOW_SECONDS, RACES,
                  SHELLS, Growth, Race)
from timing import (STOCHGATE, Run, gate_command, make_files, median_ratio, run_once, summarize,
                    take_turns)


def figure(number: float) -> str:
    return f"{number:.3g}" if number < 999 else f"{number:,.0f}"


def duration(run: Run) -> str:
    return f"{figure(run.seconds)} s" if run.seconds >= 1 else f"{figure(1000 * run.seconds)} ms"


def mebibytes(size: float) -> str:
    return f"{size / 2**20:,.0f} MiB"


def cost(run: Run) -> str:
    return f"{duration(run)}, {mebibytes(run.peak_bytes)}"


def judged(target: str, met: bool) -> str:
    return f"{target}: {'met' if met else 'MISSED'}"


def race_rows(race: Race, repeats: int) -> list[list[str]]:
    files, gate = make_files(race.data), gate_command(race.data, race.options)
    report = run_once([*gate, "--format", "json"]).output
    peers = [[*peer.command, *files, *peer.after] for peer in race.peers]
    ours, floor, *others = take_turns([gate, ["wc", "-l", *files], *peers], repeats)
    rows: list[list[str]] = []
    for peer, theirs in zip(race.peers, others):
        require_agreement(report, peer, theirs[-1].output)
        ratio = median_ratio(theirs, ours)
        target = judged(figure(peer.least_ratio), ratio >= peer.least_ratio)
        own = [race.title, duration(summarize(floor)), cost(summarize(ours))]
        rows.append([*([""] * len(own) if rows else own), peer.name, cost(summarize(theirs)),
                     figure(ratio), target if peer.least_ratio else "none"])
    return rows


def growth_rows(growth: Growth, repeats: int) -> list[list[str]]:
    tenth = growth.data._replace(rows=growth.data.rows // 10)
    large, small = take_turns([gate_command(data, growth.options) for data in (growth.data, tenth)],
                              repeats)
    ratio, run = median_ratio(large, small), summarize(large)
    bound = BYTES_A_VALUE * 2 * growth.data.rows * growth.columns + FREE_BYTES
    return [[growth.title, f"{growth.data.rows:,}", duration(run), figure(ratio),
             judged(str(MOST_GROWTH), ratio <= MOST_GROWTH), mebibytes(run.peak_bytes),
             judged(mebibytes(bound), run.peak_bytes <= bound)]]


def launch_row(shell: str, repeats: int) -> list[str]:
    own, other = SHELLS[shell]
    ours, theirs = take_turns([[STOCHGATE, *f"run -q --time -n {LAUNCHES} {own} true".split()],
                               f"hyperfine --style none -r {LAUNCHES} {other} true".split()],
                              repeats)
    ratio = median_ratio(ours, theirs)
    return [shell, duration(summarize(ours)), duration(summarize(theirs)), figure(ratio),
            judged(str(MOST_LAUNCH_RATIO), ratio <= MOST_LAUNCH_RATIO)]


def history_rows(repeats: int) -> list[list[str]]:
    table, candidate = make_files(HISTORY)
    stored = pathlib.Path(table).with_suffix(".jsonl")
    stored.unlink(missing_ok=True)
    options = ["--run-by", "run", *HISTORY_OPTIONS.split()]
    run_once([STOCHGATE, "history", "add", str(stored), table, *options])
    paths = {"a history file": str(stored), "a CSV table": table}
    turns = take_turns([[STOCHGATE, "--history", path, candidate, *options]
                        for path in paths.values()], repeats)
    return [[title, cost(run),
             judged(f"{MOST_HISTORY_SECONDS} s", run.seconds < MOST_HISTORY_SECONDS)]
            for title, run in zip(paths, map(summarize, turns))]


def show_row(repeats: int) -> list[str]:
    """On one thread, so that the time is processor time."""
    table = make_files(HISTORY)[0]
    page = pathlib.Path(table).with_suffix(".html")
    command = [STOCHGATE, "history", "show", table, "--run-by", "run", *HISTORY_OPTIONS.split(),
               "--threads", "1", "--report", f"html={page}"]
    run = summarize(take_turns([command], repeats)[0])
    return [cost(run), mebibytes(page.stat().st_size),
            judged(f"{MOST_SHOW_SECONDS} s", run.seconds < MOST_SHOW_SECONDS)]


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
    names = [*RACES, *GROWTHS, "history", "show", "run"]
    parser = argparse.ArgumentParser(prog="scripts/bench/run", description=__doc__)
    parser.add_argument("-n", "--repeats", type=int, default=5, help="turns each (default: 5)")
    parser.add_argument("jobs", nargs="*", metavar="JOB", default=names[:-1],
                        help=f"{', '.join(names)} (default: all but the last)")
    arguments = parser.parse_args()
    if arguments.repeats < 1 or set(arguments.jobs) - set(names):
        parser.error(f"give one repeat or more, and jobs among: {', '.join(names)}")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    print(describe_machine(), flush=True)
    races = [row for name in arguments.jobs if name in RACES
             for row in race_rows(RACES[name], arguments.repeats)]
    print_table("job | `wc -l` | stochgate | peer | its cost | ratio | target", races)
    growths = [row for name in arguments.jobs if name in GROWTHS
               for row in growth_rows(GROWTHS[name], arguments.repeats)]
    print_table("job | rows a side | time | growth | target | peak | bound", growths)
    histories = history_rows(arguments.repeats) if "history" in arguments.jobs else []
    print_table("history | the gate | at most", histories)
    shows = [show_row(arguments.repeats)] if "show" in arguments.jobs else []
    print_table("`history show` | its HTML | at most", shows)
    launches = [launch_row(shell, arguments.repeats) for shell in SHELLS if "run" in arguments.jobs]
    print_table("shell | stochgate | hyperfine | ratio | at most", launches)
    rows = races + growths + histories + shows + launches
    return any(cell.endswith("MISSED") for row in rows for cell in row)


if __name__ == "__main__":
    sys.exit(main())
