"""Names for the kinds of array that pass between the packages."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
Masks = NDArray[np.int8]
Records = NDArray[Any]
"""Of one of the engine's structs, such as sights."""
