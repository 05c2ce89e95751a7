"""Writes NumpyCases.inc: type tables and seeded random expressions, with NumPy 2's answers."""

import argparse
import itertools
import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np  # type: ignore[import-not-found, unused-ignore]

TYPES = {
    "bool": "bool",
    **{f"{sign}int{bits}": f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64)},
    "float16": "half",
    "float32": "float",
    "float64": "double",
    "complex64": "std::complex<float>",
    "complex128": "std::complex<double>",
}
SCALARS: list[Any] = [True, 0, 1, 2, 3, -1, -7, 100, 0.5, -2.25, 0.1, 1e3, 1.5 - 2j]
SHAPE = (2, 2, 3, 4)


@dataclass(frozen=True)
class Operation:
    code: str
    compute: Callable[..., Any]
    rounds: str = ""  # The dtype kinds for which the last bits may differ from NumPy's.
    refuses: str = ""  # The kinds that NumPy takes and kcc does not.

    def arity(self) -> int:
        return self.code.count("{}")


def operators(names: dict[str, str], rounds: str = "", refuses: str = "") -> list[Operation]:
    ufuncs = {symbol: getattr(np, name) for symbol, name in names.items()}
    return [Operation(f"({{}} {s} {{}})", f, rounds, refuses) for s, f in ufuncs.items()]


def functions(names: str, rounds: str = "", refuses: str = "") -> list[Operation]:
    ufuncs = {name: getattr(np, name) for name in names.split()}
    return [
        Operation(f"kcc::{name}({', '.join(['{}'] * f.nin)})", f, rounds, refuses)
        for name, f in ufuncs.items()
    ]


OPERATIONS = [
    *operators({"+": "add", "-": "subtract", "%": "remainder", "==": "equal", "!=": "not_equal"}),
    *operators({"*": "multiply", "/": "divide"}, rounds="c"),
    *operators({"&": "bitwise_and", "|": "bitwise_or", "^": "bitwise_xor"}),
    *operators({"<<": "left_shift", ">>": "right_shift", "&&": "logical_and", "||": "logical_or"}),
    *operators({"<": "less", "<=": "less_equal", ">": "greater", ">=": "greater_equal"}, "", "c"),
    Operation("(-{})", np.negative),
    Operation("(~{})", np.invert),
    Operation("(!{})", np.logical_not),
    Operation("kcc::real({})", np.real),
    Operation("kcc::imag({})", np.imag),
    Operation("kcc::where({}, {}, {})", np.where),
    *functions("conj isnan isinf isfinite signbit floor ceil trunc fmod copysign nextafter fabs"),
    *functions("maximum minimum fmax fmin rint", refuses="c"),
    *functions("abs sqrt", rounds="c"),
    *functions("pow exp log sin tanh atan2 hypot", rounds="fc"),
]


@dataclass
class Term:
    code: str
    value: Any
    scale: float | None = None  # None if exact; else errors count against max(|value|, scale).


def literal(value: Any) -> str:
    if isinstance(value, complex):
        return f"std::complex({value.real}, {value.imag})"
    return str(value).lower()


def braces(shape: tuple[int, ...]) -> str:
    return "{" + ", ".join(map(str, shape)) + "}"


def numbers(values: Any) -> str:
    flat = np.ravel(values)
    if flat.dtype.kind == "c":
        flat = np.ravel(np.stack([flat.real, flat.imag], axis=-1))
    return '"' + " ".join(str(x) for x in (flat.astype(int) if flat.dtype == bool else flat)) + '"'


def try_operation(operation: Operation, values: list[Any]) -> Any:
    """None where NumPy or kcc refuses the operands."""
    if any(np.asarray(v).dtype.kind in operation.refuses for v in values):
        return None
    try:
        if operation.compute is np.where:  # It alone wraps a scalar that is out of range.
            np.add(values[1], values[2])
        return operation.compute(*values)
    except (TypeError, ValueError, OverflowError):
        return None


