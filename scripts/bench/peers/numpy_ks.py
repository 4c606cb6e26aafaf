"""Two lists of numbers: their medians, and KS against the baseline moved by 5%."""

import json
import sys

import numpy as np
from scipy import stats

baseline, candidate = (np.loadtxt(path) for path in sys.argv[1:3])
test = stats.ks_2samp(1.05 * baseline, candidate, alternative="greater")
print(json.dumps({"": {"baseline.median": np.median(baseline),
                       "candidate.median": np.median(candidate), "statistic": test.statistic}}))
