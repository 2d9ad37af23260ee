#include <tumult/kinds/behaviour.hpp>

// A leaf that digs for a while, and then has more gold.
struct Dig {
  using Memory = tumult::Tick;  // Kept for each agent, and saved: the tick at which it finishes.
  static constexpr std::array ports{tumult::PortSpec{"for", TUMULT_PORT_DURATION, "How long it digs", "5s"}};

  tumult::Port lasts;
  tumult::Write<float> gold;

  Dig(tumult::Setup& setup, const tumult::Use& use)
      : lasts(use.port("for")), gold(setup.write<float>(std::string(use.table().name()), "gold")) {}

  // Many agents run at once, on several threads, so write only the row that you are given.
  tumult::Status start(tumult::Call& call, tumult::Row row, Memory& finish) const {
    finish = call.tick() + call.to_ticks(lasts.number(row));
    return tumult::Status::running;
  }

  tumult::Status tick(tumult::Call& call, tumult::Row row, Memory& finish) const {
    if (call.tick() < finish) return tumult::Status::running;
    gold[row] += 1;
    return tumult::Status::success;
  }
};

TUMULT_BEHAVIOUR("my_plugin", "Dig", Dig, "Digs for gold")
