// The two queues: stimuli on their way out, and questions on their way to the host and back.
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

/// RayBatch for the host to trace. A row's sender is the observer. A query about a stimulus carries the stimulus.
struct HostRays {
  static constexpr Symbol sight = symbol("sight");
  static constexpr Symbol sound = symbol("sound");

  HostRays(const Setup& setup, Table agents)
      : table(setup.table("sense_queries", "RayBatch that the game traces before the next tick",
                          {.flags = TUMULT_QUEUE})),
        observer(setup.read<Id>("sense_queries", "sender")),
        stimulus(setup, table, agents) {
    const Setup definer = setup.part();
    setup.intern("sight");
    setup.intern("sound");
    sense = definer.column<Symbol>(table, "sense", "`sight` needs only `clear`; `sound` needs `loss` too");
    from = definer.column<Vec3>(table, "from", "Where the observer is");
    to = definer.column<Vec3>(table, "to", "Where the thing or the stimulus is");
    clear = definer.column<bool>(table, "clear", "The answer: whether there is a line of sight");
    loss = definer.column<float>(table, "loss", "The answer: the decibels that a sound loses on the way");
    thing = definer.column<std::uint64_t>(table, "thing", "The id of the row looked at, or 0 for a stimulus");
    thing_table = definer.column<Symbol>(table, "thing_table", "The table of the row looked at");
    in_view = definer.column<bool>(table, "in_view", "Whether the stimulus is seen if the line is clear");
    missing = definer.private_column<bool>(table, "missing", "Whether the thing is no longer at that place");
    setup.reads(missing, sense, from, to, clear, loss, thing, thing_table, in_view);
  }

  Table table;
  Read<Id> observer;
  StimulusColumns stimulus;
  Read<Symbol> sense;
  Read<Vec3> from;
  Read<Vec3> to;
  Read<bool> clear;
  Read<float> loss;
  Read<std::uint64_t> thing;
  Read<Symbol> thing_table;
  Read<bool> in_view;
  Read<bool> missing;
};

}  // namespace tumult::senses
