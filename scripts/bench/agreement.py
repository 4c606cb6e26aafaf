"""Whether a peer found the numbers that stochgate did.

A peer prints JSON: for each route, or "" for all rows, figures under their path in a check of
the first metric in stochgate's JSON report.
"""

import json
import math
from typing import Any

from jobs import EXCEEDANCES, MINISTAT, RESAMPLES, Peer

Figures = dict[str, dict[str, float]]

# ministat prints eight digits.
RELATIVE_ERROR = 1e-7

# stochgate moves the baseline on to the data's fourth decimal before KS. Two bootstraps differ by
# their Monte Carlo error, which is about 0.002 here.
ABSOLUTE_ERRORS = {"statistic": 1e-4, "change.low": 0.006, "change.high": 0.006}


def read_ministat(output: str) -> Figures:
    figures = {}
    for cells in map(str.split, output.splitlines()):
        if len(cells) == 7 and cells[0] in ("x", "+"):
            side = "baseline" if cells[0] == "x" else "candidate"
            for name, index in (("n", 1), ("mean", 5), ("sd", 6)):
                figures[f"{side}.{name}"] = float(cells[index])
    return {"": figures}


def look_up(check: Any, path: str) -> float:
    for key in path.split("."):
        check = check[key]
    return float(check)


def require_agreement(report: str, peer: Peer, output: str) -> None:
    changes = [check for check in json.loads(report)["checks"] if check["kind"] == "change"]
    checks = {" ".join(check["slice"].values()): check for check in changes
              if check["metric"] == changes[0]["metric"]}
    figures = read_ministat(output) if peer.command == MINISTAT else json.loads(output)
    if not all(figures.values()) or set(figures) - {""} != set(checks) - {""}:
        raise SystemExit(f"bench: {peer.name} and stochgate report different slices")
    for route, own in figures.items():
        for path, theirs in own.items():
            ours = look_up(checks[route], path)
            if not math.isclose(ours, theirs, rel_tol=RELATIVE_ERROR,
                                abs_tol=ABSOLUTE_ERRORS.get(path, 0)):
                raise SystemExit(f"bench: {route or 'all rows'}: {path} is {ours}, "
                                 f"but {theirs} by {peer.name}")
    if str(RESAMPLES) in peer.after and checks[""]["p"] / 2 >= EXCEEDANCES / RESAMPLES:
        raise SystemExit(f"bench: stochgate may have drawn fewer than {RESAMPLES} resamples")
