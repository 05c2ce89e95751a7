// run.py repeats this text, each time in a new namespace with another `seed`.
using input = std::span<const float>;
using output = std::span<float>;

[[kernel]] void affine(float a, input x, output y) {
  for (auto i : kcc::grid(y.size()))
    y[i] += a * x[i] + seed;
}

[[kernel]] void decay(float a, input x, output y) {
  for (auto i : kcc::grid(y.size()))
    y[i] = a * std::exp(-x[i] - seed);
}

[[kernel]] void total(input x, output y) {
  float sum = seed;
  for (auto i : kcc::grid(x.size()))
    sum += x[i];
  kcc::atomic_add(y[0], sum);
}

[[kernel]] void horner(input coefficients, output y) {
  for (auto i : kcc::grid(y.size())) {
    float value = seed;
    for (auto k : kcc::range(coefficients.size()))
      value = value * y[i] + coefficients[k];
    y[i] = value;
  }
}

[[kernel]] void mirror(input x, output y) {
  kcc::fixed_block<64>();
  [[shared]] float tile[64];
  tile[kcc::thread_idx().x] = x[kcc::global_idx()] + seed;
  kcc::sync_block();
  y[kcc::global_idx()] = tile[63 - kcc::thread_idx().x];
}
