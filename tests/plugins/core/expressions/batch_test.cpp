// Expressions over many rows agree with plain loops, whatever the blocks, chunks and threads.
#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <set>
#include <tumult/testing.hpp>

namespace {

using tumult::join;
using tumult::Row;
using tumult::testing::Stage;

constexpr Row crowd_size = 3000;

std::string crowd(const std::string& rules) {
  return join(R"yaml(
plugins:
  tables:
    tables:
      crowd:
        columns: {a: 0, b: i32, flag: false, friend: id of crowd, out: f64}
        rows: [{count: 3000, a: "random_int(-8, 8) / 2", b: "random_int(0, 40)", flag: chance(0.5), friend: =pick(crowd)}]
    rules: )yaml",
              rules);
}

std::string setting_out(const std::string& expression) {
  return crowd(join("{r: {table: crowd, do: \"out = ", expression, "\"}}"));
}

struct Crowd {
  Stage stage;
  std::span<const float> a = stage.column<float>("crowd", "a").all();
  std::span<const std::int32_t> b = stage.column<std::int32_t>("crowd", "b").all();
  std::span<const bool> flag = stage.column<bool>("crowd", "flag").all();
  std::span<const tumult::Id> friends = stage.column<tumult::Id>("crowd", "friend").all();
  std::span<const double> out = stage.column<double>("crowd", "out").all();

  explicit Crowd(const std::string& scenario) : stage(scenario) { stage.step(); }
};

/// A random expression, and the same as a function of the columns a, b and flag.
struct Formula {
  std::string text;
  std::function<double(double, double, bool)> value;
};

Formula random_formula(std::mt19937& random, int depth) {
  const auto constant = static_cast<double>(random() % 9);
  switch (depth == 0 ? random() % 4 : 4) {
    case 0: return {"a", [](double a, double, bool) { return a; }};
    case 1: return {"b", [](double, double b, bool) { return b; }};
    case 2: return {"flag", [](double, double, bool flag) { return flag; }};
    case 3: return {tumult::Json().value(constant).text(), [=](double, double, bool) { return constant; }};
    default: break;
  }
  const Formula left = random_formula(random, random() % depth);
  const Formula right = random_formula(random, random() % depth);
  const auto combine = [&](const char* sign, auto apply) {
    return Formula{join("(", left.text, sign, right.text, ")"), [=](double a, double b, bool flag) -> double {
                     return apply(left.value(a, b, flag), right.value(a, b, flag));
                   }};
  };
  switch (random() % 12) {
    case 0: return combine("+", std::plus<>());
    case 1: return combine("-", std::minus<>());
    case 2: return combine("*", std::multiplies<>());
    case 3: return combine("<", std::less<>());
    case 4: return combine("<=", std::less_equal<>());
    case 5: return combine(">", std::greater<>());
    case 6: return combine(">=", std::greater_equal<>());
    case 7: return combine("==", std::equal_to<>());
    case 8: return combine("!=", std::not_equal_to<>());
    case 9: return combine(" and not ", [](double x, double y) { return x != 0 && y == 0; });
    case 10: return combine(" or ", [](double x, double y) { return x != 0 || y != 0; });
    default: return combine(" ? 3 : ", [](double x, double y) { return x != 0 ? 3 : y; });
  }
}

TEST(Batches, RandomFormulasAgreeWithAPlainLoopAsConditionsAndAsValues) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 150; ++trial) {
    const Formula test = random_formula(random, trial % 3);
    const Formula value = random_formula(random, 3);
    const Crowd made(crowd(
        join("{r: {table: crowd, do: {if: \"", test.text, "\", run: \"out = ", value.text, "\", else: out = 0.25}}}")));
    for (Row row = 0; row < crowd_size; ++row) {
      const bool holds = test.value(made.a[row], made.b[row], made.flag[row]) != 0;
      ASSERT_EQ(made.out[row], holds ? value.value(made.a[row], made.b[row], made.flag[row]) : 0.25)
          << test.text << " then " << value.text;
    }
  }
}

/// Random arithmetic in f32 on the locals x, y and z, and the same in C++.
struct FloatFormula {
  std::string text;
  std::function<float(const std::array<float, 3>&)> value;
};

