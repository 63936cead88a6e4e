# yaml-language-server: $schema=../../schemas/rules.json
# Skyjo in which equal rows are cleared too, so that the grid shrinks both ways.
base: skyjo
clear_rows: true
