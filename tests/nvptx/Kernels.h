// PtxTest.cpp checks the code of these kernels, and ResultsTest.cpp what they compute.
#pragma once

#include <kcc/kcc.hpp>

#include <atomic>
#include <cstdint>

template <class T> using In = std::span<const T>;
template <class T> using Out = std::span<T>;

// NOLINTBEGIN(misc-definitions-in-headers): an inline kernel that nothing calls has no PTX.

// Element-wise loops.

[[kernel]] void saxpy(float A, In<float> X, Out<float> Y) {
  for (auto I : kcc::grid(Y.size()))
    Y[I] += A * X[I];
}

[[kernel]] void addRaw(const int *X, int *Y, int Count) {
  for (const int I : kcc::grid(Count))
    Y[I] += X[I];
}

[[kernel]] void invertBytes(In<std::uint8_t> X, Out<std::uint8_t> Y) {
  for (auto I : kcc::grid(Y.size()))
    Y[I] = ~X[I];
}

[[kernel]] void branchy(In<int> X, Out<double> Y, Out<int> Negatives) {
  for (auto I : kcc::grid(Y.size())) {
    if (X[I] < 0)
      kcc::atomic_add(Negatives[0], 1);
    Y[I] = X[I] % 3 == 0 ? 0 : 1000 / X[I];
  }
}

struct Pair {
  int First, Second;
};

[[kernel]] void swapHalves(In<Pair> X, Out<Pair> Y) {
  for (auto I : kcc::grid(Y.size()))
    Y[I] = {X[I].Second, X[I].First + 1};
}

[[kernel]] void copyQuads(In<std::array<int, 4>> X, Out<std::array<int, 4>> Y) {
  for (auto I : kcc::grid(Y.size()))
    Y[I] = X[I];
}

[[kernel]] void sum(In<int> X, Out<int> Total) {
  int Sum = 0;
  for (auto I : kcc::grid(X.size()))
    Sum += X[I];
  Sum = kcc::block_reduce(Sum, [](int A, int B) { return A + B; });
  if (kcc::thread_idx().x == 0)
    kcc::atomic_add(Total[0], Sum);
}

/// The second store and the load must stay in their order if the arguments overlap.
[[kernel]] void reread(Out<int> A, Out<int> B, Out<int> Seen) {
  for (auto I : kcc::grid(Seen.size())) {
    A[I] = 1;
    B[I] = 2;
    Seen[I] = A[I];
  }
}

[[kernel]] void add(In<int> A, In<int> B, Out<int> Sum) {
  for (auto I : kcc::grid(Sum.size()))
    Sum[I] = A[I] + B[I];
}

/// In place, the second store sees the first.
[[kernel]] void storeAndReload(In<int> X, Out<int> Y, Out<int> Seen) {
  for (auto I : kcc::grid(Y.size())) {
    Y[I] = 7;
    kcc::atomic_add(Seen[0], X[I]);
  }
}

[[kernel]] void addFirst(In<int> X, Out<int> Y) {
  for (auto I : kcc::grid(Y.size()))
    Y[I] = X[I] + X[0];
}

// Which thread gets an index.

[[kernel]] void ownersInTwoLoops(Out<unsigned> First, Out<unsigned> Second) {
  for (auto I : kcc::grid(First.size()))
    First[I] = kcc::global_idx();
  for (auto I : kcc::grid(Second.size()))
    Second[I] = kcc::global_idx();
}

[[kernel]] void ownersInUnlikeLoops(Out<unsigned> First, Out<unsigned> Reversed) {
  for (auto I : kcc::grid(First.size()))
    First[I] = kcc::global_idx();
  for (auto I : kcc::grid(First.size()))
    Reversed[First.size() - 1 - I] = kcc::global_idx();
}

// Loops that are not element-wise.

[[kernel]] void differences(In<int> X, Out<int> Y) {
  for (auto I : kcc::grid(Y.size()))
    Y[I] = X[I + 1] - X[I];
}

[[kernel]] void keepPositives(In<int> X, Out<int> Y) {
  for (auto I : kcc::grid(Y.size()))
    if (X[I] > 0)
      Y[I] = X[I];
}

[[kernel]] void checkedCopy(In<int> X, Out<int> Y) {
  for (auto I : kcc::grid(Y.size())) {
    if (I >= X.size())
      std::abort();
    Y[I] = X[I];
  }
}

