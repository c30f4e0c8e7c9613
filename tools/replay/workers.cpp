#include "tools/replay/workers.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <nlohmann/json.hpp>

#include "runtime/parallel.h"

namespace tegula::tools {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outcome, verdict, kernel, error, tolerance, milliseconds, triton_milliseconds, note)

namespace {

using Json = nlohmann::json;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// So many kernels are compiled side by side before the first is run, and none while one is timed.
constexpr std::size_t batch = 64;

/// A message is its length and then CBOR, which unlike JSON's text holds infinities and any bytes.
void send(std::FILE* pipe, const Json& message) {
  const Bytes bytes = Json::to_cbor(message);
  const std::size_t size = bytes.size();
  std::fwrite(&size, sizeof size, 1, pipe);
  std::fwrite(bytes.data(), 1, size, pipe);
  std::fflush(nullptr);
}

std::optional<Json> receive(std::FILE* pipe) {
  std::size_t size = 0;
  if (std::fread(&size, sizeof size, 1, pipe) != 1) return std::nullopt;
  Bytes bytes(size);
  if (std::fread(bytes.data(), 1, size, pipe) != size) return std::nullopt;
  return Json::from_cbor(bytes);
}

/// Whether the device still works.
bool is_sound(Device device) try {
  device.synchronize();
  return true;
} catch (const Error&) {
  return false;
}

/// Sends an outcome for each recording, or the text of an error that stops them all.
void work(std::span<const std::string> paths, const ReplayOptions& options, bool is_first, std::FILE* pipe) try {
  const Device device = is_first ? Job(JobOptions{options.device}).device() : Device::parse(options.device);
  std::vector<std::optional<Replay>> replays(paths.size());
  in_parallel(paths.size(), [&](std::size_t i) { replays[i].emplace(paths[i], device, options.tree); });
  for (const std::optional<Replay>& replay : replays) {
    send(pipe, replay.value().run());
    if (!is_sound(device)) return;
  }
} catch (const std::exception& error) {
  send(pipe, describe(error));
}

/// A child process at work on some recordings.
class Worker {
 public:
  Worker(std::span<const std::string> paths, const ReplayOptions& options, bool is_first) {
    int ends[2];
    std::fflush(nullptr);
    if (pipe(ends) != 0 || (process_ = fork()) < 0) fail("cannot start a process: {}", std::strerror(errno));
    const bool is_child = process_ == 0;
    close(ends[is_child ? 0 : 1]);
    pipe_.reset(is_child ? fdopen(ends[1], "wb") : fdopen(ends[0], "rb"));
    if (!is_child) return;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    work(paths, options, is_first, pipe_.get());
    _exit(0);
  }

  std::optional<Outcome> next() {
    const std::optional<Json> message = receive(pipe_.get());
    if (message && message->is_string()) throw Error(message->get<std::string>());
    return message ? std::optional(message->get<Outcome>()) : std::nullopt;
  }

  /// Waits for its end, and says what caused it.
  std::string finish() const {
    int status = 0;
    waitpid(process_, &status, 0);
    return WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : sformat("exit status {}", WEXITSTATUS(status));
  }

 private:
  pid_t process_ = 0;
  File pipe_{nullptr, std::fclose};
};

}  // namespace

void replay_in_workers(std::span<const std::string> paths, const ReplayOptions& options,
                       const std::function<void(const std::string&, const Outcome&)>& report) {
  std::size_t done = 0, most = batch;
  for (bool is_first = true; done < paths.size(); is_first = false) {
    const std::size_t first = done, count = std::min(most, paths.size() - first);
    Worker worker(paths.subspan(first, count), options, is_first);
    while (const std::optional<Outcome> outcome = worker.next()) report(paths[done++], *outcome);
    const std::string cause = worker.finish();
    // Any recording of a batch may have ended the process while it was compiled, so only one by itself is blamed.
    const bool is_stuck = done == first;
    most = is_stuck && count > 1 ? count / 2 : batch;
    if (is_stuck && count == 1) report(paths[done++], {.note = sformat("the process ended: {}", cause)});
  }
}

}  // namespace tegula::tools
