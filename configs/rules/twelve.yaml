# yaml-language-server: $schema=../../schemas/rules.json
# Twelve cards. Rows cancel as columns do, and closing without the lowest sum costs double.
base: classic9        # two packs, and an equal column scores 0
rows: 3
columns: 4
combinations:
  row: 0              # added to the base's combinations
closer_doubled: true
