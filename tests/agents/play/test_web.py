import random
import re

import pytest
from fastapi.testclient import TestClient

from golf_agents.play.room import Room
from golf_agents.play.web import build_app
from golf_agents.serving.listening import listen
from golf_env import VARIANTS, GolfError

ADDRESS = "http://127.0.0.1:8018"
NEW_MATCH = {"rules": "knock6", "players": 3, "deals": 2, "difficulty": "easy"}


def client_of(room, host="127.0.0.1"):
    return TestClient(build_app(room, host), base_url=ADDRESS)


@pytest.fixture
def client(lineup):
    with client_of(Room(lineup(), pace=0)) as client:
        yield client


def change_unseen_cards(room):
    """Changes every card that the player has not seen: in the grids, the stock and a bot's hand."""
    table, view, ranks = room.match.tables.state[0], room.match.view(), len(room.match.rules.ranks)
    for seat, hand in enumerate(view["hands"]):
        for slot, entry in enumerate(hand):
            if entry["card"] is None:
                table["cards"][seat, slot] = (table["cards"][seat, slot] + 1) % ranks
    table["stock"] = (table["stock"] + 1) % ranks
    if view["drawn"] is None:
        table["drawn"] = (table["drawn"] + 1) % ranks


def check_that_the_latest_event_names_only_cards_in_sight(state):
    view, cards = state["scene"]["view"], state["game"]["cards"]
    for event in state["scene"]["events"][-1:]:
        touched = [view["hands"][event["seat"]][int(slot)]["card"] for slot in event["move"].split()[1:]]
        in_sight = {*view["discards"][-1:], view["drawn"], *touched}
        words = re.findall(r"\b(?:a|an|the) (-?\w+)", event["text"])
        assert {rank for rank, card in cards.items() if card["name"] in words} <= in_sight


@pytest.mark.parametrize("variant", VARIANTS)
def test_no_response_depends_on_a_card_that_the_player_has_not_seen(lineup, variant):
    room, chance = Room(lineup(variant, players=3, seat=1, deals=1, max_rounds=4), pace=0), random.Random(0)
    tables = room.match.tables
    with client_of(room) as client:
        response = client.get("/api/state")
        while (state := response.json())["scene"]["stage"] != "match_over":
            assert state["scene"]["view"] == tables.view(0, 1)
            check_that_the_latest_event_names_only_cards_in_sight(state)
            true_table = tables.state.copy()
            change_unseen_cards(room)
            assert client.get("/api/state").content == response.content
            tables.state[:] = true_table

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
        rooms = [Room(lineup("knock4", seed=seed), pace=0) for _ in range(2)]
        change_unseen_cards(rooms[1])
        true, changed = (client_of(room).post("/api/hint", json={"step": 0}).json() for room in rooms)
        assert true == changed
        assert true["move"] in rooms[0].match.view()["legal"]


def test_the_page_never_learns_the_seed(lineup):
    assert "987654321" not in client_of(Room(lineup(seed=987654321), pace=0)).get("/api/state").text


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


def test_a_new_match_may_be_a_variant_or_the_first_house_rules_again(lineup):
    client = client_of(Room(lineup(closer_penalty=10), pace=0))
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


def test_a_server_open_to_the_network_answers_to_addresses_but_not_to_names(lineup):
    client = client_of(Room(lineup(), pace=0), host="0.0.0.0")
    assert client.get("/", headers={"Host": "192.0.2.7:8018"}).status_code == 200
    assert client.get("/", headers={"Host": "golf.example:8018"}).status_code == 403


def test_a_busy_port_is_refused_with_the_fix():
    with listen("127.0.0.1", 0) as busy, pytest.raises(GolfError, match="--port"):
        listen("127.0.0.1", busy.getsockname()[1])
