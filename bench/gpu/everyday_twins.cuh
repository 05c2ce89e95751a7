// The twins of the kernels that Everyday.cmake lists, each with one thread for an index.
#pragma once

#include <cuda/std/complex>

#define EVERYDAY_TWIN extern "C" __global__ void __launch_bounds__(256)
#define OWN_INDEX(i)                                                                               \
  const int i = blockIdx.x * blockDim.x + threadIdx.x;                                             \
  if (i >= count)                                                                                  \
  return

template <class T> using reads = const T *__restrict__;
template <class T> using writes = T *__restrict__;

EVERYDAY_TWIN binary_search(int count, int size, reads<int> table, reads<int> query,
                            writes<int> place) {
  OWN_INDEX(i);
  const int wanted = query[i];
  int low = 0, high = size;
  while (low < high) {
    const int middle = (low + high) / 2;
    if (table[middle] < wanted)
      low = middle + 1;
    else
      high = middle;
  }
  place[i] = low;
}

EVERYDAY_TWIN cholesky_solve(int count, reads<float> matrices, reads<float> right_sides,
                             writes<float> solutions) {
  OWN_INDEX(s);
  constexpr int n = 6;
  const float *a = matrices + s * n * n;
  float l[n][n], x[n];
  for (int i = 0; i < n; ++i)
    for (int j = 0; j <= i; ++j) {
      l[i][j] = a[i * n + j];
      for (int k = 0; k < j; ++k)
        l[i][j] -= l[i][k] * l[j][k];
      l[i][j] = i == j ? sqrtf(l[i][j]) : l[i][j] / l[j][j];
    }
  for (int i = 0; i < n; ++i) {
    x[i] = right_sides[s * n + i];
    for (int k = 0; k < i; ++k)
      x[i] -= l[i][k] * x[k];
    x[i] /= l[i][i];
  }
  for (int i = n - 1; i >= 0; --i) {
    for (int k = i + 1; k < n; ++k)
      x[i] -= l[k][i] * x[k];
    solutions[s * n + i] = x[i] /= l[i][i];
  }
}

using complex = cuda::std::complex<float>;

EVERYDAY_TWIN complex_horner(int count, int terms, reads<complex> coefficients,
                             reads<complex> points, writes<complex> values) {
  OWN_INDEX(i);
  const complex z = points[i];
  complex sum{};
  for (int k = 0; k < terms; ++k)
    sum = sum * z + coefficients[k];
  values[i] = sum;
}

EVERYDAY_TWIN cross_entropy(int count, int classes, float smoothing, reads<float> logits,
                            reads<int> labels, writes<float> loss) {
  OWN_INDEX(row);
  const float *scores = logits + row * classes;
  float top = scores[0], sum = 0, exponentials = 0;
  for (int j = 0; j < classes; ++j)
    top = fmaxf(top, scores[j]), sum += scores[j];
  for (int j = 0; j < classes; ++j)
    exponentials += expf(scores[j] - top);
  loss[row] =
      top + logf(exponentials) - (1 - smoothing) * scores[labels[row]] - smoothing * sum / classes;
}

EVERYDAY_TWIN edit_distance(int count, int query_length, reads<unsigned char> query,
                            reads<unsigned char> bases, writes<int> distances) {
  OWN_INDEX(r);
  constexpr int length = 24;
  int cost[length + 1];
  for (int j = 0; j <= length; ++j)
    cost[j] = j;
  for (int i = 0; i < query_length; ++i) {
    int diagonal = cost[0]++;
    for (int j = 1; j <= length; ++j) {
      const int replaced = diagonal + (bases[r * length + j - 1] != query[i]);
      diagonal = cost[j];
      cost[j] = min(replaced, min(cost[j], cost[j - 1]) + 1);
    }
  }
  distances[r] = cost[length];
}

EVERYDAY_TWIN gelu(int count, reads<float> x, writes<float> y) {
  OWN_INDEX(i);
  const float v = x[i];
  y[i] = 0.5f * v * (1 + tanhf(0.7978846f * (v + 0.044715f * v * v * v)));
}

