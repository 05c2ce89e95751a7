// The GPU's approximate instructions, for --math=fast. No other device links these.
#define KCC_FAST(name) __kcc_fast_##name

extern "C" {
float KCC_FAST(exp2f)(float x) { return __nvvm_ex2_approx_f(x); }
float KCC_FAST(expf)(float x) { return __nvvm_ex2_approx_f(x * 1.44269504F); }
float KCC_FAST(exp10f)(float x) { return __nvvm_ex2_approx_f(x * 3.32192809F); }
float KCC_FAST(log2f)(float x) { return __nvvm_lg2_approx_f(x); }
float KCC_FAST(logf)(float x) { return __nvvm_lg2_approx_f(x) * 0.693147181F; }
float KCC_FAST(log10f)(float x) { return __nvvm_lg2_approx_f(x) * 0.301029996F; }
float KCC_FAST(sqrtf)(float x) { return __nvvm_sqrt_approx_f(x); }
float KCC_FAST(sinf)(float x) { return __nvvm_sin_approx_f(x); }
float KCC_FAST(cosf)(float x) { return __nvvm_cos_approx_f(x); }

float KCC_FAST(tanf)(float x) {
  return __nvvm_div_approx_f(__nvvm_sin_approx_f(x), __nvvm_cos_approx_f(x));
}
}
