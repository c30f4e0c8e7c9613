#include "tests/dsl/probe.h"

namespace tegula::test {
namespace {

/// This program's element of the values.
Tensor mine(DType dtype, const std::vector<Value>& values) {
  return tl::load(input({dtype, values}) + tl::program_id(0));
}

/// Checks each program's value.
void expect_each(const Tensor& actual, const std::vector<Value>& expected, Location at = Location::current()) {
  tl::store(output({actual.dtype(), expected}, at) + tl::program_id(0), actual);
}

Tensor sign_of(const Tensor& x) {
  Tensor sign;
  TL_IF (x < 0) {
    sign = -1;
  } else TL_IF (x == 0) {
    sign = 0;
  } else {
    sign = 1;
  }
  return sign;
}

TEST(Branches, EachProgramTakesItsOwnArm) {
  run({.grid = 4}, [] {
    const Tensor x = mine(int32, {-7, 0, 3, 8});
    expect_each(sign_of(x), {-1, 0, 1, 1});

    Tensor changed = x;
    Tensor seen_by_else = 0;
    TL_IF (x > 0) {
      changed *= 10;
      TL_IF (x % 2 == 0) changed += 1;
    } else {
      seen_by_else = changed;
    }
    expect_each(changed, {-7, 0, 30, 81});
    expect_each(seen_by_else, {-7, 0, 0, 0});
  });
}

TEST(Branches, AnyScalarButZeroIsTrue) {
  run({.grid = 4}, [] {
    const auto truth = [](const Tensor& condition) {
      Tensor taken = false;
      TL_IF (condition) taken = true;
      return taken;
    };
    expect_each(truth(mine(int64, {0, 2, 1L << 32, -1})), {0, 1, 1, 1});
    expect_each(truth(mine(float32, {0, -0.0, 0.5, not_a_number})), {0, 0, 1, 1});
  });
}

TEST(Branches, AnArmNotTakenTouchesNoMemory) {
  run([] {
    const Tensor p = memory(scalar_of(int32, 1), scalar_of(int32, 2));
    TL_IF (tl::load(p) == 0) {
      tl::store(p, tl::load(p + (1 << 20)));
    } else {
      tl::atomic_add(p, 1);
    }
  });
}

TEST(Branches, ArmsMayGiveBlocksThatWereMadeInDifferentWays) {
  run({.grid = 3}, [] {
    const Tensor me = tl::program_id(0);
    const Tensor tile = offsets({16, 16});
    const Tensor x = given(generate(int32, {16, 16}, std::identity()));
    Tensor result;
    TL_IF (me == 0) {
      result = tl::trans(x);
    } else TL_IF (me == 1) {
      result = tl::zeros_like(x) + tl::sum(x);
    } else {
      result = -tile;
    }
    const Block expected = generate(int32, {3, 256}, [](int i) {
      return i < 256 ? i % 16 * 16 + i / 16 : i < 512 ? 255 * 128 : 512 - i;
    });
    tl::store(output(expected) + me * 256 + tile, result);
  });
}

TEST(Branches, AHostValueTracesOneArmAndATensorBoth) {
  trace([] {
    std::string arms;
    TL_IF (2 > 1)
      arms += "a";
    else
      arms += "b";
    TL_IF (0)
      arms += "c";
    else
      arms += "d";
    TL_IF (Tensor(true))
      arms += "e";
    else
      arms += "f";
    EXPECT_EQ(arms, "adef");

    Tensor x = 1;
    TL_IF (true) x = tl::zeros({4}, float16);
    EXPECT_EQ(x.dtype(), float16);
  });
}

TEST(Returns, EndOnlyTheirOwnProgram) {
  run({.grid = 4}, [] {
    const Tensor me = tl::program_id(0);
    const Tensor progress = output({int32, {1, 2, 32640, 2}}) + me;
    tl::store(progress, 1);
    TL_IF (me == 0) tl::return_();
    tl::store(progress, 2);
    Tensor block;
    TL_IF (me % 2 == 1) {
      tl::return_();
    } else {
      block = tl::arange(0, 256);
    }
    tl::store(progress, tl::sum(block));
  });
}

TEST(Returns, LeaveLoopsOfAnyDepth) {
  run({.grid = 3}, [] {
    const Tensor square = mine(int32, {0, 49, 50});
    const Tensor root = output({int32, {0, 7, -1}}) + tl::program_id(0);
    Tensor tens = 0;
    TL_WHILE (tens < 10) {
      for (const Tensor& i : tl::range(tens, tens + 5)) {
        TL_IF (i * i == square) {
          tl::store(root, i);
          tl::return_();
        }
      }
      tens += 5;
    }
    tl::store(root, -1);
  });
}

TEST(Returns, AreTheWayOutOfAnEndlessLoop) {
  run([] {
    const Tensor out = output(scalar_of(int32, 81));
    Tensor power = given(scalar_of(int32, 1));
    TL_WHILE (true) {
      power *= 3;
      tl::store(out, power);
      TL_IF (power > 50) tl::return_();
    }
  });
}

TEST(Returns, NothingAfterOneRuns) {
  run([] {
    const Tensor out = output(scalar_of(int32, 1));
    tl::store(out, 1);
    tl::return_();
    tl::store(out, 2);
  });
}

}  // namespace
}  // namespace tegula::test
