import numpy as np
import pytest
import torch

from golf_agents import load
from golf_agents.bot_file.wiring import TOLD
from golf_agents.bots.generalist import generalist_file
from golf_agents.bots.trained import TrainedBot
from golf_env import GolfError, load_rules
from golf_env.observers import observer_for
from golf_env.tables import Tables
from golf_training.export.model import network_of, to_onnx
from golf_training.networks import FlatNetwork, SlotNetwork
from golf_training.networks.adapt import adapted


def positions(rules, moves=60):
    """The decisions of some random deals, move by move."""
    tables, bot = Tables(rules, 8, seed=0), load("random", rules, seed=0)
    tables.deal(tables.rows)
    for _ in range(moves):
        yield (decisions := tables.decisions(tables.rows))
        tables.play(tables.rows, bot.choose(decisions))
        tables.deal(np.flatnonzero(tables.public["over"]))


def judged(network, decisions):
    seen = {name: torch.from_numpy(array) for name, array in network.observer.observe(decisions).items()}
    with torch.no_grad():
        logits, margins = network.read(seen)
    return logits.masked_fill(seen["action_mask"] == 0, -torch.inf).softmax(1).numpy(), margins.numpy()


def scrambled(rules, **options):
    """A network in which every weight counts."""
    torch.manual_seed(0)
    network = SlotNetwork(rules, observer_for(rules, "features-2"), width=16, slot_width=8, **options)
    for weights in network.parameters():
        torch.nn.init.normal_(weights, std=0.25)
    return network


@pytest.mark.parametrize(
    ("rules", "also_reads"),
    [
        (load_rules("cabo"), []),
        (load_rules("classic4", powers={"9": "spy"}), ["next", "ranks"]),
        (load_rules("classic4", exchange_sets=True), []),
        (load_rules("skyjo"), ["rules"]),
        (load_rules("knock9"), ["rules", "rule_gates"]),
        (load_rules("eight"), ["rules", "rule_terms"]),
    ],
    ids=["cabo", "spies", "sets", "skyjo", "gates", "terms"],
)
def test_a_bot_file_judges_as_its_slot_network_does(rules, also_reads):
    network = scrambled(rules, also_reads=also_reads)
    bot = TrainedBot("file", to_onnx(network))
    for decisions in positions(rules):
        for in_file, in_torch in zip(bot.judge(decisions), judged(network, decisions), strict=True):
            np.testing.assert_allclose(in_file, in_torch, atol=1e-3)


def assert_judge_alike(first, second, tolerance=1e-4):
    for decisions in positions(first.rules, 10):
        for before, after in zip(judged(first, decisions), judged(second, decisions), strict=True):
            np.testing.assert_allclose(before, after, atol=tolerance)


def test_a_network_that_is_given_more_inputs_plays_as_before():
    rules = load_rules("knock9")
    old = network_of(load("champion", rules))
    assert_judge_alike(old, adapted(old, rules, observer_for(rules, "features-2"), ["next", "ranks", *TOLD]))


def test_a_stored_bot_that_is_told_the_rules_plays_as_its_file_does_even_with_terms_added():
    bot = load("tests/released/v2/told-bot.onnx")
    network = adapted(network_of(bot), bot.rules, also_reads=TOLD)
    for decisions in positions(bot.rules, 10):
        for in_file, in_torch in zip(bot.judge(decisions), judged(network, decisions), strict=True):
            np.testing.assert_allclose(in_file, in_torch, atol=1e-3)


@pytest.mark.parametrize(
    "rules",
    [
        load_rules("classic9", combinations={"row": 0}, last_turn=False),
        load_rules("configs/rules/cabo-call.yaml"),
    ],
    ids=["plain", "powers and a call"],
)
def test_the_generalist_folded_for_some_rules_is_an_ordinary_network_that_plays_as_the_whole(rules):
    whole = network_of(TrainedBot("whole", generalist_file(load_rules("classic6"), whole=True)))
    folded = network_of(load("generalist", rules))
    assert "also_reads" not in folded.shape
    assert_judge_alike(whole.under(rules), folded, 1e-3)


def test_a_network_that_never_learned_from_totals_ignores_them():
    rules = load_rules("skyjo")
    network, decisions = SlotNetwork(rules, width=16, slot_width=8), next(positions(rules))
    columns = [at for at, name in enumerate(network.observer.names) if name.startswith(("match", "ending"))]
    observations = torch.from_numpy(network.observer.observe(decisions)["observation"])
    logits, _ = network(observations)
    assert torch.equal(network(observations.index_fill(1, torch.tensor(columns), 1))[0], logits)


def test_a_network_under_other_rules_shares_its_weights_and_is_told_those_rules():
    network = scrambled(load_rules("classic6"), also_reads=["rules"])
    other = network.under(load_rules("knock9"))
    assert [*map(id, other.parameters())] == [*map(id, network.parameters())]
    assert not torch.equal(other.rule_numbers, network.rule_numbers)


def test_only_a_slot_network_moves_to_another_grid():
    network = FlatNetwork(load_rules("classic6"), actor=[4], critic=[4])
    assert adapted(network, load_rules("classic6", closer_penalty=5)).rules.closer_penalty == 5
    with pytest.raises(GolfError, match="fits only its own slots"):
        adapted(network, load_rules("classic9"))
