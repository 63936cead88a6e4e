# yaml-language-server: $schema=../../schemas/rules.json
# Cabo as many apps play it: the call ends a turn, and a total of exactly 100 falls back.
base: cabo
knock_after_turn: true
failed_set_penalty: 5
total_resets: {100: 50}
