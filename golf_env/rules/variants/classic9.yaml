# Nine cards from two packs. An equal column scores nothing.
base: classic9
players: 4
max_players: 6
deals: 9
rows: 3
columns: 3
deck: {A: 8, "2": 8, "3": 8, "4": 8, "5": 8, "6": 8, "7": 8, "8": 8, "9": 8, "10": 8, J: 8, Q: 8, K: 8}
values: {A: 1, "2": -2, "3": 3, "4": 4, "5": 5, "6": 6, "7": 7, "8": 8, "9": 9, "10": 10, J: 10, Q: 10, K: 0}
combinations: {column: 0}
opening_flips: 3
