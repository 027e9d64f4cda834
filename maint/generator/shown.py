"""How a trace shows each argument: the `show` lines of a spec."""

import re
from dataclasses import dataclass

from .source import Line

# The letters of enum value_kind.
LETTERS = {
    "signed": "s",
    "unsigned": "u",
    "octal": "o",
    "real": "r",
    "pointer": "p",
    "named": "n",
    "handle": "h",
    "text": "t",
    "list": "l",
}
WITH_TABLE = {"named", "handle"}
MAX_VALUES = 19
SHOW = re.compile(r"(?P<names>\S+) +(?P<way>\w+)(?: +(?P<table>\w+))?(?: *= *(?P<expression>.+))?")
UNSIGNED = re.compile(r"\b(unsigned|size_t|hsize_t|[ug]id_t|dev_t|uint\d+_t)\b")


@dataclass(frozen=True)
class Show:
    way: str
    table: str = ""
    expression: str = "@"  # @ stands for the parameter


@dataclass(frozen=True)
class Value:
    label: str  # as the signature has it
    table: str
    expression: str


def parse_show(line: Line, text: str) -> dict[str, Show]:
    match = SHOW.fullmatch(text)
    if not match or match["way"] not in {*LETTERS, "file", "hidden"}:
        raise line.error("expected: show NAME[,NAME...] WAY [TABLE] [= EXPRESSION]")
    if (match["way"] in WITH_TABLE) != bool(match["table"]):
        raise line.error("the ways named and handle need a table, and no other has one")
    show = Show(match["way"], match["table"] or "", match["expression"] or "@")
    return dict.fromkeys(match["names"].split(","), show)


def usual_way(c_type: str) -> str:
    if c_type == "const char *":
        return "text"
    if "*" in c_type or c_type == "va_list":
        return "pointer"
    if c_type in ("float", "double"):
        return "real"
    if c_type == "mode_t":
        return "octal"
    return "unsigned" if UNSIGNED.search(c_type) else "signed"


def value_of(name: str, c_type: str, show: Show) -> Value:
    """`c_type` is empty for a value that is no parameter."""
    way = usual_way(c_type) if show.way == "file" else show.way
    letter = LETTERS[way].upper() if show.way == "file" else LETTERS[way]
    expression = show.expression.replace("@", name)
    cast = "real_value" if way == "real" else "(uint64_t)"
    return Value(letter + (":" if c_type else "+") + name, show.table, f"{cast}({expression})")


def values_of(typed_names: list[tuple[str, str]], shows: dict[str, Show]) -> list[Value]:
    """A rule for a name comes before one for a type. Values named +NAME come last."""
    values = []
    for name, c_type in typed_names:
        show = shows.get(name) or shows.get(c_type.replace(" ", "")) or Show(usual_way(c_type))
        if c_type == "void":
            values.append(Value(f"-:{name}", "", "0"))
        elif show.way != "hidden":
            values.append(value_of(name, c_type, show))
    added = ((name[1:], show) for name, show in shows.items() if name.startswith("+"))
    return values + [value_of(name, "", show) for name, show in added if show.way != "hidden"]
