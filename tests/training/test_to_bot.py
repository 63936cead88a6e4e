"""A module's bot gets only what the module learned from, however torch wraps the module or is set."""

from contextlib import contextmanager, nullcontext
from copy import deepcopy
from functools import cache

import numpy as np
import pytest
import torch
from torch import distributed, nn
from torch.nn.utils import parametrizations, prune

import golf_env
from frontends import least, positions
from golf_agents import BotError, from_policy
from golf_agents.bots.trained import TrainedBot
from golf_env.observers import observer_for
from golf_training import to_bot
from golf_training.export.model import to_onnx
from golf_training.networks.own import OwnNetwork

RULES = golf_env.load_rules("knock4", max_players=2)
OBSERVER = observer_for(RULES)
VIEWS = [position.view | {"deals_left": 0, "totals": [0, 0]} for position in positions(RULES, 12)]

pytestmark = pytest.mark.filterwarnings("ignore::FutureWarning", "ignore::DeprecationWarning")


def slow_but(names, *quick):
    return [pytest.param(name, marks=[] if name in quick else pytest.mark.slow) for name in names]


def chances(bot, views=VIEWS):
    return [chance for answer in bot.answers(views) for chance in answer.probabilities.values()]


def as_policy(module, rules, observation="features", **options):
    return from_policy(
        lambda seen: module(torch.from_numpy(seen["observation"])), rules, observation, **options
    )


class Normalising(nn.Sequential):
    """With the statistics of lone deals in the default environment."""

    def __init__(self, observation, players=2):
        rules, random, seen = golf_env.load_rules("knock4", players=players), np.random.default_rng(0), []
        games = golf_env.batch(rules, 256, seed=0, observation=observation)
        step = games.reset()
        for _ in range(20):
            seen.append(torch.tensor(step.observation))
            step = games.step((step.action_mask * (1 + random.random(step.action_mask.shape))).argmax(1))
        torch.manual_seed(0)
        size = seen[0].shape[1]
        super().__init__(nn.BatchNorm1d(size, momentum=1), nn.Linear(size, OBSERVER.actions))
        self(torch.cat(seen))
        self.eval()

    def forward(self, observation, _history=None):
        return super().forward(observation)


@cache
def normalising(observation, make, **options):
    module = Normalising(observation)
    return module, make(module, "knock4", observation=observation, **options)


@pytest.mark.parametrize("make", [to_bot, as_policy])
@pytest.mark.parametrize("observation", slow_but(["features", "features-2", "raw"], "features", "raw"))
def test_a_bot_sees_the_match_only_on_request(observation, make):
    late = [view | {"totals": [0, 60], "deals_left": 2} for view in VIEWS]
    (_, lone), (_, told) = normalising(observation, make), normalising(observation, make, reads_match=True)
    assert chances(lone, late) == chances(lone) == chances(told) != chances(told, late)