EVERYDAY_TWIN layer_norm(int count, int columns, reads<float> x, reads<float> weight,
                         reads<float> bias, writes<float> y) {
  OWN_INDEX(row);
  x += row * columns;
  y += row * columns;
  float mean = 0, variance = 0;
  for (int j = 0; j < columns; ++j)
    mean += x[j];
  mean /= columns;
  for (int j = 0; j < columns; ++j)
    variance += (x[j] - mean) * (x[j] - mean);
  const float scale = 1 / sqrtf(variance / columns + 1e-5f);
  for (int j = 0; j < columns; ++j)
    y[j] = (x[j] - mean) * scale * weight[j] + bias[j];
}

EVERYDAY_TWIN matrix_inverse(int count, reads<double> matrices, writes<double> inverses) {
  OWN_INDEX(i);
  const auto at = [=](int r, int c) { return matrices[9 * i + r % 3 * 3 + c % 3]; };
  double cofactors[9];
  for (int r = 0; r < 3; ++r)
    for (int c = 0; c < 3; ++c)
      cofactors[3 * c + r] =
          at(r + 1, c + 1) * at(r + 2, c + 2) - at(r + 1, c + 2) * at(r + 2, c + 1);
  const double scale =
      1 / (at(0, 0) * cofactors[0] + at(0, 1) * cofactors[3] + at(0, 2) * cofactors[6]);
  for (int k = 0; k < 9; ++k)
    inverses[9 * i + k] = cofactors[k] * scale;
}

EVERYDAY_TWIN monte_carlo(int count, int steps, float strike, float barrier, writes<float> payoff) {
  OWN_INDEX(path);
  unsigned state = (path + 1) * 2654435761U;
  float price = 100, sum = 0, highest = price;
  for (int step = 0; step < steps; ++step) {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    price *= 1.0002f + 0.02f * (static_cast<int>(state) * 0x1p-31f);
    sum += price;
    highest = fmaxf(highest, price);
  }
  payoff[path] = highest < barrier ? fmaxf(sum / steps - strike, 0) : 0;
}

EVERYDAY_TWIN nearest_centre(int count, int clusters, reads<float4> points, reads<float4> centres,
                             writes<int> label) {
  OWN_INDEX(i);
  const float4 own[] = {points[2 * i], points[2 * i + 1]};
  float least = 1e30f;
  int nearest = 0;
  for (int c = 0; c < clusters; ++c) {
    float distance = 0;
    for (int half = 0; half < 2; ++half) {
      const float4 p = own[half], q = centres[2 * c + half];
      const float steps[] = {p.x - q.x, p.y - q.y, p.z - q.z, p.w - q.w};
      for (const float step : steps)
        distance += step * step;
    }
    if (distance < least)
      least = distance, nearest = c;
  }
  label[i] = nearest;
}

EVERYDAY_TWIN option_tree(int count, reads<float> spot, reads<float> strike, writes<float> price) {
  OWN_INDEX(i);
  constexpr int steps = 64;
  const float k = strike[i];
  float value[steps + 1], lowest = spot[i] * 0.2f, level = lowest;
  for (int j = 0; j <= steps; ++j, level *= 1.05f)
    value[j] = fmaxf(k - level, 0);
  for (int step = steps - 1; step >= 0; --step) {
    level = lowest *= 1.0247f;
    for (int j = 0; j <= step; ++j, level *= 1.05f)
      value[j] = fmaxf(0.499f * value[j + 1] + 0.5f * value[j], k - level);
  }
  price[i] = value[0];
}

EVERYDAY_TWIN top_scores(int count, int columns, reads<float> scores, writes<int> winners) {
  OWN_INDEX(row);
  constexpr int kept = 8;
  float best[kept];
  int place[kept];
  for (int k = 0; k < kept; ++k)
    best[k] = -1e30f, place[k] = -1;
  for (int j = 0; j < columns; ++j) {
    const float score = scores[row * columns + j];
    if (score <= best[kept - 1])
      continue;
    int k = kept - 1;
    for (; k > 0 && best[k - 1] < score; --k)
      best[k] = best[k - 1], place[k] = place[k - 1];
    best[k] = score, place[k] = j;
  }
  for (int k = 0; k < kept; ++k)
    winners[row * kept + k] = place[k];
}
