// The kernels that ship, from C, against their definitions in docs/kernels.md.
#include <math.h>
#include <string.h>

#include "c_test.h"

/// Whole numbers from -4 to 4, whose products and sums are exact.
static void fill(float* numbers, int count, uint32_t seed) {
  for (int i = 0; i < count; ++i) {
    seed = seed * 1664525 + 1013904223;
    numbers[i] = (float)((seed >> 16) % 9) - 4;
  }
}

static void counts_bytes(void) {
  uint8_t bytes[1000];
  int64_t wanted[256] = {0}, got[256];
  size_t size = 0;
  for (int i = 0; i < 1000; ++i) ++wanted[bytes[i] = (uint8_t)(i * i)];
  OK(tegula_histogram_workspace_bytes(&HOST(NULL, UINT8, 1000), &size));
  CHECK(size == 8192);
  const tegula_tensor *in = upload(HOST(bytes, UINT8, 1000)), *counts = upload(HOST(NULL, INT64, 256));
  const tegula_tensor* workspace = upload(HOST(NULL, UINT8, (int64_t)size));
  OK(tegula_histogram(in, counts, LIST(STREAM, TENSOR("workspace", workspace))));
  download(got, counts);
  CHECK(memcmp(got, wanted, sizeof got) == 0);

  FAILS(tegula_histogram(in, counts, LIST(TENSOR("workspace", upload(HOST(NULL, UINT8, 16))))), "workspace");
  FAILS(tegula_histogram(in, counts, LIST(INTEGER("stream", 1))), "option 'stream': it must be a TEGULA_ARG_STREAM");
  FAILS(tegula_histogram(in, counts, LIST(INTEGER(NULL, 1))), "an option has no name");
  FAILS(tegula_histogram(in, NULL, NULL, 0), "'counts' is null");
  FAILS(tegula_histogram(counts, counts, NULL, 0), "must be uint8");
  FAILS(tegula_histogram_workspace_bytes(in, NULL), "'size' is null");
}

static void labels_components(void) {
  uint8_t image[] = {1, 0, 0, 2, 0, 1, 0, 2, 0, 0, 1, 0};
  const int32_t wanted_labels[] = {1, 0, 0, 4, 0, 1, 0, 4, 0, 0, 1, 0};
  const int32_t wanted_sizes[] = {3, 0, 0, 2, 0, 3, 0, 2, 0, 0, 3, 0};
  int32_t got[12];
  size_t size = 1;
  const tegula_tensor* in = upload(HOST(image, UINT8, 3, 4));
  const tegula_tensor *labels = upload(HOST(NULL, INT32, 3, 4)), *sizes = upload(HOST(NULL, INT32, 3, 4));
  OK(tegula_connected_components_workspace_bytes(in, &size));
  CHECK(size == 0);
  OK(tegula_connected_components(in, labels, sizes, LIST({.name = "workspace", .kind = TEGULA_ARG_NONE})));
  download(got, labels);
  CHECK(memcmp(got, wanted_labels, sizeof got) == 0);
  download(got, sizes);
  CHECK(memcmp(got, wanted_sizes, sizeof got) == 0);
}

static void cleans_masks(void) {
  uint8_t image[] = {7, 7, 7, 0, 0, 7, 0, 7, 0, 2, 7, 7, 7, 0, 0}, got[15];
  const uint8_t filled[] = {7, 7, 7, 0, 0, 7, 7, 7, 0, 2, 7, 7, 7, 0, 0};
  const uint8_t cleaned[] = {7, 7, 7, 0, 0, 7, 7, 7, 0, 0, 7, 7, 7, 0, 0};
  size_t for_holes = 0, for_specks = 0;
  const tegula_tensor *in = upload(HOST(image, UINT8, 3, 5)), *out = upload(HOST(NULL, UINT8, 3, 5));
  OK(tegula_fill_holes_workspace_bytes(&HOST(NULL, UINT8, 3, 5), &for_holes));
  OK(tegula_remove_specks_workspace_bytes(in, &for_specks));
  CHECK(for_holes == 9 * 16 + 16 && for_specks == 8 * 16);
  const tegula_tensor* workspace = upload(HOST(NULL, UINT8, (int64_t)for_holes));
  OK(tegula_fill_holes(in, out, 4, LIST(STREAM, TENSOR("workspace", workspace))));
  download(got, out);
  CHECK(memcmp(got, filled, sizeof got) == 0);
  OK(tegula_remove_specks(out, out, 4, LIST(STREAM)));
  download(got, out);
  CHECK(memcmp(got, cleaned, sizeof got) == 0);

  FAILS(tegula_fill_holes(in, out, -1, NULL, 0), "max_area must not be negative");
  FAILS(tegula_remove_specks(in, NULL, 1, NULL, 0), "'out' is null");
}

