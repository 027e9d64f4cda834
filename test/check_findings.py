"""Asserts an expression about the findings in bad.json and good.json. See findings.t."""

import json
import sys
from pathlib import Path

RANK_FINDINGS = {"imbalance", "single-writer", "straggler"}


class Findings(dict):
    """By id. Reading them also checks what must hold of any job's."""

    def __init__(self, path):
        summary = json.loads(path.read_text(encoding="utf-8"))
        super().__init__((finding["id"], finding) for finding in summary["findings"])
        self.verdict, self.seconds = summary["verdict"], summary["job"]["seconds"]
        self.layer_seconds = {layer["layer"]: layer["seconds"] for layer in summary["layers"]}
        stakes = [finding["seconds"] for finding in self.values()]
        assert stakes == sorted(stakes, reverse=True)
        for finding in self.values():
            assert 0 < finding["seconds"] <= self.seconds
            assert finding["evidence"].endswith(".") and finding["advice"].endswith(".")
            assert "\\" not in finding["advice"], "the terminal would double it"
            assert 0 < len(finding["files"]) <= finding["file_count"]
            assert len(finding["ranks"]) <= finding["rank_count"]


def name(finding):
    return Path(finding["files"][0]).name


def main():
    bad, good = Findings(Path("bad.json")), Findings(Path("good.json"))
    names = {"bad": bad, "good": good, "it": next(iter(bad.values()), None)}
    names |= {"gain": bad.seconds - good.seconds, "name": name, "RANK_FINDINGS": RANK_FINDINGS}
    if not eval(f"({sys.argv[1]})", names):
        sys.exit(f"not so: {sys.argv[1]}\nbad: {bad}\ngood: {good}\ngain: {names['gain']}")


if __name__ == "__main__":
    main()
