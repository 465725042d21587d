"""Random fairness and temporal properties, of the forms that TLC takes."""

from actions import Action, condition
from scope import Name, Scope
from sorts import scalar


def fairness(scope: Scope, action: Action, variables: list[Name]) -> str:
    subscript = "vars" if scope.chance(0.8) else scope.random.choice(variables).text
    template = scope.word("WF", "SF") + "_" + subscript + "({})"
    if scope.chance(0.5):
        return action.over(scope, "\\A", template)
    return template.format(action.taken(scope))


def over_states(scope: Scope, variables: list[Name], depth: int) -> str:
    """Any nesting of temporal operators around state predicates."""
    if depth == 0:
        return condition(scope, variables)

    def part() -> str:
        return over_states(scope, variables, scope.random.randrange(depth))

    connective = scope.word("/\\", "\\/", "=>")
    return scope.one_of(
        lambda: f"({scope.word('[]', '<>', '[]<>', '<>[]', '~<>', '~[]')}{part()})",
        lambda: f"({part()} ~> {part()})",
        lambda: f"({part()} {connective} {scope.word('<>', '[]<>', '<>[]')}{part()})",
    )


def temporal_property(scope: Scope, variables: list[Name], actions: list[Action]) -> str:
    def state(inner: Scope = scope) -> str:
        return condition(inner, variables)

    def quantified() -> str:
        sort = scalar(scope.random)
        name, inner = scope.bind(sort)
        quantifier = scope.word("\\A", "\\E")
        return f"{quantifier} {name} \\in {sort.domain()} : {over_states(inner, variables, 1)}"

    step = scope.random.choice(actions).taken(scope)
    return scope.one_of(
        lambda: f"{scope.word('<>', '[]<>', '<>[]')}{state()}",
        lambda: f"{scope.word('<>', '[]<>')}({state()} \\/ {state()})",
        lambda: f"{state()} ~> {state()}",
        lambda: f"[]({state()} => []{state()})",
        lambda: scope.word(f"[]<><<{step}>>_vars", f"<>[][{step}]_vars"),
        lambda: f"[]<><<{step}>>_vars => []<>{state()}",
        lambda: f"(IF {state()} THEN <>{state()} ELSE []<>{state()})",
        lambda: fairness(scope, scope.random.choice(actions), variables),
        lambda: over_states(scope, variables, 3),
        lambda: over_states(scope, variables, 2),
        quantified,
    )
