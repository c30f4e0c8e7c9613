// Devices and streams.
#pragma once

#include <tegula/error.h>

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#pragma GCC visibility push(default)
namespace tegula {

/// What `Device::properties` tells.
struct DeviceProperties {
  /// Such as "NVIDIA H100 80GB HBM3".
  std::string name;
  /// A GPU's multiprocessors, or the threads that the interpreter uses.
  int processors = 0;
  /// All of its memory, in use or not.
  std::size_t memory_bytes = 0;
  /// 90 for sm_90, and 0 for the CPU.
  int architecture = 0;
};

/// Where memory lies and kernels run: the CPU interpreter or one GPU.
class Device {
 public:
  /// The interpreter, with the host's memory.
  static constexpr Device cpu() { return Device(-1); }
  /// Throws Error, saying what is missing, if this GPU cannot be used.
  static Device cuda(int index = 0);
  /// What TEGULA_DEVICE names. Without it, the first GPU if there is one, and otherwise the CPU.
  static Device automatic();
  /// Reads "auto", "cpu", "cuda" or "cuda:N".
  static Device parse(std::string_view name);
  /// The CPU, then every usable GPU.
  static std::vector<Device> all();

  constexpr bool is_cpu() const { return index_ < 0; }
  /// A GPU's number, or -1 for the CPU.
  constexpr int index() const { return index_; }
  /// They last as long as the process.
  const DeviceProperties& properties() const;
  /// Waits for all the work launched on this device.
  void synchronize() const;

  friend constexpr bool operator==(Device, Device) = default;

 private:
  explicit constexpr Device(int index) : index_(index) {}

  int index_;
};

/// "cpu" or "cuda:N".
std::string to_string(Device device);

/// A queue of work on a GPU. The CPU finishes each launch before it returns, and so has only the default stream.
class Stream {
 public:
  /// The default stream.
  Stream() = default;
  /// A new stream, which lasts as long as its copies.
  explicit Stream(Device device);
  /// Borrows the caller's cudaStream_t or CUstream.
  template <class Handle>
  requires std::is_class_v<Handle> || std::is_void_v<Handle> Stream(Handle* handle) : handle_(handle) {}

  /// The CUstream.
  void* handle() const { return handle_; }
  /// Waits for the work launched on this stream.
  void synchronize() const;

 private:
  void* handle_ = nullptr;
  std::shared_ptr<void> owner_;
};

}  // namespace tegula
#pragma GCC visibility pop
