"""Random state expressions of a given sort. Each can be an operand without more parentheses."""

from collections.abc import Callable
from dataclasses import replace

from scope import Name, Scope
from sorts import (
    BOOL,
    COLOUR,
    COLOURS,
    DIGIT,
    FIELDS,
    NODE,
    NODES,
    Sort,
    random_sort,
    record,
    scalar,
    seq_of,
    set_of,
)

DIV = "\\div"


def expression(scope: Scope, sort: Sort) -> str:
    if scope.depth <= 0 or scope.chance(0.15):
        return leaf(scope, sort)
    inner = scope.at_depth(scope.depth - 1)
    if sort.kind in BY_KIND and scope.chance(0.65):
        return BY_KIND[sort.kind](inner, sort)
    return of_any_sort(inner, sort)


def leaf(scope: Scope, sort: Sort) -> str:
    names = [name.text for name in scope.names if name.sort == sort and not name.parameters]
    if names and scope.chance(0.8):
        return scope.word(*names, names[-1])
    return literal(scope, sort)


def literal(scope: Scope, sort: Sort) -> str:
    def some(counts: list[int]) -> str:
        return ", ".join(literal(scope, sort.parts[0]) for _ in range(scope.random.choice(counts)))

    match sort.kind:
        case "bool":
            return scope.word("TRUE", "FALSE")
        case "digit":
            return str(scope.random.randrange(4))
        case "colour":
            return scope.word(*COLOURS)
        case "node" if scope.symmetric:
            return next(n.text for n in scope.names if n.sort == NODE and not n.parameters)
        case "node":
            return scope.word(*NODES)
        case "set":
            return "{" + some([0, 1, 2, 3]) + "}"
        case "seq":
            return f"<<{some([0, 1, 2])}>>"
        case "bag":
            return scope.word("EmptyBag", f"SetToBag({{{some([1, 2])}}})")
        case "function":
            key, _ = scope.bind(sort.parts[0])
            return f"[{key} \\in {sort.parts[0].domain()} |-> {literal(scope, sort.parts[1])}]"
    return assembled(sort, [literal(scope, part) for part in sort.parts])


def assembled(sort: Sort, fields: list[str]) -> str:
    return record(fields) if sort.kind == "record" else f"<<{', '.join(fields)}>>"


def nearby_sort(scope: Scope, most: int = 300) -> Sort:
    """Usually one that some name has, so that expressions depend on the state."""
    sorts = [name.sort for name in scope.names if name.sort.size() <= most]
    if sorts and scope.chance(0.75):
        return scope.random.choice(sorts)
    return random_sort(scope.random, min(most, 40))


def selector(scope: Scope, sort: Sort) -> tuple[str, Sort]:
    """A way into a function, record or tuple, and the sort that it leads to."""
    if sort.kind == "function":
        return f"[{expression(scope, sort.parts[0])}]", sort.parts[1]
    index = scope.random.randrange(len(sort.parts))
    if sort.kind == "tuple":
        return f"[{index + 1}]", sort.parts[index]
    return scope.word(f".{FIELDS[index]}", f'["{FIELDS[index]}"]'), sort.parts[index]


def is_indexed(sort: Sort) -> bool:
    return sort.kind in ("function", "record", "tuple")


def updated(scope: Scope, sort: Sort, base: str) -> str:
    scope = replace(scope, names=tuple(name for name in scope.names if name.text != "@"))

    def clause() -> str:
        path, part = selector(scope, sort)
        while is_indexed(part) and scope.chance(0.5):
            step, part = selector(scope, part)
            path += step
        return f"!{path} = {expression(scope.including(Name('@', part)), part)}"

    return f"[{base} EXCEPT {', '.join(clause() for _ in range(scope.random.choice([1, 1, 2])))}]"


def extracted(scope: Scope, sort: Sort) -> str:
    """A part of a larger value."""
    wholes = [n.sort for n in scope.names if is_indexed(n.sort) and sort in n.sort.parts[-1:]]
    whole = scope.random.choice(wholes or [Sort("function", (scalar(scope.random), sort))])
    while (way := selector(scope, whole))[1] != sort:
        pass
    return expression(scope, whole) + way[0]


