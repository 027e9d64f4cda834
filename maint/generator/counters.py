"""Counter tables, as runtime/shared.counters explains them."""

import shlex
from dataclasses import dataclass, field, replace
from pathlib import Path
from string import Template

from .source import Line, read_lines

STORED_KINDS = {"sum", "min", "max", "histogram", "shapes", "top"}
COMPUTED_KINDS = {"formula", "ratio", "unaligned", "alignment"}
TALLY_WORDS = 3


@dataclass(frozen=True)
class Row:
    member: str  # of the group's struct; "-" if the row has none
    kind: str
    name: str
    unit: str
    argument: str
    description: str

    @property
    def member_type(self) -> tuple[str, int]:
        """The C type, and its size in words."""
        if self.kind == "shapes":
            return "struct shapes", TALLY_WORDS
        if self.kind in ("histogram", "top"):
            return "struct tally", TALLY_WORDS
        if self.kind in ("min", "max") and self.argument:
            return "struct owned", 2
        return "uint64_t", 1

    def filled(self, variables: dict[str, str]) -> "Row":
        def fill(text: str) -> str:
            return Template(text).substitute(variables)

        return replace(
            self,
            name=fill(self.name),
            argument=fill(self.argument),
            description=fill(self.description),
        )


@dataclass
class Group:
    """Counters that are allocated together. It may have one instance for each direction."""

    name: str
    index: int
    instances: list[dict[str, str]]
    rows: list[Row] = field(default_factory=list)

    def members(self) -> dict[str, tuple[str, int]]:
        """Each member's C type and first word."""
        members: dict[str, tuple[str, int]] = {}
        word = 0
        for row in self.rows:
            if row.member != "-" and row.member not in members:
                c_type, words = row.member_type
                members[row.member] = c_type, word
                word += words
        return members

    @property
    def end(self) -> int:
        return self.index + (len(self.instances) if self.members() else 0)


@dataclass
class Module:
    label: str
    prefix: str
    layer: str
    variables: dict[str, str]
    groups: list[Group] = field(default_factory=list)
    hidden: set[str] = field(default_factory=set)

    def placed_rows(self) -> list[tuple[Row, Group, int]]:
        """Every row of every instance, with its group and that instance's index."""
        return [
            (row.filled({**instance, **self.variables}), group, group.index + number)
            for group in self.groups
            for number, instance in enumerate(group.instances)
            for row in group.rows
        ]

    def rows(self) -> list[Row]:
        """One row for each name: the stored ones, then those computed from them."""
        first: dict[str, Row] = {}
        for row, _, _ in self.placed_rows():
            if row.kind != "state":
                first.setdefault(row.name, row)
        rows = [replace(row, argument=self.stored_terms(row, first)) for row in first.values()]
        return sorted(rows, key=lambda row: row.kind in COMPUTED_KINDS)

    def stored_terms(self, row: Row, rows: dict[str, Row]) -> str:
        """A formula may name other formulas here, but in the log only stored rows."""
        if row.kind != "formula":
            return row.argument
        terms = (
            self.stored_terms(rows[term], rows)
            if term in rows and rows[term].kind == "formula"
            else term
            for term in row.argument.split()
        )
        return " ".join(terms)


@dataclass
class Tables:
    shared: dict[str, Group] = field(default_factory=dict)
    groups: list[Group] = field(default_factory=list)
    modules: list[Module] = field(default_factory=list)

    def next_index(self) -> int:
        own = self.modules[-1].groups if self.modules else []
        return max((group.end for group in [*self.shared.values(), *own]), default=0)


DIRECTIONS = [
    {"OP": "READ", "DONE": "READ", "op": "read", "done": "read", "VERB": "GET", "verb": "get"},
    {
        "OP": "WRITE",
        "DONE": "WRITTEN",
        "op": "write",
        "done": "written",
        "VERB": "PUT",
        "verb": "put",
    },
]


def parse_row(line: Line) -> Row:
    words = shlex.split(line.text)
    if len(words) == 3 and words[1] == "state":
        return Row(words[0], "state", "", "", "", words[2])
    if len(words) < 5 or words[1] not in STORED_KINDS | COMPUTED_KINDS:
        raise line.error("expected: MEMBER KIND NAME UNIT [ARGUMENT...] DESCRIPTION")
    member, kind, name, unit, *argument, description = words
    return Row(member, kind, name, unit, " ".join(argument), description)


def add_group(tables: Tables, words: list[str]) -> None:
    instances = DIRECTIONS if words[1:] == ["by-direction"] else [{}]
    group = Group(words[0], tables.next_index(), instances)
    tables.groups.append(group)
    if tables.modules:
        tables.modules[-1].groups.append(group)
    else:
        tables.shared[group.name] = group


def copy_module(tables: Tables, line: Line, words: list[str]) -> None:
    """`like LABEL [without GROUP...]`"""
    model = next((module for module in tables.modules if module.label == words[0]), None)
    if not model:
        raise line.error(f"no earlier module {words[0]}")
    module = tables.modules[-1]
    module.variables = {**model.variables, **module.variables}
    module.groups += [group for group in model.groups if group.name not in words[2:]]
    module.hidden |= model.hidden


def read_line(tables: Tables, line: Line) -> None:
    keyword, rest = line.split_keyword()
    words = shlex.split(rest)
    if keyword == "module":
        variables = dict(word.split("=") for word in words[3:])
        tables.modules.append(Module(words[0], words[1], words[2], variables))
    elif keyword == "use":
        if unknown := set(words) - set(tables.shared):
            raise line.error(f"no shared group {', '.join(unknown)}")
        tables.modules[-1].groups += [tables.shared[word] for word in words]
    elif keyword == "like":
        copy_module(tables, line, words)
    elif keyword == "hide":
        tables.modules[-1].hidden.update(words)
    elif keyword == "group":
        add_group(tables, words)
    else:
        tables.groups[-1].rows.append(parse_row(line))


def read_tables(paths: list[Path]) -> Tables:
    tables = Tables()
    for path in paths:
        for line in read_lines(path):
            read_line(tables, line)
    return tables
