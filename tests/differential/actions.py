"""Random actions that give each of some variables a next value."""

from dataclasses import dataclass

from expressions import comparison, definition, elements, expression, is_indexed, selector, updated
from scope import Name, Scope
from sorts import BOOL, DIGIT, Sort, scalar


@dataclass(frozen=True)
class Action:
    name: str
    parameter: Sort | None = None

    def over(self, scope: Scope, quantifier: str, template: str = "{}") -> str:
        """`template` around a call, with the quantifier that its parameter needs."""
        if self.parameter is None:
            return template.format(self.name)
        name, _ = scope.bind(self.parameter)
        call = template.format(f"{self.name}({name})")
        return f"({quantifier} {name} \\in {self.parameter.domain()} : {call})"

    def taken(self, scope: Scope) -> str:
        return self.over(scope, "\\E")


def vector(variables: list[Name]) -> str:
    return f"<<{', '.join(variable.text for variable in variables)}>>"


def condition(scope: Scope, variables: list[Name]) -> str:
    """A predicate that mentions a variable."""
    variable = scope.random.choice(variables)
    return comparison(scope.at_depth(scope.random.randrange(2)), variable.sort, variable.text)


def next_value(scope: Scope, variable: Name) -> str:
    """Often a small change, which makes for deeper graphs than an arbitrary value does."""
    old, sort = variable.text, variable.sort
    if scope.chance(0.4):
        return expression(scope, sort)
    if is_indexed(sort):
        return updated(scope.at_depth(1), sort, old)
    if not sort.parts:
        return {"digit": f"({old} ++ 1)", "bool": f"(~{old})"}.get(
            sort.kind, expression(scope, sort)
        )
    item = expression(scope.at_depth(1), sort.parts[0])
    if sort.kind == "set":
        return scope.word(f"({old} \\cup {{{item}}})", f"({old} \\ {{{item}}})")
    if sort.kind == "seq":
        return f"Clip(<<{item}>> \\o {old})"
    return f"Cap({old} {scope.word('(+)', '(+)', '(-)')} SetToBag({{{item}}}))"


def stirred(scope: Scope, sort: Sort, old: str) -> tuple[list[str], str]:
    """Binders, and a change of `old` that depends on them. Repeating it reaches many values."""
    if sort.kind in ("record", "tuple"):
        path, part = selector(scope, sort)
        binders, value = stirred(scope, part, old + path)
        return binders, f"[{old} EXCEPT !{path} = {value}]"
    if sort == DIGIT:
        return [], f"({old} ++ 1)"
    item = sort.parts[0] if sort.parts else sort
    name, _ = scope.bind(item)
    binder = f"{name} \\in {item.domain()}"
    if sort.kind == "function":
        binders, value = stirred(scope, sort.parts[1], f"{old}[{name}]")
        return [binder, *binders], f"[{old} EXCEPT ![{name}] = {value}]"
    changes = {
        "set": f"({old} \\cup {{{name}}})",
        "seq": f"Clip(<<{name}>> \\o {old})",
        "bag": f"Cap({old} (+) SetToBag({{{name}}}))",
    }
    return [binder], changes.get(sort.kind, name)


def stirring(scope: Scope, variable: Name, variables: list[Name]) -> tuple[Action, str]:
    """An action that is often enabled and stirs one variable, and its text."""
    name = scope.fresh("Stir", BOOL).text
    binders, value = stirred(scope, variable.sort, variable.text)
    step = f"{variable.text}' = {value}"
    parts = [f"\\E {', '.join(binders)} : {step}" if binders else step]
    parts.append(f"UNCHANGED {vector([other for other in variables if other != variable])}")
    if scope.chance(0.6):
        parts.insert(0, f"{condition(scope, variables)} \\/ {condition(scope, variables)}")
    return Action(name), f"{name} ==" + bulleted("/\\", parts)


def assignment(scope: Scope, variable: Name) -> str:
    def plain(inner: Scope = scope) -> str:
        return f"{variable.text}' = {next_value(inner, variable)}"

    def bound() -> str:
        sort = scope.random.choice([*variable.sort.parts[-1:], scalar(scope.random)])
        name, inner = scope.bind(sort)
        pool = sort.domain() if sort.size() < 10 else elements(scope, sort)
        return f"(\\E {name} \\in {pool} : {plain(inner)})"

    def local() -> str:
        name, text = definition(scope, variable.sort)
        return f"(LET {text} IN {plain(scope.including(name))})"

    def guard() -> str:
        return expression(scope.at_depth(1), BOOL)

    kept = f"UNCHANGED {variable.text}"
    return scope.one_of(
        *[plain] * 4,
        *[bound] * 3,
        local,
        lambda: f"{variable.text}' \\in {elements(scope, variable.sort)}",
        lambda: f"Put({variable.text}, {next_value(scope, variable)})",
        lambda: f"({plain()} \\/ {scope.word(plain(), kept)})",
        lambda: f"(IF {guard()} THEN {plain()} ELSE {kept})",
        lambda: f"(CASE {guard()} -> {plain()} [] OTHER -> {plain()})",
        lambda: scope.word(f"[{plain()}]_{variable.text}", f"<<{plain()}>>_{variable.text}"),
    )


def conjuncts(scope: Scope, variables: list[Name], earlier: list[Action]) -> list[str]:
    changed = scope.random.sample(variables, min(len(variables), scope.random.choice([1, 1, 2, 3])))
    kept = [variable for variable in variables if variable not in changed]
    parts = []
    if scope.chance(0.6):
        parts.append(condition(scope, variables))
    if scope.chance(0.15):
        parts.append(f"({condition(scope, variables)} \\/ {expression(scope, BOOL)})")
    if earlier and scope.chance(0.15):
        parts.append(f"{scope.word('', '~')}ENABLED {scope.random.choice(earlier).taken(scope)}")
    if scope.chance(scope.risk):
        parts.append(f'Assert({condition(scope, variables)}, "failed")')
    for variable in changed:
        parts.append(assignment(scope, variable))
        if scope.chance(0.3):
            scope = scope.including(Name(f"({variable.text}')", variable.sort))
    if scope.chance(0.1):
        parts.append(comparison(scope.at_depth(0), changed[0].sort, f"({changed[0].text}')"))
    if kept and not scope.chance(scope.risk / 4):
        place = len(parts) if scope.chance(0.7) else 0
        parts.insert(place, f"UNCHANGED {vector(kept)}")
    return parts


def bulleted(bullet: str, parts: list[str]) -> str:
    return "".join(f"\n  {bullet} {part}" for part in parts)


def action(scope: Scope, variables: list[Name], earlier: list[Action]) -> tuple[Action, str]:
    """An action of at most one parameter, and its text."""
    head = name = scope.fresh("Act", BOOL).text
    parameter = scalar(scope.random) if scope.chance(0.6) else None
    if parameter:
        bound, scope = scope.bind(parameter)
        head += f"({bound})"
    body = bulleted("/\\", conjuncts(scope, variables, earlier))
    return Action(name, parameter), f"{head} =={body}"