def indexed(scope: Scope, sort: Sort) -> str:
    items = expression(scope, seq_of(sort))
    item = scope.word(f"Head({items})", f"{items}[1]", f"{items}[Len({items})]")
    return scope.guarded(f"{items} # <<>>", item, leaf(scope, sort))


def chosen(scope: Scope, sort: Sort) -> str:
    if not scope.may_choose(sort):
        return leaf(scope, sort)
    name, inner = scope.bind(sort)
    pool = sort.domain() if sort.size() < 20 and scope.chance(0.4) else elements(scope, sort)
    test = f"{name} \\in {pool} : {expression(inner, BOOL) if scope.chance(0.6) else 'TRUE'}"
    return scope.guarded(f"\\E {test}", f"(CHOOSE {test})", leaf(scope, sort))


def elements(scope: Scope, sort: Sort) -> str:
    return expression(scope, set_of(sort))


def cases(scope: Scope, sort: Sort) -> str:
    arms = [f"{expression(scope, BOOL)} -> {expression(scope, sort)}" for _ in range(2)]
    other = [] if scope.chance(scope.risk) else [f"OTHER -> {expression(scope, sort)}"]
    return f"(CASE {' [] '.join(arms + other)})"


def definition(scope: Scope, sort: Sort) -> tuple[Name, str]:
    """An operator of up to two parameters, and its text."""
    count = scope.random.randrange(3)
    parameters = [scope.fresh("p", nearby_sort(scope)) for _ in range(count)]
    name = replace(scope.fresh("Op", sort), parameters=tuple(p.sort for p in parameters))
    head = applied(name.text, [parameter.text for parameter in parameters])
    return name, f"{head} == {expression(scope.including(*parameters), sort)}"


def applied(operator: str, arguments: list[str]) -> str:
    return f"{operator}({', '.join(arguments)})" if arguments else operator


def called(scope: Scope, sort: Sort) -> str:
    operators = [name for name in scope.names if name.sort == sort and name.parameters]
    if not operators:
        return let(scope, sort)
    operator = scope.random.choice(operators)
    return applied(operator.text, [expression(scope, part) for part in operator.parameters])


def let(scope: Scope, sort: Sort) -> str:
    name, text = definition(scope, sort if scope.chance(0.5) else nearby_sort(scope))
    inner = scope.including(name)
    use = called if name.parameters and name.sort == sort else expression
    return f"(LET {text} IN {use(inner, sort)})"


def closure(scope: Scope, parameters: list[Sort], sort: Sort) -> str:
    names = [scope.fresh("p", parameter) for parameter in parameters]
    body = expression(scope.including(*names), sort)
    return f"LAMBDA {', '.join(name.text for name in names)} : {body}"


def folded(scope: Scope, sort: Sort) -> str:
    item = scalar(scope.random)
    step = closure(scope, [sort, item], sort)
    return f"Fold({step}, {leaf(scope, sort)}, {expression(scope, seq_of(item))})"


def of_any_sort(scope: Scope, sort: Sort) -> str:
    def same() -> str:
        return expression(scope, sort)

    return scope.one_of(
        lambda: f"(IF {expression(scope, BOOL)} THEN {same()} ELSE {same()})",
        lambda: f"Twice({closure(scope, [sort], sort)}, {same()})",
        *(
            (lambda form=form: form(scope, sort))
            for form in (cases, let, called, called, chosen, extracted, extracted, indexed, folded)
        ),
    )


def number(scope: Scope) -> str:
    """An integer that need not be a digit."""

    def digit() -> str:
        return expression(scope, DIGIT)

    item = scalar(scope.random)
    bag = Sort("bag", (item,))
    divisor = digit() if scope.chance(scope.risk) else f"({digit()} + 1)"
    return scope.one_of(
        lambda: f"({digit()} {scope.word('+', '-', '*')} {digit()})",
        lambda: f"({digit()} + {scope.word('1', 'K')})",
        lambda: f"(({digit()} - 2) {scope.word(DIV, '%')} {divisor})",
        lambda: f"(-{digit()})",
        lambda: f"(2 ^ {digit()})",
        lambda: f"Cardinality({elements(scope, nearby_sort(scope))})",
        lambda: f"Len({expression(scope, scope.random.choice([seq_of(item), COLOUR]))})",
        lambda: f"Total({elements(scope, DIGIT)})",
        lambda: f"BagCardinality({expression(scope, bag)})",
        lambda: f"CopiesIn({expression(scope, item)}, {expression(scope, bag)})",
    )


