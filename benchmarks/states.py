"""What a search pays for a `State`: a `clone` and a `resample`, each as a multiple of a `play`.

The positions are all those of deals between `heuristic` bots. Each figure is the best of several passes.
"""

import time

import golf_agents
import golf_env

DEALS, PASSES = 30, 15


def positions(variant):
    bot, found = golf_agents.load("heuristic", variant), []
    for seed in range(DEALS):
        state = golf_env.new_state(variant, seed)
        while not state.is_over:
            found.append((state.clone(), state.seat, bot.move(state.view(state.seat))))
            state.play(found[-1][2])
    return found


def microseconds(found, work):
    fresh = [(state.clone(), seat, move) for state, seat, move in found]
    began = time.perf_counter()
    for state, seat, move in fresh:
        work(state, seat, move)
    return (time.perf_counter() - began) / len(found) * 1e6


WORK = {
    "play": lambda state, _seat, move: state.play(move),
    "clone": lambda state, _seat, _move: state.clone(),
    "resample": lambda state, seat, _move: state.resample(seat, 1),
}

if __name__ == "__main__":
    print("| Game | `play`, µs | `clone`, in plays | `resample`, in plays |\n|---|---:|---:|---:|")
    for variant in golf_env.VARIANTS:
        found = positions(variant)
        passes = [[microseconds(found, work) for work in WORK.values()] for _ in range(PASSES)]
        play, clone, resample = map(min, zip(*passes, strict=True))
        print(f"| {variant} | {play:.2f} | {clone / play:.1f} | {resample / play:.1f} |", flush=True)
