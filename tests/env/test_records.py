import json
from collections import Counter
from pathlib import Path

import pytest
from typer.testing import CliRunner

import golf_agents
from deals import MANY_RULES, RESHUFFLING, played_out, views
from golf_agents.cli import build
from golf_env import GolfError, Record, new_state, read_records


def record_of(rules, seed=0):
    return Record.of(played_out(new_state(rules, seed), seed), ["a"] * rules.players, "deck")


@pytest.mark.parametrize("rules", MANY_RULES, ids=lambda rules: rules.base)
def test_a_record_replays_the_deal_that_was_played(rules):
    record, state = Record.from_line(record_of(rules).as_line()), new_state(rules, 0)
    states = list(record.states())
    assert len(states) == len(record.moves) + 1
    for index, move in enumerate(record.moves):
        assert states[index].key(state.seat) == state.key(state.seat)
        state.play(move)
    assert views(states[-1]) == views(state)
    assert state.scores == record.scores


@pytest.mark.parametrize("rules", RESHUFFLING, ids=lambda rules: rules.base)
def test_a_records_states_draw_its_cards_through_reshuffles(rules):
    record = max((record_of(rules, seed) for seed in range(8)), key=lambda record: len(record.cards))
    state = next(record.states())
    for move in record.moves:
        state.play(move)
    assert "restocked" in [event.kind for event in state.events(0)]
    assert (state.cards, state.scores) == (record.cards, record.scores)
    assert played_out(next(record.states()), 99).is_over


def test_eval_records_every_deal_and_the_seatings_of_a_deck_share_its_id(tmp_path):
    path = tmp_path / "new" / "games.jsonl"
    command = ["eval", "random", "--rules", "knock4", "--players", "3", "--deals", "30", "--json"]
    result = json.loads(CliRunner().invoke(build(), [*command, "--record", str(path)]).stdout)
    records = list(read_records(path))
    assert list(Counter(record.deck_id for record in records).values()) == [3] * 10
    assert len({(record.deck_id, *record.cards[:13]) for record in records}) == 10
    points = [record.scores[record.bots.index("random")] for record in records]
    assert sum(points) / 30 == pytest.approx(result["points"])
    assert golf_agents.evaluate("random", "heuristic", records[0].rules, deals=30).points == result["points"]


def test_a_file_as_an_editor_saves_it_reads_the_same(tmp_path):
    records = [record_of(RESHUFFLING[2], seed) for seed in range(2)]
    text = "\n".join(record.as_line() for record in records).replace("\n", "\r\n").rstrip()
    (tmp_path / "games.jsonl").write_bytes(text.encode("utf-8-sig"))
    assert list(read_records(tmp_path / "games.jsonl")) == records


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "newer version 2"),
        ({"scores": [999, 0, 0]}, "scores: these cards and moves give"),
        ({"moves": ["place 0"]}, "move 1: 'place 0' is illegal"),
        ({"moves": ["draw"]}, "stop before the deal is over"),
        ({"cards": ["A"] * 20}, "cards: they have more of a rank"),
        ({"bots": ["a"]}, "bots: give one for each"),
        ({"starter": 7}, "starter: 7"),
        ({"players": "3"}, "players: "),
        ({"rules": str(Path("configs/rules/tiny.yaml"))}, "is unknown"),
        ('{"version": 1, "ru', "cut short"),
        ("[1]", "not a recorded deal"),
    ],
)
def test_a_bad_line_is_named_by_its_number_after_the_good_ones_are_read(tmp_path, change, cause):
    good = record_of(RESHUFFLING[0]).as_line()
    bad = change if isinstance(change, str) else json.dumps(json.loads(good) | change)
    (tmp_path / "games.jsonl").write_text(f"{good}\n{bad}\n")
    records = read_records(tmp_path / "games.jsonl")
    assert next(records).as_line() == good
    with pytest.raises(GolfError, match=f"games.jsonl: line 3: .*{cause}"):
        next(records)


def test_stored_records_still_replay():
    records = list(read_records(Path(__file__).parents[1] / "released/v2/games.jsonl"))
    assert [record.rules.base for record in records] == ["knock4", "classic4", "skyjo", "cabo"]
    assert [[*record.states()][-1].scores for record in records] == [record.scores for record in records]
