"""Importing and using golf_env changes nothing for other code in the process."""

import subprocess
import sys

PROGRAM = """
import logging, os, random, signal, sys, threading, warnings
import gymnasium, numba, numpy as np, pettingzoo, yaml
from numba.core import event

def surroundings():
    return {
        "environment": dict(os.environ),
        "warnings": (list(warnings.filters), warnings.showwarning, warnings.formatwarning),
        "random": random.getstate(),
        "numpy": (np.random.get_state()[1].tobytes(), np.geterr(), np.get_printoptions()),
        "numba's settings": {name: value for name, value in vars(numba.config).items() if name.isupper()},
        "numba's listeners": [listener for each in event._registered.values() for listener in each],
        "logging": (logging.root.level, list(logging.root.handlers)),
        "python": (signal.getsignal(signal.SIGINT), sys.excepthook, sys.getrecursionlimit(), list(sys.path)),
        "threads": threading.active_count(),
        "yaml": repr((yaml.SafeLoader.yaml_constructors, yaml.SafeLoader.yaml_implicit_resolvers)),
    }

before = surroundings()
import golf_agents, golf_env
golf_env.batch("knock4", 2).reset()
golf_env.gym_env("knock4", "random").reset()
print([name for name, value in surroundings().items() if value != before[name]])

made = {}
exec("def mixed(a, b): return a * b + a - b", made)  # As SymPy's lambdify makes one: it has no module.
mixed = numba.njit(made["mixed"])
print(mixed.py_func.__module__, mixed(2, 3), mixed(0.5, True), mixed(np.ones(1), 2))
"""


def test_global_state_stays_and_numba_compiles_any_function_as_before():
    for _cache in ("cold or warm", "warm"):
        done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
        assert done.stdout.splitlines() == ["[]", "None 5 0.0 [1.]"], done.stderr
