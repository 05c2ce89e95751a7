"""The patterns that random kernels are made of. `$name` stands for a pattern of that rule.

Every pattern is safe whatever fills its holes and whatever ran before it, so any statement can be
deleted. Expressions have no side effects. In an iteration, I is its number below N, and X and Y
are its column and row; all three have the type Index. Vocabulary.h defines the functions.
"""

from dataclasses import dataclass


@dataclass
class Rule:
    """Only `leaves` are used at the depth limit. Some kernels get the other two groups."""

    leaves: list[str]
    nodes: list[str]
    inexact: list[str]  # The host computes these differently.
    calls: list[str]  # These are not inlined.


def rule(leaves: str, nodes: str = "", inexact: str = "", calls: str = "") -> Rule:
    """Each argument has patterns separated by `@`."""
    groups = (leaves, nodes, inexact, calls)
    return Rule(*([" ".join(p.split()) for p in g.split("@") if p.strip()] for g in groups))


def real_rule(name: str, cxx_type: str, leaves: str, other: str) -> Rule:
    nodes = """($r + $r) @ ($r - $r) @ T($r * $r) @ ($r / $r) @ (-$r) @ ($bool ? $r : $r)
        @ tame($r) @ tame($r) @ std::fabs($r) @ std::sqrt(std::fabs($r)) @ std::floor($r)
        @ std::rint($r) @ std::trunc($r) @ std::round($r) @ std::fma($r, $r, $r)
        @ std::min<T>($r, $r) @ std::max<T>($r, $r) @ T($i32) @ T($u32) @ T($i64) @ T($u64)
        @ T(int8_t($u32)) @ T($bool) @ std::fmod(tame($r), T(1.5))"""
    inexact = """($r * $r + $r) @ ($r - $r * $r) @ std::exp(-std::fabs($r)) @ std::sin($r)
        @ std::cos($r) @ std::log(std::fabs($r) + 1) @ std::tanh($r) @ std::fmin($r, $r)
        @ std::fmax($r, $r) @ std::pow(std::fabs($r), T(1.25)) @ std::atan2(tame($r), tame($r))"""
    # The host must not fuse a product with a sum, and neither may a device in an exact kernel.
    nodes = nodes.replace("T($r * $r)", "std::multiplies()($r, $r)") + f" @ T(${other})"
    nodes, inexact = (
        text.replace("$r", f"${name}").replace("T(", f"{cxx_type}(").replace("<T>", f"<{cxx_type}>")
        for text in (nodes, inexact)
    )
    return rule(leaves, nodes, inexact)