def digits(scope: Scope, sort: Sort) -> str:
    if scope.chance(0.3):
        return f"({expression(scope, sort)} ++ {expression(scope, sort)})"
    return f"({number(scope)} % 4)"


def quantified(scope: Scope) -> str:
    first, second = scope.fresh("b", nearby_sort(scope, 64)), scope.fresh("b", scalar(scope.random))
    pool = elements(scope, first.sort)
    pairs = elements(scope, Sort("tuple", (first.sort, second.sort)))
    binders, names = scope.random.choice(
        [
            (f"{first.text} \\in {pool}", [first]),
            (f"{second.text} \\in {second.sort.domain()}", [second]),
            (
                f"{first.text} \\in {pool}, {second.text} \\in {second.sort.domain()}",
                [first, second],
            ),
            (f"<<{first.text}, {second.text}>> \\in {pairs}", [first, second]),
        ]
    )
    quantifier = scope.word("\\A", "\\E")
    return f"({quantifier} {binders} : {expression(scope.including(*names), BOOL)})"


def comparison(scope: Scope, sort: Sort, value: str) -> str:
    """A test of `value`."""
    relations = ["=", "#", "/="] + {
        "digit": ["<", "<=", ">", ">="],
        "set": ["\\subseteq"] * 2,
        "bag": ["\\sqsubseteq"] * 2,
    }.get(sort.kind, [])
    if is_indexed(sort) and scope.chance(0.6):
        path, part = selector(scope, sort)
        return comparison(scope, part, value + path)
    if sort.kind == "set" and scope.chance(0.4):
        return f"({expression(scope, sort.parts[0])} \\in {value})"
    if scope.chance(0.2):
        membership = scope.word("\\in", "\\notin")
        return f"({value} {membership} {elements(scope, sort)})"
    other = expression(scope, sort)
    return f"({value} {scope.word(*relations)} {literal(scope, sort) if other == value else other})"


def booleans(scope: Scope, sort: Sort) -> str:
    other = nearby_sort(scope)
    item = scalar(scope.random)
    connective = scope.word("/\\", "\\/", "=>", "<=>")
    wide = scope.word("Nat", "Int", "(Nat \\ {0})", "(1..2)")
    return scope.one_of(
        lambda: f"({expression(scope, sort)} {connective} {expression(scope, sort)})",
        lambda: f"(~{expression(scope, sort)})",
        lambda: quantified(scope),
        lambda: comparison(scope, other, expression(scope, other)),
        lambda: comparison(scope, other, leaf(scope, other)),
        lambda: f"({number(scope)} {scope.word('<', '>=', '=')} {number(scope)})",
        lambda: f"({number(scope)} \\in {wide})",
        lambda: f"({expression(scope, seq_of(item))} \\in Seq({elements(scope, item)}))",
        lambda: f"({expression(scope, other)} \\in {other.domain()})",
        lambda: f"(Nil {scope.word('=', '#')} {expression(scope, other)})",
        lambda: f'(({expression(scope, COLOUR)} \\o "ish") # "redish")',
        lambda: f'(ToString({expression(scope, DIGIT)}) = "1")',
    )


