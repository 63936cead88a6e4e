"""Rules that cannot be read or played are refused, with the key and the cause."""

import pytest

from golf_env import RulesError, load_rules

NO_CARDS = ", ".join(f"{rank}: 0" for rank in load_rules("knock4").ranks[1:])
REFUSED = {
    "players: 3": "base: this key is missing",
    "bsae: knock4": "did you mean 'base'?",
    "base: clasic6": "base: 'clasic6' is unknown; did you mean 'classic6'?",
    "base: ../other.yaml": "base: '../other.yaml' is unknown",
    "base: knock4; version: 2": "version: 2 is unknown",
    "base: knock4; stall_gaurd: no": "did you mean 'stall_guard'?",
    "base: knock4; square: 0": "put 'square' under 'combinations'",
    "base: knock4; players: 8": "players: these rules seat 2 to 7, not 8",
    "base: knock4; players: 1": "players: 1 is too small",
    "base: knock4; max_players: 13": "max_players: 13 is too large; the limit is 12",
    "base: knock4; min_players: 5; max_players: 4": "min_players: 5 is above max_players",
    "base: knock4; deals: null": "deals: with null, nothing ends the match",
    "base: knock4; deals: 0": "deals: 0 is too small",
    "base: knock4; deals: 1e5": "deals: 100000 is too large",
    "base: knock4; max_rounds: 1001": "max_rounds: 1001 is too large",
    "base: knock4; points_limit: 1e20": "points_limit: 100000000000000000000 is too large",
    "base: knock4; time_limit: -1": "time_limit: -1 is too small",
    "base: knock4; closer_bonus: -5": "closer_bonus: -5 is too small",
    "base: knock4; rows: 4; columns: 4": "rows, columns: they make 16 slots; the limit is 12",
    "base: knock4; deck: {X: 2}": "values: no value for the deck's X",
    "base: knock4; deck: {K: -1}": "deck.K: -1 is too small",
    "base: knock4; deck: {K: 500}": "deck: it has 548 cards; the limit is 500",
    "base: classic6; deck: {K: 250}; double_deck_from: 5": "596 cards when double_deck_from doubles it",
    f"base: eight; deck: {dict.fromkeys(range(13, 20), 1)}": "deck: it has 21 ranks; the limit is 20",
    "base: knock4; deck: 52": "deck: 52 is not a map",
    "base: knock4; deck: {Z: 1}": "deck: 'Z' is not a rank",
    "base: knock4; values: {KH: 0}": "values: 'KH' has a suit",
    "base: knock4; values: {T: 1, 10: 2}": "values.10: duplicate rank",
    "base: knock4; values: {K: 1, 13: 2}": "values.K: duplicate rank",
    "base: knock4; values: {K: 1001}": "values.K: 1001 is too large",
    "base: knock4; values: {K: null}": "values.K: null is not a number",
    "base: knock4; values: {joker: -2}": "values.X: has no effect: the deck has no X",
    f"base: knock4; deck: {{A: 9, {NO_CARDS}}}": "players: 2 players need 10 cards",
    f"base: classic6; deck: {{A: 0, {NO_CARDS}}}": "but the deck has 0",
    "base: classic6; rows: 3; columns: 4; double_deck_from: 6": "double_deck_from: 5 players need 62 cards",
    "base: classic6; opening_flips: 7": "opening_flips: the opening needs 7 slots, but the grid has 6",
    "base: knock4; opening_flips: 3": "opening_flips, peek_slots: the opening needs 5 slots",
    "base: knock4; opening_peeks: 1; peek_slots: [0]": "opening_peeks: it contradicts peek_slots",
    "base: knock4; peek_slots: [1, 1]": "peek_slots: [1, 1] names a slot twice",
    "base: knock4; peek_slots: [3, 4]": "peek_slots: there is no slot 4",
    "base: knock4; peek_slots: [-1]": "peek_slots: -1 is too small",
    "base: knock4; peek_slots: 2": "peek_slots: 2 is not a list",
    "base: classic6; new_cards: face_down": "ends_by: a deal is to end when a grid is all face up, but",
    "base: knock4; ends_by: either": "ends_by: has no effect",
    "base: knock4; after_discard: may_flip": "after_discard: has no effect, since nobody draws",
    "base: knock4; discard_drawn: false": "discard_drawn: has no effect",
    "base: knock4; column_locks: true": "column_locks: has no effect",
    "base: classic4; peek_slots: [0, 1, 2, 3]; replace_once: true": "replace_once: has no effect",
    "base: classic6; discard_drawn: false; after_discard: must_flip": "after_discard: has no effect",
    "base: classic6; opening_flips: 6; flip_turn: true": "flip_turn: has no effect",
    "base: classic6; stall_guard: true": "stall_guard: has no effect",
    "base: classic6; others_score_hand: true": "others_score_hand: has no effect",
    "base: classic6; double_deck_from: 9": "double_deck_from: has no effect",
    "base: classic6; combinations: [row]": "combinations: ['row'] is not a map",
    "base: classic6; combinations: {row: true}": "combinations.row: true is not a number",
    "base: classic6; combinations: {diagonal: 0}": "a 2x3 grid has no diagonal",
    "base: classic6; rows: 1; combinations: {column: 0}": "a column of a 1x3 grid is a single card",
    "base: classic6; columns: 1; combinations: {square: 0}": "a 2x1 grid has no 2x2 square",
    "base: classic6; combinations: {equal: {1: 0}}": "combinations.equal.1: 1 is too small",
    "base: classic6; combinations: {equal: {7: 0}}": "combinations.equal.7: has no effect",
    "base: knock6; combinations: {equal: {5: 0}}": "it takes 5 equal cards and the deck has 4",
    "base: classic6; combinations: {column_bonus: {4: -9}}": "a 2x3 grid has fewer columns",
    "base: knock4; combinations: {column_bonus: {2: -9}}": "combinations.column is not set",
    "base: knock4; combinations: {optional: true}": "there are no combinations",
    "base: knock9; combinations: {negatives_keep_value: true}": "no card has a negative value",
    "base: knock4; values: null": "values: null is not a map",
    "base: classic6; opening_flips: 1; flip_slots: [0]": "opening_flips: it contradicts flip_slots",
    "base: classic6; flip_slots: [1, 1]": "flip_slots: [1, 1] names a slot twice",
    "base: classic6; flip_slots: [6]": "flip_slots: there is no slot 6",
    "base: classic4; flip_slots: [2]": "flip_slots: slot 2 is in peek_slots too",
    "base: knock6; flip_slots: [0, 1, 2, 3, 4]": "flip_slots, opening_peeks: the opening needs 7 slots",
    "base: classic6; flip_slots: [0, 1, 2, 3, 4, 5]": "flip_slots: they turn up the whole grid",
    "base: locked6; flip_slots: [1, 4]": "flip_slots: [1, 4] are a whole column, which would lock",
    "base: skyjo; flip_slots: [0, 4, 8]": "flip_slots: [0, 4, 8] are a whole column, which could be cleared",
    "base: skyjo; column_locks: true": "clear_columns: it contradicts column_locks",
    "base: skyjo; rows: 1": "clear_columns: a column of a single row is one card",
    "base: skyjo; combinations: null": "clear_columns: an equal column must score 0",
    "base: skyjo; combinations: {column: -10}": "clear_columns: an equal column must score 0",
    "base: classic4; combinations: {column: 0}; clear_columns: true": "no column can become face up",
    "base: classic6; knock_after_turn: true": "knock_after_turn: has no effect, since nobody knocks",
    "base: classic6; clear_rows: true": "clear_rows: rows are cleared only where columns are",
    "base: skyjo; clear_rows: true; combinations: {row: 0}": "no combination but `column: 0`",
    "base: eight; clear_columns: true; clear_rows: true": "set `column_bonus: null`",
    "base: skyjo; clear_rows: true; combinations: {by_rank: {5: {square: 0}}}": "set `by_rank: null`",
    "base: skyjo; clear_rows: true; flip_slots: [0, 1, 2, 3]": "flip_slots: [0, 1, 2, 3] are a whole row",
    "base: skyjo; clear_rows: true; columns: 1": "clear_rows: has no effect",
    "base: skyjo; combinations: {by_rank: {5: {column: -9}}}": "by_rank.5.column: an equal column must score",
    "base: classic6; combinations: {by_rank: {X: {column: 1}}}": "by_rank.X: has no effect: the deck has no",
    "base: classic6; combinations: {by_rank: {J: {diagonal: 1}}}": "by_rank.J.diagonal: has no effect",
    "base: classic6; combinations: {by_rank: {J: {colum: 1}}}": "did you mean 'column'?",
    "base: classic6; combinations: {by_rank: {J: -4}}": "by_rank.J: -4 is not a map",
    "base: knock6; combinations: {by_rank: {X: {equal: {3: 0}}}}": "takes 3 equal cards and the deck has 2",
    "base: knock4; combinations: {by_rank: {J: {column_bonus: {2: 1}}}}": "no `column` is set for J",
    "base: knock4; zero_at: 21": "zero_at: it contradicts `scoring: knocker`",
    "base: knock4; lowest_bonus: 3": "lowest_bonus: it contradicts `scoring: knocker`",
    "base: knock4; tie_penalty: 3": "tie_penalty: it contradicts `scoring: knocker`",
    "base: classic4; zero_at: 0": "zero_at: has no effect",
    "base: classic4; closing_bonus: -5": "closing_bonus: -5 is too small",
    "base: classic4; failed_set_penalty: 5": "failed_set_penalty: has no effect",
    "base: cabo; total_resets: {100: 100}": "total_resets.100: has no effect",
    "base: cabo; total_resets: 100": "total_resets: 100 is not a map",
    f"base: cabo; total_resets: {dict.fromkeys(range(1, 18), 0)}": "the limit is 16 entries",
    "base: cabo; opening_flips: 1": "set `opening_flips: 0`",
    "base: cabo; flip_slots: [0]": "set `flip_slots: []`",
    "base: cabo; flip_turn: true": "set `flip_turn: false`",
    "base: cabo; after_discard: may_flip": "set `after_discard: nothing`",
    "base: cabo; new_cards: face_up": "set `new_cards: face_down`",
    "base: cabo; stock: pass": "set `stock: draw`",
    "base: cabo; discard_drawn: false": "set `discard_drawn: true`",
    "base: cabo; replace_once: true": "set `replace_once: false`",
    "base: cabo; stall_guard: true": "set `stall_guard: false`",
    "base: knock4; powers: {7: peek}": "set `stock: draw`, `replace_once: false`, `stall_guard: false`",
    "base: locked6; exchange_sets: true": "`column_locks: false`, `ends_by: knock`",
    "base: cabo; columns: 7": "powers, exchange_sets: only for up to 6 slots",
    "base: classic4; exchange_sets: true; max_players: 9": "exchange_sets: only for up to 8 players",
    "base: cabo; powers: {7: steal}": "powers.7: 'steal' is unknown; choose from peek, spy, swap",
    "base: cabo; powers: {J: swap}": "powers.J: has no effect: the deck has no J",
    "base: cabo; deck: {7: 0}; powers: {7: spy}": "powers.7: has no effect, since the deck has no 7",
    "base: classic4; powers: {7: peek}; closer_immune: true": "no card has the power to spy or to swap",
    "base: cabo; last_turn: false; closer_immune: true": "nobody moves after the closer",
    "base: cabo; columns: 1; opening_peeks: 1; exchange_sets: true": "a grid of one card holds no set",
    "base: classic6; closer_ties: wrong": "the closer scores the same, lowest or not",
    "base: knock4; zero_for: closer": "zero_for: it contradicts `scoring: knocker`",
}


