"""Exact exploitability on a tiny game, and how much of it `golf exploit` finds.

The engine is wrapped as an OpenSpiel game in which every card dealt or drawn is a chance node.
OpenSpiel's best response then gives, for each seat, the most that any player can win against a bot;
the exploitability is the mean over both seats. The exploiter's own margin is exact too, by
OpenSpiel's walk of the same tree, so no figure here has an interval.
"""

import argparse
from functools import cache
from pathlib import Path

import numpy as np
import pyspiel
import torch
from open_spiel.python.algorithms.best_response import BestResponsePolicy
from open_spiel.python.algorithms.expected_game_score import policy_value
from open_spiel.python.policy import Policy

from golf_agents import Bot, load
from golf_env import Rules, load_rules
from golf_env.engine.structs import TABLE, Reward
from golf_env.moves import move_names
from golf_env.tables import Tables
from golf_training.best_response.response import exploit
from golf_training.networks.bot import NetworkBot
from golf_training.ppo.learner import PpoLearner
from golf_training.ppo.settings import PpoSettings

TINY = Path(__file__).parents[1] / "configs" / "rules" / "tiny.yaml"

GAME_TYPE = pyspiel.GameType(
    short_name="golf",
    long_name="Golf",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=2,
    min_num_players=2,
    provides_information_state_string=True,
    provides_information_state_tensor=False,
    provides_observation_string=False,
    provides_observation_tensor=False,
)


class Node:
    """A history. `table` is None while dealing, and `waiting` is a move that needs a card from the stock."""

    def __init__(self, rules, dealt=(), table=None, waiting=None, memories=("", "")):
        self.rules, self.dealt, self.table = rules, dealt, table
        self.waiting, self.memories, self._children = waiting, memories, {}
        self.player, self.returns = pyspiel.PlayerId.CHANCE, [0.0, 0.0]
        if table is not None and waiting is None:
            tables = self.tables()
            legal, over = int(tables.public["legal"][0]), tables.public["over"][0]
            self.legal = [action for action in range(tables.actions) if legal >> action & 1]
            self.player = pyspiel.PlayerId.TERMINAL if over else int(tables.public["mover"][0])
            if over:
                self.returns = tables.rewards(tables.rows, Reward.MARGIN, np.ones(1, np.bool_))[0].tolist()

    def __deepcopy__(self, _memo):
        return self  # It never changes, so OpenSpiel's copies of a state can share it and its children.

    def tables(self) -> Tables:
        tables = one_table(self.rules)
        tables.state[:] = np.frombuffer(self.table, TABLE)
        return tables

    def stock(self) -> list[int]:
        """By rank, the cards that chance has not used."""
        return [copies - self.dealt.count(rank) for rank, copies in enumerate(self.rules.copies(2))]

    def child(self, action: int) -> "Node":
        if action not in self._children:
            self._children[action] = self._after(action)
        return self._children[action]

    def _after(self, action: int) -> "Node":
        rules, dealt = self.rules, (*self.dealt, action)
        if self.table is None:
            return self._deal(dealt)
        if self.waiting is not None:
            tables = self.tables()
            stock = tables.state["stock"][0, : tables.public["stock"][0]]
            position = stock.tolist().index(action)
            stock[[position, -1]] = stock[[-1, position]]
            return self._play(tables, dealt, self.waiting)
        if move_names(rules)[action] not in ("draw", "pass"):
            return self._play(self.tables(), self.dealt, action)
        if not any(self.stock()):
            raise ValueError("these rules can empty the stock; allow fewer rounds")
        return Node(rules, self.dealt, self.table, action, self.memories)

    def _deal(self, dealt: tuple[int, ...]) -> "Node":
        rules, node = self.rules, Node(self.rules, dealt)
        if len(dealt) < 2 * rules.slots + rules.start_pile:
            return node
        tables, rest = one_table(rules), np.repeat(np.arange(len(rules.ranks)), node.stock())
        tables.deal(tables.rows, deck=[rules.ranks[rank] for rank in (*dealt, *rest)])
        return self._seen(tables, dealt, "deal")

    def _play(self, tables: Tables, dealt: tuple[int, ...], action: int) -> "Node":
        tables.play(tables.rows, np.array([action]))
        return self._seen(tables, dealt, move_names(self.rules)[action])

    def _seen(self, tables: Tables, dealt: tuple[int, ...], event: str) -> "Node":
        """Each seat remembers every move, and every card that it could see after each."""
        sights = tables.sights(np.zeros(2, np.int64), np.arange(2))
        cards = sights["hands"]["cards"][:, :2, : self.rules.slots].tolist()
        seen = zip(self.memories, cards, sights["top"].tolist(), sights["drawn"].tolist(), strict=True)
        memories = tuple(f"{before}{event} {now}\n" for before, *now in seen)
        return Node(self.rules, dealt, tables.state.tobytes(), None, memories)


