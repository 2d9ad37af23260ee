// A message is there for the whole of the tick after it was sent, for whoever is then waiting.
#include "messages.hpp"

#include <algorithm>
#include <cmath>
#include <tumult/unstable/updates.hpp>

namespace tumult::trees {

namespace {

/// A message would be gone before the next update of an agent with a low level of detail, so it brings that forward.
void wake_addressees(const Setup& setup, Table agents, Read<Id> to) {
  const AgentUpdates updates(setup);
  if (!updates) return;
  updates.let_wake(setup);
  setup.reads(to);
  // By its name it comes before the senses.
  setup.system({.name = "messages.wake", .phase = Phase::sense, .after = "agents.update"}, [=](Call&) {
    for (const Id addressee : to.all()) {
      if (addressee == Id::none) {
        for (Row row = 0; row < agents.rows(); ++row) updates.wake(row);
        return;
      }
      if (const Row row = agents.row(addressee); row != no_row) updates.wake(row);
    }
  });
}

}  // namespace

class TreeMessages::Send {
 public:
  static constexpr std::array ports{
      PortSpec{"message", TUMULT_PORT_TEXT, "The message's name", required},
      PortSpec{"to", TUMULT_PORT_ID, "The agent that gets it; if left out, everyone", optional},
      PortSpec{"value", TUMULT_PORT_NUMBER, "A number to go with it", "0"}};

  Send(Setup& setup, const Use& use, const TreeMessages& messages)
      : messages_(messages), message_(use.port("message")), to_(use.port("to")), value_(use.port("value")) {
    message_.expect_name(setup, "message");
  }

  Status start(Call& call, Row row) const {
    const Table agents = messages_.agents_.table;
    if (message_.symbol(row) == Symbol::none || (to_ && agents.row(to_.id(row)) == no_row)) return Status::failure;
    const auto value = static_cast<float>(value_.number(row));
    if (!std::isfinite(value)) {
      call.fault(value_.place(), agents, agents.id(row), "this value is too large for a message");
      return Status::failure;
    }
    messages_.post_.send(call, agents.id(row), message_.symbol(row), to_.id(row), value);
    return Status::success;
  }

 private:
  const TreeMessages& messages_;
  Port message_;
  Port to_;
  Port value_;
};

class TreeMessages::Received {
 public:
  static constexpr std::array ports{PortSpec{"message", TUMULT_PORT_TEXT, "The message's name", required},
                                    PortSpec{"from", TUMULT_PORT_ID, "Set to its sender", optional, 1},
                                    PortSpec{"value", TUMULT_PORT_NUMBER, "Set to its number", optional, 1}};

  Received(Setup& setup, const Use& use, const TreeMessages& messages)
      : messages_(messages),
        message_(use.port("message")),
        from_(use.port("from").column()),
        value_(use.port("value").column()) {
    if (!message_.text().empty()) setup.name("message", message_.text());
  }

  bool has_taken_it(const Call& call, Row row) const {
    if (messages_.taken_at_[row] != call.tick()) return false;
    const Row found = find(row);
    return found != no_row && (messages_.taken_[row] & messages_.bit_of(found)) != 0;
  }

  Status start(Call& call, Row row) const {
    const Row found = find(row);
    if (found == no_row) return Status::failure;
    if (std::exchange(messages_.taken_at_[row], call.tick()) != call.tick()) messages_.taken_[row] = 0;
    messages_.taken_[row] |= messages_.bit_of(found);
    if (from_) from_[row] = messages_.sender_[found];
    if (value_) value_[row] = messages_.value_[found];
    return Status::success;
  }

 private:
  Row find(Row row) const { return messages_.find(message_.symbol(row), messages_.agents_.table.id(row)); }

  const TreeMessages& messages_;
  Port message_;
  Write<Id> from_;
  Write<float> value_;
};

class TreeMessages::Wait {
 public:
  static constexpr std::array ports = Received::ports;

