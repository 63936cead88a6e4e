# yaml-language-server: $schema=../../schemas/rules.json
# Six cards with two jokers, a penalty for closing too early, and a match to 100 points.
base: classic6
deck: {joker: 2}      # merged over the base's 52 cards
values: {joker: -2, 2: 2}
double_deck_from: 5   # a deck of your own is doubled only if you say so
closer_penalty: 10    # added when somebody has a lower sum than the closer
deals: null           # no fixed number of deals...
points_limit: 100     # ...play until a total reaches 100
