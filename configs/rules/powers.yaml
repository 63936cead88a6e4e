# yaml-language-server: $schema=../../schemas/rules.json
# Power-card Golf: four hidden cards, and a drawn card that you discard may let you look or swap.
base: classic4
powers:
  7: peek   # look at one of your own cards
  8: peek
  9: spy    # look at another player's card
  10: spy
  J: swap   # swap one of yours with another player's, unseen
  Q: swap
