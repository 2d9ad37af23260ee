// Runs aggregates. The table is grouped and tallied once, and each outer row looks up its group, unless the body
// depends on the outer row in some other way: then it runs for each, over that row's group or those near it.
#include "aggregate.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <span>
#include <utility>

#include "machine.hpp"
#include "steps.hpp"

namespace tumult::expressions {
namespace {

/// Adding zero makes -0 the same key as 0.
Word key_at(const Frame& frame, const Operand& key, Row index) {
  return key.cell == CellType::word ? frame.at<Word>(key, index)
                                    : std::bit_cast<Word>(frame.at<double>(key, index) + 0.0);
}

void add_row(Tally& tally, Fold fold, Row row, double value) {
  if (fold == Fold::sum || fold == Fold::mean) {
    tally.value += value;
  } else if (tally.count == 0 ||
             (fold == Fold::max || fold == Fold::best ? value > tally.value : value < tally.value)) {
    tally.value = value;
    tally.chosen = row;
  }
  ++tally.count;
}

/// The tally of two sets of rows, of which the first comes first in the table.
Tally combined(Tally first, const Tally& second, Fold fold) {
  if (first.fault == Fault::none) first.fault = second.fault;
  if (second.count == 0) return first;
  add_row(first, fold, second.chosen, second.value);
  first.count += second.count - 1;
  return first;
}

class AggregateRun {
 public:
  AggregateRun(const Step& step, Frame& frame)
      : step_(step),
        frame_(frame),
        aggregate_(step.with<Aggregate>()),
        cache_(aggregate_.caches[frame.context.call->worker]),
        table_(*aggregate_.body.table) {}

  void run() {
    const bool correlated = aggregate_.correlated();
    bool ready = false;
    for (Row index = 0; index < frame_.size(step_); ++index) {
      if (!frame_.all_count(step_) && !frame_.counts(step_, index)) {
        give(index, {}, nullptr);
        continue;
      }
      if (!std::exchange(ready, true)) prepare(correlated);
      const Row group = aggregate_.key ? cache_.groups.find(key_at(frame_, step_.a, index)) : 0;
      const Row left_out = aggregate_.leaves_one_out ? tumult_row_of(&table_, frame_.at<Word>(step_.c, index)) : no_row;
      if (correlated) {
        tally_for(index, group, left_out);
        if (aggregate_.counts_the_rest) cache_.tallies[0].count = size_of(group, left_out) - cache_.tallies[0].count;
        give(index, cache_.tallies[0], cache_.kept.data());
        continue;
      }
      const Row* const members = aggregate_.fold == Fold::pick ? cache_.members.data() + cache_.starts[group] : nullptr;
      if (left_out == no_row || group_of(left_out) != group) {
        give(index, cache_.tallies[group], members);
      } else {
        give(index, cache_.without[left_out], members, cache_.alone[left_out].count > 0 ? left_out : no_row);
      }
    }
  }

 private:
  tumult_batch batch(const Row* list, Row count, Row begin = 0) const {
    return {sizeof(tumult_batch), begin, count, frame_.batch.draw, list, cache_.inputs.data()};
  }

  /// Takes the captures of one outer row, and says whether they differ from the last.
  bool capture(Row index) {
    bool changed = false;
    cache_.captured.resize(aggregate_.captures.size());
    cache_.inputs.resize(aggregate_.captures.size());
    for (std::size_t input = 0; input < aggregate_.captures.size(); ++input) {
      const Operand& source = aggregate_.captures[input];
      Word bits = 0;
      visit_cell(source.cell, [&]<class T>(T) {
        const T value = frame_.at<T>(source, index);
        std::memcpy(&bits, &value, sizeof(value));
      });
      changed = std::exchange(cache_.captured[input].word, bits) != bits || changed;
      cache_.inputs[input] = &cache_.captured[input];
    }
    return changed;
  }

  Row group_of(Row row) const { return aggregate_.key ? cache_.group_of[row] : 0; }

  Row size_of(Row group, Row left_out) const {
    const Row all = aggregate_.key ? cache_.starts[group + 1] - cache_.starts[group] : table_.rows;
    return left_out != no_row && group_of(left_out) == group ? all - 1 : all;
  }

  /// Something that differs whenever what the aggregate reads may. There is none if this call could change that, since
  /// changes are counted only when a call ends. What a function reads is not known, so it is trusted only from chunk to
  /// chunk of one system, where a call begins past row 0.
  std::optional<std::array<std::uint64_t, 3>> version() const {
    tumult_call* const call = frame_.context.call;
    const Reads& reads = aggregate_.reads;
    if (reads.game || (reads.functions && call->begin == 0) || frame_.code.source->stand_in != nullptr) return {};
    std::uint64_t changes = frame_.batch.draw * 0x9E3779B97F4A7C15U;
    for (const tumult_table* table : reads.tables) changes += table->changes;
    for (const tumult_column* column : reads.columns) {
      if (call->kernel->may_write(call, column) != 0) return {};
      changes += column->changes;
    }
    return std::array<std::uint64_t, 3>{static_cast<std::uint64_t>(call->clock->tick), changes,
                                        reads.functions ? reinterpret_cast<std::uintptr_t>(call->scope) : 0};
  }

