// What the tests that are written in C get from c_test.cpp, which runs them under GoogleTest.
#pragma once

#include <tegula/c.h>

#ifdef __cplusplus
extern "C" {
#endif

struct CTest {
  const char* name;
  void (*run)(void);
};

/// Each ends with a null name.
extern const struct CTest launch_tests[], kernel_tests[];

void check_true(int holds, const char* text, const char* file, int line);
void check_near(double got, double wanted, double tolerance, const char* file, int line);
/// Frees the error. With null for `words`, there must be none.
void check_error(tegula_error* error, const char* words, const char* file, int line);

#define CHECK(condition) check_true(condition, #condition, __FILE__, __LINE__)
#define NEAR(got, wanted, tolerance) check_near(got, wanted, tolerance, __FILE__, __LINE__)
#define OK(call) check_error(call, NULL, __FILE__, __LINE__)
#define FAILS(call, words) check_error(call, words, __FILE__, __LINE__)

/// The device under test, and a stream of the caller's own on it.
int32_t test_device(void);
void* test_stream(void);
/// A folder that is removed after the test.
const char* test_folder(void);

/// An array on that device, which is freed after the test. It is a copy of `like`, or zeros if that has no data.
const tegula_tensor* upload(tegula_tensor like);
/// Copies a tensor's elements to the host.
void download(void* to, const tegula_tensor* from);

#ifdef __cplusplus
}
#endif

/// A tensor on the host, with its shape last.
#define HOST(data_, dtype_, ...) \
  ((tegula_tensor){              \
      data_, TEGULA_##dtype_, TEGULA_CPU, sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t), {__VA_ARGS__}})

#define TENSOR(name_, value) ((tegula_argument){.name = name_, .kind = TEGULA_ARG_TENSOR, .tensor = value})
#define INTEGER(name_, value) ((tegula_argument){.name = name_, .kind = TEGULA_ARG_INTEGER, .integer = value})
#define REAL(name_, value) ((tegula_argument){.name = name_, .kind = TEGULA_ARG_REAL, .real = value})
#define STRING(name_, value) ((tegula_argument){.name = name_, .kind = TEGULA_ARG_STRING, .text = value})
#define STREAM ((tegula_argument){.name = "stream", .kind = TEGULA_ARG_STREAM, .pointer = test_stream()})
#define COUNT(...) (sizeof((tegula_argument[]){__VA_ARGS__}) / sizeof(tegula_argument))
#define TUPLE(name_, ...)                           \
  ((tegula_argument){.name = name_,                 \
                     .kind = TEGULA_ARG_TUPLE,      \
                     .integer = COUNT(__VA_ARGS__), \
                     .items = (tegula_argument[]){__VA_ARGS__}})
/// Arguments and their count.
#define LIST(...) (tegula_argument[]){__VA_ARGS__}, COUNT(__VA_ARGS__)