static void runs_rzlinear_and_its_gradients(void) {
  enum { rows = 3, depth = 20, width = 24, slots = 500 };
  float x[rows * depth], table[slots], bias[width], grad_y[rows * width], got[slots];
  float y[rows * width] = {0}, grad_x[rows * depth] = {0}, grad_table[slots] = {0}, grad_bias[width] = {0};
  const int r[] = {101, 7, 13, 29, 31, 43, 59, 71};
  fill(x, rows * depth, 1), fill(table, slots, 2), fill(bias, width, 3), fill(grad_y, rows * width, 4);
  for (int m = 0; m < rows; ++m) {
    for (int n = 0; n < width; ++n) {
      y[m * width + n] = bias[n];
      grad_bias[n] += grad_y[m * width + n];
      for (int k = 0; k < depth; ++k) {
        const int a = k / 8, b = n / 16;
        const int hash = (a * r[3] + b * r[2] + r[1]) % r[0] * r[0] + (a * r[7] + b * r[5] + r[4]) % r[0];
        const int slot = hash % (slots - 8 * 16) + k % 8 * 16 + n % 16;
        y[m * width + n] += 0.5F * x[m * depth + k] * table[slot];
        grad_x[m * depth + k] += 0.5F * grad_y[m * width + n] * table[slot];
        grad_table[slot] += 0.5F * x[m * depth + k] * grad_y[m * width + n];
      }
    }
  }

  tegula_argument hash[8];
  for (int i = 0; i < 8; ++i) hash[i] = INTEGER(NULL, r[i]);
  const tegula_argument layer[] = {INTEGER("chunk_rows", 8),
                                   INTEGER("chunk_columns", 16),
                                   {.name = "hash", .kind = TEGULA_ARG_TUPLE, .integer = 8, .items = hash},
                                   REAL("scale", 0.5),
                                   {.name = "tf32", .kind = TEGULA_ARG_BOOL},
                                   STREAM};
  const tegula_tensor *in = upload(HOST(x, FLOAT32, rows, depth)), *weights = upload(HOST(table, FLOAT32, slots));
  const tegula_tensor* outs[] = {upload(HOST(NULL, FLOAT32, rows, width)), upload(HOST(NULL, FLOAT32, rows, depth)),
                                 upload(HOST(NULL, FLOAT32, slots)), upload(HOST(NULL, FLOAT32, width))};
  const tegula_tensor* upstream = upload(HOST(grad_y, FLOAT32, rows, width));
  OK(tegula_rzlinear(in, weights, upload(HOST(bias, FLOAT32, width)), outs[0], layer, 6));
  OK(tegula_rzlinear_gradients(in, weights, upstream, outs[1], NULL, outs[3], layer, 6));
  OK(tegula_rzlinear_gradients(in, weights, upstream, NULL, outs[2], NULL, layer, 6));
  const float* wanted[] = {y, grad_x, grad_table, grad_bias};
  const int counts[] = {rows * width, rows * depth, slots, width};
  for (int out = 0; out < 4; ++out) {
    download(got, outs[out]);
    for (int i = 0; i < counts[out]; ++i) NEAR(got[i], wanted[out][i], 0);
  }

  size_t size = 0;
  OK(tegula_rzlinear_workspace_bytes(&HOST(NULL, FLOAT16, slots), &size));
  CHECK(size == 4 * slots);
  FAILS(tegula_rzlinear(in, weights, NULL, outs[0], NULL, 0), "larger than a chunk of 32 x 64");
  FAILS(tegula_rzlinear(in, weights, NULL, outs[0], LIST(TUPLE("hash", hash[0]))), "8 items, but has 1");
}

/// So few tokens get dense attention.
static void attends(void) {
  enum { tokens = 5, channels = 128, count = tokens * channels };
  float q[count], k[count], v[count], got[count];
  size_t size = 0;
  fill(q, count, 5), fill(k, count, 6), fill(v, count, 7);
  const tegula_tensor* in[] = {upload(HOST(q, FLOAT32, 1, 1, tokens, channels)),
                               upload(HOST(k, FLOAT32, 1, 1, tokens, channels)),
                               upload(HOST(v, FLOAT32, 1, 1, tokens, channels))};
  const tegula_tensor* out = upload(HOST(NULL, FLOAT32, 1, tokens, 1, channels));
  OK(tegula_sol_attention_workspace_bytes(in[0], &size));
  CHECK(size == 2 + 512 + 1024 + 512 * tokens);
  const tegula_tensor* workspace = upload(HOST(NULL, UINT8, (int64_t)size));
  OK(tegula_sol_attention(in[0], in[1], in[2], out, LIST(REAL("scale", 0.02), TENSOR("workspace", workspace), STREAM)));
  download(got, out);
  for (int i = 0; i < count; ++i) {
    double above = 0, below = 0;
    for (int key = 0; key < tokens; ++key) {
      double score = 0;
      for (int c = 0; c < channels; ++c) score += q[i - i % channels + c] * k[key * channels + c];
      above += exp(0.02 * score) * v[key * channels + i % channels];
      below += exp(0.02 * score);
    }
    NEAR(got[i], above / below, 4 * 0x1p-7);  // the weights and the result are rounded to bf16
  }
  FAILS(tegula_sol_attention(in[0], in[1], in[2], out, LIST(REAL("tau", INFINITY))), "tau");
  FAILS(tegula_sol_attention_workspace_bytes(workspace, &size), "q must be");
}

const struct CTest kernel_tests[] = {
    {"CountsBytes", counts_bytes}, {"LabelsComponents", labels_components},
    {"CleansMasks", cleans_masks}, {"RunsRzLinearAndItsGradients", runs_rzlinear_and_its_gradients},
    {"Attends", attends},          {NULL, NULL},
};