RULES = {
    "n": rule("1 @ 2 @ 3 @ 4 @ 5 @ 7 @ 8 @ 15 @ 16 @ 17 @ 31"),
    "compare": rule("< @ <= @ == @ != @ > @ >="),
    # The same in all iterations, unless a branch that is not has assigned K or left a loop.
    "same": rule(
        "P.Key @ P.Step @ P.Columns @ unsigned(N) @ $nU @ K @ K @ $counter",
        """($same + $same) @ mix($same, $same) @ ($same >> 2) @ P.Table[$same % TableSize]
        @ P.Wide[$same % N] @ quotient($same, $same)""",
    ),
    # From 0 to N - 1.
    "inside": rule(
        "I @ I @ I @ I @ N - 1 - I @ P.Order[I] @ I / 2 @ X @ Y * P.Columns + X @ I ^ (I & 1)",
        """$u32 % N @ $same % N @ (I + $n) % N @ std::min<int64_t>(I + $n, N - 1)
        @ (I < $n ? 0 : I - 1) @ P.Order[$inside] @ X * (P.Planes * P.Rows) + Y""",
    ),
    # Anywhere. Neighbouring iterations are often neighbours, but for a wrap.
    "index": rule(
        """I + $n @ I - $n @ I + 1 @ I - 1 @ I * 2 @ I + P.Columns @ I - Index(P.Columns)
        @ unsigned(I) + P.MinusThree @ unsigned(I) - $n @ int(I) - $n @ uint8_t(I + 240 + $n)
        @ int8_t(I + $n) @ uint16_t(I - $n) @ I + $counter @ $n - int(I) @ I * P.Step""",
        "$i32 @ $u32 @ $same @ I + $same % 40 @ int(unsigned(I) + $same) @ $u64",
    ),
    "u32": rule(
        """U32 @ U32 @ U32 @ unsigned(I) @ unsigned(X) @ unsigned(Y) @ $same @ $counter @ $position
        @ unsigned(U8) @ unsigned(I16) @ unsigned(I32) @ P.Wide[I] @ unsigned(P.Bytes[I])
        @ P.Wide[I * 3 + 1] @ P.Tail[I * 2] @ P.Table[uint8_t(I + 230 + $n)] @ Own[$n % 5]""",
        """($u32 + $u32) @ ($u32 - $u32) @ ($u32 * $u32) @ ($u32 ^ $u32) @ ($u32 & $u32)
        @ ($u32 | $u32) @ ($u32 << $u32 % 32) @ ($u32 >> $u32 % 32) @ ($u32 >> $n) @ ($u32 / $n)
        @ ($u32 % $n) @ (U32 != 0 ? $u32 / U32 : $u32) @ quotient($u32, $same)
        @ modulo($u32, $u32) @ mix($u32, $u32) @ ($bool ? $u32 : $u32) @ unsigned($bool)
        @ unsigned($i32) @ unsigned($u64) @ unsigned($u64 >> 32) @ whole<unsigned>($f32)
        @ unsigned(whole<uint8_t>($f64)) @ bitsOf($f32) @ unsigned(std::popcount($u32))
        @ unsigned(std::countl_zero($u32)) @ std::rotl($u32, $n) @ std::min<unsigned>($u32, $u32)
        @ __builtin_bswap32($u32) @ Own[$u32 % 5] @ Own[$same % 5] @ P.Wide[$inside]
        @ at(P.Wide, $index) @ at(P.Tail, $index) @ at(P.Table, $index)
        @ unsigned(at(P.Bytes, $index)) @ P.Table[$u32 % TableSize] @ Primes[$u32 % 6]
        @ unsigned(P.Records[$inside].Tag) @ unsigned(Rec.Kind) @ P.Interleaved[I * 3 + $u32 % 3]
        @ P.Scattered[P.Order[I]] @ ($bool ? P.Wide : P.Tail)[I] @ *($bool ? &U32 : &P.Wide[I])""",
        calls="opaque($u32, $u32) @ recurse($u32 % 4, $u32)",
    ),
    "i32": rule(
        """I32 @ I32 @ int(I) @ (int(X) - $n) @ (-$n) @ int(I16) @ int(I8) @ P.Ints[I]
        @ P.InPlace[I] @ P.OutInts[I] @ Rec.Count @ P.OutImage(Y, X)""",
        """($i32 / 2 + $i32 / 4) @ ($i32 % 1000 - $i32 % 77) @ (int16_t($i32) * int8_t($i32))
        @ ($i32 >> $u32 % 32) @ ($i32 / -7) @ quotient($i32, $i32) @ modulo($i32, $i32)
        @ std::abs($i32 / 2) @ std::max<int>($i32, $i32) @ std::clamp<int>($i32, -$n, 100)
        @ ($bool ? $i32 : $i32) @ int($u32) @ int($i64) @ whole<int>($f32) @ whole<int>($f64)
        @ P.Ints[$inside] @ at(P.Ints, $index) @ int(at(P.Shorts, $index))
        @ int(P.Shorts[$inside]) @ at(P.Records, $index).Count""",
    ),
    "u64": rule(
        "U64 @ U64 @ uint64_t(I) @ P.Longs[I] @ 0x9e3779b97f4a7c15UL @ P.OutLongs[I]",
        """($u64 + $u64) @ ($u64 * $u64) @ ($u64 ^ $u64) @ ($u64 << $u32 % 64)
        @ ($u64 >> $u32 % 64) @ quotient($u64, $u64) @ ($u64 % 1000003) @ uint64_t($u32)
        @ uint64_t($i32) @ uint64_t($i64) @ whole<uint64_t>($f64) @ ($bool ? $u64 : $u64)
        @ uint64_t(static_cast<unsigned __int128>($u64) * $u64 >> 64) @ at(P.Longs, $index)""",
    ),
    "i64": rule(
        "I64 @ int64_t(I) @ int64_t(I32)",
        """(int64_t($i32) * $i32) @ ($i64 / 2 - $i64 / 3) @ ($i64 >> $u32 % 64) @ int64_t($u64)
        @ modulo($i64, $i64) @ std::min<int64_t>($i64, $i64) @ whole<int64_t>($f32)""",
    ),
    "f32": real_rule(
        "f32",
        "float",
        """F32 @ F32 @ F32 @ P.Floats[I] @ P.Scale @ $n.25F @ P.Image(Y, X) @ P.Image[Y][X / 2]
        @ P.OutFloats[I] @ Rec.Weight @ P.Floats[$inside] @ at(P.Floats, $index)
        @ (X + 1 < Index(P.Columns) ? P.Image(Y, X + 1) : 0.F) @ (Y > 0 ? P.Image(Y - 1, X) : 1.F)
        @ P.Records[I].Weight""",
        "f64",
    ),
    "f64": real_rule(
        "f64",
        "double",
        "F64 @ F64 @ P.Doubles[I] @ 0.$n @ P.Doubles[$inside] @ at(P.Doubles, $index)",
        "f32",
    ),
    "agreed": rule("($same % 2 == 0) @ ($same % 3 != 0) @ ($same % 8 $compare $same % 8)"),
    "bool": rule(
        """Flag @ P.Flags[I] @ (I % 2 == 0) @ (I % 16 $compare $n) @ (X $compare $n) @ (I != $n)
        @ (Y % 2 == 0) @ (I + $n < N) @ (I / 32 % 2 == 0) @ (U32 % 3 == 0) @ (I32 > 0)
        @ (P.Bytes[I] < $n) @ $agreed""",
        """($u32 % 2 == 0) @ ($u32 % 4 != 0) @ ($u32 % 16 == 0) @ ($u32 $compare $u32)
        @ ($i32 $compare $i32) @ ($u64 $compare $u64) @ ($i64 < 0) @ ($f32 $compare $f32)
        @ ($f64 $compare $f64) @ std::isfinite($f32) @ (!$bool) @ ($bool && $bool)
        @ ($bool || $bool) @ ($bool != $bool) @ at(P.Flags, $index)
        @ (I + 2 < N && P.Ints[I + 2] > 0)""",
    ),
    "condition": rule("$bool @ $bool @ $bool @ $agreed"),
    "count": rule("$u32 % 5 @ $u32 % 7 @ $same % 5 @ P.Step @ 3U"),
    "assignment": rule(
        """U32 = $u32; @ U32 += $u32; @ U32 = mix(U32, $u32); @ U32++; @ I32 = $i32; @ I32 ^= $i32;
        @ U64 += $u64; @ I64 = $i64; @ U8 += $u32; @ I8 = int8_t($i32); @ I16 = int16_t($i32);
        @ Flag = $bool; @ F32 = $f32; @ F32 += tame($f32); @ F64 = $f64; @ F64 -= tame($f64);
        @ K = $same; @ K += $same; @ K++; @ Own[$u32 % 5] += $u32; @ Own[$same % 5] = $u32;
        @ std::swap(Own[$u32 % 5], U32); @ Rec = P.Records[$inside]; @ Rec.Count = $i32;
        @ Rec = {$f32, $i32, uint16_t($u32), U8, 1}; @ ($bool ? U32 : Own[1]) += $u32;
        @ { unsigned Fresh[20] = {1, $u32}; Fresh[$u32 % 20] = $u32; U32 += Fresh[$u32 % 3]; }
        @ { Record Two[] = {Rec, P.Records[I]}; Rec = Two[$u32 % 2]; }
        @ std::fill_n(Own, $u32 % 6, $u32); @ assert(P.Order[$inside] < unsigned(N));
        @ if (I + 1 < N) { assert(Y * P.Columns + X + 1 < P.Ints.size()); }""",
        calls="bump(U32, $u32); @ bump(Own[$u32 % 5], $same); @ bump(P.Reversed[N - 1 - I], $u32);",
    ),
    "store": rule(
        """P.OutInts[I] = $i32; @ P.OutInts[I] ^= $i32; @ P.OutFlags[I] = $bool;
        @ P.OutBytes[I] += $u32; @ P.OutShorts[I] = int16_t($i32); @ P.OutLongs[I] = $u64;
        @ P.OutFloats[I] = $f32; @ P.OutFloats[I] += tame($f32); @ P.OutDoubles[I] = $f64;
        @ P.OutRecords[I] = Rec; @ P.OutRecords[I].Kind = uint8_t($u32);
        @ P.OutRecords[I] = P.Records[$inside]; @ P.Scattered[P.Order[I]] = $u32;
        @ P.Reversed[N - 1 - I] += $u32; @ P.Interleaved[I * 3 + $n % 3] = $u32;
        @ P.Interleaved[I * 3 + $u32 % 3] += $u32; @ P.Planar[$same % 3 * N + I] += $u32;
        @ P.Planar[$u32 % 3 * N + I] = $same; @ if (I + 5 < N) { P.Later[I + 5] = $u32; }
        @ if (const unsigned At = unsigned(I) + P.MinusThree; At < unsigned(N))
          { P.Earlier[At] += $u32; }
        @ P.OutImage(Y, X) = $i32; @ P.OutImage[Y][X] ^= $i32;
        @ { const int Old = P.InPlace[I]; P.OutInts[I] = $i32; U32 += Old ^ P.InPlace[I]; }
        @ if (I == Index(P.Key % N)) { P.Tickets[1] += $u32; }"""
    ),
    "atomic": rule(
        """Sum += $u32; @ Sum += $same; @ Sum++; @ Highest = std::max<int>(Highest, $i32);
        @ Parity ^= $u64; @ kcc::atomic_add(P.Sums[$u32 % BinCount], $u32);
        @ kcc::atomic_add(P.Sums[$same % BinCount], $same); @ kcc::atomic_add(P.Sums[1], 1);
        @ kcc::atomic_sub(P.Sums[2], $u32); @ kcc::atomic_max(P.Maxima[$u32 % BinCount], $i32);
        @ kcc::atomic_xor(P.Parities[$same % BinCount], $u64);
        @ kcc::atomic_add(P.Sums[kcc::atomic_add(P.Tickets[0], 1) % BinCount], 1);
        @ { const int New = $i32; I32 = kcc::atomic_exchange(P.OutInts[I], New); }
        @ { const int Old = $i32; U32 ^= kcc::atomic_cas(P.OutInts[I], Old, $n); }"""
    ),
    "position": rule(
        """here::thread_idx().x @ here::thread_idx().y @ here::block_idx().x @ here::lane_idx()
        @ here::block_dim().x @ here::grid_dim().x"""
    ),
}

