"""`golf serve --port`."""

import asyncio
import json
import queue
import re
import socket
import subprocess
import sys
import threading

import httpx
import pytest
import schemathesis
from fastapi.testclient import TestClient
from hypothesis import HealthCheck, given, settings
from schemathesis.specs.openapi.checks import positive_data_acceptance

from frontends import CASES, CLASSIC6, positions, small_bot, small_bot_file
from golf_agents import load
from golf_agents.bots.heuristic import HeuristicBot
from golf_agents.serving import batching
from golf_agents.serving.api import EXAMPLE, MAX_BODY_BYTES, make_app
from golf_agents.serving.roster import Request, Roster, load_bots
from golf_agents.serving.server import serve_http
from golf_env import GolfError, load_rules


def house(penalty):
    return {"base": "classic6", "closer_penalty": penalty}


def client_of(origins=()):
    return TestClient(
        make_app(Roster({"any": load("heuristic"), "six": load("random", "classic6")}), origins)
    )


class HeldBot(HeuristicBot):
    """Waits to be let go, notes the size of each batch, and fails in round 13."""

    def __init__(self):
        super().__init__(load_rules("classic6"))
        self.entered, self.released, self.batches = threading.Event(), threading.Event(), []
        self.maker = HeuristicBot

    def choose(self, decisions):
        self.entered.set()
        assert self.released.wait(300)
        self.batches.append(len(decisions))
        if (decisions.sights["round"] == 13).any():
            raise ZeroDivisionError
        return super().choose(decisions)


def while_held(bot, views):
    """Posts one view and, while the bot thinks about it, the rest; then makes three unrelated requests."""

    async def converse():
        app = make_app(Roster({"held": bot, "other": load("heuristic", "classic6")}))
        transport = httpx.ASGITransport(app, raise_app_exceptions=False)
        async with httpx.AsyncClient(transport=transport, base_url="http://golf") as client:
            posts = [asyncio.create_task(client.post("/v1/move", json=views[0]))]
            assert await asyncio.to_thread(bot.entered.wait, 300)
            posts += [asyncio.create_task(client.post("/v1/move", json=view)) for view in views[1:]]
            others = [
                await client.get("/health"),
                await client.post("/v1/move", json={**CLASSIC6, "bot": "other"}),
                await client.post("/v1/move", json={**CLASSIC6, "rules": house(1)}),
            ]
            assert not any(post.done() for post in posts)
            bot.released.set()
            return await asyncio.gather(*posts), others

    return asyncio.run(converse())


def test_the_documented_example_gets_the_answer_that_python_gives():
    assert client_of().post("/v1/move", json=EXAMPLE).json() == load("heuristic").answer(EXAMPLE).as_json()


def test_the_routes_list_the_bots_and_describe_themselves():
    client = client_of()
    assert client.get("/v1/bots").json() == [
        {"name": "any", "rules": None},
        {"name": "six", "rules": "classic6"},
    ]
    assert "openapi.json" in client.get("/").text
    view = client.get("/openapi.json").json()["components"]["schemas"]["View"]
    assert view["required"] == ["seat", "hands", "discards"]


@pytest.mark.parametrize(
    ("body", "status", "start"),
    [
        (b"{", 400, "view: not JSON"),
        (b"[" * 100_000, 400, "view: nested"),
        (json.dumps({**EXAMPLE, "seat": 7}), 422, "seat: "),
        (json.dumps({**EXAMPLE, "discards": ["\ud800"]}), 422, "discards[0]: "),
        (json.dumps({**EXAMPLE, "bot": "search"}), 422, "bot: "),
        (json.dumps(CLASSIC6), 422, "rules: missing"),
        (bytes(MAX_BODY_BYTES + 1), 413, "view: the body is over"),
        ([bytes(MAX_BODY_BYTES), b"of unstated length"], 413, "view: the body is over"),
    ],
    ids=range(8),
)
def test_errors_are_4xx_and_name_the_field(body, status, start):
    response = client_of().post("/v1/move", content=body)
    assert response.status_code == status
    assert response.json()["error"].startswith(start)


def test_pages_of_other_sites_may_call_it_only_by_option():
    def allowed(client, origin):
        headers = "content-type, authorization, x-table"
        asked = {"access-control-request-method": "POST", "access-control-request-headers": headers}
        response = client.options("/v1/move", headers={"origin": origin, **asked})
        return response.is_success and response.headers["access-control-allow-origin"] == origin

    assert not allowed(client_of(), "https://app.example")
    assert allowed(client_of(["https://app.example"]), "https://app.example")
    assert not allowed(client_of(["https://app.example"]), "https://other.example")


