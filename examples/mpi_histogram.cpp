// Counts a file's bytes with a process for each GPU, on any number of machines that all see the file:
//
//   mpirun -n 4 mpi_histogram FILE
//
// Ranks that see one cache folder share it, with nothing to set up: whatever one compiles or tunes, later ones find.
#include <mpi.h>
#include <tegula/tegula.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>

namespace {

constexpr int bins = 256;
/// The most that a rank holds at a time.
constexpr std::int64_t piece_bytes = 16 << 20;

int rank_in(MPI_Comm communicator) {
  int rank = 0;
  MPI_Comm_rank(communicator, &rank);
  return rank;
}

/// In one write, so that the ranks' lines do not mix.
void tell(const std::string& message, int rank = rank_in(MPI_COMM_WORLD)) {
  std::cerr << "rank " + std::to_string(rank) + ": " + message + '\n';
}

/// The ranks of a machine take its GPUs in turn. Without one, or under TEGULA_DEVICE=cpu, they take the CPU.
tegula::Device local_device() {
  MPI_Comm machine{};
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  const int local_rank = rank_in(machine);
  MPI_Comm_free(&machine);
  if (tegula::Device::automatic().is_cpu()) return tegula::Device::cpu();
  const int gpus = static_cast<int>(tegula::Device::all().size()) - 1;
  return tegula::Device::cuda(local_rank % gpus);
}

struct Share {
  std::int64_t first;
  std::int64_t size;
};

/// This rank's part of the file. The shares differ by at most a byte, and may be empty.
Share share_of(const std::string& path) {
  std::error_code error;
  const auto size = static_cast<std::int64_t>(std::filesystem::file_size(path, error));
  if (error) throw std::runtime_error(path + ": its size cannot be found: " + error.message());
  if (std::ifstream(path).seekg(size).peek() != EOF) throw std::runtime_error(path + ": it goes on past its size");
  std::int64_t agreed = size;
  MPI_Bcast(&agreed, 1, MPI_INT64_T, 0, MPI_COMM_WORLD);
  if (size != agreed) throw std::runtime_error(path + ": its size is not the one that rank 0 sees");

  int ranks = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const auto start = [&](std::int64_t rank) { return size / ranks * rank + std::min(rank, size % ranks); };
  const int rank = rank_in(MPI_COMM_WORLD);
  return {start(rank), start(rank + 1) - start(rank)};
}

std::vector<std::int64_t> count(const std::string& path, Share share, tegula::Device device) {
  std::ifstream file(path, std::ios::binary);
  file.seekg(share.first);
  std::vector<std::uint8_t> host(std::min(share.size, piece_bytes));
  const tegula::Array bytes(tegula::uint8, {std::ssize(host)}, device);
  const tegula::Array counts(tegula::int64, {bins}, device);

  std::vector<std::int64_t> totals(bins);
  for (std::int64_t done = 0; done < share.size; done += piece_bytes) {
    const tegula::View piece = bytes.slice(0, std::min(share.size - done, piece_bytes));
    if (!file.read(reinterpret_cast<char*>(host.data()), piece.size())) {
      throw std::runtime_error(path + ": cannot be read from byte " + std::to_string(share.first + done));
    }
    piece.copy_from(tegula::View(host).slice(0, piece.size()));
    tegula::kernels::histogram(piece, counts);
    std::ranges::transform(totals, counts.to_vector<std::int64_t>(), totals.begin(), std::plus());
  }
  return totals;
}

void run(const std::string& path) {
  const int rank = rank_in(MPI_COMM_WORLD);
  tegula::on_event([rank](const tegula::Event& event) {
    if (event.kind == tegula::Event::Kind::warning) tell(event.detail, rank);
  });
  const tegula::Device device = local_device();
  const Share share = share_of(path);
  tell(std::to_string(share.size) + " bytes on " + to_string(device));
  std::vector<std::int64_t> totals = count(path, share, device);
  MPI_Allreduce(MPI_IN_PLACE, totals.data(), bins, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);

  if (rank != 0) return;
  for (int value = 0; value < bins; ++value) std::cout << value << ' ' << totals[value] << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);  // Tegula has threads, which make no MPI calls
  if (argc != 2) {
    if (rank_in(MPI_COMM_WORLD) == 0) std::cerr << "usage: mpirun -n RANKS mpi_histogram FILE\n";
    MPI_Finalize();
    return 2;
  }
  try {
    run(argv[1]);
  } catch (const std::exception& error) {
    tell(error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);  // or the others would wait for this rank for ever
  }
  MPI_Finalize();
}