@cache
def one_table(rules: Rules) -> Tables:
    return Tables(rules, 1)


class Game(pyspiel.Game):
    def __init__(self, rules: Rules) -> None:
        info = pyspiel.GameInfo(
            num_distinct_actions=len(move_names(rules)),
            max_chance_outcomes=len(rules.ranks),
            num_players=2,
            min_utility=-1e6,
            max_utility=1e6,
            utility_sum=0.0,
            max_game_length=2 * (rules.slots + 3 * (rules.max_rounds + 1)),
        )
        super().__init__(GAME_TYPE, info, {})
        self.root = Node(rules)

    def new_initial_state(self):
        return State(self)


class State(pyspiel.State):
    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.node = game.root

    def current_player(self):
        return self.node.player

    def is_terminal(self):
        return self.node.player == pyspiel.PlayerId.TERMINAL

    def returns(self):
        return self.node.returns

    def chance_outcomes(self):
        stock = self.node.stock()
        return [(rank, copies / sum(stock)) for rank, copies in enumerate(stock) if copies]

    def information_state_string(self, player=None):
        return self.node.memories[self.node.player if player is None else player]

    def _legal_actions(self, _player):
        return self.node.legal

    def _apply_action(self, action):
        self.node = self.node.child(action)


class BotPolicy(Policy):
    """A bot that always makes the same move in the same place."""

    def __init__(self, game: Game, bot: Bot) -> None:
        super().__init__(game, [0, 1])
        self._bot, self._moves = bot, {}

    def action_probabilities(self, state, player_id=None):
        memory = state.information_state_string()
        if memory not in self._moves:
            tables = state.node.tables()
            self._moves[memory] = int(self._bot.choose(tables.decisions(tables.rows))[0])
        return {self._moves[memory]: 1.0}


def exploitability(game: Game, bot: Bot) -> float:
    """What an exact best response wins from the bot, in points a deal."""
    policy, root = BotPolicy(game, bot), game.new_initial_state()
    return float(np.mean([BestResponsePolicy(game, seat, policy).value(root) for seat in (0, 1)]))


def exact_margin(game: Game, bot: Bot, opponent: Bot) -> float:
    own, other, root = BotPolicy(game, bot), BotPolicy(game, opponent), game.new_initial_state()
    return float(policy_value(root, [own, other])[0] + policy_value(root, [other, own])[1]) / 2


def self_play_bot(rules: Rules, steps: int, seed: int) -> Bot:
    learner = PpoLearner(rules, PpoSettings(), seed=seed, device=torch.device("cpu"))
    while learner.steps < steps:
        learner.iterate(learner.steps / steps)
    return NetworkBot(learner.network)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rules", default=TINY)
    parser.add_argument("--train-steps", type=int, default=4_000_000, help="of the self-play bot")
    parser.add_argument("--exploit-steps", type=int, default=3_000_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    torch.set_num_threads(1)

    rules = load_rules(options.rules, players=2)
    game = Game(rules)
    bots = {
        "`heuristic`": load("heuristic", rules),
        "self-play": self_play_bot(rules, options.train_steps, options.seed),
    }
    print("| Bot | Exact exploitability | `golf exploit` wins | Share found |\n|---|--:|--:|--:|")
    for name, bot in bots.items():
        best = exploit(bot, rules, steps=options.exploit_steps, seed=options.seed).best
        exact, found = exploitability(game, bot), exact_margin(game, NetworkBot(best.network), bot)
        share = f"{max(found, 0) / exact:.0%}" if exact > 1e-9 else "-"
        print(f"| {name} | {exact:.3f} | {found:.3f} | {share} |", flush=True)


if __name__ == "__main__":
    main()
