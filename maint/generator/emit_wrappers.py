"""Writes a spec as plain C functions."""

from .spec import Function, Spec


def layer_of(spec: Spec) -> str:
    """LAYER_COUNT for the runtime's own specs, which have none."""
    return f"LAYER_{spec.settings.get('layer', 'count').upper()}"


class Wrapper:
    caller = "__builtin_return_address(0)"

    def __init__(self, spec: Spec, function: Function, slot: "int | str") -> None:
        self.spec, self.function, self.slot = spec, function, slot
        self.name = function.name
        self.returns = function.result.strip() != "void"
        self.passed = [parameter.name for parameter in function.all_parameters]
        self.inner = [str(parameter) for parameter in function.all_parameters]
        if function.takes_list:
            self.passed.append("arguments")
            self.inner.append("va_list arguments")

    def next_type(self) -> str:
        function = self.function
        parameters = [*map(str, function.parameters), "..."] if function.optional else self.inner
        return f"typedef {function.result}next_{self.name}({', '.join(parameters) or 'void'});\n"

    def missing(self) -> str:
        if not self.returns:
            return "return;"
        if "missing" in self.spec.settings:
            return f"return {self.spec.settings['missing']};"
        return f"return next_is_missing(), ({self.function.result})" + (
            "0;" if "*" in self.function.result else "-1;"
        )

    def overhear_own_call(self) -> list[str]:
        """`after_own` runs, outside any update, when the library has called its own function."""
        if not (hook := self.statement("after_own")):
            return []
        body = [self.keep(self.forward), *hook, *(self.finish or ["return;"])]
        return ["if (binding.is_own_call && copy) {", *(f"    {line}" for line in body), "}"]

    def find_next_in_copy(self) -> list[str]:
        library = f"{self.spec.name}_library"
        is_own = self.function.clause("own_if") or "binding.is_own_call"
        return [
            f"struct binding binding = library_bind(&{library}, &{library}_caller, {self.caller});",
            "struct library_copy *copy = binding.copy;",
            f"next_{self.name} *next = library_function(&{library}, copy, {self.slot});",
            "if (UNLIKELY(!next))",
            f"    {self.missing()}",
            *self.overhear_own_call(),
            f"if (UNLIKELY({is_own} || !copy))",
            f"    {self.leave_with(self.forward)}",
        ]

    def find_next(self) -> list[str]:
        if "copies" in self.spec.settings:
            return self.find_next_in_copy()
        found = f"next_function(&{self.spec.name}_functions, next_addresses, {self.slot})"
        if self.function.clause("stack") == "upper":
            found = f"lower_{self.name} ? (void *)lower_{self.name} : {found}"
        return [
            f"next_{self.name} *next = {found};",
            "if (UNLIKELY(!next))",
            f"    {self.missing()}",
        ]

    def keep(self, expression: str) -> str:
        return f"{self.function.result}result = {expression};" if self.returns else f"{expression};"

    def leave_with(self, expression: str) -> str:
        return f"return {expression};" if self.returns else f"{{ {expression}; return; }}"

    def error(self) -> str:
        if clause := self.function.clause("error"):
            return clause
        if not self.returns:
            return "0"
        failed = "!result" if "*" in self.function.result else "result < 0"
        return f"UNLIKELY({failed}) ? errno : 0"

    @property
    def forward(self) -> str:
        return f"next({', '.join(self.passed)})"

    @property
    def finish(self) -> list[str]:
        return ["return result;"] if self.returns else []

    def statement(self, clause: str) -> list[str]:
        text = self.function.clause(clause).replace("OWN_NAME", f'"{self.traced_name()}"')
        return [f"{text};"] if text else []

    @property
    def layer(self) -> str:
        return layer_of(self.spec)

    def traced_name(self) -> str:
        """`traced_prefix PMPI_ MPI_` gives both names of a function the second prefix."""
        old, _, new = self.spec.settings.get("traced_prefix", "").partition(" ")
        return new + self.name.removeprefix(old) if self.name.startswith(old) else self.name

    def signature_text(self) -> str:
        labels = (value.label for value in self.function.traced_values())
        return " ".join([self.traced_name(), *labels])

    def signature(self, tables: str) -> str:
        return f'SIGNATURE("{self.signature_text()}"{tables})'

    def event(self) -> str:
        """The signature and the values."""
        values = self.function.traced_values()
        tables = "".join(f", &{value.table}" for value in values if value.table)
        expressions = ", ".join(value.expression for value in values)
        return f"{self.signature(tables)}, VALUES({expressions})"

    def unmeasured_body(self) -> list[str]:
        body = [*self.statement("before"), self.keep(self.forward), *self.statement("after")]
        if "layer" not in self.spec.settings or self.function.clause("mode") == "untraced":
            return body
        condition = self.function.clause("traced_if") or "true"
        return [
            f"uint64_t began = trace_unmeasured_begin({self.layer});",
            *body,
            f"if (UNLIKELY(began) && ({condition}))",
            f"    trace_unmeasured_end({self.layer}, began, {self.event()});",
        ]

    def name_text(self) -> str:
        return f'"{self.traced_name()}", {len(self.traced_name())}'

    def enter(self, step: str) -> str:
        if step == "call":
            return f'CALL_ENTER_NAMED(call, "{self.traced_name()}");'
        return f"shared_call_enter(call, {self.name_text()});"

    def measured_body(self) -> list[str]:
        always = "true" if self.function.clause("mode") == "always" else "false"
        condition = self.function.clause("only_if") or "true"
        frame = self.function.clause("frame")
        step = "call" if frame in ("inline", "registers") else "shared_call"
        traced = "CALL_COPY(call)" if frame == "registers" else "call"
        return [
            "struct call frame, *call = &frame;",
            f"if (UNLIKELY(!({condition}) || !{step}_prepare(call, {self.layer}, {always})))",
            f"    {self.leave_with(self.forward)}",
            *self.statement("before"),
            self.enter(step),
            self.keep(self.forward),
            f"{step}_leave(call);",
            f"call->error = {self.error()};",
            *self.statement("after"),
            "if (call_is_traced(call))",
            f"    trace_call({traced}, {self.event()});",
            *(self.statement("end") or [f"{step}_end(call);"]),
        ]

    def shortcut_body(self) -> list[str]:
        return [
            f"if (!({self.function.clause('shortcut')}))",
            "    " + self.leave_with(f"full_{self.name}({', '.join(self.passed)})"),
            self.keep(self.forward),
            *self.statement("shortcut_after"),
        ]

    def variadic_body(self, callee: str) -> list[str]:
        optional = self.function.optional
        return [
            "va_list arguments;",
            f"va_start(arguments, {self.function.parameters[-1].name});",
            *([f"{optional} = va_arg(arguments, {optional.type.strip()});"] if optional else []),
            self.keep(f"{callee}({', '.join(self.passed)})"),
            "va_end(arguments);",
            *self.finish,
        ]

    def with_state(self, body: list[str]) -> list[str]:
        state = self.function.clause("state")
        declaration = [f"{state} kept;", f"{state} *state = &kept;"] if state else []
        is_used = any("state" in line for line in body)
        return [*(declaration if is_used else []), *body, *self.finish]

    def full_body(self) -> list[str]:
        is_unmeasured = self.function.clause("mode") in ("unmeasured", "untraced")
        return self.with_state(self.unmeasured_body() if is_unmeasured else self.measured_body())

    def definition(self, prefix: str, name: str, parameters: list[str], body: list[str]) -> str:
        head = f"{self.function.result}{name}({', '.join(parameters) or 'void'})"
        statements = "".join(f"    {line}\n" for line in body)
        return f"\n{prefix}{head}\n{{\n{statements}}}\n"

    def exported(self, parameters: list[str], body: list[str]) -> str:
        """Two specs may wrap one function. The `stack upper` one is exported, and its next function
        is the `stack lower` one. Either works without the other."""
        if self.function.clause("stack") == "lower":
            export = f"next_{self.name} wrap_{self.name} EXPORT_UNLESS_COVERED({self.name});\n"
            return self.definition("", f"lower_{self.name}", parameters, body) + export
        name = f"wrap_{self.name}"
        head = f"{self.function.result}{name}({', '.join(parameters) or 'void'})"
        return f"\n{head} EXPORT_AS({self.name});{self.definition('', name, parameters, body)}"

    def gated(self, body: list[str]) -> str:
        """For a layer that is `usually off`: once it is known to be, a call only jumps on. All
        names of a function share one body, so the name in the trace must come first."""
        shared, full = f"body_{self.traced_name()}", f"full_{self.name}"
        gate, text = f"&open_gates[{self.slot}]", ""
        if self.name == self.traced_name():
            parameters = [*self.inner, f"next_{self.name} *next"]
            text = self.definition("NEVER_INLINE ", shared, parameters, body)
        slow = [
            *self.find_next(),
            f"gate_open_if_off({gate}, next, {self.layer});",
            self.leave_with(f"{shared}({', '.join([*self.passed, 'next'])})"),
        ]
        fast = [
            f"next_{self.name} *next = __atomic_load_n({gate}, __ATOMIC_RELAXED);",
            self.leave_with(f"(LIKELY(next) ? next : {full})({', '.join(self.passed)})"),
        ]
        text += self.definition("static ", full, self.inner, slow)
        return text + self.exported(self.inner, fast)

    def text(self) -> str:
        """The exported function, after the inner ones that it needs."""
        function = self.function
        body = self.full_body()
        head = f"\n{self.next_type()}"
        if function.clause("stack") == "upper":
            head += f"next_{self.name} lower_{self.name} MAY_BE_LEFT_OUT;\n"
        if self.spec.settings.get("usually") == "off":
            return head + self.gated(body)
        parameters, inner, body = self.inner, "", [*self.find_next(), *body]
        if function.optional or function.takes_list:
            inner = self.definition("ALWAYS_INLINE ", f"full_{self.name}", parameters, body)
            parameters = [*map(str, function.parameters), "..."]
            body = self.variadic_body(f"full_{self.name}")
        elif function.clause("shortcut"):
            inner = self.definition("NEVER_INLINE ", f"full_{self.name}", parameters, body)
            body = [*self.find_next(), *self.with_state(self.shortcut_body())]
        return head + inner + self.exported(parameters, body)


