"""Writes the counter tables as C structs, as the schema's text, and as a manual page."""

import json
import zlib

from .counters import Group, Module, Row, Tables


def group_struct(group: Group) -> str:
    members = "".join(f"    {c_type} {name};\n" for name, (c_type, _) in group.members().items())
    parameter, offset = ("", "")
    if len(group.instances) > 1:
        parameter, offset = ", enum direction direction", " + direction"
    index = f"GROUP_{group.name.upper()}"
    return f"""
enum {{ {index} = {group.index} }};

struct {group.name} {{
{members}}};

ALWAYS_INLINE struct {group.name} *{group.name}_of(struct target target{parameter})
{{
    return record_group(target, {index}{offset}, sizeof(struct {group.name}));
}}
"""


def header(tables: Tables) -> str:
    modules = "".join(f"    MODULE_{module.prefix},\n" for module in tables.modules)
    structs = "".join(group_struct(group) for group in tables.groups if group.members())
    return f"""#ifndef IOSONDE_GENERATED_COUNTERS_H
#define IOSONDE_GENERATED_COUNTERS_H

#include "runtime/groups.h"

enum module_id {{
{modules}    MODULE_COUNT
}};

/* For each module, the number of groups that one of its records refers to. */
extern const uint8_t module_group_counts[MODULE_COUNT];
{structs}
#endif
"""


def schema_lines(tables: Tables) -> list[list[str]]:
    lines = []
    for module in tables.modules:
        lines.append(["module", module.label, module.prefix, module.layer])
        for row in module.rows():
            hidden = row.name in module.hidden and not row.name.startswith(".")
            name = "." + row.name if hidden else row.name
            lines.append(["row", name, row.kind, row.unit, row.argument, row.description])
    for number, module in enumerate(tables.modules):
        names = [row.name for row in module.rows()]
        for row, group, index in module.placed_rows():
            if row.member != "-" and row.kind != "state":
                place = number, index, group.members()[row.member][1], names.index(row.name)
                lines.append(["field", *map(str, place)])
    return lines


def literal(lines: list[list[str]]) -> str:
    return "".join("\n    " + json.dumps("\t".join(line) + "\n") for line in lines)


def schema(tables: Tables) -> str:
    text = literal(schema_lines(tables))
    terse = literal([line[:5] for line in schema_lines(tables)])
    logged = "".join("\t".join(line) + "\n" for line in schema_lines(tables) if line[0] != "field")
    packed = ",".join(map(str, zlib.compress(logged.encode(), 9)))
    counts = ", ".join(str(max(group.end for group in module.groups)) for module in tables.modules)
    return f"""#include "common/log/builtin.h"

const char builtin_schema[] ={text};

const size_t builtin_schema_size = sizeof builtin_schema - 1;

const char builtin_terse_schema[] ={terse};

const unsigned char builtin_packed_schema[] = {{{packed}}};

const size_t builtin_packed_size = sizeof builtin_packed_schema;
const size_t builtin_logged_size = {len(logged.encode())};

const uint8_t module_group_counts[] = {{{counts}}};
"""


KEY_PLACEHOLDERS = {"size": "<range>", "errno": "<errno>", "time": "<n>"}


def printed_names(module: Module, row: Row) -> list[str]:
    if row.name in module.hidden and row.kind in ("histogram", "top"):
        return []
    if row.kind == "top":
        names = [f"{row.name}<1-4>_{row.name}", f"{row.name}<1-4>_COUNT", f"UNTALLIED_{row.name}"]
    elif row.kind == "shapes":
        parts = ("ACCESS", "LENGTH_D<1-5>", "STRIDE_D<1-5>", "COUNT")
        names = [*(f"ACCESS<1-4>_{part}" for part in parts), "UNTALLIED_ACCESS"]
    elif row.kind == "histogram":
        names = [row.name.replace("%", KEY_PLACEHOLDERS.get(row.argument, "<n>"))]
    else:
        names = [row.name, *([row.argument] if row.kind in ("min", "max") else [])]
    shown = (name for name in names if name and name[0] != "." and name not in module.hidden)
    return [f"`{module.prefix}_{name}`" for name in shown]


def manual(tables: Tables) -> str:
    parts = []
    for module in tables.modules:
        rows = ((printed_names(module, row), row.description) for row in module.rows())
        body = "".join(f"| {', '.join(names)} | {text} |\n" for names, text in rows if names)
        parts.append(f"## {module.label}\n\n| Counter | Meaning |\n|---|---|\n{body}")
    return "\n".join(parts)
