"""What the kernels of all layouts share: where a sight comes from, and the action mask."""

from golf_env.arrays import Ints, Masks, Records
from golf_env.engine.compiler import compiled
from golf_env.engine.sight import look
from golf_env.engine.structs import Sight, Spec


@compiled
def sight_at(
    spec: Spec, tables: Records, rows: Ints, seats: Ints, sights: Records, index: int, spare: Sight
) -> Sight:
    """One of the sights; or, if there are none, a seat's look at its table, written into `spare`."""
    if len(sights):
        return sights[index]
    look(spec, tables[rows[index]], seats[index], spare)
    return spare


@compiled
def write_mask(spec: Spec, sight: Sight, mask: Masks) -> None:
    legal = sight.legal
    for action in range(spec.actions):
        mask[action] = legal >> action & 1
