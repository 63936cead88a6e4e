# Six cards that nobody has looked at. A column locks once it is face up.
base: locked6
players: 3
max_players: 6
deals: 9
rows: 2
columns: 3
deck: {A: 4, "2": 4, "3": 4, "4": 4, "5": 4, "6": 4, "7": 4, "8": 4, "9": 4, "10": 4, J: 4, Q: 4, K: 4, X: 2}
values: {A: -1, "2": 2, "3": 3, "4": 4, "5": 5, "6": 6, "7": 7, "8": 8, "9": 9, "10": 10, J: 15, Q: 25, K: 0, X: -3}
start_pile: false
flip_turn: true
column_locks: true
