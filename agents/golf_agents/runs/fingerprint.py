"""What runs depend on and no config holds, as digests by name. Runs compare only while these stay equal."""

import ast
import json
import os
import re
import sys
import sysconfig
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from importlib.machinery import PathFinder
from importlib.metadata import PackageNotFoundError, version
from importlib.util import resolve_name
from pathlib import Path
from types import ModuleType
from typing import Any, Literal

import yaml
from pydantic import BaseModel, ValidationError

from golf_agents.runs.run import Run
from golf_agents.user_code import blamed_on, import_named
from golf_env import GolfError, Rules
from golf_env.files import write_atomically

FILE = "fingerprint.json"

_OURS = ("golf_env", "golf_agents", "golf_training")
_LIBRARIES = ("torch", "stable-baselines3", "sb3-contrib")
_INSTALLED = ("site-packages", "dist-packages")

Digests = dict[str, str]
Maker = Callable[[Rules], Any] | str
"""A function from rules to a torch module, or its name."""


class _Stored(BaseModel):
    version: Literal[1]
    digests: Digests


class Fingerprint:
    """That of a folder's `runs`, as it was when they were trained and as it is now. `code` is the user's."""

    def __init__(self, folder: Path, runs: Sequence[Run], code: Digests) -> None:
        self._path, self._before, self._now = folder / FILE, {}, _libraries() | code
        self.changes = [f"golf-env (it was {each})" for each in _releases(runs) - {version("golf-env")}]
        """What is no longer as it was."""
        if runs:
            try:
                content = yaml.safe_load(self._path.read_bytes())  # A deleted last line leaves a comma.
                self._before = _Stored.model_validate(content).digests
            except (FileNotFoundError, yaml.YAMLError, ValidationError):
                self.changes = self.changes or [f"golf-env, or else its {FILE},"]
        self.changes += [name for name, was in self._before.items() if self._now.get(name, was) != was]

    def check(self, *, adds_runs: bool) -> None:
        """Refuses to add to runs that something has changed under. Otherwise it notes how things are."""
        changed = f"{', '.join(self.changes)} changed after the runs in {self._path.parent} were trained"
        if self.changes and adds_runs:
            waiver = (
                f". If a change makes no difference, delete its line in {self._path}" if self._before else ""
            )
            raise GolfError(f"{changed}. More runs would not compare; choose another --out{waiver}")
        if self.changes:
            warnings.warn(f"{changed}. These are the results from before the change", stacklevel=2)
        elif adds_runs:
            stored = _Stored(version=1, digests=self._before | self._now)
            write_atomically(self._path, stored.model_dump_json(indent=2).encode())


def check_alike(runs: Sequence[Run], bots: Iterable[tuple[str, Rules, bytes]]) -> None:
    """Refuses runs of several releases, and a name that stands for several bots under the same rules."""
    if len(releases := _releases(runs)) > 1:
        raise GolfError(
            f"golf-env {' and '.join(sorted(releases))} trained these runs, so they do not compare"
        )
    seen: dict[tuple[str, Rules], bytes] = {}
    for name, rules, model in bots:
        if seen.setdefault((name, rules), model) != model:
            raise GolfError(
                f"{name} changed after some of these runs were trained with it, so they would not compare;"
                " put it back (each run has a copy), or choose another --out"
            )


def code_of(network: Maker | None, games: Iterable[Rules] = ()) -> Digests:
    """Of the user's modules behind a function or a class, and of the network that it makes for each game."""
    if network is None:
        return {}
    make = import_named(network) if isinstance(network, str) else network
    roots, digests = {_home(getattr(make, "func", make))}, {}
    if isinstance(network, str):
        roots.add(network.split(":")[1].strip().removesuffix(".py"))
    for rules in dict.fromkeys(games):
        with blamed_on(str(network)):
            first, second = make(rules), make(rules)
        if hasattr(first, "named_modules"):
            roots |= {_home(type(part)) for part in first.modules()}
            lasting = sorted(set(_facts(first)) & set(_facts(second)))  # What is drawn at random differs.
            name = network if isinstance(network, str) else type(first).__name__
            game = f"{rules.base} ({_digest(rules.fingerprint)[:8]})"
            digests[f"the network that is made by {name} for {game}"] = _digest(*lasting)
    return _sources(roots, own_package=_home(make).partition(".")[0]) | digests


