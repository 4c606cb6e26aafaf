"""Makes the files, and times whole processes on them."""

import os
import pathlib
import statistics
import subprocess
import sys
from typing import NamedTuple, Sequence

from jobs import Data, Job

HERE = pathlib.Path(__file__).resolve().parent
BUILD = HERE.parents[1] / ".build" / "bench"
STOCHGATE = os.path.abspath(os.environ.get("STOCHGATE", HERE.parents[1] / "stochgate"))
VERDICT_EXITS = (0, 1, 3)

# A command is run again until this has passed, and its turn counts as the median of those runs.
SHORTEST_TURN = 0.5


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_bytes: float
    output: str


def make_files(data: Data) -> list[str]:
    generator = HERE / "generate.py"
    paths = [BUILD / f"{data.layout}-{data.rows}-{side}.{data.suffix}" for side in "bc"]
    changed = max(source.stat().st_mtime for source in (generator, HERE / "layouts.py"))
    if not all(path.exists() and path.stat().st_mtime > changed for path in paths):
        subprocess.run([sys.executable, "-B", generator, data.layout, str(data.rows), *paths],
                       check=True)
    return [str(path) for path in paths]


def command_of(job: Job) -> list[str]:
    """A gate takes both files, and any other command the baseline."""
    baseline, candidate = make_files(job.data)
    operands = [job.command, baseline] if job.command else [baseline, candidate, "--better=lower"]
    policy = pathlib.Path(baseline).with_suffix(".yaml")
    return [STOCHGATE, *operands, *job.options.split(),
            *(["--policy", str(policy)] if policy.exists() else [])]


def run_once(command: Sequence[str]) -> Run:
    with open(BUILD / "output", "w+", encoding="utf-8") as output:
        process = subprocess.run([BUILD / "stopwatch", *command], cwd=HERE, stdout=output,
                                 stderr=subprocess.PIPE, text=True, check=False)
        if process.returncode not in (VERDICT_EXITS if command[0] == STOCHGATE else (0,)):
            raise SystemExit(f"bench: {' '.join(command)} failed:\n{process.stderr}")
        seconds, cpu_seconds, peak_bytes = map(float, process.stderr.splitlines()[-1].split())
        output.seek(0)
        return Run(seconds, cpu_seconds, peak_bytes, output.read())


def summarize(runs: Sequence[Run]) -> Run:
    return Run(statistics.median(run.seconds for run in runs),
               statistics.median(run.cpu_seconds for run in runs),
               max(run.peak_bytes for run in runs), runs[-1].output)


def take_turn(command: Sequence[str]) -> Run:
    runs: list[Run] = []
    while sum(run.seconds for run in runs) < SHORTEST_TURN:
        runs.append(run_once(command))
    return summarize(runs)


def take_turns(commands: Sequence[Sequence[str]], repeats: int) -> list[Sequence[Run]]:
    """Each command's turns. They alternate, so that a slow spell falls on all alike."""
    return list(zip(*([take_turn(command) for command in commands] for _ in range(repeats))))


def median_ratio(slower: Sequence[Run], faster: Sequence[Run], clock: str = "seconds") -> float:
    return float(statistics.median(getattr(one, clock) / getattr(other, clock)
                                   for one, other in zip(slower, faster)))
