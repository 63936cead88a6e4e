"""The moves that the mover has. They follow from public facts alone."""

from golf_env.engine.compiler import compiled
from golf_env.engine.intrinsics import count
from golf_env.engine.structs import MAX_ACTIONS, NONE, AfterDiscard, Hand, Phase, Sight, Spec, Verb


@compiled
def legal_moves(spec: Spec, sight: Sight) -> int:
    """A mask with a bit for each legal action."""
    hand = sight.hands[sight.mover]
    if sight.phase == Phase.TURN:
        return turn_moves(spec, sight, hand)
    if sight.phase == Phase.DRAWN:
        places = replacements(spec, sight, Verb.PLACE, unlocked(hand))
        return places | moves(spec, Verb.DISCARD, int(spec.discard_drawn and not sight.marked))
    if sight.phase == Phase.OPENING:
        verb = Verb.FLIP if spec.slots - count(face_down(hand)) < spec.opening_flips else Verb.PEEK
        return moves(spec, verb, face_down(hand) & ~hand.looked_at)
    if sight.phase == Phase.FLIP:
        flips = moves(spec, Verb.FLIP, face_down(hand))
        return flips | moves(spec, Verb.SKIP, int(may_skip_flip(spec, hand)))
    if sight.phase == Phase.CALL:
        return moves(spec, Verb.KNOCK, 1) | moves(spec, Verb.SKIP, 1)
    return power_moves(spec, sight, hand)


@compiled
def turn_moves(spec: Spec, sight: Sight, hand: Hand) -> int:
    last_turn = sight.closer != NONE
    takes = unlocked(hand) if sight.top != NONE else 0
    if sight.stall >= sight.players and not last_turn:
        takes &= ~hand.looked_at
    legal = replacements(spec, sight, Verb.TAKE, takes)
    if sight.marked:
        return legal
    if spec.flip_turn:
        legal |= moves(spec, Verb.FLIP, face_down(hand))
    if spec.passes:
        legal |= moves(spec, Verb.PASS, 1)
    elif spec.discard_drawn or unlocked(hand):
        legal |= moves(spec, Verb.DRAW, 1)
    if spec.knock_is_a_turn and not last_turn:
        legal |= moves(spec, Verb.KNOCK, 1)
    return legal | moves(spec, Verb.SKIP, int(spec.empty_turn or not legal))


@compiled
def replacements(spec: Spec, sight: Sight, verb: Verb, slots: int) -> int:
    """The takes or places into `slots`, and the marks that may come before one."""
    slots &= ~sight.marked
    marks = moves(spec, Verb.MARK, slots) if spec.exchange_sets and count(slots) >= 2 else 0
    return moves(spec, verb, slots) | marks


@compiled
def power_moves(spec: Spec, sight: Sight, hand: Hand) -> int:
    if sight.phase == Phase.PEEK:
        return moves(spec, Verb.PEEK, int(hand.present)) | moves(spec, Verb.SKIP, 1)
    if sight.phase == Phase.TARGET:
        targets = (1 << sight.players - 1) - 1
        if spec.closer_immune and sight.closer != NONE:
            targets &= ~(1 << (sight.closer - sight.mover - 1) % sight.players)
        return moves(spec, Verb.TARGET, targets) | moves(spec, Verb.SKIP, 1)
    if sight.phase == Phase.GIVE:
        return moves(spec, Verb.GIVE, int(hand.present))
    return moves(
        spec, Verb.SPY if sight.phase == Phase.SPY else Verb.GET, int(sight.hands[sight.target].present)
    )


@compiled
def may_skip_flip(spec: Spec, hand: Hand) -> bool:
    if spec.after_discard == AfterDiscard.MUST_FLIP_UNLESS_LAST:
        return count(face_down(hand)) == 1
    return bool(spec.after_discard == AfterDiscard.MAY_FLIP)


@compiled
def moves(spec: Spec, verb: Verb, slots: int) -> int:
    """The actions of a verb on a mask of slots. For a verb that takes no slot, 1 is its one action."""
    return int(slots << spec.first_action[verb.value])


@compiled
def face_down(hand: Hand) -> int:
    return int(hand.present & ~hand.face_up)


@compiled
def unlocked(hand: Hand) -> int:
    return int(hand.present & ~hand.locked)


@compiled
def unknown(hand: Hand) -> int:
    return int(hand.present & ~hand.known)


@compiled
def is_legal(legal: int, action: int) -> bool:
    return 0 <= action < MAX_ACTIONS and legal >> action & 1 == 1


@compiled
def nth_action(legal: int, position: int) -> int:
    """The action at that position among those in a mask. By halving, since a loop's end is mispredicted."""
    action = 0
    for half in range(5, -1, -1):
        before = legal & ((1 << (action + (1 << half))) - 1)
        action += int(count(before) <= position) << half
    return action
