// Stimuli, and the columns that hold them on their way to those who may notice them.
#pragma once

#include <tumult/plugin.hpp>

namespace tumult::senses {

/// One occurrence of a stimulus.
struct Stimulus {
  Symbol kind = Symbol::none;
  Vec3 at{};
  Id source = Id::none;
  Id target = Id::none;
  float amount = 0;
  float loudness = 1;
  std::uint8_t hops = 0;  ///< Not 0 for an alarm, which tells of something at `told`.
  Vec3 told{};
};

class StimulusColumns {
 public:
  StimulusColumns(const Setup& setup, Table queue, Table agents) {
    const Setup definer = setup.part();
    const ColumnOptions agent{.target = std::string(agents.name())};
    kind_ = definer.column<Symbol>(queue, "kind", "The stimulus", {.names = "stimulus"});
    at_ = definer.column<Vec3>(queue, "at", "Where it happens");
    source_ = definer.column<Id>(queue, "source", "The agent who makes it happen, and does not notice it", agent);
    target_ = definer.column<Id>(queue, "target", "If set, only this agent notices it", agent);
    amount_ = definer.column<float>(queue, "amount", "What it carries, such as the size of a bribe");
    loudness_ = definer.column<float>(queue, "loudness", "Multiplies how far it is heard", {.initial = 1});
    hops_ = definer.column<std::uint8_t>(queue, "hops", "How many alarms the news has passed through");
    told_ = definer.column<Vec3>(queue, "told", "Where an alarm says that the trouble is");
    setup.reads(kind_, at_, source_, target_, amount_, loudness_, hops_, told_);
  }

  Table queue() const { return kind_.table(); }
  Stimulus get(Row row) const {
    return {kind_[row], at_[row], source_[row], target_[row], amount_[row], loudness_[row], hops_[row], told_[row]};
  }

  /// For a system that may write the queue.
  void set_report(Row row, std::uint8_t hops, const Vec3& told) const {
    Write<std::uint8_t>(hops_.raw())[row] = hops;
    Write<Vec3>(told_.raw())[row] = told;
  }

  /// Sends a stimulus, with cells for any other columns of the queue.
  template <class... T>
  void send(const Call& call, Id sender, const Stimulus& what, const std::pair<Read<T>, T>&... others) const {
    Sender(queue(), kind_, at_, source_, target_, amount_, loudness_, hops_, told_, others.first...)
        .send(call, sender, what.kind, what.at, what.source, what.target, what.amount, what.loudness, what.hops,
              what.told, others.second...);
  }

 private:
  Read<Symbol> kind_;
  Read<Vec3> at_;
  Read<Id> source_;
  Read<Id> target_;
  Read<float> amount_;
  Read<float> loudness_;
  Read<std::uint8_t> hops_;
  Read<Vec3> told_;
};

}  // namespace tumult::senses