def test_waiting_requests_share_a_call_and_a_slow_bot_holds_up_nothing_else():
    bot, views = HeldBot(), [position.view for position in positions("classic6", 20)]
    responses, others = while_held(bot, [*views, {"seat": 0}])
    assert [response.json().get("move") for response in responses] == [
        *map(load("heuristic").move, views),
        None,
    ]
    assert bot.batches == [1, 19]
    assert [response.status_code for response in others] == [200, 200, 200]


def test_a_fault_reaches_only_the_request_that_set_it_off():
    responses, _ = while_held(HeldBot(), [CLASSIC6, CLASSIC6, {**CLASSIC6, "round": 13}, CLASSIC6])
    assert [response.status_code for response in responses] == [200, 200, 500, 200]


def test_rules_that_are_slow_to_prepare_hold_up_no_others_and_old_ones_are_closed(monkeypatch):
    monkeypatch.setattr(batching, "MAX_LANES", 2)
    released, closed = threading.Event(), queue.SimpleQueue()

    class Slow(HeuristicBot):
        def __init__(self, rules):
            assert rules.closer_penalty != 1 or released.wait(300)
            super().__init__(rules)

        def close(self):
            closed.put(self.rules.closer_penalty)

    bot = load("heuristic")
    bot.maker = Slow
    lanes = batching.Lanes({"bot": bot})
    slow, *others = (lanes.ask(Request("bot", {**CLASSIC6, "rules": house(n)})) for n in (1, 2, 3, 4))
    assert len({other.result(300).move for other in others}) == 1
    assert (closed.get(timeout=300), slow.done()) == (2, False)
    released.set()
    assert slow.result(300) == others[0].result()


def test_no_answer_gives_away_a_path_or_a_command(tmp_path):
    entries = [str(small_bot_file(tmp_path, "classic6")), f"cmd:{tmp_path.as_posix()}/absent"]
    client = TestClient(make_app(Roster(load_bots(entries, "classic6"))))
    with pytest.warns(UserWarning, match="other rules"):
        warned, refused, failed = (
            client.post("/v1/move", json=CLASSIC6 | fields)
            for fields in (
                {"rules": {"base": "classic6", "max_rounds": 9}},
                {"rules": house(1)},
                {"bot": "cmd"},
            )
        )
    assert warned.json()["warnings"][0].startswith("rules: classic6 was trained for other rules")
    assert refused.json()["error"].startswith("rules: classic6 was trained for other rules")
    assert (failed.status_code, failed.json()["error"][:23]) == (422, "bot: cmd failed to move")
    assert tmp_path.name not in warned.text + refused.text + failed.text + client.get("/v1/bots").text


def test_it_refuses_the_views_that_python_refuses():
    client = client_of()
    for case in CASES:
        if case.error and case.error.startswith("hands"):
            reply = client.post("/v1/move", json=case.view)
            assert (reply.status_code, reply.json()["error"][: len(case.error)]) == (422, case.error)


@pytest.mark.parametrize("mode", list(schemathesis.GenerationMode))
def test_schemathesis_finds_no_fault(tmp_path, mode):
    app = make_app(Roster({"trained": small_bot(tmp_path, "classic6"), "heuristic": load("heuristic")}))
    schema = schemathesis.openapi.from_asgi("/openapi.json", app)

    @settings(max_examples=25, suppress_health_check=list(HealthCheck))
    @given(schema["/v1/move"]["POST"].as_strategy(generation_mode=mode))
    def check(case):
        # No schema can say that a deck has four kings, so a view that fits it may rightly be refused.
        case.call_and_validate(excluded_checks=[positive_data_acceptance])

    check()
    for case in (
        schema["/health"]["GET"].Case(),
        schema["/v1/bots"]["GET"].Case(),
        schema["/v1/move"]["POST"].Case(body=EXAMPLE),
    ):
        assert case.call_and_validate().status_code == 200


def test_a_port_in_use_is_a_clear_error():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(GolfError, match="cannot listen"):
        serve_http(Roster({"bot": load("heuristic")}), *taken.getsockname(), ())


def test_the_command_serves_on_loopback_without_torch_and_stops_though_a_client_stalls(tmp_path):
    path = small_bot_file(tmp_path, "classic6")
    golf = "import sys; sys.modules.update(torch=None); from golf_agents.cli import main; main()"
    command = [sys.executable, "-c", golf, "serve", path, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            line = next(line for line in server.stderr if line.startswith("Serving"))
            url = re.search(r"http://127\.0\.0\.1:\d+/v1/move", line)[0]
            with socket.create_connection(("127.0.0.1", httpx.URL(url).port)) as stalled:
                stalled.sendall(b"POST /v1/move HTTP/1.1\r\nHost: golf\r\nContent-Length: 9\r\n\r\n{")
                response = httpx.post(url, json=CLASSIC6, timeout=300, trust_env=False)
                server.terminate()
                assert "Traceback" not in server.communicate(timeout=100)[1]
        finally:
            server.kill()
    assert response.json() == load(path).answer(CLASSIC6).as_json()
