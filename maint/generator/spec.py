"""Function specs, as doc/architecture.md explains them."""

import re
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from string import Template

from .shown import MAX_VALUES, Show, Value, parse_show, values_of
from .source import Line, read_lines

HOOKS = {"shortcut_after", "before", "after", "after_own", "end"}
CONDITIONS = {"only_if", "own_if", "traced_if"}
CLAUSES = {"frame", "shortcut", "state", "error", "mode", "stack", *CONDITIONS, *HOOKS}
PROTOTYPE = re.compile(
    r"(?P<result>[^(]+?[ *])(?P<names>[\w{},|]+)\((?P<parameters>[^()]*)\);(?P<lets>.*)"
)
DECLARATION = re.compile(r"(?P<type>.+?[ *])(?P<name>\w+)")


@dataclass(frozen=True)
class Parameter:
    type: str
    name: str

    def __str__(self) -> str:
        return self.type + self.name


@dataclass
class Kind:
    """How the wrappers of one kind of operation call its hooks."""

    clauses: dict[str, str] = field(default_factory=dict)
    lets: dict[str, str] = field(default_factory=dict)
    shows: dict[str, Show] = field(default_factory=dict)


@dataclass
class Function:
    name: str
    result: str
    parameters: list[Parameter]
    optional: Parameter | None  # the one argument that may follow, as open's mode does
    takes_list: bool  # any arguments may follow, and go to the next function as a va_list
    kind: Kind
    lets: dict[str, str]

    @property
    def all_parameters(self) -> list[Parameter]:
        return [*self.parameters, *([self.optional] if self.optional else [])]

    def clause(self, name: str) -> str:
        return self.with_roles(self.kind.clauses.get(name, ""))

    def traced_values(self) -> list[Value]:
        typed = [(parameter.name, parameter.type.strip()) for parameter in self.all_parameters]
        values = values_of([("result", self.result.strip()), *typed], self.kind.shows)
        return [replace(value, expression=self.with_roles(value.expression)) for value in values]

    def with_roles(self, text: str) -> str:
        """The text, with each role replaced by what stands for it in this function."""
        own = {parameter.name for parameter in self.all_parameters}
        values = {key: value for key, value in self.kind.lets.items() if key not in own}
        values.update(self.lets)

        def substitute(match: re.Match[str]) -> str:
            return f"({values[match[0]]})" if match[0] in values else match[0]

        return re.sub(r"(?<![\w.>])[a-z_]\w*\b(?!\()", substitute, text)

    @property
    def next_name(self) -> str:
        return self.lets.get("next", self.name)


@dataclass
class Spec:
    name: str
    settings: dict[str, str] = field(default_factory=dict)
    includes: list[str] = field(default_factory=list)
    families: list[list[dict[str, str]]] = field(default_factory=list)
    defaults: Kind = field(default_factory=Kind)  # what comes before the first kind
    kinds: dict[str, Kind] = field(default_factory=dict)
    functions: list[Function] = field(default_factory=list)


def expand_names(pattern: str) -> list[str]:
    """`a|b{,64}` is a, b and b64."""
    names: list[str] = []
    for alternative in pattern.split("|"):
        parts = re.split(r"\{(.*?)\}", alternative)
        choices = [part.split(",") if odd % 2 else [part] for odd, part in enumerate(parts)]
        names += map("".join, product(*choices))
    return names


def parse_lets(text: str) -> dict[str, str]:
    pairs = (part.split("=", 1) for part in text.split(";") if part.strip())
    return {name.strip(): value.strip() for name, value in pairs}


def parse_parameter(line: Line, text: str) -> Parameter:
    if not (match := DECLARATION.fullmatch(text.strip())):
        raise line.error(f"cannot read the parameter '{text}'")
    return Parameter(match["type"], match["name"])


def parse_functions(line: Line, text: str, kind: Kind) -> list[Function]:
    if not (match := PROTOTYPE.fullmatch(text)):
        raise line.error("expected a keyword or a prototype")
    fixed, dots, optional = match["parameters"].partition("...")
    texts = [part for part in fixed.split(",") if part.strip() not in ("", "void")]
    return [
        Function(
            name,
            match["result"],
            [parse_parameter(line, part) for part in texts],
            parse_parameter(line, optional) if optional else None,
            bool(dots) and not optional,
            kind,
            parse_lets(match["lets"]),
        )
        for name in expand_names(match["names"])
    ]


def family_members(spec: Spec, text: str) -> list[str]:
    """The line once for each member of the families whose variables it uses."""
    used = [family for family in spec.families if any(f"${{{key}}}" in text for key in family[0])]
    return [
        Template(text).substitute({key: value for part in member for key, value in part.items()})
        for member in product(*used)
    ]


def parse_family(text: str) -> list[dict[str, str]]:
    """`A, B = a1, b1 | a2, b2`. In a value, + stands for a comma."""
    keys, members = text.split("=", 1)
    names = [key.strip() for key in keys.split(",")]
    return [
        dict(zip(names, (value.strip().replace("+", ",") for value in member.split(","))))
        for member in members.split("|")
    ]


def start_kind(spec: Spec, line: Line, text: str) -> None:
    name, _, model = text.partition(" like ")
    if name in spec.kinds or (model and model not in spec.kinds):
        raise line.error("the kind exists already, or its model does not")
    source = spec.kinds.get(model, spec.defaults)
    spec.kinds[name] = Kind(dict(source.clauses), dict(source.lets), dict(source.shows))


def read_line(spec: Spec, line: Line) -> None:
    keyword, rest = line.split_keyword()
    kind = next(reversed(spec.kinds.values()), spec.defaults)
    if keyword in ("layer", "library", "copies", "bodies", "missing", "traced_prefix", "usually"):
        spec.settings[keyword] = rest
    elif keyword == "include":
        spec.includes.append(rest)
    elif keyword == "family":
        spec.families.append(parse_family(rest))
    elif keyword == "kind":
        start_kind(spec, line, rest)
    elif keyword == "let":
        kind.lets.update(parse_lets(rest))
    elif keyword == "show":
        kind.shows.update(parse_show(line, rest))
    elif keyword in CLAUSES:
        kind.clauses[keyword] = rest
    else:
        for text in family_members(spec, line.text):
            spec.functions += parse_functions(line, text, kind)
        if len(spec.functions[-1].traced_values()) > MAX_VALUES:
            raise line.error("it has too many values to trace: hide some")


def read_spec(path: Path) -> Spec:
    spec = Spec(path.stem)
    for line in read_lines(path):
        read_line(spec, line)
    return spec
