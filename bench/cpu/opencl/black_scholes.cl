static float normal_cdf(float d) {
  const float peak = M_2_SQRTPI_F * M_SQRT1_2_F / 2;
  const float k = 1 / (1 + 0.2316419f * fabs(d));
  const float series =
      k * (0.31938153f +
           k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
  const float tail = peak * exp(-0.5f * d * d) * series;
  return d > 0 ? 1 - tail : tail;
}

kernel void black_scholes(global const float *spots, global const float *strikes,
                          global const float *terms, global float *calls, global float *puts) {
  const size_t i = get_global_id(0);
  const float spot = spots[i], strike = strikes[i], years = terms[i];
  const float spread = VOLATILITY * sqrt(years);
  const float drift = (RATE + 0.5f * VOLATILITY * VOLATILITY) * years;
  const float d1 = (log(spot / strike) + drift) / spread;
  const float discounted = strike * exp(-RATE * years);
  const float call = spot * normal_cdf(d1) - discounted * normal_cdf(d1 - spread);
  calls[i] = call;
  puts[i] = call - spot + discounted;
}
