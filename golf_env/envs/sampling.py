"""An action space that samples under a mask quickly."""

from typing import Any

import numpy as np
from gymnasium.spaces import Discrete

_INT8 = np.dtype(np.int8)


class QuickDiscrete(Discrete):
    """Draws what `Discrete` draws, whose masked `sample` alone takes longer than a whole step of Golf."""

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        plain = isinstance(mask, np.ndarray) and mask.dtype is _INT8 and mask.shape == (int(self.n),)
        if plain and probability is None:
            legal = mask.nonzero()[0]
            if 0 < len(legal) == mask.tobytes().count(1):
                return self.start + legal[self.np_random.integers(len(legal))]
        return super().sample(mask, probability)
