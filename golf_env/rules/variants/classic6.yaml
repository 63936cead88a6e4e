# The most widespread form: six cards, and an equal column scores nothing.
base: classic6
players: 4
max_players: 8
deals: 9
rows: 2
columns: 3
deck: {A: 4, "2": 4, "3": 4, "4": 4, "5": 4, "6": 4, "7": 4, "8": 4, "9": 4, "10": 4, J: 4, Q: 4, K: 4}
values: {A: 1, "2": -2, "3": 3, "4": 4, "5": 5, "6": 6, "7": 7, "8": 8, "9": 9, "10": 10, J: 10, Q: 10, K: 0}
double_deck_from: 5
combinations: {column: 0}
opening_flips: 2
