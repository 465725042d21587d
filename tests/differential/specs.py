"""A whole random model, with its config, from a seed."""

from dataclasses import replace
from pathlib import Path
from random import Random

from actions import Action, action, bulleted, condition, stirring, vector
from expressions import definition, expression, literal, nearby_sort
from scope import Name, Scope
from sorts import BOOL, DIGIT, NODE, NODES, random_sort
from temporal import fairness, over_states, temporal_property

PRELUDE = Path(__file__).with_name("Prelude.tla")
CONSTANTS = f"CONSTANTS K, Nil, Nodes, {', '.join(NODES)}"


def has_liveness(seed: int) -> bool:
    return seed % 4 == 0


def module(name: str, units: list[str]) -> str:
    return "\n".join([f"---- MODULE {name} ----", "EXTENDS Prelude", CONSTANTS, *units, "====\n"])


class Writer:
    """Collects the units of Spec.tla and the lines of Spec.cfg."""

    def __init__(self, seed: int) -> None:
        random = Random(seed)
        self.is_live = has_liveness(seed)
        self.scope = Scope(
            random,
            symmetric=not self.is_live and random.random() < 0.15,
            risk=0.25 if random.random() < 0.2 else 0,
            names=(Name("K", DIGIT),),
            depth=random.choice([1, 2, 2, 3]),
        )
        self.variables: list[Name] = []
        self.actions: list[Action] = []
        self.initial: list[str] = []
        self.moved: list[str] = []  # Predicates that are false in every initial state.
        self.refined: list[str] = []
        self.units: list[str] = []
        self.files = {PRELUDE.name: PRELUDE.read_text()}
        nodes = " ".join(f"{node} = {node}" for node in random.sample(NODES, 3))
        self.config = [f"CONSTANTS Nil = Nil {nodes} Nodes = {{{', '.join(NODES)}}}"]

    def write(self) -> dict[str, str]:
        self.declare()
        self.define_operators()
        self.define_behaviour()
        self.define_safety()
        if self.is_live:
            for _ in range(self.scope.random.choice([1, 1, 1, 2])):
                formula = temporal_property(self.scope, self.variables, self.actions)
                self.configure("PROPERTY", formula)
        config = "\n".join(self.config) + "\n"
        return self.files | {"Spec.tla": module("Spec", self.units), "Spec.cfg": config}

    def configure(self, keyword: str, body: str) -> None:
        name = self.scope.fresh(keyword.title(), BOOL).text
        self.units.append(f"{name} == {body}")
        self.config.append(f"{keyword} {name}")

    def declare(self) -> None:
        scope = self.scope
        room = scope.random.choice([16, 60, 400] if self.is_live else [60, 400, 1500, 5000])
        if scope.symmetric:
            self.add_variable(Name("leader", NODE), None)
            self.configure("SYMMETRY", "Permutations(Nodes)")
        while room >= 2 and len(self.variables) < 5:
            variable = scope.fresh("v", random_sort(scope.random, min(room, 600)))
            room //= variable.sort.size()
            is_free = variable.sort.size() < 10 and scope.chance(0.25)
            self.add_variable(variable, None if is_free else literal(self.scope, variable.sort))
        names = ", ".join(variable.text for variable in self.variables)
        self.units += [f"VARIABLES {names}", f"vars == {vector(self.variables)}"]
        if scope.chance(0.2):
            self.units.append(f"Replacement == {literal(scope, DIGIT)}")
            self.config.append("CONSTANT K <- Replacement")
        else:
            self.config.append(f"CONSTANT K = {literal(scope, DIGIT)}")

    def add_variable(self, variable: Name, value: str | None) -> None:
        if value is None:
            self.initial.append(f"{variable.text} \\in {variable.sort.domain()}")
        else:
            self.initial.append(f"{variable.text} = {value}")
            self.moved.append(f"{variable.text} # {value}")
        self.variables.append(variable)
        self.scope = self.scope.including(variable)

    def define_operators(self) -> None:
        for _ in range(self.scope.random.randrange(3)):
            name, text = definition(self.scope, nearby_sort(self.scope))
            self.units.append(text)
            self.scope = self.scope.including(name)
        if not self.scope.symmetric and self.scope.chance(0.3):
            fact = expression(replace(self.scope, names=self.scope.names[:1], depth=3), BOOL)
            self.units.append(
                f"ASSUME {fact}" + ("" if self.scope.chance(0.1) else " \\in BOOLEAN")
            )

    def instantiate(self) -> None:
        """Adds an action of a second module, whose one variable stands for one of ours."""
        outer = self.scope.random.choice(self.variables)
        inner = Name("cell", outer.sort)
        scope = replace(self.scope, names=(Name("K", DIGIT), inner))
        step, text = action(scope, [inner], [])
        fair = " /\\ WF_cell(Step)" if self.is_live else ""
        whole = f"Whole == cell \\in {inner.sort.domain()} /\\ [][Step]_cell{fair}"
        units = ["VARIABLE cell", text, f"Step == {step.taken(scope)}", whole]
        self.files["Part.tla"] = module("Part", units)
        substitution = scope.word("", ", K <- K ++ 1")
        if scope.chance(0.5):
            self.units.append(f"I == INSTANCE Part WITH cell <- {outer.text}{substitution}")
            prefix = "I"
            self.refined.append("I!Whole")
        else:
            self.units.append(f"I(slot) == INSTANCE Part WITH cell <- slot{substitution}")
            prefix = f"I({outer.text})"
        others = vector([variable for variable in self.variables if variable != outer])
        self.units.append(f"Borrowed == {prefix}!Step /\\ UNCHANGED {others}")
        self.actions.append(Action("Borrowed"))

    def define_behaviour(self) -> None:
        scope = self.scope
        if not scope.symmetric and scope.chance(0.3):
            self.instantiate()
        stirred = self.variables if scope.chance(0.75) else []
        for step, text in [stirring(scope, variable, self.variables) for variable in stirred]:
            self.actions.append(step)
            self.units.append(text)
        for _ in range(scope.random.randint(2, 4)):
            step, text = action(scope, self.variables, self.actions)
            self.actions.append(step)
            self.units.append(text)
        self.units.append("Init ==" + bulleted("/\\", self.initial))
        self.units.append("Next ==" + bulleted("\\/", [a.taken(scope) for a in self.actions]))
        conjuncts = ["Init", "[][Next]_vars"]
        if self.is_live:
            fair = [a for a in [*self.actions, Action("Next")] if scope.chance(0.55)]
            conjuncts += [fairness(scope, step, self.variables) for step in fair[:5]]
            if scope.chance(0.15):
                conjuncts.append(f"<>{over_states(scope, self.variables, 1)}")
        if self.is_live or scope.chance(0.5):
            self.configure("SPECIFICATION", bulleted("/\\", conjuncts))
        else:
            self.config.append("INIT Init NEXT Next")

    def rarely_false(self) -> str:
        """A predicate that holds in the initial states, if their values are known."""
        scope = self.scope
        parts = scope.random.sample(self.moved, min(len(self.moved), scope.random.randint(1, 3)))
        parts += [condition(scope, self.variables), expression(scope, BOOL)]
        return "~(" + " /\\ ".join(parts) + ")"

    def define_safety(self) -> None:
        scope = self.scope
        rate = 0.15 if self.is_live else 1
        variable = scope.random.choice(self.variables)
        if scope.chance(0.5):
            types = [f"{v.text} \\in {v.sort.domain()}" for v in self.variables]
            self.configure("INVARIANT", bulleted("/\\", types))
        if scope.chance(0.55 * rate):
            self.configure("INVARIANT", self.rarely_false())
        if scope.chance(0.08 * rate):
            self.configure("PROPERTY", f"[]({self.rarely_false()})")
        if scope.chance(0.2 * rate):
            before = scope.word(self.rarely_false(), scope.random.choice(self.actions).taken(scope))
            after = f"{condition(scope, self.variables)}'"
            self.configure("PROPERTY", f"[][{before} \\/ {after}]_{variable.text}")
        if self.refined and scope.chance(0.4):
            self.configure("PROPERTY", self.refined[0])
        if scope.chance(0.2):
            self.configure("CONSTRAINT", self.rarely_false())
        if scope.chance(0.1):
            kept = f"{variable.text}' = {variable.text}"
            self.configure("ACTION_CONSTRAINT", f"{kept} \\/ {condition(scope, self.variables)}")
        if scope.chance(0.8 if self.is_live else 0.2):
            self.config.append("CHECK_DEADLOCK FALSE")


def files_of(seed: int) -> dict[str, str]:
    """The text of each file of a model, whose root is Spec.tla."""
    return Writer(seed).write()