  Wait(Setup& setup, const Use& use, const TreeMessages& messages) : received_(setup, use, messages) {}

  /// An agent that has had this message in this tick waits for the next, so that a loop does not take one twice.
  Status start(Call& call, Row row) const {
    return received_.has_taken_it(call, row) ? Status::running : tick(call, row);
  }
  Status tick(Call& call, Row row) const {
    return received_.start(call, row) == Status::success ? Status::success : Status::running;
  }

 private:
  Received received_;
};

TreeMessages::TreeMessages(const Setup& setup) : agents_(setup) {
  // Those that trees await. The game may send others.
  setup.name_set("message", true);
  const Setup definer = setup.part();
  const Table queue = definer.table("messages", "What trees tell each other", {.flags = TUMULT_QUEUE});
  const auto message = definer.column<Symbol>(queue, "message", "Its name", {.names = "message"});
  const auto to =
      definer.column<Id>(queue, "to", "Who gets it; none is everyone", {.target = std::string(agents_.table.name())});
  value_ = definer.column<float>(queue, "value", "A number to go with it");
  sender_ = setup.read<Id>("messages", "sender");
  wake_addressees(setup.part(), agents_.table, to);
  taken_at_ = definer.private_column<Tick>(agents_.table, "message_taken_at", "The last tick in which it had a message",
                                           {.initial = -1});
  taken_ = definer.private_column<std::uint32_t>(agents_.table, "messages_taken", "A bit for each that it had then");
  setup.writes(taken_at_, taken_);
  setup.reads(value_);
  by_address_ = Index<Symbol, Id>(setup, message, to);
  post_ = Sender<Symbol, Id, float>(queue, message, to, value_);

  // It gives the bits of `taken_` their meaning, so it is ordered as a writer of that column.
  const Setup listing = setup.part();
  listing.reads(name_ = message, to_ = to);
  listing.writes(taken_);
  listing.system({.name = "trees.messages", .phase = Phase::begin}, [this](Call&) { list_addresses(); });

  provide_behaviour<Send>(setup, "Send", "Sends a message; fails if its addressee is gone", *this);
  provide_behaviour<Received>(setup, "Received", "Whether a message has come in this tick", *this);
  provide_behaviour<Wait>(setup, "WaitForMessage", "Runs until a message comes", *this);

  setup.part().command({"trees.send",
                        "Sends a message to trees",
                        {{"message", "text", "Its name"},
                         {"to", agents_.row_type, "The agent that gets it; if left out, everyone", optional},
                         {"value", "number -1e38..1e38", "A number to go with it", "0"}}},
                       [this](Call& call, Value params, Json&) {
                         post_.send(call, Id::none, call.intern(params["message"].text()), params["to"].id(),
                                    params["value"].real());
                       });
}

void TreeMessages::list_addresses() {
  addresses_.clear();
  for (Row row = 0; row < to_.table().rows(); ++row) addresses_.emplace_back(to_[row], name_[row]);
  std::sort(addresses_.begin(), addresses_.end());
  addresses_.erase(std::unique(addresses_.begin(), addresses_.end()), addresses_.end());
}

// Messages to everyone count up from the lowest bit, and an agent's own count down from the highest.
std::uint32_t TreeMessages::bit_of(Row message) const {
  const Id to = to_[message];
  const auto place_of = [&](Symbol name) {
    return std::lower_bound(addresses_.begin(), addresses_.end(), std::pair(to, name));
  };
  const auto rank = static_cast<std::uint32_t>(place_of(name_[message]) - place_of(Symbol::none)) % 32;
  return 1U << (to == Id::none ? rank : 31 - rank);
}

Row TreeMessages::find(Symbol message, Id agent) const {
  if (by_address_.table().rows() == 0) return no_row;
  const Row found = by_address_.find(message, agent);
  return found != no_row ? found : by_address_.find(message, Id::none);
}

}  // namespace tumult::trees
