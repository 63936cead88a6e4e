"""The action mask again, from the observation alone, for networks that read both."""

from golf_env.arrays import Floats
from golf_env.engine.compiler import kernel
from golf_env.engine.intrinsics import rows, scratch
from golf_env.engine.legal import legal_moves
from golf_env.engine.structs import NONE, SIGHT, Phase, Spec
from golf_env.observers.layout import DEAL, DEAL_SIZE, OWN_SLOT, SEAT_ROWS, SEAT_SIZE

FULL = 0.99
"""A share above this is all."""


@kernel
def recover_masks(spec: Spec, observations: Floats, masks: Floats) -> None:
    """Rebuilds just the facts that the legal moves follow from, and asks the engine."""
    sight = scratch(SIGHT)
    sight.mover, sight.players = 0, 1
    hand = sight.hands[0]
    for row in range(len(observations)):
        deal = rows(observations[row], 0, 1, DEAL)[0]
        own = rows(observations[row], DEAL_SIZE + SEAT_ROWS * SEAT_SIZE, spec.slots, OWN_SLOT)
        sight.phase = (
            deal.turn * Phase.TURN.value + deal.drawn * Phase.DRAWN.value + deal.flip * Phase.FLIP.value
        )
        sight.top, sight.closer = 0 if deal.offer else NONE, 0 if deal.last_turns else NONE
        sight.stall = deal.stall > FULL
        hand.face_up = hand.looked_at = hand.locked = 0
        for slot in range(spec.slots):
            hand.face_up |= int(1 - own[slot].face_down) << slot
            hand.looked_at |= int(own[slot].looked_at) << slot
            hand.locked |= int(own[slot].locked) << slot
        legal = legal_moves(spec, sight) if deal.to_move else 0
        for action in range(spec.actions):
            masks[row, action] = legal >> action & 1
