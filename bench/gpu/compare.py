#!/usr/bin/env python3
"""Assembles each benchmark kernel and its CUDA twin for sm_90, and prints a Markdown table.

Needs the CUDA toolkit, but no GPU. Exits with 1 if a target is missed, and 77 without the toolkit.
The innermost loops need nvdisasm on PATH.
"""

import argparse
import os
import re
import shutil
import statistics
import struct
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ARCH = 90
MOST_REGISTER_RATIO = 1.25
SKIPPED = 77
TOOL_PATH = os.environ["PATH"] + ":/usr/local/cuda/bin"


@dataclass
class Entry:
    registers: int
    spill_bytes: int
    generic_loads: int
    instructions: int
    innermost_loop: int | None


def run(*command: object) -> str:
    result = subprocess.run(
        [str(word) for word in command], capture_output=True, text=True, check=False
    )
    if result.returncode != 0:
        sys.exit(f"{command[0]} failed:\n{result.stderr}")
    return result.stdout + result.stderr


def sections_of(elf: bytes) -> dict[str, bytes]:
    (table,) = struct.unpack_from("<Q", elf, 0x28)
    row_bytes, rows, names_row = struct.unpack_from("<HHH", elf, 0x3A)
    headers = [struct.unpack_from("<I20xQQ", elf, table + row * row_bytes) for row in range(rows)]
    names = elf[headers[names_row][1] :]
    return {
        names[name:].split(b"\0", 1)[0].decode(): elf[start : start + size]
        for name, start, size in headers
    }


def count_instructions(code: bytes) -> int:
    """Each takes 16 bytes. The NOPs that pad a function do not count."""
    nop = b"\x18\x79"
    return sum(not code.startswith(nop, at) for at in range(0, len(code), 16))


def measure_innermost_loop(listing: str) -> int | None:
    """The instructions of the longest loop that holds no other, or None if there is no loop."""
    labels: dict[str, int] = {}
    loops = []
    count = 0
    for line in listing.splitlines():
        if label := re.match(r"(\.L\w+):", line):
            labels[label[1]] = count
        elif re.match(r"\s+/\*[0-9a-f]+\*/", line):
            count += 1
            branch = re.search(r"BRA.*`\((\.L\w+)\)", line)
            # Each function ends in a branch to itself.
            if branch and labels.get(branch[1], count) < count - 1:
                loops.append((labels[branch[1]], count))
    return max(
        (
            end - start
            for start, end in loops
            if not any(start < first and last <= end for first, last in loops)
        ),
        default=None,
    )


def disassemble(cubin: Path) -> dict[str, str]:
    nvdisasm = shutil.which("nvdisasm", path=TOOL_PATH)
    parts = re.split(
        r"^\.text\.(\S+):$", run(nvdisasm, "-c", cubin) if nvdisasm else "", flags=re.M
    )
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def functions_of(ptx: str) -> dict[str, str]:
    definition = r"^(?:\.\w+ )?\.(?:entry|func)\s+(?:\([^)]*\)\s*)?([\w$]+)\([^;{]*\{\n(.*?)^\}"
    return dict(re.findall(definition, ptx, re.MULTILINE | re.DOTALL))


def count_generic_loads(entry: str, functions: dict[str, str]) -> int:
    """In the entry and in all that it may call."""
    reached = [entry]
    for name in reached:
        words = set(re.findall(r"[\w$]+", functions[name]))
        reached += [other for other in functions if other in words and other not in reached]
    loads = [load for name in reached for load in re.findall(r"\sld(\.\S+)", functions[name])]
    return sum(not re.search(r"\.(global|shared|local|param|const)", load) for load in loads)


def assemble(ptxas: Path, ptx: Path) -> dict[str, Entry]:
    cubin = ptx.with_suffix(".cubin")
    log = run(ptxas, "-v", f"-arch=sm_{ARCH}", ptx, "-o", cubin)
    sections, functions = sections_of(cubin.read_bytes()), functions_of(ptx.read_text())
    listings = disassemble(cubin)
    entries = {}
    for part in log.split("Compiling entry function '")[1:]:
        name = part.split("'")[0]
        entries[name] = Entry(
            registers=int(re.findall(r"Used (\d+) registers", part)[0]),
            spill_bytes=sum(map(int, re.findall(r"(\d+) bytes spill stores", part))),
            generic_loads=count_generic_loads(name, functions),
            instructions=count_instructions(sections[f".text.{name}"]),
            innermost_loop=measure_innermost_loop(listings.get(name, "")),
        )
    return entries


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kcc", default="kcc", help="the compiler to measure")
    kcc = parser.parse_args().kcc
    nvcc = shutil.which("nvcc", path=TOOL_PATH)
    if not nvcc:
        print("Skipped: the comparison needs the CUDA toolkit's nvcc and ptxas.")
        return SKIPPED
    ptxas = Path(nvcc).resolve().with_name("ptxas")

    print("| Kernel | Registers | Twin's | Ratio | Instructions | Twin's | Innermost loop", end="")
    print(" | Twin's | Spilled bytes | Generic loads | General entry's registers |")
    print("|---|" + "---:|" * 10)
    everyday = re.findall(r"^EVERYDAY_TWIN (\w+)", (HERE / "everyday_twins.cuh").read_text(), re.M)
    ratios, faults = [], 0
    with tempfile.TemporaryDirectory() as folder:
        ptx = Path(folder, "code.ptx")
        language = ["-std=c++20", "--expt-relaxed-constexpr"]
        run(nvcc, "-O3", *language, f"-arch=compute_{ARCH}", "-ptx", HERE / "twins.cu", "-o", ptx)
        for name, twin in sorted(assemble(ptxas, ptx).items()):
            source = (
                HERE.parent / ("wide/kernels" if name in everyday else "kernels") / f"{name}.cpp"
            )
            if not source.exists():  # kcc's code has another structure, so only runs compare.
                continue
            run(kcc, "-O3", f"--gpu-arch=sm_{ARCH}", "--emit=ptx", source, "-o", ptx)
            entries = assemble(ptxas, ptx)
            # The benchmarks' launches suit the fast entry, whose name is the longer one.
            general, ours = entries[min(entries, key=len)], entries[max(entries, key=len)]
            ratios.append(ours.registers / twin.registers)
            faults += ours.spill_bytes + ours.generic_loads
            print(
                f"| {name} | {ours.registers} | {twin.registers} | {ratios[-1]:.2f}"
                f" | {ours.instructions} | {twin.instructions}"
                f" | {ours.innermost_loop or '-'} | {twin.innermost_loop or '-'}"
                f" | {ours.spill_bytes} | {ours.generic_loads} | {general.registers} |"
            )
    mean = statistics.geometric_mean(ratios)
    print(f"| Geometric mean | | | {mean:.2f} | | | | | | | |")
    is_met = mean <= MOST_REGISTER_RATIO and faults == 0
    target = f"a mean of at most {MOST_REGISTER_RATIO}, no spills and no generic loads"
    print(f"\nThe target, {target}, is {'met' if is_met else 'MISSED'}.")
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
