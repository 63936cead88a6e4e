# Six hidden cards, with jokers and a reward for four equal. Only the knocker scores.
base: knock6
players: 2
max_players: 7
deals: 9
rows: 2
columns: 3
deck: {A: 4, "2": 4, "3": 4, "4": 4, "5": 4, "6": 4, "7": 4, "8": 4, "9": 4, "10": 4, J: 4, Q: 4, K: 4, X: 2}
values: {A: 1, "2": -2, "3": 3, "4": 4, "5": 5, "6": 6, "7": 7, "8": 8, "9": 9, "10": 10, J: 10, Q: 10, K: 12, X: -5}
combinations: {equal: {4: -10}, square: -20, optional: true}
opening_peeks: 2
stock: pass
new_cards: face_down
replace_once: true
stall_guard: true
ends_by: knock
last_turn: false
scoring: knocker