def sets(scope: Scope, sort: Sort) -> str:
    item = sort.parts[0]
    source = nearby_sort(scope, 64)
    name, inner = scope.bind(item)
    origin, mapping = scope.bind(source)
    operator = scope.word("\\cup", "\\union", "\\cap", "\\")
    forms: list[Callable[[], str]] = [
        lambda: f"({expression(scope, sort)} {operator} {expression(scope, sort)})",
        lambda: f"({leaf(scope, sort)} \\cup {{{expression(scope, item)}}})",
        lambda: f"{{{expression(scope, item)}, {expression(scope, item)}}}",
        lambda: f"{{{name} \\in {expression(scope, sort)} : {expression(inner, BOOL)}}}",
        lambda: f"{{{expression(mapping, item)} : {origin} \\in {elements(scope, source)}}}",
        lambda: (
            f"(UNION {{{expression(mapping, sort)} : {origin} \\in {elements(scope, source)}}})"
        ),
        lambda: f"Image({expression(scope, seq_of(item))})",
        lambda: f"BagToSet({expression(scope, Sort('bag', (item,)))})",
    ]
    if item.size() <= 64:
        forms += [item.domain] + [lambda: constructed_set(scope, item)] * 3
    return scope.one_of(*forms)


def constructed_set(scope: Scope, item: Sort) -> str:
    pools = [elements(scope, part) for part in item.parts]
    match item.kind:
        case "digit":
            return f"({expression(scope, item)}..{expression(scope, item)})"
        case "set":
            return f"(SUBSET {pools[0]})"
        case "record":
            return record(pools, ":")
        case "tuple":
            return f"({pools[0]} \\X {pools[1]})"
        case "function":
            return f"[{item.parts[0].domain()} -> {pools[1]}]"
    return f"(DOMAIN {expression(scope, Sort('bag', (item,)))})"


def sequences(scope: Scope, sort: Sort) -> str:
    item = sort.parts[0]
    base = expression(scope, sort)
    forms: list[Callable[[], str]] = [
        lambda: f"Clip(Append({base}, {expression(scope, item)}))",
        lambda: f"Clip(<<{expression(scope, item)}>> \\o {base})",
        lambda: f"Clip({base} \\o {expression(scope, sort)})",
        lambda: scope.guarded(f"Len({base}) > 0", f"Tail({base})", leaf(scope, sort)),
        lambda: f"SelectSeq({base}, {closure(scope, [item], BOOL)})",
        lambda: f"MapSeq({closure(scope, [item], item)}, {base})",
        lambda: f"Backwards({base})",
        lambda: f"[{base} EXCEPT ![{scope.word('1', '2')}] = {literal(scope, item)}]",
    ]
    if item == DIGIT:
        forms.append(lambda: f"SortSeq({base}, LAMBDA left, right : left < right)")
    return scope.one_of(*forms)


def bags(scope: Scope, sort: Sort) -> str:
    item = sort.parts[0]
    base = expression(scope, sort)
    return scope.one_of(
        lambda: f"Cap({base} (+) SetToBag({{{expression(scope, item)}}}))",
        lambda: f"Cap({base} (+) {expression(scope, sort)})",
        lambda: f"({base} (-) SetToBag({elements(scope, item)}))",
        lambda: f"Cap(BagOfAll({closure(scope, [item], item)}, {base}))",
        lambda: f"Cap(BagUnion({{{base}, {expression(scope, sort)}}}))",
    )


def functions(scope: Scope, sort: Sort) -> str:
    key, value = sort.parts
    name, inner = scope.bind(key)
    base = expression(scope, sort)
    return scope.one_of(
        lambda: updated(scope, sort, base),
        lambda: updated(scope, sort, base),
        lambda: f"[{name} \\in {key.domain()} |-> {expression(inner, value)}]",
        lambda: f"(({expression(scope, key)} :> {expression(scope, value)}) @@ {base})",
        lambda: f"([{name} \\in {elements(scope, key)} |-> {expression(inner, value)}] @@ {base})",
    )


def products(scope: Scope, sort: Sort) -> str:
    if scope.chance(0.5):
        return updated(scope, sort, expression(scope, sort))
    return assembled(sort, [expression(scope, part) for part in sort.parts])


BY_KIND: dict[str, Callable[[Scope, Sort], str]] = {
    "bool": booleans,
    "digit": digits,
    "set": sets,
    "seq": sequences,
    "bag": bags,
    "function": functions,
    "record": products,
    "tuple": products,
}
