"""Two lists of numbers and a count of resamples: an interval for the change in the mean.

The percentile method is SciPy's quickest, and small batches stay in the cache.
"""

import json
import sys
from typing import Any

import numpy as np
from scipy import stats


def change(old: Any, new: Any, axis: int) -> Any:
    return new.mean(axis) / old.mean(axis) - 1


sides = [np.loadtxt(path) for path in sys.argv[1:3]]
low, high = stats.bootstrap(sides, change, n_resamples=int(sys.argv[3]), batch=50, vectorized=True,
                            method="percentile", rng=1).confidence_interval
print(json.dumps({"": {"change.low": low, "change.high": high}}))
