// How content and other plugins ask what an agent believes. Only `seen_by` tells what the agent itself cannot know.
#include <cstring>
#include <optional>

#include "buffer.hpp"
#include "state.hpp"

namespace tumult::senses {
namespace {

using Rows = std::span<const Row>;

/// What `seconds_since` gives for a kind that the agent knows nothing of.
constexpr double long_ago = 1e9;

/// Of an agent's beliefs of a kind, the nearest in sight, or else the nearest of the latest.
std::optional<std::size_t> foremost(const MemoryReader& memory, Row agent, Symbol kind, const Vec3& position) {
  const auto rank = [&](std::size_t slot) {
    return std::pair(memory.in_sight(slot) ? memory.now : memory.sensed[slot],
                     -distance_squared(memory.at[slot], position));
  };
  std::optional<std::size_t> best;
  memory.each(agent, kind, [&](std::size_t slot) {
    if (!best || rank(slot) > rank(*best)) best = slot;
  });
  return best;
}

class Recall {
 public:
  Recall(const Setup& setup, const SensesState& state) : setup_(setup), state_(state), recalled_(setup) {
    state.memory.declare(setup, TUMULT_READ_OWN);
    setup.reads_own(state.agents.position, state.agents.awake);
    provide_functions();
    setup.provide(TUMULT_SENSES_SERVICE, "senses", &service_, this);
  }

 private:
  /// Adds a function of one kind's name. `answer(call, memory, row, kind)` gives one agent's result.
  template <class Result, class Answer>
  void provide(const char* name, const char* help, bool sights_only, Answer answer) {
    const std::string table(state_.agents.table.name());
    const auto check = [this, sights_only](const Context& context, Place place, const char* const* texts) {
      if (texts[0] == nullptr) return;
      const BeliefKind* kind = expect_kind(context, sights_only ? state_.kinds.sights() : state_.kinds.all(),
                                           sights_only ? "sight" : "sight or stimulus", texts[0], place);
      if (std::is_same_v<Result, Id> && kind != nullptr && kind->table != state_.agents.table.name()) {
        context.error(place, join(backquoted(kind->name), " is not a kind of agent: use `last_known` for where it is"));
      }
    };
    provide_function<Result, Symbol>(setup_, {name, help, table, std::is_same_v<Result, Id> ? table : "", check},
                                     [this, answer](Call& call, Rows rows, Result* results, const Symbol* kinds) {
                                       const MemoryReader memory(call, state_.memory);
                                       for (std::size_t index = 0; index < rows.size(); ++index) {
                                         results[index] = answer(call, memory, rows[index], kinds[index]);
                                       }
                                     });
  }

  bool has_eyes_open(Row row) const { return state_.agents.awake[row]; }

  std::pair<float, Vec3> most_aware(const Call& call, const MemoryReader& memory, Row row, Symbol kind) const {
    std::pair most(0.0F, state_.agents.position[row]);
    for (std::size_t slot = memory.begin(row); slot < memory.end(row) && memory.alive[row]; ++slot) {
      const float level = memory.kind[slot] == kind ? state_.awareness(call, memory, slot, memory.now) : 0;
      if (level > most.first) most = {level, memory.at[slot]};
    }
    return most;
  }

