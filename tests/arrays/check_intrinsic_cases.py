"""Fails, showing the lines to add, if an elemental row of intrinsics.toml has no test case."""

import re
import sys
import tomllib
from pathlib import Path

# C's names for what are overloads or operators in C++.
OVERLOADS = {"labs": "abs", "llabs": "abs", "cabs": "abs", "carg": "arg"}
OPERATORS = {"__muldc3", "__divdc3"}


def case(name: str, signature: str) -> str:
    arguments = []
    for position, kind in enumerate(re.findall(r"\w+", signature)[1:]):
        by_kind = {"T": f"X[{position}]", "C": "Z", "double": "2.0"}
        arguments.append(by_kind.get(kind, f"N[{position}]"))
    name = OVERLOADS.get(name, name[1:] if signature.startswith("C(") else name)
    return f"CASE({name}, {', '.join(arguments)})"


def main(table: str, cases: str) -> int:
    lines = []
    for group in tomllib.loads(Path(table).read_text())["group"]:
        for row in ({**group, **own} for own in group["rows"]):
            if row["kind"] == "elemental" and row["name"] not in OPERATORS:
                lines.append(case(row["name"], row["type"]))
    present = Path(cases).read_text().splitlines()
    missing = [line for line in lines if line not in present]
    print(*missing, sep="\n")
    return 1 if missing or not lines else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
