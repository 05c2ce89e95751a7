#include <array>
#include <cstddef>
#include <span>

struct alignas(std::max_align_t) Padded {
  char Byte;
};
struct Buffer {
  char Bytes[sizeof(long double)];
};
struct alignas(16) Explicit {
  char Byte;
};

// clang-format off
[[kernel]] void a(std::span<Padded> All) {} // expected-error {{'Padded' would have another layout}}
[[kernel]] void b(Buffer *P) {}             // expected-error {{'Buffer' would have another layout}}
// clang-format on
[[kernel]] void fine(std::span<Explicit> All) { All[1].Byte = 1; }

struct OnlyOnHost {
  long double Value;
} Unused;
