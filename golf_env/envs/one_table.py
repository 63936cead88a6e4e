"""The engine's functions for the PettingZoo loop, where the cost of a call outweighs its work.

`specs` and `tables` are arrays of one record: Numba takes an array ten times as fast as a bare record.
"""

from typing import Any

from numpy.typing import NDArray

from golf_env.arrays import Floats, Masks
from golf_env.engine.compiler import kernel
from golf_env.engine.kernels import is_legal, observe_table
from golf_env.engine.outcome import match_is_over, pay
from golf_env.engine.structs import Records
from golf_env.engine.turns import play


@kernel
def play_move(specs: Records, tables: Records, action: int) -> tuple[bool, int, int, bool]:
    """Plays the action if it is legal. Gives: was it, the top discard before, who moves next, is it over."""
    public = tables[0].public
    legal, top = is_legal(public.legal, action), public.top
    if legal:
        play(specs[0], tables[0], action)
    return legal, top, public.mover, public.over


@kernel
def observe_seat(specs: Records, tables: Records, seat: int, observation: Floats, mask: Masks) -> None:
    observe_table(specs[0], tables[0], seat, observation, mask)


@kernel
def settle_deal(
    specs: Records, tables: Records, reward: int, time_is_up: bool, rewards: NDArray[Any]
) -> bool:
    """Writes the rewards of the deal that just ended, and says whether it was the last."""
    last_deal = time_is_up or match_is_over(specs[0], tables[0])
    pay(tables[0], reward, last_deal, rewards)
    return last_deal