# The patterns that an element-wise kernel lacks. It loads only to initialise its variables, or from
# the table, and stores only to the whole of element I.
NOT_ELEMENTWISE = r"P\.(?!Key|Step|Scale|Columns|Table|Sums|Maxima|Parities)|Rec|Fresh|fill_n"
NOT_ELEMENTWISE_STORE = r"^(?!P\.Out\w+\[I\] )|Rec"

# What opens a loop and what closes it. J is its counter, which the body does not change. The
# counters of the first group outlive the loop.
LOOPS = [
    ("for (J = 0; J < $count; ++J) {", "}"),
    ("for (J = 0; J < $count; ++J) {", "}"),
    ("for (J = $count; J != 0; --J) {", "}"),
    ("for (J = $u32 % 40; J != 0; J /= 2) {", "}"),
    ("for (J = unsigned(I) % 4; J < 9; J += P.Step) {", "}"),
    ("for (J = 0; J < 6 && $bool; ++J) {", "}"),
    ("J = 0; while (J++ < $count) {", "}"),
    ("J = 0; do {", "} while (++J < 5 && $condition);"),
    ("for (J = 0;;) { if (++J > $count) break;", "}"),
    ("for (const unsigned J : kcc::range($count)) {", "}"),
    ("for (const int J : kcc::range(int($count), -1, -2)) {", "}"),
    ("for (size_t J = 0, End = $count; J < End; ++J) {", "}"),
]

