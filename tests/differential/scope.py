"""What an expression may mention, and the choices that hold for a whole spec."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import count
from random import Random

from sorts import Sort


@dataclass(frozen=True)
class Name:
    """A variable, constant, bound name or, with parameters, an operator."""

    text: str
    sort: Sort
    parameters: tuple[Sort, ...] = ()


@dataclass(frozen=True)
class Scope:
    random: Random
    symmetric: bool = False  # No node may be named or chosen. Some name must then hold one.
    risk: float = 0  # The chance that a partial operator is used without its guard.
    names: tuple[Name, ...] = ()
    depth: int = 2  # How many more operators may nest.
    serial: Iterator[int] = field(default_factory=count)

    def fresh(self, stem: str, sort: Sort) -> Name:
        return Name(f"{stem}_{next(self.serial)}", sort)

    def including(self, *names: Name) -> "Scope":
        return replace(self, names=self.names + names)

    def bind(self, sort: Sort) -> tuple[str, "Scope"]:
        name = self.fresh("b", sort)
        return name.text, self.including(name)

    def at_depth(self, depth: int) -> "Scope":
        return replace(self, depth=depth)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def word(self, *words: str) -> str:
        return self.random.choice(words)

    def one_of(self, *forms: Callable[[], str]) -> str:
        return self.random.choice(forms)()

    def may_choose(self, sort: Sort) -> bool:
        return not (self.symmetric and sort.has_nodes())

    def guarded(self, guard: str, partial: str, otherwise: str) -> str:
        return (
            partial if self.chance(self.risk) else f"(IF {guard} THEN {partial} ELSE {otherwise})"
        )
