# Eight cards from a numbered deck, with a bonus for several equal columns of one rank.
base: eight
players: 4
max_players: 6
deals: 9
rows: 2
columns: 4
deck: {"-5": 4, "0": 8, "1": 8, "2": 8, "3": 8, "4": 8, "5": 8, "6": 8, "7": 8, "8": 8, "9": 8, "10": 8, "11": 8, "12": 8}
values: {"-5": -5, "0": 0, "1": 1, "2": 2, "3": 3, "4": 4, "5": 5, "6": 6, "7": 7, "8": 8, "9": 9, "10": 10, "11": 11, "12": 12}
combinations: {column: 0, column_bonus: {2: -10, 3: -15, 4: -20}, negatives_keep_value: true}
opening_flips: 2
after_discard: must_flip_unless_last
