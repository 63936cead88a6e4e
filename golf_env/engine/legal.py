"""The moves that the mover has. They follow from public facts alone."""

from golf_env.engine.compiler import compiled
from golf_env.engine.intrinsics import count, lowest
from golf_env.engine.structs import NONE, AfterDiscard, Hand, Phase, Sight, Spec, Verb


@compiled
def legal_moves(spec: Spec, sight: Sight) -> int:
    """A mask with a bit for each legal action."""
    hand = sight.hands[sight.mover]
    if sight.phase == Phase.OPENING:
        verb = Verb.FLIP if count(hand.face_up) < spec.opening_flips else Verb.PEEK
        return moves(spec, verb, face_down(spec, hand) & ~hand.looked_at)
    if sight.phase == Phase.DRAWN:
        places = moves(spec, Verb.PLACE, unlocked(spec, hand))
        return places | moves(spec, Verb.DISCARD, int(spec.discard_drawn))
    if sight.phase == Phase.FLIP:
        flips = moves(spec, Verb.FLIP, face_down(spec, hand))
        return flips | moves(spec, Verb.SKIP, int(may_skip_flip(spec, hand)))
    return turn_moves(spec, sight, hand)


@compiled
def turn_moves(spec: Spec, sight: Sight, hand: Hand) -> int:
    last_turn = sight.closer != NONE
    takes = unlocked(spec, hand) if sight.top != NONE else 0
    if sight.stall >= sight.players and not last_turn:
        takes &= ~hand.looked_at
    legal = moves(spec, Verb.TAKE, takes)
    if spec.flip_turn:
        legal |= moves(spec, Verb.FLIP, face_down(spec, hand))
    if spec.passes:
        legal |= moves(spec, Verb.PASS, 1)
    elif spec.discard_drawn or unlocked(spec, hand):
        legal |= moves(spec, Verb.DRAW, 1)
    if spec.may_knock and not last_turn:
        legal |= moves(spec, Verb.KNOCK, 1)
    return legal if legal else moves(spec, Verb.SKIP, 1)


@compiled
def may_skip_flip(spec: Spec, hand: Hand) -> bool:
    if spec.after_discard == AfterDiscard.MUST_FLIP_UNLESS_LAST:
        return count(face_down(spec, hand)) == 1
    return bool(spec.after_discard == AfterDiscard.MAY_FLIP)


@compiled
def moves(spec: Spec, verb: Verb, slots: int) -> int:
    """The actions of a verb on a mask of slots. For a verb that takes no slot, 1 is its one action."""
    return int(slots << spec.first_action[verb.value])


@compiled
def face_down(spec: Spec, hand: Hand) -> int:
    return int(spec.all_slots & ~hand.face_up)


@compiled
def unlocked(spec: Spec, hand: Hand) -> int:
    return int(spec.all_slots & ~hand.locked)


@compiled
def nth_action(legal: int, position: int) -> int:
    """The action at that position among those in a mask."""
    for _ in range(position):
        legal &= legal - 1
    return lowest(legal)