FloatFormula random_float_formula(std::mt19937& random, int depth) {
  if (depth == 0) {
    const std::size_t local = random() % 3;
    return {std::string(1, "xyz"[local]), [local](const std::array<float, 3>& all) { return all[local]; }};
  }
  FloatFormula left = random_float_formula(random, depth - 1);
  FloatFormula right = random_float_formula(random, random() % depth);
  if (random() % 3 == 0) right = {"0.3", [](const std::array<float, 3>&) { return 0.3F; }};
  if (random() % 2 == 0) std::swap(left, right);
  const auto combine = [&](const char* before, const char* between, const char* after, auto apply) {
    return FloatFormula{join(before, left.text, between, right.text, after),
                        [=](const std::array<float, 3>& all) { return apply(left.value(all), right.value(all)); }};
  };
  switch (random() % 6) {
    case 0: return combine("(", "+", ")", std::plus<>());
    case 1: return combine("(", "-", ")", std::minus<>());
    case 2: return combine("(", "*", ")", std::multiplies<>());
    case 3:
      return {join("(", left.text, "/max(x,", right.text, "))"),
              [=](const std::array<float, 3>& all) { return left.value(all) / std::max(all[0], right.value(all)); }};
    case 4: return combine("min(", ",", ")", [](float a, float b) { return a < b ? a : b; });
    default: return combine("max(", ",", ")", [](float a, float b) { return a > b ? a : b; });
  }
}

TEST(Batches, ChainedArithmeticHasTheBitsOfPlainFloats) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const FloatFormula formula = random_float_formula(random, 1 + trial % 12);
    const FloatFormula other = random_float_formula(random, trial % 3);
    const Crowd made(setting_out(join("0; x := a + 4.7; y := a / 3; z := x * y; out = ", formula.text,
                                      trial % 2 == 0 ? "" : " <= " + other.text)));
    for (Row row = 0; row < crowd_size; ++row) {
      const float x = made.a[row] + 4.7F;
      const float y = made.a[row] / 3;
      const std::array all{x, y, x * y};
      const float expected = trial % 2 == 0 ? formula.value(all) : formula.value(all) <= other.value(all);
      ASSERT_EQ(made.out[row], expected) << formula.text << " and " << other.text;
    }
  }
}

TEST(Batches, ConditionsAreJoinedAsPlainOnesAre) {
  for (unsigned form = 0; form < 32; ++form) {
    const auto has = [form](unsigned bit) { return (form >> bit & 1U) != 0; };
    const auto sign = [&](unsigned bit) { return has(bit) ? " and " : " or "; };
    const auto negation = [&](unsigned bit) { return has(bit) ? "not " : ""; };
    const std::string formula = join("(", negation(0), "(a * 2 > 1)", sign(1), negation(2), "(a * a < 4))", sign(3),
                                     negation(4), "(a - 1 != 0)");
    const Crowd made(setting_out(formula));
    const auto joined = [&](unsigned bit, bool left, bool right) { return has(bit) ? left && right : left || right; };
    for (Row row = 0; row < crowd_size; ++row) {
      const float a = made.a[row];
      const bool expected = joined(3, joined(1, (a * 2 > 1) != has(0), (a * a < 4) != has(2)), (a - 1 != 0) != has(4));
      ASSERT_EQ(made.out[row], expected ? 1 : 0) << formula;
    }
  }
}

TEST(Batches, AFaultInAChainSpoilsOnlyItsOwnRows) {
  for (const char* formula :
       {"(a + 9) / (a - 1) * 2", "min(1e30 * (a == 1 ? a : 0) * 1e30 + (a + 9) / (a == 1 ? 1 : a - 1) * 2, 99)"}) {
    tumult::World world({.text = setting_out(formula)});
    world.step();
    const auto a = world.column<float>("crowd", "a").all();
    const auto out = world.column<double>("crowd", "out").all();
    for (Row row = 0; row < crowd_size; ++row) ASSERT_EQ(out[row], a[row] == 1 ? 0 : (a[row] + 9) / (a[row] - 1) * 2);
  }
}

