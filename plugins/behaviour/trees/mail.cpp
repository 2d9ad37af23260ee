// A message is there for the whole of the tick after it was sent, for whoever is then waiting.
#include "mail.hpp"

#include <algorithm>

namespace trees {

using tumult::Call;
using tumult::Id;
using tumult::PortSpec;
using tumult::Row;
using tumult::Status;
using tumult::Symbol;

class Mail::Send {
 public:
  static constexpr std::array ports{
      PortSpec{"message", TUMULT_PORT_TEXT, "The message's name", tumult::required},
      PortSpec{"to", TUMULT_PORT_ID, "The agent that gets it; if left out, everyone", tumult::optional},
      PortSpec{"value", TUMULT_PORT_NUMBER, "A number to go with it", "0"}};

  Send(tumult::Setup&, const tumult::Use& use, const Mail& mail)
      : mail_(mail), message_(use.port("message")), to_(use.port("to")), value_(use.port("value")) {}

  Status start(Call& call, Row row) const {
    if (to_ && mail_.agents_.row(to_.id(row)) == tumult::no_row) return Status::failure;
    const auto value = static_cast<float>(value_.number(row));
    if (!std::isfinite(value)) throw tumult::Error(value_.place(), "this value is too large for a message");
    mail_.post_.send(call, mail_.agents_.id(row), message_.symbol(row), to_.id(row), value);
    return Status::success;
  }

 private:
  const Mail& mail_;
  tumult::Port message_;
  tumult::Port to_;
  tumult::Port value_;
};

class Mail::Received {
 public:
  static constexpr std::array ports{PortSpec{"message", TUMULT_PORT_TEXT, "The message's name", tumult::required},
                                    PortSpec{"from", TUMULT_PORT_ID, "Set to its sender", tumult::optional, 1},
                                    PortSpec{"value", TUMULT_PORT_NUMBER, "Set to its number", tumult::optional, 1}};

  Received(tumult::Setup&, const tumult::Use& use, const Mail& mail)
      : mail_(mail),
        message_(use.port("message")),
        from_(use.port("from").column()),
        value_(use.port("value").column()) {}

  Status start(Call&, Row row) const {
    const Row found = mail_.find(message_.symbol(row), mail_.agents_.id(row));
    if (found == tumult::no_row) return Status::failure;
    if (from_) from_[row] = mail_.sender_[found];
    if (value_) value_[row] = mail_.value_[found];
    return Status::success;
  }

 private:
  const Mail& mail_;
  tumult::Port message_;
  tumult::Write<Id> from_;
  tumult::Write<float> value_;
};

class Mail::Wait {
 public:
  static constexpr std::array ports = Received::ports;

  Wait(tumult::Setup& setup, const tumult::Use& use, const Mail& mail) : received_(setup, use, mail) {}

  /// It looks from the next tick on, so that a loop does not take one message twice.
  Status start(Call&, Row) const { return Status::running; }
  Status tick(Call& call, Row row) const {
    return received_.start(call, row) == Status::success ? Status::success : Status::running;
  }

 private:
  Received received_;
};

Mail::Mail(const tumult::Setup& setup, tumult::Table agents) : agents_(agents) {
  const tumult::Setup definer = setup.part();
  const tumult::Table queue = definer.table("messages", "What trees tell each other", {.flags = TUMULT_QUEUE});
  message_ = definer.column<Symbol>(queue, "message", "Its name");
  to_ = definer.column<Id>(queue, "to", "Who gets it; none is everyone", {.target = std::string(agents.name())});
  value_ = definer.column<float>(queue, "value", "A number to go with it");
  sender_ = setup.read<Id>("messages", "sender");
  setup.reads(message_, to_, value_);
  post_ = tumult::Sender<Symbol, Id, float>(queue, message_, to_, value_);

  tumult::provide_behaviour<Send>(setup, "Send", "Sends a message; fails if its addressee is gone", *this);
  tumult::provide_behaviour<Received>(setup, "Received", "Whether a message has come in this tick", *this);
  tumult::provide_behaviour<Wait>(setup, "WaitForMessage", "Runs until a message comes", *this);

  setup.part().command(
      {"trees.send",
       "Sends a message to trees",
       {{"message", "text", "Its name"},
        {"to", "integer 1..", "The id of the agent that gets it; if left out, everyone", tumult::optional},
        {"value", "number -1e38..1e38", "A number to go with it", "0"}}},
      [this](Call& call, tumult::Value params, tumult::Json&) {
        const Id to = params["to"].id();
        if (to != Id::none && agents_.row(to) == tumult::no_row) {
          throw tumult::Error(tumult::join(agents_.name(), " has no row with the id ", params["to"].text()));
        }
        post_.send(call, Id::none, call.intern(params["message"].text()), to, params["value"].real());
      });
}

void Mail::sort() {
  addresses_.clear();
  for (Row row = 0; row < message_.table().rows(); ++row) addresses_.emplace_back(message_[row], to_[row], row);
  std::sort(addresses_.begin(), addresses_.end());
}

Row Mail::find(Symbol message, Id agent) const {
  for (const Id to : {agent, Id::none}) {
    const auto found = std::lower_bound(addresses_.begin(), addresses_.end(), Address{message, to, 0});
    if (found != addresses_.end() && std::get<0>(*found) == message && std::get<1>(*found) == to)
      return std::get<2>(*found);
  }
  return tumult::no_row;
}

}  // namespace trees