@pytest.mark.parametrize("observation", ["features", "raw"])
def test_for_a_view_without_a_round_a_bot_sees_the_least_that_the_table_shows(observation):
    views = [position.view for position in positions("knock4", 40, patient=True)]
    views = [least(view) | {"discards": view["discards"]} for view in views]
    public = [sum(slot["public"] for hand in view["hands"] for slot in hand) for view in views]
    rounds = [max(count, len(view["discards"]) - 1) // 2 for view, count in zip(views, public, strict=True)]
    assert max(rounds) > 2
    for make in (to_bot, as_policy):
        bot = normalising(observation, make)[1]
        checked = 0
        for view, count, answer in zip(views, rounds, bot.answers(views), strict=True):
            (told,) = bot.answers([view | {"round": count}])
            if not isinstance(told, golf_env.ViewError):  # The deal is older than its table shows.
                assert answer.probabilities == pytest.approx(told.probabilities, abs=1e-4)
                checked += 1
        assert checked > 20


@pytest.mark.parametrize("observation", ["features", "raw"])
def test_the_size_of_the_table_is_held_where_a_module_would_magnify_it(observation):
    module, bot = normalising(observation, to_bot)
    assert chances(bot) == pytest.approx(chances(as_policy(module, "knock4", observation)), abs=1e-4)
    views = [golf_env.new_state("knock4", seed, players=4).view(0) for seed in range(8)]
    certainty = [
        np.mean([max(answer.probabilities.values()) for answer in each.answers(views)])
        for each in (bot, as_policy(module, "knock4", observation))
    ]
    assert certainty[0] < 0.6 < certainty[1]


@pytest.mark.parametrize("observation", ["features", "raw"])
def test_a_module_that_learned_at_another_table_than_the_usual_one_is_unchanged_there(observation):
    module, views = Normalising(observation, 3), [golf_env.new_state("knock4", 0, players=3).view(0)]
    bot, policy = (make(module, "knock4", observation=observation) for make in (to_bot, as_policy))
    assert chances(bot, views) == pytest.approx(chances(policy, views), abs=1e-4)


@pytest.mark.parametrize("make", [to_bot, as_policy])
def test_a_bot_that_reads_the_history_says_when_a_view_has_none(make):
    whole, bare = normalising("raw", make)[1].answers([VIEWS[-1], least(VIEWS[-1])])
    assert (whole.warnings, [text[:26] for text in bare.warnings]) == ([], ["history: this bot reads it"])


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        torch.manual_seed(0)
        self.first = nn.Sequential(nn.Linear(OBSERVER.size, 8), nn.BatchNorm1d(8), nn.Dropout(0.5))
        self.memory, self.heads = nn.GRU(8, 8, batch_first=True), nn.Linear(8, OBSERVER.actions + 1)

    def forward(self, observation):
        heads = self.heads(self.memory(self.first(observation)[:, None])[0][:, 0]) * 4
        return heads[:, 1:], heads[:, 0]


class Decorated(Net):
    forward = torch.compile(Net.forward)


class Autocasting(Net):
    forward = torch.autocast("cpu")(Net.forward)


class Casting(Net):
    def forward(self, observation):
        return super().forward(observation.to(torch.float64) + torch.zeros(1, dtype=torch.float64))


def changed(change):
    def make():
        change(module := Net())
        return module

    return make


def exported(module):
    rows = torch.zeros(2, OBSERVER.size)
    return torch.export.export(module.eval(), (rows,), dynamic_shapes=({0: torch.export.Dim.AUTO},)).module()


def in_inference_mode():
    with torch.inference_mode():
        return Net()


FORMS = {
    "compiled": lambda: torch.compile(Net()),
    "compiled in place": changed(lambda net: net.compile()),
    "a part compiled": changed(lambda net: setattr(net, "first", torch.compile(net.first, fullgraph=True))),
    "forward compiled": changed(lambda net: setattr(net, "forward", torch.compile(net.forward))),
    "decorated": Decorated,
    "parallel": lambda: nn.DataParallel(Net()),
    "scripted": lambda: torch.jit.script(Net()),
    "a part scripted": changed(lambda net: setattr(net, "first", torch.jit.script(net.first))),
    "traced": lambda: torch.jit.trace(Net().eval(), torch.zeros(2, OBSERVER.size), check_trace=False),
    "frozen": lambda: torch.jit.freeze(torch.jit.script(Net().eval())),
    "scripted in double": lambda: FORMS["a part scripted"]().double(),
    "a part exported": changed(lambda net: setattr(net, "first", exported(net.first))),
    "fx": lambda: torch.fx.symbolic_trace(Net()),
    "parametrized": changed(lambda net: parametrizations.weight_norm(net.heads)),
    "weight_norm": changed(lambda net: nn.utils.weight_norm(net.heads)),
    "pruned": changed(lambda net: prune.identity(net.heads, "weight")),
    "autocasting": Autocasting,
    "double": lambda: Net().double(),
    "casting": lambda: Casting().double(),
    "half": lambda: Net().half(),
    "bfloat16": lambda: Net().bfloat16(),
    "frozen weights": lambda: Net().requires_grad_(False),
    "made in inference mode": in_inference_mode,
}


@contextmanager
def setting(change, value, usual):
    change(value)
    try:
        yield
    finally:
        change(usual)


@contextmanager
def process_group(folder):
    distributed.init_process_group(
        "gloo", store=distributed.FileStore(str(folder / "store"), 1), rank=0, world_size=1
    )
    try:
        yield
    finally:
        distributed.destroy_process_group()


SETTINGS = {
    "autocast": lambda: torch.autocast("cpu"),
    "inference_mode": torch.inference_mode,
    "no_grad": torch.no_grad,
    "default dtype": lambda: setting(torch.set_default_dtype, torch.float64, torch.float32),
    "default device": lambda: setting(torch.set_default_device, "meta", None),
    "deterministic": lambda: setting(torch.use_deterministic_algorithms, True, False),
    "matmul precision": lambda: setting(torch.set_float32_matmul_precision, "medium", "highest"),
}


@cache
def expected():
    module = Net().eval()
    return chances(as_policy(lambda observation: module(observation)[0], RULES))


def condition(module):
    """All that an export may not change."""
    tensors = [
        (name, id(each), each.dtype, each.requires_grad, each.tolist())
        for name, each in module.state_dict(keep_vars=True).items()
    ]
    parts = [(getattr(part, "training", None), set(vars(part))) for part in module.modules()]
    settings = (
        torch.get_default_dtype(),
        torch.get_default_device(),
        torch.is_grad_enabled(),
        torch.is_autocast_enabled("cpu"),
    )
    return deepcopy((tensors, parts, settings, torch.get_rng_state().tolist()))


def assert_exports(module, context=None, tolerance=1e-4):
    with context or nullcontext():
        before, bot = condition(module), to_bot(module, RULES)
        assert condition(module) == before
    assert chances(bot) == pytest.approx(expected(), abs=tolerance)


@pytest.mark.parametrize("form", slow_but(FORMS, "compiled", "compiled in place", "scripted", "half"))
def test_a_module_in_any_form_plays_as_the_plain_one_and_is_left_as_it_was(form):
    assert_exports(FORMS[form](), tolerance={"half": 2e-3, "bfloat16": 2e-2}.get(form, 1e-4))


@pytest.mark.parametrize("parametrize", [parametrizations.spectral_norm, parametrizations.orthogonal])
def test_a_parametrization_needs_no_operator(parametrize):
    module = changed(lambda net: parametrize(net.heads))()
    before, bot = condition(module), to_bot(module, RULES)
    assert condition(module) == before
    policy = as_policy(lambda observation: module.eval()(observation)[0], RULES)
    assert chances(bot) == pytest.approx(chances(policy), abs=1e-4)


def test_a_module_without_weights_is_refused():
    with pytest.raises(BotError, match="has no weights"):
        to_bot(Net().to("meta"), RULES)


@pytest.mark.parametrize("name", slow_but(SETTINGS, "autocast", "default dtype", "default device"))
def test_no_setting_of_torch_changes_the_bot(name):
    assert_exports(Net(), SETTINGS[name]())


def test_a_distributed_module_plays_as_the_plain_one(tmp_path, monkeypatch):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    with process_group(tmp_path):
        assert_exports(torch.compile(nn.parallel.DistributedDataParallel(Net())))


@pytest.mark.parametrize(
    "make", [lambda: torch.compile(Net(), backend="eager"), FORMS["double"], FORMS["scripted"]]
)
def test_a_checkpoint_takes_those_forms_too(make):
    bot = TrainedBot("checkpoint", to_onnx(OwnNetwork(RULES, OBSERVER, make())))
    assert chances(bot) == pytest.approx(expected(), abs=1e-4)
