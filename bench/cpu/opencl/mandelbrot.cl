kernel void mandelbrot(float left, float top, float pitch, int limit, global int *times) {
  const int column = get_global_id(0), row = get_global_id(1);
  const float re = left + pitch * column, im = top + pitch * row;
  float x = 0, y = 0;
  int steps = 0;
  while (steps < limit && x * x + y * y <= 4) {
    const float next_x = x * x - y * y + re;
    y = 2 * x * y + im;
    x = next_x;
    ++steps;
  }
  times[row * get_global_size(0) + column] = steps;
}
