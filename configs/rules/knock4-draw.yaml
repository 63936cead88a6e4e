# yaml-language-server: $schema=../../schemas/rules.json
# knock4 as many families play it: draw a card and look at it, in place of passing.
base: knock4
stock: draw