template <class Term>
void expect_sum_over_pairs(const std::string& expression, Term term) {
  const Crowd made(setting_out(expression));
  for (Row self = 0; self < crowd_size; self += 37) {
    double expected = 0;
    for (Row other = 0; other < crowd_size; ++other) expected += term(made, self, other);
    ASSERT_EQ(made.out[self], expected) << expression << " at row " << self;
  }
}

TEST(Batches, RelatedAggregatesAgreeWithComparingEveryPair) {
  expect_sum_over_pairs("count(crowd, friend == self)", [](const Crowd& all, Row self, Row other) {
    return all.friends[other] == all.stage.table("crowd").id(self);
  });
  expect_sum_over_pairs("sum(crowd, a, flag and self.b == b)", [](const Crowd& all, Row self, Row other) {
    return all.flag[other] && all.b[other] == all.b[self] ? all.a[other] : 0;
  });
  expect_sum_over_pairs("count(crowd, b == self.b and a > self.a)", [](const Crowd& all, Row self, Row other) {
    return all.b[other] == all.b[self] && all.a[other] > all.a[self];
  });
  expect_sum_over_pairs("count(crowd, a > self.b)",
                        [](const Crowd& all, Row self, Row other) { return all.a[other] > all.b[self]; });
}

/// A crowd that is small enough to compare every pair, in which `fast` and `plain` are set to two expressions.
void expect_the_same_both_ways(const std::string& fast, const std::string& plain, const std::string& manner = "") {
  const Stage stage(join(R"yaml(
plugins:
  tables:
    tables:
      crowd:
        columns: {position: vec3, a: 0, b: i32, reach: 0, friend: id of crowd, fast: f64, plain: f64, n: f64}
        rows:
          - {count: 300, position: "=vec(random_int(-15, 15), random_int(-15, 15), random_int(0, 1))", n: random(),
             a: "random_int(-8, 8) / 2", b: "random_int(0, 40)", reach: "random_int(-1, 6)", friend: =pick(crowd)}
    rules:
      cull: {table: crowd, if: chance(0.05), do: {remove: self}}
      move: {table: crowd, do: position.x += a; a = -a}
      r: {table: crowd, if: n < 0.2, )yaml",
                         manner, "do: \"fast = ", fast, "; plain = ", plain, "\"}"));
  for (int tick = 0; tick < 2; ++tick) {
    stage.step();
    const auto expected = stage.column<double>("crowd", "plain").all();
    const auto found = stage.column<double>("crowd", "fast").all();
    ASSERT_TRUE(std::equal(found.begin(), found.end(), expected.begin())) << fast << " " << manner;
  }
}

TEST(Batches, ShortCutsGiveWhatComparingEveryPairGives) {
  for (const char* start : {"sum(crowd, a, ", "least(crowd, a, ", "first(crowd, ", "all(crowd, a < 4, "}) {
    const char* const end = start[0] == 'l' || start[0] == 'f' ? ").n" : ")";
    for (const char* test : {"it != self", "a > 0 and self.friend != it and b == self.b", "it != self and a >= self.a",
                             "distance(it, self) <= 3 and it != self", "distance(it, self) < reach",
                             "length(position - self.position) < it.reach + self.reach / 2",
                             "2 * self.reach - 1 >= distance(it, self.position + self.friend.position / 9)",
                             "b == self.b and self.reach > distance(self.friend.position, position)"}) {
      // A condition that is not a run of `and`s is taken as it stands.
      expect_the_same_both_ways(join(start, test, end), join(start, "not not (", test, ")", end),
                                start[0] == 's' ? "in_turn: true, " : "");
    }
  }
}

TEST(Batches, BeingFarFromAllIsAsComparingEveryPairSays) {
  expect_the_same_both_ways("all(crowd, distance(it, self) > 1.5, it != self)",
                            "all(crowd, not not (distance(it, self) > 1.5), it != self)");
}

TEST(Batches, FarRowsAreCountedAsComparingEveryPairCountsThem) {
  for (const char* test :
       {"distance(it, self) > 3", "it != self and 2 <= distance(it, self)", "distance(it, self) >= 0 and it != self",
        "b == self.b and distance(it, self) > reach and it != self.friend", "a > 1 and distance(it, self) > 3"}) {
    expect_the_same_both_ways(join("count(crowd, ", test, ")"), join("count(crowd, not not (", test, "))"));
  }
}

