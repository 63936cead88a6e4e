# Nine hidden cards, with pairs, lines and squares. Only the knocker scores.
base: knock9
players: 2
max_players: 7
deals: 9
rows: 3
columns: 3
deck: {A: 8, "2": 8, "3": 8, "4": 8, "5": 8, "6": 8, "7": 8, "8": 8, "9": 8, "10": 8, J: 8, Q: 8, K: 8}
values: {A: 1, "2": 2, "3": 3, "4": 4, "5": 5, "6": 6, "7": 7, "8": 8, "9": 9, "10": 10, J: 10, Q: 10, K: 10}
combinations: {equal: {2: 0}, row: -10, column: -10, square: -25, optional: true}
opening_peeks: 2
stock: pass
new_cards: face_down
replace_once: true
stall_guard: true
ends_by: knock
last_turn: false
scoring: knocker