  /// The cache lasts through one run, and after that for as long as its version holds.
  void prepare(bool correlated) {
    constexpr Row fewest_indexed = 256;
    constexpr Row fewest_searches = 16;
    const bool indexes = aggregate_.vicinity && table_.rows >= fewest_indexed;
    if (!indexes) cache_.near_rows.clear();
    if (correlated && !aggregate_.key && !indexes) return;
    const auto now = version();
    const bool same_captures = correlated || !capture(0);
    if (same_captures && (cache_.serial == frame_.context.serial || (now && now == cache_.version))) return;
    cache_.serial = 0;
    cache_.version.reset();
    if (aggregate_.key) group_rows();
    if (!correlated) {
      tally_groups();
    } else if (aggregate_.key) {
      cache_.kept.resize(table_.rows);
      std::iota(cache_.kept.begin(), cache_.kept.end(), 0);
      list_members();
    }
    cache_.near_rows.clear();
    if (indexes && (now || frame_.count >= fewest_searches)) {
      cache_.near_rows.build(aggregate_.vicinity->positions, aggregate_.vicinity->own_radii, aggregate_.vicinity->axes);
    }
    cache_.serial = frame_.context.serial;
    cache_.version = now;
  }

  void tally_groups() {
    cache_.tallies.assign(aggregate_.key ? cache_.groups.size() + 1 : 1, {});
    cache_.kept.clear();
    if (aggregate_.leaves_one_out) {
      tally_without_each();
    } else {
      tally(batch(nullptr, table_.rows), aggregate_.key.has_value());
    }
    if (aggregate_.fold == Fold::pick) list_members();
  }

  /// A group without one row is the rows before it and the rows after it, which two passes give for every row.
  void tally_without_each() {
    const Fold fold = aggregate_.fold;
    cache_.alone.resize(table_.rows);
    cache_.without.resize(table_.rows);
    run_blocks(frame_.context, aggregate_.body, batch(nullptr, table_.rows), [&](const Frame& inner) {
      for (Row index = 0; index < inner.count; ++index) {
        const Row row = inner.row(index);
        cache_.alone[row] = {inner.at<Flag>(aggregate_.keep, index), row, inner.at<double>(aggregate_.value, index),
                             inner.faulted ? inner.fault_of(0, index) : Fault::none};
        if (fold == Fold::pick && cache_.alone[row].count > 0) cache_.kept.push_back(row);
      }
    });
    for (Row row = table_.rows; row-- > 0;) {
      Tally& after = cache_.tallies[group_of(row)];
      cache_.without[row] = after;
      after = combined(combined({}, cache_.alone[row], fold), after, fold);
    }
    std::fill(cache_.tallies.begin(), cache_.tallies.end(), Tally{});
    for (Row row = 0; row < table_.rows; ++row) {
      Tally& before = cache_.tallies[group_of(row)];
      cache_.without[row] = combined(before, cache_.without[row], fold);
      before = combined(before, cache_.alone[row], fold);
    }
  }

  void group_rows() {
    cache_.groups.clear();
    cache_.group_of.resize(table_.rows);
    const auto next_group = [this] { return static_cast<Row>(cache_.groups.size() + 1); };
    run_blocks(frame_.context, aggregate_.grouping, batch(nullptr, table_.rows), [&](const Frame& inner) {
      for (Row index = 0; index < inner.count; ++index) {
        cache_.group_of[inner.row(index)] = cache_.groups.obtain(key_at(inner, *aggregate_.key, index), next_group);
      }
    });
  }

  /// Sorts the kept rows by group.
  void list_members() {
    std::vector<Row>& starts = cache_.starts;
    starts.assign(cache_.groups.size() + 3, 0);
    for (const Row row : cache_.kept) ++starts[group_of(row) + 2];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    cache_.members.resize(cache_.kept.size());
    for (const Row row : cache_.kept) cache_.members[starts[group_of(row) + 1]++] = row;
  }

  /// Runs the body for one outer row.
  void tally_for(Row index, Row group, Row left_out) {
    capture(index);
    if (aggregate_.vicinity && tally_near(index, group, left_out)) return;
    if (aggregate_.key) {
      const Row first = cache_.starts[group];
      return tally_list(std::span(cache_.members).subspan(first, cache_.starts[group + 1] - first), left_out);
    }
    tally_list({}, no_row);
    tally(batch(nullptr, std::min(left_out, table_.rows)), false);
    if (left_out != no_row) tally(batch(nullptr, table_.rows - left_out - 1, left_out + 1), false);
  }