[[kernel]] void inner(kcc::view<const int, 2> X, kcc::view<int, 2> Y) {
  for (auto [I, J] : kcc::grid2(Y.extent(0) - 2, Y.extent(1) - 2))
    Y(I + 1, J + 1) = X(I, J + 1) + X(I + 2, J + 1) + X(I + 1, J) + X(I + 1, J + 2);
}

[[kernel]] void farNeighbours(int Rows, kcc::view<const int, 2> X, Out<int> Y) {
  for (auto [I, J] : kcc::grid2(Rows, X.extent(1)))
    Y[I * X.extent(1) + J] = X(I + 9, J) - X(I + 2, X.extent(1) - 1 - J) + X(Rows - I, 0);
}

[[kernel]] void markCorners(kcc::view<char, 2> Y) {
  for (auto [I, J] : kcc::grid2(Y.extent(0), 2))
    Y(I, J * (Y.extent(1) - 1)) = static_cast<char>(1 + 2 * I + J);
}

[[kernel]] void number(kcc::view<int, 3> Y) {
  for (auto [I, J, K] : kcc::grid3(Y.extent(0), Y.extent(1), Y.extent(2)))
    Y(I, J, K) = static_cast<int>(I * 10'000 + J * 100 + K);
}

[[kernel]] void numberRows(int Rows, Out<int> Y) {
  for (auto [I, J] : kcc::grid2(Rows, 8))
    Y[I * 8 + J] = I * 100 + J;
}

[[kernel]] void steps(std::uint64_t Start, std::uint64_t Stop, Out<std::uint64_t> Y) {
  for (auto I : kcc::grid(Stop >> 28))
    Y[I] = Start + (I << 28) * 5;
}

[[kernel]] void rowOffsets(kcc::view<const char, 2> X, Out<std::int64_t> Y) {
  for (auto I : kcc::grid(X.extent(0)))
    Y[I] = &X(I, 0) - X.data();
}

// Memory that changes in ways that the arguments do not show.

[[kernel]] void writeThroughElements(In<int *> Targets, In<int> X, Out<int> Y) {
  for (auto I : kcc::grid(Y.size())) {
    const int Before = X[I];
    *Targets[I] += 10;
    Y[I] = X[I] - Before;
  }
}

[[kernel]] void writeThroughConst(In<int> Hidden, In<int> X, Out<int> Y) {
  for (auto I : kcc::grid(Y.size())) {
    const int Before = X[I];
    const_cast<int &>(Hidden[I]) += 10;
    Y[I] = X[I] - Before;
  }
}

[[kernel]] void writeBeforeEnd(int *End, In<int> X, Out<int> Y, std::ptrdiff_t Distance) {
  for (auto I : kcc::grid(std::ssize(Y))) {
    const int Before = X[I];
    End[I - Distance] += 10;
    Y[I] = X[I] - Before;
  }
}

[[kernel]] void readAfterFlag(Out<int> Flag, In<int> X, Out<int> Y) {
  while (std::atomic_ref(Flag[0]).load(std::memory_order_acquire) == 0) {
  }
  Y[kcc::global_idx()] = X[kcc::global_idx()];
}

[[kernel]] void rotateTwice(In<int> X, Out<int> Middle, Out<int> Y) {
  for (auto I : kcc::grid(X.size()))
    Middle[I] = X[(I + 1) % X.size()];
  kcc::sync_grid();
  for (auto I : kcc::grid(X.size()))
    Y[I] = Middle[(I + 1) % X.size()];
}

// Parameters and address spaces.

struct Tables {
  char Padding;
  int Weights[40];
  In<int> Rows[3];
};

[[kernel]] void lookUp(Tables T, Out<int> Y) {
  for (auto I : kcc::grid(Y.size()))
    Y[I] = T.Weights[I % 40] + T.Rows[I % 3][I];
}

[[kernel]] void sumWeights(Tables T, int Count, Out<int> Y) {
  for (auto I : kcc::grid(Y.size()))
    for (const int *Next = T.Weights; Next != T.Weights + Count; ++Next)
      Y[I] = Y[I] * 3 % 1001 + *Next;
}

[[kernel]] void changeWeights(Tables T, Out<int> Y) {
  for (auto I : kcc::grid(Y.size())) {
    const int Old = std::exchange(T.Weights[I % 40], -1);
    Y[I] = Old + T.Weights[7];
    T.Weights[I % 40] = Old;
  }
}

[[kernel]] void choose(In<int> Even, In<int> Odd, int Fallback, Out<int> Y) {
  const auto Pick = [&](std::size_t I) { return I % 2 == 0 ? Even : Odd; };
  for (auto I : kcc::grid(Y.size()))
    Y[I] = I < Pick(I).size() ? Pick(I)[I] : Fallback;
}

[[gnu::noinline]] inline int addPair(const int *Global, const int *Shared, unsigned Count) {
  int Sum = 0;
  for (unsigned K = 0; K < Count; ++K)
    Sum += Global[K] * Shared[K];
  return Sum;
}

[[kernel]] void callHelper(In<int> X, Out<int> Y) {
  [[shared]] int Storage[32];
  const std::span<int> Tile(Storage, 32);
  const unsigned T = kcc::thread_idx().x;
  Tile[T] = static_cast<int>(T);
  kcc::sync_block();
  Y[T] = addPair(X.data(), &Tile[T / 32], T);
}

// Local arrays.

inline int runningMaximum(int Rounds, const int *X) {
  constexpr int Length = 24;
  int Own[Length];
  for (int K = 0; K < Length; ++K)
    Own[K] = X[K];
  for (int Round = 0; Round < Rounds; ++Round)
    for (int K = 1; K < Length; ++K)
      Own[K] = std::max(Own[K] % 50, (Own[K - 1] * 3 + X[K]) % 77);
  for (int Last = Length - 1; Last > 0; --Last)
    for (int K = 0; K < Last; ++K)
      Own[K] = (Own[K] + Own[K + 1]) & 1023;
  return Own[0];
}

[[kernel]] void runningMaxima(int Rounds, In<int> X, Out<int> Y) {
  for (auto I : kcc::grid(Y.size()))
    Y[I] = runningMaximum(Rounds, &X[I]);
}

[[kernel]] void secondLargest(int Columns, In<int> X, Out<int> Y) {
  for (auto Row : kcc::grid(Y.size())) {
    int Best[6] = {-99, -99, -99, -99, -99, -99};
    for (const int Next : X.subspan(Row, Columns)) {
      if (Next <= Best[5])
        continue;
      int K = 5;
      for (; K > 0 && Best[K - 1] < Next; --K)
        Best[K] = Best[K - 1];
      Best[K] = Next;
    }
    Y[Row] = Best[1];
  }
}

// Warps.

[[kernel]] void wholeWarps(In<int> X, Out<int> Y) {
  kcc::fixed_block<96>();
  const int Own = X[kcc::global_idx()];
  Y[kcc::global_idx()] = kcc::shuffle_down(Own, 3) + kcc::block_scan(Own, std::plus()) +
                         kcc::block_reduce(Own, std::plus());
}

[[kernel]] void brokenWarps(In<int> X, Out<int> Y) {
  kcc::fixed_block<96>();
  if (kcc::global_idx() < Y.size())
    Y[kcc::global_idx()] = kcc::shuffle_down(X[kcc::global_idx()], 3);
}

// Members.

struct Mesh {
  std::vector<float> X, V;
  float Step;

  [[kernel]] void move();
};

[[kernel]] void moveMesh(Mesh &M) {
  for (std::size_t I = 0; I < M.X.size(); ++I)
    M.X[I] += M.Step * M.V[I];
}

void Mesh::move() {
  for (const auto I : kcc::grid(X.size()))
    X[I] += Step * V[I];
}

// Scopes.

[[kernel]] void countInScopes(Out<int> Counts) {
  [[shared]] int InBlock;
  std::atomic_ref(InBlock).store(0, std::memory_order_relaxed);
  kcc::sync_block();
  kcc::atomic_cas(InBlock, 0, 5);
  kcc::sync_block();
  kcc::atomic_cas(Counts[0], 0, InBlock);
  kcc::atomic_add(Counts[1], 1);
  std::atomic_ref(Counts[2]).fetch_sub(2, std::memory_order_relaxed);
}

// NOLINTEND(misc-definitions-in-headers)
