// The inner loops, written so that a compiler vectorises them.
#include <bit>
#include <functional>
#include <tumult/services/expressions.hpp>
#include <tumult/unstable/widest.hpp>

#include "cells.hpp"
#include "machine.hpp"
#include "steps.hpp"

namespace tumult::expressions {
namespace {

template <Run loop>
void widest(const Step& step, Frame& frame) {
  with_widest_vectors([&](auto) { loop(step, frame); });
}

/// An operand's values, of which a uniform one has only the first.
template <class T, bool uniform>
struct Values {
  const T* cells;
  T first = *cells;

  T operator[](std::size_t index) const { return uniform ? first : cells[index]; }
};

template <class Out, class Compute>
void fill(Out* __restrict out, std::size_t count, Compute compute) {
  for (std::size_t index = 0; index < count; ++index) out[index] = compute(index);
}

struct Least {
  template <class T>
  T operator()(T a, T b) const {
    return a < b ? a : b;
  }
};

struct Most {
  template <class T>
  T operator()(T a, T b) const {
    return a > b ? a : b;
  }
};

template <class Apply, class T, class Out, bool uniform_a, bool uniform_b>
void apply_loop(const Step& step, Frame& frame) {
  const Values<T, uniform_a> a{frame.in<T>(step.a)};
  const Values<T, uniform_b> b{frame.in<T>(step.b)};
  fill(frame.out<Out>(step.out), frame.size(step), [=](std::size_t index) { return Apply{}(a[index], b[index]); });
}

template <bool up>
void round_loop(const Step& step, Frame& frame) {
  const double* const values = frame.in<double>(step.a);
  // Adding 0 makes 0 of -0.
  fill(frame.out<double>(step.out), frame.size(step),
       [=](std::size_t index) { return up ? std::ceil(values[index]) + 0.0 : std::floor(values[index]); });
}

template <class Apply, class T, class Out = T>
Run apply_step(const Operand& a, const Operand& b) {
  if (a.uniform && b.uniform) return apply_loop<Apply, T, Out, true, true>;
  if (a.uniform) return widest<apply_loop<Apply, T, Out, true, false>>;
  return b.uniform ? widest<apply_loop<Apply, T, Out, false, true>> : widest<apply_loop<Apply, T, Out, false, false>>;
}

template <class Apply>
Run arithmetic_step(const Operand& a, const Operand& b) {
  return a.cell == CellType::f32 ? apply_step<Apply, float>(a, b) : apply_step<Apply, double>(a, b);
}

template <class Apply>
Run ordering_step(const Operand& a, const Operand& b) {
  if (a.cell == CellType::flag) return apply_step<Apply, Flag>(a, b);
  return a.cell == CellType::f32 ? apply_step<Apply, float, Flag>(a, b) : apply_step<Apply, double, Flag>(a, b);
}

template <class Apply>
Run equality_step(const Operand& a, const Operand& b) {
  return visit_cell(a.cell, [&]<class T>(T) { return apply_step<Apply, T, Flag>(a, b); });
}

template <class T, bool uniform_then, bool uniform_otherwise>
void select_loop(const Step& step, Frame& frame) {
  const Flag* const conditions = frame.in<Flag>(step.a);
  const Values<T, uniform_then> then{frame.in<T>(step.b)};
  const Values<T, uniform_otherwise> otherwise{frame.in<T>(step.c)};
  T* const out = frame.out<T>(step.out);
  if (step.a.uniform) {
    return fill(out, frame.size(step),
                [=, holds = *conditions != 0](std::size_t index) { return holds ? then[index] : otherwise[index]; });
  }
  fill(out, frame.count, [=](std::size_t index) {
    const T yes = then[index];
    const T no = otherwise[index];
    return conditions[index] != 0 ? yes : no;
  });
}

template <class From, class To>
void convert_loop(const Step& step, Frame& frame) {
  const From* const values = frame.in<From>(step.a);
  fill(frame.out<To>(step.out), frame.size(step), [=](std::size_t index) { return static_cast<To>(values[index]); });
}

template <class T>
void root_loop(const Step& step, Frame& frame) {
  const T* const values = frame.in<T>(step.a);
  fill(frame.out<T>(step.out), frame.size(step), [=](std::size_t index) { return std::sqrt(values[index]); });
}

/// `first ? one : other` by masks. A compiler will not vectorise a choice whose sides do floating-point work.
template <class Number>
Number blend(bool first, Number one, Number other) {
  using Bits = std::conditional_t<sizeof(Number) == 4, std::uint32_t, std::uint64_t>;
  const Bits mask = Bits{0} - Bits{first};
  return std::bit_cast<Number>((std::bit_cast<Bits>(one) & mask) | (std::bit_cast<Bits>(other) & ~mask));
}

/// It adds as `add_exactly` does. A cell whose sum would not be finite is left alone, for the check that follows.
template <bool uniform>
void add_to_own_loop(const Step& step, Frame& frame) {
  float* __restrict const cells = writable<float>(step.column) + step.lane;
  double* __restrict const sums = writable<double>(step.exact) + step.lane;
  float* __restrict const out = frame.out<float>(step.out);
  const Values<double, uniform> amounts{frame.in<double>(step.a)};
  const auto add = [=](std::size_t index, std::size_t at) {
    const float cell = cells[at];
    const double before = blend<double>(static_cast<float>(sums[at]) == cell, sums[at], cell);
    const double sum = blend<double>(cell + static_cast<float>(amounts[index]) == 0, 0, before + amounts[index]);
    const auto rounded = static_cast<float>(sum);
    out[index] = rounded;
    cells[at] = blend(not_finite(rounded) != 0, cell, rounded);
    sums[at] = sum;
    return not_finite(rounded);
  };
  const auto take_back = [=](std::size_t index, std::size_t at) {
    if (not_finite(out[index]) != 0) sums[at] = cells[at];
  };
  const std::size_t lanes = step.column->lanes;
  const std::size_t count = frame.count;
  const std::size_t first = frame.begin();
  frame.announce_write(step, frame.list(), first, count);
  if (frame.list() == nullptr && lanes == 1 && !frame.faulted) {
    unsigned any_bad = 0;
    for (std::size_t index = 0; index < count; ++index) any_bad |= add(index, first + index);
    for (std::size_t index = 0; any_bad != 0 && index < count; ++index) take_back(index, first + index);
    return;
  }
  for (Row index = 0; index < count; ++index) {
    if (frame.faulted && !frame.counts(step, index)) continue;
    if (add(index, frame.row(index) * lanes) != 0) take_back(index, frame.row(index) * lanes);
  }
}

/// Looks at guards only once some value is bad.
template <class T, bool divisor>
void check_loop(const Step& step, Frame& frame) {
  using Mask = std::conditional_t<sizeof(T) == sizeof(std::int32_t), std::int32_t, std::int64_t>;
  const T* const values = frame.in<T>(step.a);
  const auto bad = [=](std::size_t index) { return divisor ? values[index] == 0 : not_finite(values[index]) != 0; };
  const std::size_t count = frame.size(step);
  Mask any = 0;
  // Four at a time, so that the processor is not kept waiting on `any`.
  const std::size_t quarter = count / 4;
  const auto mark = [=](std::size_t index) { return -static_cast<Mask>(bad(index)); };
  for (std::size_t index = 0; index < quarter; ++index) {
    any |= mark(index) | mark(index + quarter) | mark(index + 2 * quarter) | mark(index + 3 * quarter);
  }
  for (std::size_t index = 4 * quarter; index < count; ++index) any |= mark(index);
  if (any == 0) return;
  for (Row index = 0; index < count; ++index) {
    if (bad(index)) frame.fault(step, index, divisor ? Fault::zero_divisor : Fault::not_a_number);
  }
}

}  // namespace

Run operation_step(Operation operation, const Operand& a, const Operand& b) {
  switch (operation) {
    case Operation::add: return arithmetic_step<std::plus<>>(a, b);
    case Operation::subtract: return arithmetic_step<std::minus<>>(a, b);
    case Operation::multiply: return arithmetic_step<std::multiplies<>>(a, b);
    case Operation::divide: return arithmetic_step<std::divides<>>(a, b);
    case Operation::least: return arithmetic_step<Least>(a, b);
    case Operation::most: return arithmetic_step<Most>(a, b);
    case Operation::less: return ordering_step<std::less<>>(a, b);
    case Operation::at_most: return ordering_step<std::less_equal<>>(a, b);
    case Operation::equal: return equality_step<std::equal_to<>>(a, b);
    case Operation::differs: return equality_step<std::not_equal_to<>>(a, b);
    case Operation::both: return apply_step<std::bit_and<>, Flag>(a, b);
    default: return apply_step<std::bit_or<>, Flag>(a, b);
  }
}

Run select_step(const Operand& then, const Operand& otherwise) {
  return visit_cell(then.cell, [&]<class T>(T) {
    if (then.uniform) {
      return otherwise.uniform ? widest<select_loop<T, true, true>> : widest<select_loop<T, true, false>>;
    }
    return otherwise.uniform ? widest<select_loop<T, false, true>> : widest<select_loop<T, false, false>>;
  });
}

Run convert_step(CellType from, CellType to) {
  return visit_cell(from, [&]<class From>(From) -> Run {
    if constexpr (!std::is_same_v<From, Word>) {
      if (from != to)
        return to == CellType::f32 ? widest<convert_loop<From, float>> : widest<convert_loop<From, double>>;
    }
    return convert_loop<From, From>;
  });
}

Run round_step(bool up) { return up ? widest<round_loop<true>> : widest<round_loop<false>>; }

Run root_step(CellType cell) { return cell == CellType::f32 ? widest<root_loop<float>> : widest<root_loop<double>>; }

Run check_finite_step(CellType cell) {
  return cell == CellType::f32 ? widest<check_loop<float, false>> : widest<check_loop<double, false>>;
}

Run check_divisor_step(CellType cell) {
  return cell == CellType::f32 ? widest<check_loop<float, true>> : widest<check_loop<double, true>>;
}

Run add_to_own_step(const Operand& amount) {
  return amount.uniform ? widest<add_to_own_loop<true>> : widest<add_to_own_loop<false>>;
}

void exact_sum_step(const Step& step, Frame& frame) {
  fill(frame.out<double>(step.out), frame.size(step), [&](Row index) {
    return add_exactly(frame.at<float>(step.a, index), frame.at<double>(step.b, index),
                       frame.at<double>(step.c, index));
  });
}

void formula_step(const Step& step, Frame& frame) {
  const MathFunction formula = step.with<MathFunction>();
  fill(frame.out<double>(step.out), frame.size(step),
       [&](Row index) { return formula(frame.at<double>(step.a, index), frame.at<double>(step.b, index)); });
}

}  // namespace tumult::expressions
