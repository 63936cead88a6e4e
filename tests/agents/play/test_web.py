import random
from contextlib import contextmanager

import pytest
from fastapi.testclient import TestClient

from golf_agents.play.room import Room
from golf_agents.play.web import build_app
from golf_agents.serving.listening import listen
from golf_env import VARIANTS, GolfError, State
from golf_env.state import tables_of
from playing import finish_deal

ADDRESS = "http://127.0.0.1:8018"
NEW_MATCH = {"rules": "knock6", "players": 3, "deals": 2, "difficulty": "easy"}


def client_of(room, host="127.0.0.1"):
    return TestClient(build_app(room, host), base_url=ADDRESS)


@pytest.fixture
def room_for(sitting):
    return lambda lineup: Room(sitting(lineup), pace=0)


@pytest.fixture
def client(room_for, lineup):
    with client_of(room_for(lineup())) as client:
        yield client


@contextmanager
def other_unseen_cards(match):
    """Deals anew every card that the player has not seen: in the grids, the stock and a bot's hand."""
    tables = match.tables
    true, other = (tables.state, tables.logs), tables_of([State(tables).resample(match.seat, seed=1)])
    tables.state, tables.logs = other.state, other.logs
    yield
    tables.state, tables.logs = true


@pytest.mark.parametrize("variant", VARIANTS)
def test_no_response_depends_on_a_card_that_the_player_has_not_seen(room_for, lineup, variant):
    room, chance = room_for(lineup(variant, players=3, seat=1, deals=1, max_rounds=4)), random.Random(0)
    match = room.sitting.match
    with client_of(room) as client:
        response = client.get("/api/state")
        while (state := response.json())["scene"]["stage"] != "match_over":
            assert state["scene"]["view"] == match.tables.view(0, 1)
            with other_unseen_cards(match):
                assert client.get("/api/state").content == response.content

            moves = [move for move in state["scene"]["view"]["legal"] if move != "knock"]
            if moves:
                response = client.post(
                    "/api/move", json={"step": state["step"], "move": chance.choice(moves)}
                )
            else:
                response = client.post("/api/advance", json={"step": state["step"]})
    assert state["step"] > 3


def test_a_hint_does_not_depend_on_a_card_that_the_player_has_not_seen(lineup):
    for seed in range(10):
        true, changed = (lineup("knock4", seed=seed).start() for _ in range(2))
        with other_unseen_cards(changed):
            assert changed.hint() == true.hint()


def test_the_page_never_learns_the_seed(room_for, lineup):
    room = room_for(lineup(seed=987654321))
    finish_deal(room.sitting.match)
    for path in ("/api/state", "/api/record"):
        assert "987654321" not in client_of(room).get(path).raise_for_status().text


@pytest.mark.parametrize("path", ["move", "advance", "hint", "review", "match"])
def test_a_request_about_another_match_changes_nothing(client, path):
    before = client.get("/api/state").json()
    body = {"match": "another", "step": 0, "move": "flip 0", **NEW_MATCH}
    assert client.post(f"/api/{path}", json=body).status_code == 409
    assert client.get("/api/state").json() == before


def test_steps_go_on_from_match_to_match_for_requests_that_name_none(client):
    assert client.post("/api/match", json=NEW_MATCH).json()["step"] == 1
    assert client.post("/api/move", json={"step": 0, "move": "peek 0"}).status_code == 409


def test_a_request_sent_twice_is_played_once(client):
    statuses = [
        client.post("/api/move", json={"step": 0, "move": f"flip {slot}"}).status_code for slot in (0, 1)
    ]
    assert statuses == [200, 409]
    assert len(client.get("/api/state").json()["scene"]["events"]) == 1


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("move", {"step": 0, "move": "knock"}, 400, "flip 0"),
        ("move", {"step": 0}, 422, "move"),
        ("move", {"step": 0, "move": "x" * 5000}, 413, "4096 bytes"),
        ("review", {"step": 0}, 400, "when the deal is over"),
        ("advance", {"step": 0}, 400, "your move"),
        ("match", {**NEW_MATCH, "rules": "configs/rules/benchmark.yaml"}, 400, "not on offer"),
        ("match", {**NEW_MATCH, "players": 40}, 400, "players"),
        ("match", {**NEW_MATCH, "deals": None}, 400, "deals"),
        ("match", {**NEW_MATCH, "difficulty": "brutal"}, 400, "difficulty"),
    ],
)
def test_a_bad_request_names_its_cause_and_keeps_the_match(client, path, body, status, cause):
    before = client.get("/api/state").json()
    response = client.post(f"/api/{path}", json=body)
    assert response.status_code == status
    assert cause in response.json()["error"]
    assert client.get("/api/state").json() == before


def test_a_new_match_may_be_a_variant_or_the_first_house_rules_again(room_for, lineup):
    client = client_of(room_for(lineup(closer_penalty=10)))
    first = client.get("/api/state").json()["game"]
    state = client.post("/api/match", json=NEW_MATCH).json()
    assert (state["scene"]["view"]["rules"]["base"], len(state["scene"]["seats"])) == ("knock6", 3)
    again = client.post("/api/match", json={**NEW_MATCH, "rules": first["name"]}).json()
    assert again["scene"]["view"]["rules"]["closer_penalty"] == 10


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "golf.example:8018"},
        {"Host": "192.0.2.7:8018"},
        {"Host": "[broken"},
        {"Origin": "http://golf.example"},
        {"Origin": "http://127.0.0.1:9999"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
    ids=str,
)
def test_requests_from_other_sites_and_for_other_hosts_are_refused(client, headers):
    assert client.get("/api/state", headers=headers).status_code == 403
    assert client.post("/api/move", json={"step": 0, "move": "flip 0"}, headers=headers).status_code == 403
    assert client.get("/api/state", headers={"Origin": ADDRESS}).json()["step"] == 0


def test_a_link_on_another_site_may_open_the_page(client):
    response = client.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"})
    assert response.status_code == 200
    assert "frame-ancestors 'none'" in response.headers["content-security-policy"]


def test_a_server_open_to_the_network_answers_to_addresses_but_not_to_names(room_for, lineup):
    client = client_of(room_for(lineup()), host="0.0.0.0")
    assert client.get("/", headers={"Host": "192.0.2.7:8018"}).status_code == 200
    assert client.get("/", headers={"Host": "golf.example:8018"}).status_code == 403


def test_a_busy_port_is_refused_with_the_fix():
    with listen("127.0.0.1", 0) as busy, pytest.raises(GolfError, match="--port"):
        listen("127.0.0.1", busy.getsockname()[1])
