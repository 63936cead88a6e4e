"""Loops over many tables: the only compiled functions that Python calls often."""

import numpy as np
from numpy.typing import NDArray

from golf_env.arrays import Flags, Floats, Ints, Masks
from golf_env.engine.chance import STRIDE, below
from golf_env.engine.compiler import compiled, kernel
from golf_env.engine.intrinsics import count, scratch
from golf_env.engine.legal import nth_action
from golf_env.engine.outcome import match_is_over, pay
from golf_env.engine.sight import forget, look
from golf_env.engine.structs import NONE, SIGHT, Records, Sight, Spec, Table
from golf_env.engine.turns import deal, play, start_match
from golf_env.observers.features import describe_match, observe


@kernel
def deal_tables(spec: Spec, tables: Records, rows: Ints, new_match: bool, stacked: bool) -> None:
    for row in rows:
        if new_match:
            start_match(tables[row])
        deal(spec, tables[row], stacked)


@kernel
def play_tables(spec: Spec, tables: Records, rows: Ints, actions: Ints) -> int:
    """Plays all the actions and returns NONE, or plays none and returns the position of an illegal one."""
    for index, row in enumerate(rows):
        if not is_legal(tables[row].public.legal, actions[index]):
            return index
    for index, row in enumerate(rows):
        play(spec, tables[row], actions[index])
    return NONE


@kernel
def look_tables(spec: Spec, tables: Records, rows: Ints, seats: Ints, sights: Records) -> None:
    for index, row in enumerate(rows):
        look(spec, tables[row], seats[index], sights[index])


@kernel
def forget_sights(spec: Spec, sights: Records, which: Flags) -> None:
    for index in range(len(sights)):
        if which[index]:
            forget(spec, sights[index])


@kernel
def observe_sights(spec: Spec, sights: Records, observations: Floats, masks: Masks) -> None:
    for index in range(len(sights)):
        write_observation(spec, sights[index], observations[index], masks[index])


@kernel
def observe_tables(
    spec: Spec, tables: Records, rows: Ints, seats: Ints, observations: Floats, masks: Masks
) -> None:
    for index, row in enumerate(rows):
        observe_table(spec, tables[row], seats[index], observations[index], masks[index])


@kernel
def pay_tables(tables: Records, rows: Ints, reward: int, last_deal: Flags, rewards: Floats) -> None:
    for index, row in enumerate(rows):
        pay(tables[row], reward, last_deal[index], rewards[index])


@kernel
def find_finished_matches(spec: Spec, tables: Records, rows: Ints, finished: Flags) -> None:
    for index, row in enumerate(rows):
        finished[index] = tables[row].public.over and match_is_over(spec, tables[row])


@kernel
def step_tables(
    spec: Spec,
    reward: int,
    tables: Records,
    actions: Ints,
    legal: Ints,
    observations: Floats,
    masks: Masks,
    seats: Ints,
    rewards: Floats,
    terminated: Flags,
    hit_limit: Flags,
) -> None:
    """At every table: plays the action, deals again if that ends the deal, and observes for the mover."""
    for row in range(len(tables)):
        table = tables[row]
        play(spec, table, actions[row])
        for seat in range(rewards.shape[1]):
            rewards[row, seat] = 0
        terminated[row], hit_limit[row] = False, table.hit_limit
        if table.public.over:
            terminated[row] = match_is_over(spec, table)
            pay(table, reward, terminated[row], rewards[row])
            if terminated[row]:
                start_match(table)
            deal(spec, table, False)
        legal[row], seats[row] = table.public.legal, table.public.mover
        observe_table(spec, table, seats[row], observations[row], masks[row])


@kernel
def first_illegal(legal: Ints, actions: Ints) -> int:
    for index in range(len(actions)):
        if not is_legal(legal[index], actions[index]):
            return index
    return NONE


@kernel
def pick_at_random(legal: Ints, stream: NDArray[np.uint64], actions: Ints) -> None:
    """Picks one action of each mask, and advances the one stream that `stream` holds."""
    state = stream[0]
    for index in range(len(legal)):
        state += STRIDE
        actions[index] = nth_action(legal[index], below(state, count(legal[index])))
    stream[0] = state


@compiled
def is_legal(legal: int, action: int) -> bool:
    return 0 <= action < 63 and legal >> action & 1 == 1


@compiled
def observe_table(spec: Spec, table: Table, seat: int, observation: Floats, mask: Masks) -> None:
    sight = scratch(SIGHT)
    look(spec, table, seat, sight)
    write_observation(spec, sight, observation, mask)
    if table.deals > 1:
        describe_match(spec, table, seat, observation)


@compiled
def write_observation(spec: Spec, sight: Sight, observation: Floats, mask: Masks) -> None:
    observe(spec, sight, observation)
    legal = sight.legal
    for action in range(spec.actions):
        mask[action] = legal >> action & 1
