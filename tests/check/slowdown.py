#!/usr/bin/env python3
"""Times the benchmark kernels with and without --check, on one worker."""

import argparse
import os
import re
import statistics
import subprocess
from pathlib import Path

BENCH = Path(__file__).resolve().parents[2] / "bench"
KERNELS = sorted({source.stem for source in (BENCH / "kernels").glob("*.cpp")} - {"serial"})


def run(*command: str | Path) -> str:
    one_worker = {**os.environ, "KCC_DEVICE": "cpu", "KCC_THREADS": "1", "OMP_NUM_THREADS": "1"}
    done = subprocess.run(command, env=one_worker, text=True, capture_output=True, check=False)
    if done.returncode != 0:
        raise SystemExit(done.stdout + done.stderr)
    return done.stdout


def microseconds(kcc: Path, folder: Path, flags: str, scale: float) -> dict[str, float]:
    """The benchmark program also checks the results, and fails on any finding."""
    settings = [f"-DCMAKE_CXX_COMPILER={kcc}", f"-DCMAKE_CXX_FLAGS={flags}"]
    run("cmake", "-S", BENCH, "-B", folder, "-G", "Ninja", *settings)
    run("cmake", "--build", folder, "--target", "kcc_bench")
    table = run(folder / "kcc_bench", "--quick", f"--scale={scale}", *KERNELS)
    rows = re.findall(r"^\| (\w+) +\|[^|]*\| ([\d.]+) ", table, re.MULTILINE)
    return {name: float(time) for name, time in rows}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kcc", type=Path)
    parser.add_argument("folder", type=Path, help="where to build")
    parser.add_argument("--scale", type=float, default=0.1, help="of the usual work (0.1)")
    given = parser.parse_args()
    usual, scalar, checked = (
        microseconds(given.kcc.resolve(), given.folder, flags, given.scale)
        for flags in ("", "--cpu-simd=never", "--check")
    )
    ratios = {name: (checked[name] / usual[name], checked[name] / scalar[name]) for name in KERNELS}
    means = [statistics.geometric_mean(column) for column in zip(*ratios.values(), strict=True)]
    print("| Kernel | Against the usual build | Against `--cpu-simd=never` |\n|---|---|---|")
    for name, (first, second) in [*ratios.items(), ("Geometric mean", means)]:
        print(f"| {name} | {first:.1f} | {second:.1f} |")


if __name__ == "__main__":
    main()
