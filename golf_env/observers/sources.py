"""What the kernels of all layouts share: where a sight comes from, and the action mask."""

from golf_env.arrays import Ints, Masks, Records
from golf_env.engine.compiler import compiled
from golf_env.engine.intrinsics import spread
from golf_env.engine.sight import fetch_ahead, look
from golf_env.engine.structs import Sight, Spec


@compiled
def sight_at(
    spec: Spec, tables: Records, rows: Ints, seats: Ints, sights: Records, index: int, spare: Sight
) -> Sight:
    """One of the sights; or, if there are none, a seat's look at its table, written into `spare`."""
    if len(sights):
        return sights[index]
    fetch_ahead(tables, rows, index)
    look(spec, tables[rows[index]], seats[index], spare)
    return spare


@compiled
def write_mask(spec: Spec, sight: Sight, mask: Masks) -> None:
    legal, last = sight.legal, spec.actions - 8  # All rules have more than eight.
    for start in range(0, last, 8):
        spread(mask, start, legal >> start)
    spread(mask, last, legal >> last)
