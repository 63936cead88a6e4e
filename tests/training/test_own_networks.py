"""Users' own torch modules as bots, and in the training loop."""

import numpy as np
import pytest
import torch
from torch import nn

import golf_env
from golf_agents import BotError, evaluate, load
from golf_env import GolfError
from golf_training import to_bot, train
from golf_training.export.model import network_of

RAW = {"observation": "raw", "history_length": 6}
WIDTH = 10


def sizes(rules, **observed):
    games = golf_env.batch(rules, 1, **observed)
    return games.observation_space["observation"].shape[0], int(games.action_space.n)


class TwoLayers(nn.Module):
    def __init__(self, rules="knock4", width=16, step=lambda hidden: hidden):
        super().__init__()
        inputs, actions = sizes(rules)
        self.trunk = nn.Sequential(nn.Linear(inputs, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU())
        self.policy, self.critic, self.step = nn.Linear(width, actions), nn.Linear(width, 1), step

    def forward(self, observation):
        hidden = self.step(self.trunk(observation))
        return self.policy(hidden), self.critic(hidden).squeeze(-1)


class Reader(nn.Module):
    """`summary` takes the layer, the embedded events and where they are padding."""

    def __init__(self, layer, summary, rules="knock4"):
        super().__init__()
        inputs, actions = sizes(rules, **RAW)
        self.embedding, self.layer, self.summary = nn.Embedding(32, 2), layer, summary
        self.policy, self.critic = nn.Linear(inputs + WIDTH, actions), nn.Linear(inputs + WIDTH, 1)

    def forward(self, observation, history):
        events = self.embedding(history).view(len(history), history.shape[1], -1)
        both = torch.cat([observation / 20, self.summary(self.layer, events, history[..., 0] == 0)], 1)
        return self.policy(both), self.critic(both)


def stepwise(cell, events, _padding):
    memory = torch.zeros(len(events), WIDTH)
    for event in events.unbind(1):
        memory = cell(event, memory)
    return memory


READERS = {
    "gru": (nn.GRU(WIDTH, WIDTH, batch_first=True), lambda gru, events, _: gru(events)[1].squeeze(0)),
    "lstm": (
        nn.LSTM(WIDTH, WIDTH // 2, 2, batch_first=True, bidirectional=True, dropout=0.5),
        lambda lstm, events, _: lstm(events)[0][torch.arange(len(events)), -1],
    ),
    "cell": (nn.GRUCell(WIDTH, WIDTH), stepwise),
    "attention": (
        nn.MultiheadAttention(WIDTH, 2, batch_first=True),
        lambda attend, events, _: attend(events[:, -1:], events, events)[0].squeeze(1),
    ),
    "transformer": (
        nn.TransformerEncoderLayer(WIDTH, 2, 8, batch_first=True),
        lambda encode, events, padding: encode(events, src_key_padding_mask=padding).mean(1),
    ),
    "rms": (nn.RMSNorm(WIDTH), lambda norm, events, _: norm(events).sum(1)),
    "no history": (None, lambda _, events, padding: torch.ones(len(padding), WIDTH)),
}


def assert_plays_as(bot, module, rules, players=3, **observed):
    """Through views, as a frontend asks, in the second deal of a match."""
    env = golf_env.env(rules, players=players, episode="match", max_rounds=2, **observed)
    env.reset(seed=1)
    random, checked = np.random.default_rng(0), 0
    while checked < 8:
        seen = env.observe(env.agent_selection)
        legal = np.flatnonzero(seen.pop("action_mask"))
        if env.scores:
            outputs = module.eval()(*(torch.from_numpy(part)[None] for part in seen.values()))
            logits, value = outputs if isinstance(outputs, tuple) else (outputs, None)
            answer = bot.answer(env.view(env.agent_selection))
            found = [answer.probabilities[env.move_of(action)] for action in legal]
            assert found == pytest.approx(logits[0, legal].softmax(0).tolist(), abs=1e-3)
            assert answer.margin == (None if value is None else pytest.approx(value.item(), abs=1e-2))
            checked += 1
        env.step(random.choice(legal))


def short(rules):
    return golf_env.load_rules(rules, max_rounds=2)


@pytest.mark.parametrize("kind", READERS)
def test_a_module_that_reads_the_history_is_exported_as_it_plays(kind, tmp_path):
    torch.manual_seed(0)
    module = Reader(*READERS[kind])
    to_bot(module, short("knock4"), tmp_path / "bot.onnx", reads_match=True, **RAW)
    assert_plays_as(load(tmp_path / "bot.onnx"), module, "knock4", **RAW)


@pytest.mark.parametrize("rules", ["skyjo", "cabo"])
def test_modules_play_the_games_with_more_moves_and_features(rules):
    plain, reader = TwoLayers(rules), Reader(*READERS["gru"], rules)
    assert_plays_as(to_bot(plain, short(rules), reads_match=True), plain, rules)
    assert_plays_as(to_bot(reader, short(rules), reads_match=True, **RAW), reader, rules, **RAW)


def test_a_module_in_training_mode_is_exported_without_its_noise_and_left_as_it_was():
    inputs, actions = sizes("knock4")
    module = nn.Sequential(nn.Linear(inputs, 8), nn.BatchNorm1d(8), nn.Dropout(0.5), nn.Linear(8, actions))
    module[0].eval()
    bot = to_bot(module, short("knock4"), reads_match=True)
    assert [part.training for part in module] == [False, True, True, True]
    assert module[1].num_batches_tracked == 0
    assert_plays_as(bot, module, "knock4")


@torch.jit.script_if_tracing
def halved_until_small(hidden):
    while bool(hidden.abs().max() > 0.01):
        hidden = hidden / 2
    return hidden


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (lambda hidden: hidden.cummax(1)[0], "the operator cummax"),
        (lambda hidden: hidden + torch.randn_like(hidden), "the operator RandomNormalLike"),
        (halved_until_small, "the operator Loop"),
        (lambda hidden: hidden if len(hidden) > 1 else -hidden, "other probabilities for 1 decisions"),
        (lambda hidden: hidden / hidden.max().item(), "other probabilities"),
        (lambda hidden: torch.from_numpy(hidden.detach().numpy()), "its export fails"),
        (lambda hidden: hidden * torch.nan, "not finite"),
        (lambda hidden: hidden[:2], r"returns \[2, 21\] and \[2\]; .* logits \[3, 21\]"),
        (lambda hidden: hidden.missing, r"given observation \[3, \d+\], raised AttributeError"),
    ],
)
def test_a_module_that_no_file_can_hold_is_refused_and_nothing_is_written(step, message, tmp_path):
    with pytest.raises(BotError, match=message):
        to_bot(TwoLayers(step=step), "knock4", tmp_path / "bot.onnx")
    assert not list(tmp_path.iterdir())


def test_the_check_reaches_the_largest_table():
    opponents = golf_env.observation_names("knock4").index("deal.opponents")

    class ByTable(TwoLayers):
        def forward(self, observation):
            return super().forward(observation if observation[0, opponents] == 1 else -observation)

    with pytest.raises(BotError, match="at tables of 7"):
        to_bot(ByTable(), "knock4")


def test_a_class_is_not_a_module():
    with pytest.raises(BotError, match="give a torch module"):
        to_bot(TwoLayers, "knock4")


def test_only_its_makers_code_can_train_an_exported_module_further():
    with pytest.raises(GolfError, match="module of its maker's own"):
        network_of(to_bot(TwoLayers(), "knock4"))


@pytest.mark.slow
def test_a_plain_two_layer_module_beats_heuristic_after_two_million_steps(tmp_path):
    config = {"rules": "knock4", "steps": 2_000_000, "threads": 1}
    run = train(config, tmp_path / "run", network=lambda rules: TwoLayers(rules, 128), quiet=True)
    result = evaluate(run.path, "heuristic", deals=20_000, seed=1)
    print(f"{result.margin:+.2f} ± {result.margin_ci95:.2f}")
    assert result.margin > result.margin_ci95
