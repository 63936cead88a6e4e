base: classic6
players: 2
deck: {X: 2}
values: {X: -4}
closer_penalty: 10