def _facts(module: Any) -> Iterator[str]:
    """A torch module's layers, settings and weights, which may have come from a file or the environment."""
    yield re.sub(r"0x[0-9a-fA-F]+", "", repr(module))
    for name, part in module.named_modules():
        yield from (
            f"{name}.{key}={text}"
            for key, value in vars(part).items()
            if key[0] != "_" and (text := _plain(value))
        )
    for name, tensor in (*module.named_parameters(), *module.named_buffers()):
        with suppress(RuntimeError, ValueError):  # A lazy layer has no weights yet.
            yield f"{name} {list(tensor.shape)}"
            yield f"{name} {sha256(tensor.detach().cpu().double().numpy().tobytes()).hexdigest()}"


def _sources(names: set[str], own_package: str) -> Digests:
    """Those modules and all that they import, by their code without comments. Libraries go by version."""
    digests: Digests = {}
    seen: set[str] = set()
    while names := names - seen:
        seen.add(name := names.pop())
        package = name.partition(".")[0]
        if not name or package in _OURS or (file := _file_of(name)) is None:
            continue
        names.add(name.rpartition(".")[0])
        if set(file.parts) & set(_INSTALLED) and (package != own_package or package == "torch"):
            if release := getattr(sys.modules.get(package), "__version__", None):
                digests[package] = str(release).partition("+")[0]
        elif set(file.parts) & set(_INSTALLED) or not file.is_relative_to(sysconfig.get_path("stdlib")):
            values = vars(sys.modules[name]) if name in sys.modules else {}
            constants = [f"{key}={_plain(value)}" for key, value in values.items() if key.isupper()]
            try:
                tree = ast.parse(file.read_bytes())
            except (SyntaxError, ValueError):
                digests[f"the module {name}"] = sha256(file.read_bytes()).hexdigest()[:16]
                continue
            digests[f"the module {name}"] = _digest(ast.unparse(tree))
            if constants:
                digests[f"the constants of {name}"] = _digest(*constants)
            names |= {*_imports(tree, name if file.stem == "__init__" else name.rpartition(".")[0])}
            names |= {_home(value) for key, value in values.items() if not key.startswith("__")}
    return digests


def _imports(tree: ast.AST, package: str) -> Iterator[str]:
    """Those inside functions too, which may not have run yet."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            with suppress(ImportError):
                yield (module := resolve_name("." * node.level + (node.module or ""), package))
                yield from (f"{module}.{alias.name}" for alias in node.names)


def _file_of(name: str) -> Path | None:
    """Found without importing anything."""
    file, folders = getattr(sys.modules.get(name), "__file__", None), None
    if name not in sys.modules:
        for part in name.split("."):
            if (spec := PathFinder.find_spec(part, folders)) is None:
                return None
            file, folders = spec.origin, list(spec.submodule_search_locations or ())
    return Path(file) if file and Path(file).is_file() else None


def _home(value: object) -> str:
    """The name of the module that it is, or comes from."""
    name = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
    return name if isinstance(name, str) else ""


def _plain(value: object) -> str:
    """Empty for what is no plain data, and for a path, which moves with the project."""
    with suppress(TypeError, ValueError):
        return "" if isinstance(value, str) and os.sep in value else json.dumps(value)
    return ""


def _libraries() -> Digests:
    folders = [Path(sys.modules[name].__path__[0]) for name in _OURS if name in sys.modules]
    files = [file for folder in folders for file in sorted(folder.rglob("*.py"))]
    digests = {"golf-env's code": _digest(*(file.read_text(encoding="utf-8") for file in files))}
    for library in _LIBRARIES:
        with suppress(PackageNotFoundError):
            digests[library] = version(library).partition("+")[0]
    return digests


def _releases(runs: Iterable[Run]) -> set[str]:
    records: Iterator[Mapping[str, Any]] = (json.loads(run.record_path.read_bytes()) for run in runs)
    return {start.get("versions", {}).get("golf-env") for record in records for start in record["starts"]} - {
        None
    }


def _digest(*texts: str) -> str:
    return sha256(ascii(texts).encode()).hexdigest()[:16]
