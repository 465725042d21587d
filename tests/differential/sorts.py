"""The types of generated expressions. Each is finite, which keeps every model finite."""

from dataclasses import dataclass
from math import prod
from random import Random

FIELDS = ("val", "aux", "tag")
COLOURS = ('"red"', '"green"', '"blue"')
NODES = ("n1", "n2", "n3")


@dataclass(frozen=True)
class Sort:
    """A function's parts are its key and value; a record's or tuple's are its fields."""

    kind: str
    parts: tuple["Sort", ...] = ()

    def size(self) -> int:
        sizes = [part.size() for part in self.parts]
        match self.kind:
            case "set":
                return 1 << sizes[0]
            case "seq":
                return 1 + sizes[0] + sizes[0] * sizes[0]
            case "bag":
                return prod([3] * sizes[0])
            case "function":
                return prod([sizes[1]] * sizes[0])
            case "record" | "tuple":
                return prod(sizes)
        return {"bool": 2, "digit": 4, "colour": 3, "node": 3}[self.kind]

    def domain(self) -> str:
        """The set of all its values."""
        sets = [part.domain() for part in self.parts]
        match self.kind:
            case "set":
                return f"(SUBSET {sets[0]})"
            case "seq":
                length = f"len{self.height()}"
                return f"(UNION {{[1..{length} -> {sets[0]}] : {length} \\in 0..2}})"
            case "bag":
                keys = f"keys{self.height()}"
                return f"(UNION {{[{keys} -> 1..2] : {keys} \\in SUBSET {sets[0]}}})"
            case "function":
                return f"[{sets[0]} -> {sets[1]}]"
            case "record":
                return record(sets, ":")
            case "tuple":
                return "(" + " \\X ".join(sets) + ")"
        return {"bool": "BOOLEAN", "digit": "Digits", "colour": "Colours", "node": "Nodes"}[
            self.kind
        ]

    def height(self) -> int:
        return 1 + max((part.height() for part in self.parts), default=0)

    def has_nodes(self) -> bool:
        return self.kind == "node" or any(part.has_nodes() for part in self.parts)


BOOL, DIGIT, COLOUR, NODE = Sort("bool"), Sort("digit"), Sort("colour"), Sort("node")


def set_of(element: Sort) -> Sort:
    return Sort("set", (element,))


def seq_of(element: Sort) -> Sort:
    return Sort("seq", (element,))


def record(values: list[str], arrow: str = "|->") -> str:
    fields = (f"{FIELDS[index]} {arrow} {value}" for index, value in enumerate(values))
    return "[" + ", ".join(fields) + "]"


def scalar(random: Random) -> Sort:
    return random.choice([DIGIT, DIGIT, DIGIT, BOOL, COLOUR, NODE, NODE])


def random_sort(random: Random, most: int) -> Sort:
    """A sort with at most `most` values, which must be 2 or more."""

    def draw(height: int) -> Sort:
        kind = random.choice(
            ["set", "set", "seq", "function", "function", "record", "tuple", "bag"]
        )
        if height == 1 or random.random() < 0.3:
            return scalar(random)
        if kind == "function":
            return Sort(kind, (scalar(random), draw(height - 1)))
        count = {"record": random.randint(1, 3), "tuple": 2}.get(kind, 1)
        parts = tuple(draw(height - 1) for _ in range(count))
        return Sort(kind, parts) if all(part.size() <= 64 for part in parts) else parts[0]

    while (sort := draw(3)).size() > most:
        pass
    return sort