  void provide_functions() {
    const Observers& agents = state_.agents;
    using In = const MemoryReader&;
    provide<double>("sees", "How many of a sight the agent has in sight", true,
                    [this](Call&, In memory, Row row, Symbol kind) {
                      int count = 0;
                      memory.each(row, kind, [&](std::size_t slot) { count += memory.in_sight(slot) ? 1 : 0; });
                      return has_eyes_open(row) ? count : 0;
                    });
    provide<double>("knows", "How many of a sight or a stimulus the agent remembers, in sight or not", false,
                    [](Call&, In memory, Row row, Symbol kind) {
                      int count = 0;
                      memory.each(row, kind, [&](std::size_t) { ++count; });
                      return count;
                    });
    provide<Id>(
        "nearest_seen", "The nearest agent of a sight that it has in sight, or none", true,
        [this, &agents](Call&, In memory, Row row, Symbol kind) {
          std::pair nearest(std::numeric_limits<float>::infinity(), Id::none);
          memory.each(row, kind, [&](std::size_t slot) {
            const float apart = distance_squared(memory.at[slot], agents.position[row]);
            // It believes in someone who has been removed until it next looks.
            if (memory.in_sight(slot) && apart < nearest.first && agents.table.row(Id{memory.key[slot]}) != no_row)
              nearest = {apart, Id{memory.key[slot]}};
          });
          return has_eyes_open(row) ? nearest.second : Id::none;
        });
    provide<Vec3>("last_known", "Where it believes the latest of a kind to be; with none, where it stands", false,
                  [&agents](Call&, In memory, Row row, Symbol kind) {
                    const auto slot = foremost(memory, row, kind, agents.position[row]);
                    return slot ? memory.at[*slot] : agents.position[row];
                  });
    provide<double>("seconds_since", "The age of its latest belief of a kind; with none, a billion", false,
                    [&agents](Call& call, In memory, Row row, Symbol kind) {
                      const auto slot = foremost(memory, row, kind, agents.position[row]);
                      return slot ? call.to_seconds(memory.now - memory.sensed[*slot]) : long_ago;
                    });
    provide<double>(
        "awareness", "From 0 to 1: how aware the agent is of the sight of that kind that it is most aware of", true,
        [this](Call& call, In memory, Row row, Symbol kind) { return most_aware(call, memory, row, kind).first; });
    provide<Vec3>(
        "glimpsed_at", "Where that one was last in sight; with none, where the agent stands", true,
        [this](Call& call, In memory, Row row, Symbol kind) { return most_aware(call, memory, row, kind).second; });
    provide_function<bool, Id>(
        setup_, {"can_see", "Whether the agent has another agent in sight", std::string(agents.table.name())},
        [this](Call& call, Rows rows, bool* results, const Id* others) {
          const MemoryReader memory(call, state_.memory);
          for (std::size_t index = 0; index < rows.size(); ++index) {
            results[index] = false;
            memory.each(rows[index], [&](std::size_t slot) {
              if (Id{memory.key[slot]} != others[index] || !state_.is_agent_in_sight(memory, slot)) return;
              results[index] = has_eyes_open(rows[index]);
            });
          }
        });
  }

  /// A belief that has been asked for.
  struct Found {
    std::size_t slot;
    const BeliefKind* kind;
    std::uint32_t agent;
  };
  struct Recalled {
    std::vector<std::uint8_t> wanted;  ///< For each kind.
    Buffer<Found> found;
    Buffer<tumult_belief> beliefs;
  };

  // In a large world beliefs are out of the cache. No branch here waits for one, so their misses overlap.
  std::span<const tumult_belief> recall(const Call& call, Rows rows, std::span<const tumult_symbol> kinds) {
    const MemoryReader memory(call, state_.memory);
    Recalled& recalled = recalled_[call];
    find_kinds(memory, rows, kinds, recalled);
    recalled.found.keep_if(0, [&](const Found& each, std::size_t) { return memory.acts_on(each.slot, *each.kind); });

    const std::uint32_t things = ~state_.targets.agents().bits;
    recalled.beliefs.clear();
    tumult_belief* belief = recalled.beliefs.room_for(recalled.found.size());
    for (const auto [slot, kind, agent] : recalled.found.all()) {
      belief->kind = static_cast<tumult_symbol>(kind->symbol);
      belief->key = memory.key[slot];
      belief->who = static_cast<tumult_id>((kind->bit & things) != 0 ? Id::none : memory.who(slot));
      belief->sensed = memory.sensed[slot];
      belief->news = memory.news[slot];
      std::memcpy(belief->at, &memory.at[slot], sizeof(belief->at));
      belief->radius = memory.radius[slot];
      belief->strength = memory.strength[slot];
      belief->amount = memory.amount[slot];
      belief->how = memory.how[slot] & ~std::uint32_t{lifeless};
      belief++->agent = agent;
    }
    recalled.beliefs.end_at(belief);
    return recalled.beliefs.all();
  }

  void find_kinds(const MemoryReader& memory, Rows rows, std::span<const tumult_symbol> kinds,
                  Recalled& recalled) const {
    constexpr std::size_t ahead = 12;
    const BeliefKinds& known = state_.kinds;
    recalled.wanted.assign(known.all().size(), 0);
    std::uint8_t* const wanted = recalled.wanted.data();
    for (const tumult_symbol name : kinds) {
      if (const BeliefKind* named = known.find(Symbol{name})) wanted[named - known.all().data()] = 1;
    }
    recalled.found.clear();
    const BeliefKind* kind = known.all().data();
    bool is_wanted = !recalled.wanted.empty() && wanted[0] != 0;
    for (std::uint32_t agent = 0; agent < rows.size(); ++agent) {
      prefetch(memory.kind + memory.begin(rows[std::min(agent + ahead, rows.size() - 1)]));
      if (!memory.alive[rows[agent]]) continue;
      Found* next = recalled.found.room_for(memory.width);
      for (std::size_t slot = memory.begin(rows[agent]), end = memory.end(rows[agent]); slot < end; ++slot) {
        // Beliefs of one kind mostly come together.
        if (kind->symbol != memory.kind[slot]) {
          kind = known.find(memory.kind[slot]);
          is_wanted = wanted[kind - known.all().data()] != 0;
        }
        if (is_wanted) *next++ = {slot, kind, agent};
      }
      recalled.found.end_at(next);
    }
  }

