#!/usr/bin/env python3
"""Times kcc's compiles against nvcc's and Clang's, and as a file's kernels grow in number."""

import argparse
import os
import re
import shlex
import shutil
import statistics
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
HEADERS = HERE.parent.parent / "runtime/include"
KERNEL_COUNTS = (20, 110, 200)
EXAMPLES = ("heat", "histogram", "matmul", "nbody", "raytracer", "scan")
INCLUDE = re.compile(r"^#include .*\n", re.MULTILINE)

Command = list[str]


@dataclass
class Cost:
    wall: float
    cpu: float
    mebibytes: float


def measure(command: Command) -> Cost:
    """CPU time covers all of the command's processes, and memory is that of the largest."""
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    wall = time.perf_counter() - start
    if status != 0:
        sys.exit(f"failed: {shlex.join(command)}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def medians(commands: dict[str, Command], rounds: int, scratch: Path) -> dict[str, Cost]:
    """Runs the commands in turns, so that a change in the machine's speed meets them all."""
    runs: dict[str, list[Cost]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            runs[name].append(measure([*command, "-o", str(scratch / "out.o")]))
    return {
        name: Cost(
            statistics.median(cost.wall for cost in costs),
            statistics.median(cost.cpu for cost in costs),
            statistics.median(cost.mebibytes for cost in costs),
        )
        for name, costs in runs.items()
    }


def print_table(headings: list[str], rows: list[list[str]]) -> None:
    print("| " + " | ".join(headings) + " |")
    print("|---" * len(headings) + "|")
    for row in rows:
        print("| " + " | ".join(row) + " |")
    print(flush=True)


def cells(cost: Cost) -> list[str]:
    return [f"{cost.wall:.2f}", f"{cost.cpu:.2f}", f"{cost.mebibytes:.0f}"]


def compare_compilers(kcc: str, rounds: int, scratch: Path) -> None:
    commands = {}

    def add(program: str, flags: str, source: str | Path, *more: str) -> None:
        name = f"`{Path(program).name} {flags} -c {Path(source).name}`"
        commands[name] = [program, *flags.split(), "-c", str(HERE / source), *more]

    if nvcc := shutil.which("nvcc"):
        add(nvcc, "-O3 -arch=compute_90", "saxpy.cu")
        add(nvcc, "-O3 -arch=compute_90 -std=c++20", "saxpy.cu")
        add(nvcc, "-O3 -arch=compute_90", write_kernels(10, scratch, for_cuda=True))
    else:
        print("Skipped nvcc, which is not on PATH.\n")
    add("clang++-22", "-O3 -std=c++20 -DKCC_SERIAL", "saxpy.cpp", "-w", f"-isystem{HEADERS}")
    add(kcc, "-O3 -pthread", "saxpy.cpp")
    add(kcc, "-O3 -pthread", write_kernels(10, scratch))
    add(kcc, "-O3 -pthread --this-machine", write_kernels(10, scratch))
    add(kcc, "-O3", "arrays.cpp")

    costs = medians(commands, rounds, scratch)
    first = next(iter(costs.values()))
    print_table(
        ["Command", "Wall, s", "CPU, s", "Peak, MiB", "CPU, against the first"],
        [[name, *cells(cost), f"{cost.cpu / first.cpu:.2f}"] for name, cost in costs.items()],
    )


def write_kernels(count: int, scratch: Path, for_cuda: bool = False) -> Path:
    group = (HERE / ("five_kernels.cuh" if for_cuda else "five_kernels.inc")).read_text()
    source = scratch / f"kernels_{count}.{'cu' if for_cuda else 'cpp'}"
    with source.open("w") as out:
        out.write("#include <vector>\n" if for_cuda else "#include <kcc/kcc.hpp>\n")
        for seed in range(count // 5):
            out.write(f"namespace group_{seed} {{\nconstexpr int seed = {seed + 1};\n{group}}}\n")
    return source


def write_program(scratch: Path) -> Path:
    """Half of the everyday benchmarks and some examples in one file, with all of their host code."""
    root = HERE.parent.parent
    sources = sorted((root / "bench/wide/kernels").glob("*.cpp"))[::2]
    sources += [root / f"examples/{name}.cpp" for name in EXAMPLES]
    includes = {"#include <kcc/kcc.hpp>\n": None}
    parts: list[str] = []
    for source in sources:
        text = source.read_text().split("// clang-format on\n#else\n")[-1]
        if source.parent.name == "kernels":
            text = text.removesuffix("#endif\n")
        text = text.replace('"../wide.hpp"', f'"{root}/bench/wide/wide.hpp"')
        includes |= dict.fromkeys(re.findall(INCLUDE, text))
        body = re.sub(INCLUDE, "", text).replace("int main(", "int run(")
        parts.append(f"namespace part_{len(parts)} {{\n{body}}}\n")
    program = scratch / "program.cpp"
    program.write_text("".join([*includes, *parts]))
    return program


def compare_program(kcc: str, rounds: int, scratch: Path) -> None:
    program = write_program(scratch)
    text = program.read_text()
    print(
        f"program.cpp has {len(text.splitlines())} lines and {text.count('[[kernel]]')} kernels.\n"
    )
    flags = ["-O3", "-pthread", "-w", "-c", str(program)]
    serial = ["clang++-22", "-std=c++20", "-DKCC_SERIAL", f"-isystem{HEADERS}"]
    commands = {
        "`clang++-22 -DKCC_SERIAL`": [*serial, *flags],
        "`kcc`": [kcc, *flags],
        "`kcc --this-machine`": [kcc, "--this-machine", *flags],
    }
    costs = medians(commands, rounds, scratch)
    first = next(iter(costs.values()))
    print_table(
        ["With `-O3 -pthread`", "Wall, s", "CPU, s", "Peak, MiB", "CPU, against the first"],
        [[name, *cells(cost), f"{cost.cpu / first.cpu:.2f}"] for name, cost in costs.items()],
    )


def measure_growth(kcc: str, rounds: int, scratch: Path) -> None:
    """Growth is linear if a further kernel costs the same at each size."""
    commands = {str(n): [kcc, "-O3", "-c", str(write_kernels(n, scratch))] for n in KERNEL_COUNTS}
    costs = list(medians(commands, rounds, scratch).values())
    rows = [[str(KERNEL_COUNTS[0]), *cells(costs[0]), "", ""]]
    for i in range(1, len(costs)):
        added = KERNEL_COUNTS[i] - KERNEL_COUNTS[i - 1]
        milliseconds = 1000 * (costs[i].cpu - costs[i - 1].cpu) / added
        mebibytes = (costs[i].mebibytes - costs[i - 1].mebibytes) / added
        rows.append(
            [str(KERNEL_COUNTS[i]), *cells(costs[i]), f"{milliseconds:.0f}", f"{mebibytes:.2f}"]
        )
    print_table(
        ["Kernels", "Wall, s", "CPU, s", "Peak, MiB", "CPU ms per added kernel", "MiB per added"],
        rows,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kcc", help="the compiler to time")
    parser.add_argument("--rounds", type=int, default=9, help="of the comparison; 0 skips it")
    parser.add_argument("--program-rounds", type=int, default=3, help="0 skips the large file")
    parser.add_argument("--growth-rounds", type=int, default=3, help="0 skips that table")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if args.rounds > 0:
            compare_compilers(args.kcc, args.rounds, Path(scratch))
        if args.program_rounds > 0:
            compare_program(args.kcc, args.program_rounds, Path(scratch))
        if args.growth_rounds > 0:
            measure_growth(args.kcc, args.growth_rounds, Path(scratch))


if __name__ == "__main__":
    main()
