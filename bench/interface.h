// What module.cpp and loaded.cpp share. Each of their functions gives null, or the message of an error.
#pragma once

#include <tegula/tegula.h>

#include <cstdint>
#include <exception>
#include <string>

namespace bench {

/// A contiguous PyTorch tensor, as native.py describes it.
struct Buffer {
  tegula::View view() const {
    using namespace tegula::dtypes;
    for (const tegula::DType type : {int1, int8, uint8, int16, int32, int64, float16, bfloat16, float32, float64}) {
      if (to_string(type) != dtype) continue;
      return {data, type, tegula::Shape(shape, shape + rank), tegula::Device::parse(device)};
    }
    throw tegula::Error(std::string("the benchmark has no dtype ") + dtype);
  }

  void* data;
  const char* dtype;
  const char* device;
  const std::int64_t* shape;
  std::int64_t rank;
};

template <class Work>
const char* attempt(const Work& work) {
  static std::string message;
  try {
    work();
    return nullptr;
  } catch (const std::exception& error) {
    message = error.what();
    return message.c_str();
  }
}

/// What the last launch of an example or a loaded kernel ran with.
inline tegula::Config chosen;

}  // namespace bench