  Setup setup_;
  const SensesState& state_;
  PerWorker<Recalled> recalled_;

  const tumult_senses_service service_{
      sizeof(tumult_senses_service), [](void* self) { return static_cast<Recall*>(self)->state_.agents.table.raw(); },
      [](void* self, std::uint32_t index) {
        const auto kinds = static_cast<Recall*>(self)->state_.kinds.all();
        return index < kinds.size() ? kinds[index].name.c_str() : nullptr;
      },
      [](void* self, tumult_call* call, const Row* rows, std::uint64_t count, const tumult_symbol* kinds,
         std::uint64_t kind_count, const tumult_belief** beliefs, std::uint64_t* belief_count) {
        return guard(call, [&] {
          const auto found = static_cast<Recall*>(self)->recall(Call(call), {rows, count}, {kinds, kind_count});
          *beliefs = found.data();
          *belief_count = found.size();
        });
      }};
};

/// `seen_by`. It turns who sees whom round, which is serial work, so it is done only for content that asks.
class Watchers {
 public:
  Watchers(const Setup& setup, const SensesState& state)
      : state_(state),
        watched_by_(setup.private_column<std::uint32_t>(state.agents.table, "watched_by",
                                                        "A bit for each sight of which one sees it")) {
    state.memory.declare(setup, TUMULT_READ_OWN);
    setup.reads(state.targets.agents().shows_as);
    setup.inherit(state.targets.scope());
    setup.system({.name = "senses.watchers", .phase = Phase::sense, .after = "senses.perceive"},
                 [this](Call& call) { turn_round(call); });

    const Setup asking = setup.part();
    asking.reads_own(watched_by_);
    const auto check = [this](const Context& context, Place place, const char* const* texts) {
      if (texts[0] != nullptr) expect_kind(context, state_.kinds.sights(), "sight", texts[0], place);
      if (started_ && !wanted_) context.error(place, "`seen_by` is only kept up in a scenario whose content uses it");
      wanted_ = wanted_ || !started_;
    };
    provide_function<bool, Symbol>(asking,
                                   {"seen_by", "Whether an agent of a sight has this one in sight",
                                    std::string(state.agents.table.name()), "", check},
                                   [this](Call&, Rows rows, bool* results, const Symbol* kinds) {
                                     for (std::size_t index = 0; index < rows.size(); ++index) {
                                       const BeliefKind* kind = state_.kinds.find(kinds[index]);
                                       results[index] =
                                           kind != nullptr && (watched_by_.read()[rows[index]] & kind->bit) != 0;
                                     }
                                   });
    setup.on_start([this](Call&) { started_ = true; });
    setup.on_restore([this](Call&) { started_ = true; });
  }

 private:
  void turn_round(const Call& call) const {
    if (!wanted_) return;
    const MemoryReader memory(call, state_.memory);
    const Table agents = state_.agents.table;
    const auto shows_as = state_.targets.agents().shows_as.all();
    const auto watched_by = watched_by_.all();
    std::fill(watched_by.begin(), watched_by.end(), 0);
    for (Row watcher = 0; watcher < agents.rows(); ++watcher) {
      memory.each(watcher, [&](std::size_t slot) {
        const Row seen = state_.is_agent_in_sight(memory, slot) ? agents.row(Id{memory.key[slot]}) : no_row;
        if (seen == no_row) return;
        std::uint32_t sights = shows_as[watcher];
        state_.targets.shown_to(call, state_.targets.agents(), {&watcher, 1}, &agents.ids()[seen], &sights);
        watched_by[seen] |= sights;
      });
    }
  }

  const SensesState& state_;
  Write<std::uint32_t> watched_by_;
  bool wanted_ = false;
  bool started_ = false;
};

}  // namespace

void provide_recall(const Setup& setup, const SensesState& state) {
  setup.keep<Recall>(setup.part(), state);
  setup.keep<Watchers>(setup.part(), state);
}

}  // namespace tumult::senses