  /// Looks only at the rows nearby, and says whether that was enough. For the nearest row it looks further and further,
  /// until it has one that no row outside could beat.
  bool tally_near(Row index, Row group, Row left_out) {
    constexpr int most_searches = 4;
    const Vicinity& vicinity = *aggregate_.vicinity;
    Vec3 centre{};
    for (std::size_t lane = 0; lane < centre.size(); ++lane) {
      centre[lane] = static_cast<float>(frame_.at<double>(vicinity.centre[lane], index));
    }
    double radius = vicinity.radius ? frame_.at<double>(*vicinity.radius, index) : 1.5 * cache_.near_rows.spacing();
    for (int search = 0; search < most_searches; ++search, radius *= 3) {
      const std::optional<std::span<Row>> rows = cache_.near_rows.within(centre, radius);
      if (!rows) break;
      const auto end = std::remove_if(rows->begin(), rows->end(), [&](Row row) { return group_of(row) != group; });
      tally_list({rows->begin(), end}, left_out);
      if (vicinity.radius || (cache_.tallies[0].count > 0 && cache_.tallies[0].value <= radius)) return true;
    }
    return false;
  }

  /// Starts the tally again, with the rows before the one left out and then those after it.
  void tally_list(std::span<const Row> rows, Row left_out) {
    cache_.tallies.assign(1, {});
    cache_.kept.clear();
    const auto [from, to] = std::equal_range(rows.begin(), rows.end(), left_out);
    for (const std::span<const Row> part : {std::span(rows.begin(), from), std::span(to, rows.end())}) {
      tally(batch(part.data(), part.size()), false);
    }
  }

  /// Adds rows to the tallies.
  void tally(const tumult_batch& rows, bool by_group) {
    if (rows.count == 0) return;
    const Fold fold = aggregate_.fold;
    run_blocks(frame_.context, aggregate_.body, rows, [&](const Frame& inner) {
      for (Row index = 0; inner.faulted && index < inner.count; ++index) {
        Fault& fault = cache_.tallies[by_group ? cache_.group_of[inner.row(index)] : 0].fault;
        if (fault == Fault::none) fault = inner.fault_of(0, index);
      }
      if (!by_group && fold <= Fold::mean) return add_up(inner);
      for (Row index = 0; index < inner.count; ++index) {
        if (inner.at<Flag>(aggregate_.keep, index) == 0) continue;
        const Row row = inner.row(index);
        add_row(cache_.tallies[by_group ? cache_.group_of[row] : 0], fold, row,
                inner.at<double>(aggregate_.value, index));
        if (fold == Fold::pick) cache_.kept.push_back(row);
      }
    });
  }

  /// The commonest case, with no branch on the data.
  void add_up(const Frame& inner) {
    Tally& tally = cache_.tallies[0];
    const Flag* const keep = inner.in<Flag>(aggregate_.keep);
    const bool uniform = aggregate_.keep.uniform;
    tally.count += uniform ? *keep * inner.count : std::accumulate(keep, keep + inner.count, Row{0});
    if (aggregate_.fold < Fold::sum) return;
    const Word* const bits = inner.in<Word>(aggregate_.value);
    double total = tally.value;
    for (Row index = 0; index < inner.count; ++index) {
      Word value = 0;
      std::memcpy(&value, bits + (aggregate_.value.uniform ? 0 : index), sizeof(value));
      total += std::bit_cast<double>(value & (Word{0} - keep[uniform ? 0 : index]));
    }
    tally.value = total;
  }

  /// For a pick, `members` are the rows to choose among, and `skipped` is one of them that must not be chosen.
  void give(Row index, const Tally& tally, const Row* members, Row skipped = no_row) const {
    const auto put = [&]<class T>(T value) { frame_.out<T>(step_.out)[index] = value; };
    if (tally.fault != Fault::none) frame_.fault(step_, index, tally.fault);
    switch (aggregate_.fold) {
      case Fold::count: return put(static_cast<double>(tally.count));
      case Fold::any: return put(Flag{tally.count > 0});
      case Fold::all: return put(Flag{tally.count == 0});
      case Fold::mean: return put(tally.count > 0 ? tally.value / tally.count : 0);
      case Fold::sum:
      case Fold::min:
      case Fold::max: return put(tally.value);
      default: break;
    }
    if (tally.count == 0) return put(Word{0});
    if (members == nullptr || aggregate_.fold != Fold::pick) return put(table_.ids[tally.chosen]);
    const auto drawn = static_cast<Row>(frame_.at<double>(step_.b, index) * tally.count);
    put(table_.ids[members[members[drawn] < skipped ? drawn : drawn + 1]]);
  }

  const Step& step_;
  Frame& frame_;
  const Aggregate& aggregate_;
  AggregateCache& cache_;
  const tumult_table& table_;
};

}  // namespace

bool Aggregate::correlated() const {
  return std::any_of(captures.begin(), captures.end(), [](const Operand& capture) { return !capture.uniform; });
}

void aggregate_step(const Step& step, Frame& frame) { AggregateRun(step, frame).run(); }

}  // namespace tumult::expressions
