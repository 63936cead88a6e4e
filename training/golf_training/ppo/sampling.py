"""Drawing a legal action from a network's logits."""

import numpy as np

from golf_env.arrays import Floats, Ints
from golf_env.engine.compiler import kernel
from golf_env.engine.intrinsics import lowest


@kernel
def sample_actions(logits: Floats, legal: Ints, luck: Floats, actions: Ints, log_chances: Floats) -> None:
    """`luck` has a uniform number for each row. The logits are overwritten."""
    for index in range(len(legal)):
        row, highest, total = logits[index], np.float32(-1e30), np.float32(0)
        pending = legal[index]
        while pending:
            highest = max(highest, row[lowest(pending)])
            pending &= pending - 1
        pending = legal[index]
        while pending:
            row[lowest(pending)] = np.exp(max(row[lowest(pending)] - highest, np.float32(-60)))
            total += row[lowest(pending)]
            pending &= pending - 1
        pending, remaining = legal[index], luck[index] * total
        while pending & (pending - 1) and remaining >= row[lowest(pending)]:
            remaining -= row[lowest(pending)]
            pending &= pending - 1
        actions[index] = lowest(pending)
        log_chances[index] = np.log(row[lowest(pending)] / total)