class Case:
    """One random expression, and the arrays that it names."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.inputs: dict[str, str] = {}

    def element(self, dtype: Any) -> Any:
        if dtype.kind == "c":
            return complex(self.rng.randint(-30, 30) / 8, self.rng.randint(-30, 30) / 8)
        special = self.rng.random() < 0.15
        if dtype.kind == "f":
            odd = [0.0, np.inf, -np.inf, np.nan]
            return self.rng.choice(odd) if special else self.rng.randint(-900, 900) / 100
        if dtype.kind == "b":
            return self.rng.random() < 0.5
        limits = np.iinfo(dtype)
        ends = [limits.min, limits.max]
        return self.rng.choice(ends) if special else self.rng.randint(max(limits.min, -9), 9)

    def array(self) -> Term:
        dtype = np.dtype(self.rng.choice(list(TYPES)))
        rank = self.rng.choice([1, 1, 2, 2, 3, 4])
        shape = [1 if self.rng.random() < 0.3 else extent for extent in SHAPE[-rank:]]
        axis, step = self.rng.randrange(rank), self.rng.choice([1, 1, 1, -1, 2, -2])
        shape[axis] *= abs(step)
        transposed = self.rng.random() < 0.25
        stored = tuple(shape[::-1] if transposed else shape)
        values = np.array([self.element(dtype) for _ in np.ndindex(stored)], dtype).reshape(stored)
        code = f"X{len(self.inputs)}_"
        self.inputs[code] = (
            f"input<{TYPES[dtype.name]}, {rank}>({braces(stored)}, {numbers(values)})"
        )
        if transposed:
            code, values = f"{code}.transpose()", values.T
        if step != 1:
            start, stop = (0, shape[axis]) if step > 0 else (shape[axis] - 1, -1)
            code += f".slice({axis}, {start}, {stop}, {step})"
            values = np.take(values, range(start, stop, step), axis)
        return Term(code, values)

    def cast(self, term: Term) -> Term:
        target = np.dtype(self.rng.choice(list(TYPES)))
        source = term.value if target.kind in "bc" else np.real(term.value)
        may_not_fit = source.dtype.kind == "f" and target.kind in "iu"
        if may_not_fit and not np.all((source >= 0) & (source < 100)):
            return term
        return Term(f"kcc::cast<{TYPES[target.name]}>({term.code})", source.astype(target))

    def exact_term(self, depth: int) -> Term:
        while depth > 0:
            term = self.application(self.rng.choice(OPERATIONS), depth)
            if term.scale is None:
                return self.cast(term) if self.rng.random() < 0.2 else term
        return self.array()

    def application(self, operation: Operation, depth: int) -> Term:
        while True:
            terms = [self.exact_term(self.rng.randrange(depth)) for _ in range(operation.arity())]
            if len(terms) > 1 and self.rng.random() < 0.35:
                scalar = self.rng.choice(SCALARS)
                terms[self.rng.randrange(len(terms))] = Term(literal(scalar), scalar)
            values = [term.value for term in terms]
            result = try_operation(operation, values)
            if result is None or len(np.unique(result)) == 1:  # One value would show little.
                continue
            kinds = {np.asarray(v).dtype.kind for v in [*values, result]}
            rounds = result.dtype.kind in "fc" and bool(kinds & set(operation.rounds))
            # C and NumPy differ in the complex numbers that they make of infinities.
            if rounds and "c" in kinds and not all(np.isfinite(v).all() for v in [*values, result]):
                continue
            code = operation.code.format(*(term.code for term in terms))
            return Term(code, result, 0 if rounds else None)

    def reduction(self, term: Term) -> Term:
        values = term.value
        axis = self.rng.randrange(-values.ndim, values.ndim)
        scale = None
        if values.dtype.kind in "fc":
            scale = float(np.abs(values[np.isfinite(values)]).astype(float).sum())
        choices = [
            Term(f"kcc::sum({term.code})", np.sum(values), scale),
            Term(f"kcc::sum({term.code}, {axis})", np.atleast_1d(np.sum(values, axis)), scale),
            Term(f"kcc::inclusive_scan({term.code})", np.cumsum(values), scale),
        ]
        if values.dtype.kind != "c":
            choices.append(Term(f"kcc::min({term.code})", np.min(values)))
            choices.append(Term(f"kcc::max({term.code})", np.max(values)))
        return self.rng.choice(choices)

    def write(self, number: int) -> None:
        term = self.application(OPERATIONS[number % len(OPERATIONS)], depth=3)
        if term.scale is None and self.rng.random() < 0.2:
            term = self.reduction(term)
        print(f"TEST(Numpy, Expression{number}) {{")
        for name, value in self.inputs.items():
            if name in term.code:
                print(f"  const auto {name} = {value};")
        scale = "Exact" if term.scale is None else term.scale
        print(
            f"  expectLikeNumpy<{TYPES[term.value.dtype.name]}>({term.code}, "
            f"{braces(term.value.shape)}, {scale}, {numbers(term.value)}); }}"
        )


def write_type_tables() -> None:
    """One letter for each result type: its place in `Types`, or '-' where there is none."""
    print(f"using Types = TypeList<{', '.join(TYPES.values())}>;")
    arrays = [np.ones(1, name) for name in TYPES]

    def letter(result: Any) -> str:
        return "-" if result is None else chr(ord("a") + list(TYPES).index(result.dtype.name))

    print("TEST(Numpy, ResultTypes) {")
    for operation in OPERATIONS:
        condition = [arrays[0]] * (operation.arity() == 3)
        operands: list[list[Any]] = [[a] for a in arrays]
        if operation.arity() > 1:
            others = [*arrays, True, 1, 1.0, 1j]
            operands = [[*condition, a, b] for a, b in itertools.product(arrays, others)]
        table = "".join(letter(try_operation(operation, each)) for each in operands)
        names = ["A"] if operation.arity() == 1 else ["true"] * len(condition) + ["A", "B"]
        macro = "UNARY" if operation.arity() == 1 else "BINARY"
        print(f'  EXPECT_{macro}_TYPES("{table}", {operation.code.format(*names)});')
    casts = "".join(str(int(np.can_cast(a, b, "same_kind"))) for a in TYPES for b in TYPES)
    print(f'  EXPECT_EQ(sameKindTable(Types()), "{casts}");\n}}')


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=len(OPERATIONS))
    options = parser.parse_args()
    if np.lib.NumpyVersion(np.__version__) < "2.1.0":
        parser.error("needs NumPy 2.1 or later")
    np.seterr(all="ignore")
    print(f"// Written by numpy_cases.py --seed={options.seed} with NumPy {np.__version__}.")
    write_type_tables()
    rng = random.Random(options.seed)
    for number in range(options.count):
        Case(rng).write(number)


if __name__ == "__main__":
    main()
