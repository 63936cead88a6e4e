# Twelve cards from a numbered deck. An equal column is cleared, and closing too early costs double.
base: skyjo
players: 4
max_players: 8
deals: null
points_limit: 100
starter: closer
rows: 3
columns: 4
deck: {"-2": 5, "-1": 10, "0": 15, "1": 10, "2": 10, "3": 10, "4": 10, "5": 10, "6": 10, "7": 10, "8": 10, "9": 10, "10": 10, "11": 10, "12": 10}
values: {"-2": -2, "-1": -1, "0": 0, "1": 1, "2": 2, "3": 3, "4": 4, "5": 5, "6": 6, "7": 7, "8": 8, "9": 9, "10": 10, "11": 11, "12": 12}
combinations: {column: 0}
opening_flips: 2
after_discard: must_flip
clear_columns: true
closer_ties: wrong
closer_doubled: true
