# Four face-down cards. A knock gives the others one last turn.
base: classic4
players: 4
max_players: 8
deals: 9
rows: 2
columns: 2
deck: {A: 4, "2": 4, "3": 4, "4": 4, "5": 4, "6": 4, "7": 4, "8": 4, "9": 4, "10": 4, J: 4, Q: 4, K: 4}
values: {A: 1, "2": 2, "3": 3, "4": 4, "5": 5, "6": 6, "7": 7, "8": 8, "9": 9, "10": 10, J: 10, Q: 10, K: 0}
peek_slots: [2, 3]
new_cards: face_down
ends_by: knock
