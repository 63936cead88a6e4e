# yaml-language-server: $schema=../../schemas/rules.json
# The public six-card benchmark: the rules behind the results at github.com/vgainullin/golf.
base: classic6
players: 4
opening_flips: 0          # all six cards start face down
flip_turn: true           # a turn may be just a flip
after_discard: must_flip  # throwing a drawn card away costs a flip
starter: fixed            # seat 0 starts every deal, so results are averaged over all seatings