class SharedWrapper(Wrapper):
    """One body for functions that differ only in name, as a family of types does."""

    caller = "return_address"

    def __init__(self, spec: Spec, functions: list[Function], first_slot: int) -> None:
        super().__init__(spec, functions[0], f"{first_slot} + family_member")
        self.members = [Wrapper(spec, function, 0) for function in functions]

    def signature(self, tables: str) -> str:
        return f"SIGNATURE_AT(&known[family_member], texts[family_member]{tables})"

    def name_text(self) -> str:
        sizes = "".join(f"\\{len(member.traced_name()):o}" for member in self.members)
        return f'texts[family_member], (size_t)"{sizes}"[family_member]'

    def text(self) -> str:
        texts = [member.signature_text() for member in self.members]
        rows = "".join(f'\n        "{text}",' for text in texts)
        body = [
            f"static const char texts[][{max(map(len, texts)) + 1}] = {{{rows}\n    }};",
            "static uint64_t known[COUNT_OF(texts)];",
            *self.find_next(),
            *self.full_body(),
        ]
        name = f"shared_{self.name}"
        parameters = [*self.inner, f"const void *{self.caller}", "unsigned family_member"]
        parts = ["\n", self.next_type(), self.definition("NEVER_INLINE ", name, parameters, body)]
        for number, member in enumerate(self.members):
            call = f"{name}({', '.join([*self.passed, member.caller, str(number)])})"
            entry = [self.leave_with(call)]
            parts.append(member.exported(self.inner, entry))
        return "".join(parts)