TEST(Batches, TheNearestRowIsTheOneThatComparingEveryPairFinds) {
  for (const char* test : {"it != self", "b == self.b and it != self", "b == 3", "a > self.a"}) {
    expect_the_same_both_ways(join("least(crowd, distance(it, self), ", test, ").n"),
                              join("best(crowd, -distance(it, self), ", test, ").n"));
  }
}

TEST(Batches, PickingSomeoneElseIsFairAndNeverPicksOneself) {
  const Crowd made(
      setting_out("0; friend = pick(crowd, b == self.b and it != self and flag); out = friend == self or not "
                  "friend.flag or friend.b != b"));
  EXPECT_EQ(std::accumulate(made.out.begin(), made.out.end(), 0.0), 0);
  // About 1,500 rows are each picked twice on average, so that a seventh of them should go unpicked.
  const std::set<tumult::Id> picked(made.friends.begin(), made.friends.end());
  EXPECT_NEAR(
      static_cast<double>(picked.size()) / static_cast<double>(std::count(made.flag.begin(), made.flag.end(), true)),
      0.865, 0.04);
}

TEST(Batches, ATurnSeesWhatEarlierTurnsWrote) {
  const Crowd made(
      crowd(R"x({r: {table: crowd, in_turn: true, if: "b == 7 and count(crowd, b == self.b) > 3", do: b = 99}})x"));
  EXPECT_EQ(std::count(made.b.begin(), made.b.end(), 7), 3);
}

TEST(Batches, AnAggregateSeesWhatChangedSinceTheLastTick) {
  const Crowd made(crowd("{a: {table: crowd, do: b += 1}, b: {table: crowd, do: \"out = sum(crowd, b)\"}}"));
  const double before = made.out.back();
  made.stage.step();
  EXPECT_EQ(made.out.back(), before + crowd_size);
}

TEST(Batches, AStatementReadsEveryRowBeforeItWritesAny) {
  const Crowd made(crowd("{r: {table: crowd, do: out = b; out = friend.out}}"));
  for (Row row = 0; row < crowd_size; ++row)
    ASSERT_EQ(made.out[row], made.b[made.stage.table("crowd").row(made.friends[row])]);
}

TEST(Batches, ChanceHasTheRightMeanAndEachUseItsOwnNumbers) {
  const auto mean = [](const std::string& expression) {
    const Crowd made(setting_out(expression));
    return std::accumulate(made.out.begin(), made.out.end(), 0.0) / crowd_size;
  };
  EXPECT_NEAR(mean("chance(0.5) and chance(0.5)"), 0.25, 0.03);
  EXPECT_NEAR(mean("random_int(1, 6)"), 3.5, 0.12);
  EXPECT_NEAR(mean("pick(0, 3, 9)"), 4, 0.25);
  EXPECT_NEAR(mean("pow(normal(5, 2) - 5, 2)"), 4, 0.4);
}

TEST(Batches, AddingOrMovingARuleLeavesTheRandomNumbersOfOthersAlone) {
  const auto drawn = [](const std::string& rules) {
    const Crowd made(crowd(rules));
    return std::vector(made.out.begin(), made.out.end());
  };
  const std::string toss = "toss: {table: crowd, if: chance(0.5), do: out = random()}";
  const std::string other = "other: {table: crowd, if: chance(0.5), do: a = random()}";
  const auto alone = drawn(join("{", toss, "}"));
  EXPECT_EQ(drawn(join("{", other, ", ", toss, "}")), alone);
  EXPECT_EQ(drawn(join("{", toss, ", ", other, "}")), alone);
  EXPECT_NE(drawn(join("{re", toss, "}")), alone);
}

TEST(Batches, ThreadsDoNotChangeTheResult) {
  const std::string text =
      crowd(R"yaml({r: {table: crowd, if: chance(0.7), do: "out += mean(crowd, a, b == self.b) * random()"},
                                    s: {table: crowd, do: a += friend.b}})yaml");
  const auto hash_on = [&](std::uint32_t threads) {
    const tumult::World world({.text = text, .threads = threads, .flags = TUMULT_EAGER_THREADS});
    world.step(5);
    return world.hash();
  };
  EXPECT_EQ(hash_on(1), hash_on(4));
}

}  // namespace
