# yaml-language-server: $schema=../../schemas/rules.json
# Six cards with a lobby's worth of scoring options.
base: classic6
deck: {joker: 2}
values: {joker: -2}
double_deck_from: 5
combinations:
  by_rank:
    joker: {column: -4}            # a pair of jokers keeps its points
    J: {column_bonus: {2: -20}}    # two columns of jacks
    10: {equal: {1: 1}}            # each 10 counts 1
zero_at: 21
closer_penalty: 10
closing_bonus: 5
lowest_bonus: 3
tie_penalty: 5