def sharing_groups(spec: Spec) -> list[list[Function]]:
    """With `bodies shared`, the functions that can have one body. It makes a large API small."""
    groups: dict[object, list[Function]] = {}
    for function in spec.functions:
        is_plain = not (function.optional or function.takes_list or function.clause("shortcut"))
        body = (id(function.kind), function.result, *function.parameters, *function.lets.items())
        may_share = is_plain and spec.settings.get("bodies") == "shared"
        groups.setdefault(body if may_share else id(function), []).append(function)
    return list(groups.values())


def table(spec: Spec) -> str:
    count = len(spec.functions)
    if anchor := spec.settings.get("copies"):
        return f'LIBRARY({spec.name}_library, "{anchor}", next_names, {count}, {layer_of(spec)});'
    is_libc = "true" if spec.settings.get("library") == "libc" else "false"
    gates = f", *open_gates[{count}]" if "usually" in spec.settings else ""
    return f"""static void *next_addresses[{count}]{gates};

FUNCTION_TABLE({spec.name}_functions, next_names, next_addresses, {is_libc});"""


def wrappers(spec: Spec) -> str:
    includes = "".join(f"#include {name}\n" for name in ['"runtime/wrapper.h"', *spec.includes])
    names, functions, slot = "", "", 0
    for group in sharing_groups(spec):
        wrapper = SharedWrapper(spec, group, slot) if group[1:] else Wrapper(spec, group[0], slot)
        names += "".join(f'\n    "{function.next_name}\\0"' for function in group)
        functions += wrapper.text()
        slot += len(group)
    return f"""{includes}
static const char next_names[] ={names};

{table(spec)}
{functions}"""
