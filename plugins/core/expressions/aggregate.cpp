// Runs aggregates. The table is grouped and tallied once, and each outer row looks up its group, unless the body
// depends on the outer row in some other way: then it runs for each, over that row's group.
#include "aggregate.hpp"

#include <bit>
#include <cstring>
#include <numeric>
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
      if (correlated) {
        tally_for(index, group);
        give(index, cache_.tallies[0], cache_.kept.data());
      } else {
        const bool picks = aggregate_.fold == Fold::pick;
        give(index, cache_.tallies[group], picks ? cache_.members.data() + cache_.starts[group] : nullptr);
      }
    }
  }

 private:
  tumult_batch batch(const Row* list, Row count) const {
    return {sizeof(tumult_batch), 0, count, frame_.batch.draw, list, cache_.inputs.data()};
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

  /// A summary lasts through one run. It also lasts from chunk to chunk of one system, which may not write what it
  /// reads at other rows. Only a chunked system has a call that begins past row 0.
  void prepare(bool correlated) {
    const tumult_call& call = *frame_.context.call;
    const tumult_scope* const steady_in = call.begin > 0 ? call.scope : nullptr;
    std::array<std::uint64_t, 3> stamp{};
    if (steady_in != nullptr) {
      stamp = {static_cast<std::uint64_t>(call.clock->tick), frame_.batch.draw, table_.changes};
      for (const tumult_column* column : aggregate_.reads) stamp.back() += column->changes;
    }
    const bool same_captures = correlated || !capture(0);
    const bool same_system = steady_in != nullptr && steady_in == cache_.steady_in && stamp == cache_.stamp;
    if (same_captures && (cache_.serial == frame_.context.serial || same_system)) return;
    cache_.serial = 0;
    cache_.steady_in = nullptr;
    summarise(correlated);
    cache_.serial = frame_.context.serial;
    cache_.steady_in = steady_in;
    cache_.stamp = stamp;
  }

  void summarise(bool correlated) {
    if (aggregate_.key) group_rows();
    if (!correlated) {
      tally(batch(nullptr, table_.rows), aggregate_.key.has_value());
      if (aggregate_.fold == Fold::pick) list_members();
    } else if (aggregate_.key) {
      cache_.kept.resize(table_.rows);
      std::iota(cache_.kept.begin(), cache_.kept.end(), 0);
      list_members();
    }
  }

  void group_rows() {
    cache_.groups.reset(table_.rows);
    cache_.group_of.resize(table_.rows);
    run_blocks(frame_.context, aggregate_.grouping, batch(nullptr, table_.rows), [&](const Frame& inner) {
      for (Row index = 0; index < inner.count; ++index) {
        cache_.group_of[inner.row(index)] = cache_.groups.add(key_at(inner, *aggregate_.key, index));
      }
    });
  }

  /// Sorts the kept rows by group. One group past the last is empty, for keys that no row has.
  void list_members() {
    const auto group_of = [&](Row row) { return aggregate_.key ? cache_.group_of[row] : 0; };
    std::vector<Row>& starts = cache_.starts;
    starts.assign(cache_.groups.size() + 3, 0);
    for (const Row row : cache_.kept) ++starts[group_of(row) + 2];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    cache_.members.resize(cache_.kept.size());
    for (const Row row : cache_.kept) cache_.members[starts[group_of(row) + 1]++] = row;
  }

  void tally_for(Row index, Row group) {
    capture(index);
    if (!aggregate_.key) return tally(batch(nullptr, table_.rows), false);
    const Row first = cache_.starts[group];
    tally(batch(cache_.members.data() + first, cache_.starts[group + 1] - first), false);
  }

  void tally(const tumult_batch& rows, bool by_group) {
    const Fold fold = aggregate_.fold;
    cache_.tallies.assign(by_group ? cache_.groups.size() + 1 : 1, {});
    cache_.kept.clear();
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

  void give(Row index, const Tally& tally, const Row* members) const {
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
    put(table_.ids[members[static_cast<Row>(frame_.at<double>(step_.b, index) * tally.count)]]);
  }

  const Step& step_;
  Frame& frame_;
  const Aggregate& aggregate_;
  AggregateCache& cache_;
  const tumult_table& table_;
};

}  // namespace

void Groups::reset(std::size_t most) {
  keys_.clear();
  places_.assign(std::bit_ceil(2 * most + 1), no_row);
}

std::size_t Groups::place_of(Word key) const {
  const std::size_t mask = places_.size() - 1;
  std::size_t place = ((key ^ key >> 32U) * 0x9E3779B97F4A7C15U >> 32U) & mask;
  while (places_[place] != no_row && keys_[places_[place]] != key) place = (place + 1) & mask;
  return place;
}

Row Groups::add(Word key) {
  Row& group = places_[place_of(key)];
  if (group == no_row) {
    group = size();
    keys_.push_back(key);
  }
  return group;
}

Row Groups::find(Word key) const { return std::min(places_[place_of(key)], size()); }

bool Aggregate::correlated() const {
  return std::any_of(captures.begin(), captures.end(), [](const Operand& capture) { return !capture.uniform; });
}

void aggregate_step(const Step& step, Frame& frame) { AggregateRun(step, frame).run(); }

}  // namespace tumult::expressions