@pytest.mark.parametrize("text", REFUSED, ids=REFUSED.values())
def test_wrong_rules_are_refused_with_file_key_and_cause(tmp_path, text):
    (tmp_path / "house.yaml").write_text(text.replace("; ", "\n"), encoding="utf-8")
    with pytest.raises(RulesError, match=r"house\.yaml: ") as refusal:
        load_rules(tmp_path / "house.yaml")
    assert REFUSED[text] in str(refusal.value)


@pytest.mark.parametrize("key", load_rules("eight").as_file())
def test_no_value_of_any_type_gives_another_error(key):
    for value in (None, True, -1, 2.5, 10**30, "x", "", [None], [[1]], {None: None}, {"2": []}, object()):
        try:
            rules = load_rules({"base": "eight", key: value})
        except RulesError as error:
            assert key in str(error)
        else:
            assert load_rules(rules.as_file()) == rules


@pytest.mark.parametrize(
    ("rules", "options", "message"),
    [
        ("knok4", {}, "did you mean 'knock4'"),
        ("rules/mine.yaml", {}, "no such rules file"),
        ("x" * 5000, {}, "neither a variant nor a file"),
        ("a\0b", {}, "neither a variant nor a file"),
        ("", {}, "neither a variant nor a file"),
        (None, {}, "is not a variant's name"),
        ("knock4", {"player": 3}, "did you mean 'players'"),
        ("knock4", {"players": True}, "true is not a number"),
        ("knock4", {"base": "knock6"}, "a keyword cannot change it"),
    ],
)
def test_wrong_arguments_are_refused(rules, options, message):
    with pytest.raises(RulesError, match=message):
        load_rules(rules, **options)


