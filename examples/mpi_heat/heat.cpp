// Heat spreads in a plate whose edges are held at zero. Each rank owns a band of rows, keeps it on
// its device, and trades the outermost rows with its neighbours before each step.
//
//   OMPI_CXX=kcc mpicxx -O2 heat.cpp -o heat
//   KCC_DEVICE=cuda:rank mpirun -n 2 ./heat [FILE]     # FILE gets the plate as raw doubles
#define OMPI_SKIP_MPICXX
#include <kcc/kcc.hpp>
#include <mpi.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <numbers>

namespace {

constexpr int rows = 61, columns = 48, steps = 40;
constexpr double diffusion = 0.2;

/// A band has a halo: one more row above and below, and one more column on each side.
using band = kcc::view<double, 2>;
using const_band = kcc::view<const double, 2>;

[[kernel]] void diffuse(const_band now, band next) {
  for (auto [row, column] : kcc::grid2(now.extent(0) - 2, columns)) {
    const auto i = row + 1, j = column + 1;
    const double around = now(i - 1, j) + now(i + 1, j) + now(i, j - 1) + now(i, j + 1);
    next(i, j) = now(i, j) + diffusion * (around - 4 * now(i, j));
  }
}

/// Either side may be host memory, which kcc stages, so MPI need not know about GPUs.
[[kernel]] void copy_row(kcc::view<const double, 1> from, kcc::view<double, 1> to) {
  for (auto j : kcc::grid(to.extent(0)))
    to(j) = from(j);
}

/// Sends one row of the band to a neighbour, and fills a halo row from the opposite one.
void shift(band values, int sent_row, int receiver, int halo_row, int sender) {
  // Zero stays in `received` where there is no neighbour, as the plate's edge requires.
  std::vector<double> sent(columns + 2), received(columns + 2);
  copy_row(values[sent_row], {sent, {columns + 2}});
  MPI_Sendrecv(sent.data(), columns + 2, MPI_DOUBLE, receiver, 0, received.data(), columns + 2,
               MPI_DOUBLE, sender, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  copy_row({received, {columns + 2}}, values[halo_row]);
}

// The plate starts as one sine wave, which keeps its shape and fades at a known rate.
constexpr double row_angle = 3 * std::numbers::pi / (rows + 1);
constexpr double column_angle = std::numbers::pi / (columns + 1);

double exact(int row, int column, int step) {
  const double fading = 1 + diffusion * (2 * std::cos(row_angle) + 2 * std::cos(column_angle) - 4);
  return std::pow(fading, step) * std::sin(row_angle * (row + 1)) *
         std::sin(column_angle * (column + 1));
}

/// The whole plate, with zero in the rows of other ranks.
std::vector<double> solve(int rank, int ranks) {
  const int first = rows * rank / ranks, height = rows * (rank + 1) / ranks - first;
  const int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  const int below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
  auto as_band = [&](auto &values) { return band(values, {height + 2, columns + 2}); };

  std::vector<double> on_host((height + 2) * (columns + 2));
  for (int i = 0; i < height; ++i)
    for (int j = 0; j < columns; ++j)
      as_band(on_host)(i + 1, j + 1) = exact(first + i, j, 0);

  kcc::buffer<double> now(on_host), next(on_host.size());
  for (int step = 0; step < steps; ++step) {
    shift(as_band(now), 1, above, height + 1, below);
    shift(as_band(now), height, below, 0, above);
    diffuse(as_band(now), as_band(next));
    std::swap(now, next);
  }

  now.copy_to(on_host);
  std::vector<double> plate(rows * columns);
  for (int i = 0; i < height; ++i)
    std::copy_n(&as_band(on_host)(i + 1, 1), columns, &plate[(first + i) * columns]);
  return plate;
}

void run(const char *file) {
  int rank = 0, ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (ranks > rows)
    throw std::runtime_error("there are more ranks than rows");
  std::printf("rank %d runs on %s\n", rank, std::string(kcc::current_device().name()).c_str());

  std::vector<double> plate = solve(rank, ranks);
  MPI_Allreduce(MPI_IN_PLACE, plate.data(), rows * columns, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  if (rank != 0)
    return;
  double error = 0;
  for (int at = 0; at < rows * columns; ++at)
    error += std::abs(plate[at] - exact(at / columns, at % columns, steps));
  std::printf("mean error after %d steps: %g\n", steps, error / (rows * columns));
  if (file && !std::ofstream(file, std::ios::binary)
                   .write(reinterpret_cast<char *>(plate.data()), sizeof(double) * rows * columns)
                   .flush())
    throw std::runtime_error(std::string("cannot write ") + file);
}

} // namespace

int main(int count, char **arguments) {
  MPI_Init(&count, &arguments);
  try {
    run(count > 1 ? arguments[1] : nullptr);
  } catch (const std::exception &error) {
    std::fprintf(stderr, "heat: %s\n", error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
