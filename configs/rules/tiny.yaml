# A game small enough to solve exactly, for checking `golf exploit`: two cards each from a deck of nine.
# Each player looks at one card, and has at most two turns in which to take, pass or knock.
base: knock4
max_players: 2
rows: 1
columns: 2
peek_slots: [0]
deck: {A: 3, "5": 3, "10": 3, "2": 0, "3": 0, "4": 0, "6": 0, "7": 0, "8": 0, "9": 0, J: 0, Q: 0, K: 0}
max_rounds: 2
