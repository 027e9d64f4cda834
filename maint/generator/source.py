"""Reading the generator's input files."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path


class InputError(Exception):
    """A mistake in a spec or a counter table."""


@dataclass(frozen=True)
class Line:
    text: str
    place: str

    def error(self, message: str) -> InputError:
        return InputError(f"{self.place}: {message}")

    def split_keyword(self) -> tuple[str, str]:
        keyword, _, rest = self.text.partition(" ")
        return keyword, rest.strip()


def read_lines(path: Path) -> Iterator[Line]:
    """Yields the lines that say something. A backslash at the end continues a line."""
    pending = ""
    for number, raw in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        text = pending + raw.strip()
        pending = text[:-1] if text.endswith("\\") else ""
        if text and not pending and not text.startswith("#"):
            yield Line(text, f"{path}:{number}")


def banner(sources: list[Path]) -> str:
    return f"/* Generated from {', '.join(source.name for source in sources)}. Do not edit. */\n"
