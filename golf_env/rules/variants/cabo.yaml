# Four hidden cards. Discards have powers, and several equal cards can be exchanged for one.
base: cabo
players: 3
max_players: 5
deals: null
points_limit: 101
rows: 1
columns: 4
deck: {"0": 2, "1": 4, "2": 4, "3": 4, "4": 4, "5": 4, "6": 4, "7": 4, "8": 4, "9": 4, "10": 4, "11": 4, "12": 4, "13": 2}
values: {"0": 0, "1": 1, "2": 2, "3": 3, "4": 4, "5": 5, "6": 6, "7": 7, "8": 8, "9": 9, "10": 10, "11": 11, "12": 12, "13": 13}
opening_peeks: 2
new_cards: face_down
powers: {"7": peek, "8": peek, "9": spy, "10": spy, "11": swap, "12": swap}
exchange_sets: true
ends_by: knock
zero_for: lowest
closer_penalty: 5
