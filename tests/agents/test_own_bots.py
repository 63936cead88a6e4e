"""`from_policy` and `from_function`, and a `Bot` of one's own."""

import numpy as np
import pytest

import golf_env
from frontends import CLASSIC6
from golf_agents import Bot, BotError, evaluate, from_function, from_policy, load


def first_legal(view):
    return view["legal"][0]


def prefer_first(seen):
    return -np.arange(seen["action_mask"].shape[1]) + np.zeros(seen["action_mask"].shape)


def test_a_policy_and_a_function_that_agree_play_alike():
    expected = evaluate(from_function(first_legal), "heuristic", "knock4", deals=40)
    assert vars(evaluate(from_policy(prefer_first, "knock4"), deals=40)) == pytest.approx(vars(expected))
    assert evaluate(from_function(first_legal), from_policy(prefer_first, "knock4"), deals=40).margin == 0


@pytest.mark.parametrize("options", [{}, {"observation": "raw", "history_length": 5}])
@pytest.mark.parametrize("rules", ["knock4", "cabo"])
def test_a_policy_sees_in_a_view_what_the_environment_gives(rules, options):
    calls = []
    bot = from_policy(lambda seen: calls.append(seen) or prefer_first(seen), rules, **options)
    state, heuristic = golf_env.new_state(rules, seed=1, players=3), load("heuristic", rules)
    while not state.is_over:
        view = state.view(state.seat)
        assert bot.move(view) == view["legal"][0]
        expected = state.observation(state.seat, **options)
        assert calls[-1].keys() == expected.keys()
        for name, numbers in expected.items():
            np.testing.assert_array_equal(calls[-1][name], [numbers])
        state.play(heuristic.move(view))


@pytest.mark.parametrize(
    "opponent",
    [from_function(first_legal), from_policy(prefer_first, "knock4", "raw")],
    ids=["function", "raw"],
)
def test_they_are_opponents_in_an_environment(opponent):
    env = golf_env.gym_env("knock4", opponent=opponent)
    env.reset(seed=0)
    env.step(env.unwrapped.action_of("pass"))
    theirs = [
        past["move"]
        for past in env.unwrapped.view()["history"]
        if past["seat"] != env.unwrapped.view()["seat"]
    ]
    assert theirs[0] == "take 0"


def test_sampling_follows_the_softmax_of_the_legal_logits():
    def policy(seen):
        logits = np.where(seen["action_mask"], -np.inf, np.nan)
        logits[:, [12, 24]] = np.log([1, 3])
        return logits

    answers = from_policy(policy, "classic6", sample=True, seed=0).answers([CLASSIC6] * 400)
    assert (answers[0].probabilities["take 0"], answers[0].probabilities["draw"]) == (0.25, 0.75)
    assert [answer.move for answer in answers].count("draw") == pytest.approx(300, abs=30)
    assert from_policy(policy, "classic6").move(CLASSIC6) == "draw"


@pytest.mark.parametrize("kind", ["float32", "bfloat16"])
def test_a_tensor_that_needs_grad_is_taken(kind):
    torch = pytest.importorskip("torch")
    bot = from_policy(
        lambda seen: torch.tensor(-prefer_first(seen), dtype=getattr(torch, kind), requires_grad=True),
        "classic6",
    )
    assert bot.move(CLASSIC6) == "draw"


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        (lambda seen: np.zeros(29), r"returned shape \(29,\); return logits of shape \(1, 29\)"),
        (lambda seen: (prefer_first(seen), [0.0]), "returned tuple"),
        (lambda seen: None, "returned null"),
        (lambda seen: prefer_first(seen) * np.nan, "NaN for the legal move 'take 0'"),
        (lambda seen: prefer_first(seen) - np.inf, "-inf for every legal move"),
        (lambda seen: seen["history"], r"raised KeyError: 'history' \(.*test_own_bots.py, line"),
    ],
)
def test_a_faulty_policy_is_told_what_is_wrong(policy, message):
    with pytest.raises(BotError, match=message):
        from_policy(policy, "classic6").move(CLASSIC6)


@pytest.mark.parametrize("move", ["knock", "take 9", None, 3, ["draw"]])
def test_a_function_that_returns_no_legal_move_is_told_them(move):
    with pytest.raises(BotError, match=r"return a legal move: take 0, .*draw"):
        from_function(lambda view: move, "classic6").move(CLASSIC6)


def test_a_bare_function_is_told_how_to_become_a_bot():
    with pytest.raises(BotError, match="from_function"):
        evaluate(first_legal, "heuristic", "knock4")


class Returning(Bot):
    def __init__(self, change):
        super().__init__("mine", golf_env.load_rules("classic6"))
        self.change = change

    def choose(self, decisions):
        return self.change([legal.bit_length() - 1 for legal in decisions.sights["legal"].tolist()])


@pytest.mark.parametrize("change", [list, tuple, np.int8])
def test_choose_may_return_any_row_of_integers(change):
    assert evaluate(Returning(change), deals=8) == evaluate(Returning(np.array), deals=8)
    assert Returning(change).move(CLASSIC6) == "draw"


@pytest.mark.parametrize("difficulty", ["hard", "easy"])
@pytest.mark.parametrize(
    "change",
    [
        np.float32,
        lambda actions: None,
        lambda actions: actions * 2,
        lambda actions: [actions, 1],
        lambda actions: ["draw"] * len(actions),
        *(lambda actions, wrong=wrong: [wrong] * len(actions) for wrong in (-5, 27, 99)),
    ],
)
def test_any_other_result_of_choose_is_refused(change, difficulty):
    bot = load(Returning(change), difficulty=difficulty)
    for use in (lambda: bot.move(CLASSIC6), lambda: evaluate(bot, deals=8)):
        with pytest.raises(golf_env.GolfError, match="action"):
            use()
