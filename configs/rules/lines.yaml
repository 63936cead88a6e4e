# yaml-language-server: $schema=../../schemas/rules.json
# Nine cards in which any line of three cancels, and a square pays.
base: classic9
combinations:
  row: 0
  diagonal: 0
  square: -25
  optional: true      # a line of 2s may count -6 and not 0
opening_flips: 2
after_discard: may_flip
closer_bonus: 5       # taken off when nobody has a lower sum than the closer
