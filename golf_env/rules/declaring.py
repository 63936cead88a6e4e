"""How an option is declared, and what can be read off the declarations."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, model_validator

Scope = Literal["match", "limit", "moves", "game", "learned", "tied"]
"""What another value of an option means to a bot that was trained under one.

match    nothing: each deal is the same
limit    it plays on with a warning, also for a view that states the other value
moves    the same, but in JavaScript only if the view lists its legal moves
game     it plays with a warning if it is loaded for those rules, and refuses such a view
learned  as `game`, but a bot that learned without the option refuses it
tied     as `learned`, and a bot that learned with the option cannot do without it
"""
Topic = Literal["turn", "during", "ending", "grid", "deal", "match"]
"""A part of the rules in plain words."""


@dataclass(frozen=True, eq=False)
class About:
    """What is declared of an option besides its type, limits, default, title and docstring."""

    scope: Scope = "game"
    says: tuple[Topic, str] | None = None
    """Its sentence while it is on, with {} for its value. Options that share one are worded in `explain`."""
    draws: Sequence[Any] | Callable[[Any, Random], Any] = ()
    """The values that people play, or a function that draws one. By default, the other of two."""
    added: bool = False
    """It came after the first release. Stored files lack it, so while it is off no fingerprint has it."""


def option(title: str, default: Any = ..., **about: Any) -> Any:
    """A field of the rules. The keywords are those of `About`."""
    field = Field(default=default, title=title)
    field.metadata.append(About(**about))
    return field


class Options(BaseModel):
    """Unchangeable all the way down, since everybody who loads the same rules gets the same object."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", use_attribute_docstrings=True, validate_default=True
    )

    @model_validator(mode="before")
    @classmethod
    def _null_is_off(cls, options: Any) -> Any:
        """Where an option's default is 0, false or empty, null means that."""
        if not isinstance(options, Mapping):
            return options
        off = {key for key, field in cls.model_fields.items() if not field.default}
        return {key: value for key, value in options.items() if value is not None or key not in off}

    @classmethod
    def declared(cls) -> dict[str, About]:
        return {
            key: next(each for each in field.metadata if isinstance(each, About))
            for key, field in cls.model_fields.items()
        }

    @classmethod
    def of_scope(cls, *scopes: Scope) -> list[str]:
        return [key for key, about in cls.declared().items() if about.scope in scopes]

    @classmethod
    def added(cls) -> list[str]:
        return [key for key, about in cls.declared().items() if about.added]

    @classmethod
    def drawable(cls) -> list[str]:
        """The options of a deal for which `drawn` knows values."""
        kinds = {key: field.annotation for key, field in cls.model_fields.items()}
        return [
            key
            for key, about in cls.declared().items()
            if about.scope != "match"
            and (about.draws or kinds[key] is bool or get_origin(kinds[key]) is Literal)
        ]

    def drawn(self, key: str, chance: Random) -> Any:
        """Another value for an option, as people might choose it. The rules may refuse it."""
        draws = self.declared()[key].draws
        if callable(draws):
            return draws(self, chance)
        if draws:
            return chance.choice(draws)
        both = get_args(type(self).model_fields[key].annotation) or (False, True)
        return both[getattr(self, key) == both[0]]

    def sentences(self, topic: Topic) -> list[str]:
        """Those declared for the options that are on."""
        return [
            about.says[1].format(_spoken(value))
            for key, about in self.declared().items()
            if about.says and about.says[0] == topic and (value := getattr(self, key))
        ]


def _spoken(value: Any) -> str:
    if isinstance(value, Mapping):
        return "; ".join(f"{key} becomes {entry}" for key, entry in value.items())
    return str(value)