# Declarations, and what each adds to the iteration's entry in P.Results.
VARIABLES = {
    "U32": ("unsigned U32 = P.Wide[I];", "U32"),
    "I32": ("int I32 = P.Ints[I];", "I32"),
    "U64": ("uint64_t U64 = P.Longs[I];", "bitsOf(U64)"),
    "I64": ("int64_t I64 = -int64_t(I);", "bitsOf(uint64_t(I64))"),
    "U8": ("uint8_t U8 = P.Bytes[I];", "U8"),
    "I8": ("int8_t I8 = int8_t(I);", "I8"),
    "I16": ("int16_t I16 = P.Shorts[I];", "I16"),
    "Flag": ("bool Flag = P.Key % 2 == 0;", "Flag"),
    "F32": ("float F32 = P.Floats[I];", "bitsOf(F32)"),
    "F64": ("double F64 = P.Scale;", "bitsOf(F64)"),
    "K": ("unsigned K = P.Key;", "K"),
    "Own": ("unsigned Own[5] = {P.Key, unsigned(I)};", "bitsOf(Own)"),
    "Rec": ("Record Rec = P.Records[I];", "bitsOf(Rec)"),
    **{f"J{depth}": (f"unsigned J{depth} = 0;", f"J{depth}") for depth in range(4)},
}