def nested(times, copies):
    value = [0]
    for _ in range(times):
        value = [value] * copies
    return value


ITSELF = {}
ITSELF["column"] = ITSELF
TOO_LARGE = {
    "a long list": ({"peek_slots": [0] * 300_000}, "limit of 10,000 keys and values"),
    "a shorter list": ({"flip_slots": [0] * 9000}, "the limit is 12 entries"),
    "a long range": ({"peek_slots": range(10**6)}, "the limit is 10000 entries"),
    "many ranks": ({"deck": dict.fromkeys(range(300_000), 1)}, "limit of 10,000 keys and values"),
    "fewer ranks": ({"deck": dict.fromkeys(range(20, 999), 1)}, "the limit is 20"),
    "many keys": (dict.fromkeys(map(str, range(300_000))), "limit of 10,000 keys and values"),
    "a long text": ({"stock": "x" * 10**7}, "limit of 256 KiB"),
    "a long key": ({"x" * 100_000: 1}, "unknown key"),
    "a long rank": ({"values": {"x" * 100_000: "y"}}, "is not a number"),
    "a long number": ({"deals": 10**5000}, "limit of 40 digits"),
    "deep nesting": ({"deck": nested(5000, 1)}, "limit of 16 levels"),
    "one list many times": ({"deck": nested(12, 10)}, "limit of 10,000 keys and values"),
    "a map within itself": ({"combinations": ITSELF}, "limit of 16 levels"),
}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_rules_from_a_program_have_the_limits_of_a_file_and_a_short_error(name):
    options, cause = TOO_LARGE[name]
    for rules, keywords in (({"base": "knock4"} | options, {}), ("knock4", options)):
        with pytest.raises(RulesError, match=cause) as refusal:
            load_rules(rules, **keywords)
        assert len(str(refusal.value)) < 700
