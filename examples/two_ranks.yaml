# For solve_openspiel.py: two cards each from four aces and four tens, and one turn each.
base: knock4
max_players: 2
rows: 1
columns: 2
peek_slots: [0]
deck: {A: 4, "10": 4, "2": 0, "3": 0, "4": 0, "5": 0, "6": 0, "7": 0, "8": 0, "9": 0, J: 0, Q: 0, K: 0}
max_rounds: 1