# A thread's accumulators, and how it hands each in.
ACCUMULATORS = {
    "Sum": ("unsigned Sum = 0;", "kcc::atomic_add(P.Sums[0], Sum);"),
    "Highest": ("int Highest = INT32_MIN;", "kcc::atomic_max(P.Maxima[0], Highest);"),
    "Parity": ("uint64_t Parity = 0;", "kcc::atomic_xor(P.Parities[0], Parity);"),
}

COLUMN_AND_ROW = "const Index X = I % Index(P.Columns), Y = I / Index(P.Columns);"
ITERATION = "const Index I = Y * Index(P.Columns) + X;"
RANK = "(T.z * Size.y + T.y) * Size.x + T.x"
PLACE = "const kcc::dim3 T = here::thread_idx(), B = here::block_idx(), Size = here::block_dim();"
AXES = f"""{PLACE} const Index X = B.x * Size.x + T.x, Row = B.y * Size.y + T.y;
    const Index Plane = B.z * Size.z + T.z, Y = Plane * Index(P.Rows) + Row;"""

WHOLE_RANGES = [
    f"for (const auto I : kcc::grid(N)) {{ {COLUMN_AND_ROW}",
    f"for (const auto I : kcc::grid(P.Results.size())) {{ {COLUMN_AND_ROW}",
    f"for (const Index I : kcc::grid(P.Results.size())) {{ {COLUMN_AND_ROW}",
]

# For each Dealing of Program.h, the ways to open an iteration. One brace closes each.
ITERATIONS = {
    "GridLoop": [
        *WHOLE_RANGES,
        f"for (const auto I : kcc::grid(Index($n), N, Index(P.Step))) {{ {COLUMN_AND_ROW}",
        f"for (const auto I : kcc::grid(Index(1), N, Index(2))) {{ {COLUMN_AND_ROW}",
        f"for (const Index I : kcc::grid(int(N) - 1, -1, -int(P.Step))) {{ {COLUMN_AND_ROW}",
        f"for (const Index I : kcc::grid(int(N) - 1, -1, -1)) {{ {COLUMN_AND_ROW}",
        f"""constexpr Index Top = std::numeric_limits<Index>::max();
        for (const auto At : kcc::grid(Index(Top - N), Top, Index(P.Step))) {{
        const Index I = At - (Top - N); {COLUMN_AND_ROW}""",
        f"""for (const auto At : kcc::grid(-20, int(N) - 20)) {{
        const Index I = At + 20; {COLUMN_AND_ROW}""",
        f"""for (const auto [Y, X] : kcc::grid2(Index(P.Planes * P.Rows), Index(P.Columns))) {{
        {ITERATION}""",
        f"""for (const auto [Y, X] : kcc::grid2(Index(P.Planes * P.Rows), Index(P.Columns))) {{
        {ITERATION}""",
        f"""for (const auto [Plane, Row, X] :
        kcc::grid3(Index(P.Planes), Index(P.Rows), Index(P.Columns))) {{
        const Index Y = Plane * Index(P.Rows) + Row; {ITERATION}""",
    ],
    "Strided": [
        f"for (Index I = here::global_idx(); I < N; I += here::global_size()) {{ {COLUMN_AND_ROW}"
    ],
    "AlongX": [
        f"if (const Index I = here::global_idx(); I < N) {{ {COLUMN_AND_ROW}",
        f"{PLACE} const Index I = B.x * Size.x + T.x; if (I >= N) return; {{ {COLUMN_AND_ROW}",
    ],
    "ByRank": [
        f"""{PLACE} const Index I = B.x * Size.x * Size.y * Size.z + {RANK};
        if (I < N) {{ {COLUMN_AND_ROW}"""
    ],
    "AlongEachAxis": [
        f"""{AXES} if (X < Index(P.Columns) && Row < Index(P.Rows) && Plane < Index(P.Planes)) {{
        {ITERATION}""",
        f"""{AXES} if (X >= Index(P.Columns) || Row >= Index(P.Rows) || Plane >= Index(P.Planes))
        return; {{ {ITERATION}""",
    ],
}
