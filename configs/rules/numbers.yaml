# yaml-language-server: $schema=../../schemas/rules.json
# A numbered deck of your own, in a game that a knock can also end.
base: eight           # the base whose ranks are numbers: -5, and 0 to 12
rows: 2
columns: 3
deck: {-5: 0, -2: 6, 13: 4}   # 0 copies removes a rank
values: {-2: -2, 13: 13}
combinations:
  column_bonus: null  # null removes one of the base's
  negatives_keep_value: false
after_discard: nothing
ends_by: either
closer_penalty: 5
