"""Running means of independent samples, and their 95% intervals."""

import math
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

FEW_DECKS = 30
"""Margins have long tails, so fewer samples give too narrow an interval."""

_NORMAL = NormalDist().inv_cdf(0.975)
_FEW_DEGREES = {1: 12.7062, 2: 4.3027, 3: 3.1824, 4: 2.7764, 5: 2.5706, 6: 2.4469, 7: 2.3646}


def student_quantile(degrees: int) -> float:
    """The 97.5% point of Student's t, by a series in 1 / `degrees` where that is within 0.001."""
    z = _NORMAL
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
    )
    return _FEW_DEGREES.get(degrees) or sum(term / degrees**power for power, term in enumerate(terms))


@dataclass
class Mean:
    """The mean of the samples added so far, none of which is kept."""

    count: int = 0
    value: float = 0.0
    squares: float = 0.0
    """The sum of the squared distances from `value`."""

    def add(self, samples: ArrayLike) -> "Mean":
        new = np.asarray(samples, np.float64)
        if new.size:
            count, shift = self.count + new.size, float(new.mean()) - self.value
            self.squares += new.size * (float(new.var()) + shift**2 * self.count / count)
            self.value += shift * (new.size / count)
            self.count = count
        return self

    @property
    def ci95(self) -> float:
        """Half the width of the interval. One sample says nothing about it, so it is then infinite."""
        if self.count < 2:
            return math.inf
        return student_quantile(self.count - 1) * math.sqrt(self.squares / (self.count - 1) / self.count)

    @property
    def rate_ci95(self) -> float:
        """`ci95` for samples from 0 to 1. Two of each are added, or a run of wins would look certain."""
        return replace(self).add([0, 0, 1, 1]).ci95
