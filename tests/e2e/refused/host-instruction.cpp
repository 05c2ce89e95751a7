#include <xmmintrin.h>

namespace Eigen {
inline void add(__m128 &V) { V = _mm_add_ps(V, V), V = _mm_mul_ps(V, V); }
} // namespace Eigen

[[kernel]] void special(unsigned long *P, __m128 *V) {
  asm volatile("nop");                   // expected-error {{inline assembly means nothing}}
  P[0] = __builtin_ia32_rdtsc();         // expected-error {{'__builtin_ia32_rdtsc' means nothing}}
  P[1] = __builtin_cpu_supports("avx2"); // expected-error {{write it in plain C++}}
  Eigen::add(*V);                        // expected-error {{-DEIGEN_DONT_VECTORIZE}}
  // expected-note@4 {{it happens here}}
  P[2] = __builtin_popcountl(P[3]) + __builtin_bswap64(P[4]);
}
