// A reload is a save, a new world and a load, so content reaches a running world exactly as a patch reaches a save.
#include "api/session.hpp"
#include "loader/builder.hpp"
#include "saves/save.hpp"

namespace tumult::kernel {

std::unique_ptr<tumult_world> reload(tumult_world& session, Source source, RunOptions options) {
  if (session.recorder) throw Error("a recording is of one content, so stop it before reloading");
  session.world->require_whole();
  auto other = std::make_unique<tumult_world>(build_world(std::move(source), std::move(options)));
  World& next = *other->world;
  other->inbox->want(session.inbox->prefixes());
  next.step_inbox.want(session.world->step_inbox.prefixes());
  const auto load = [&] {
    // The texts that the host has interned must last, and a save does not say which those are.
    next.store.symbols.lasting = true;
    load_state(next, tidy_save(*session.world));
    next.store.symbols.lasting = false;
  };
  session.link ? session.link->move_to(next, load) : load();

  other->inbox->take_over(*session.inbox);
  next.step_inbox.take_over(session.world->step_inbox);
  std::swap(session.world, other->world);
  std::swap(session.inbox, other->inbox);
  return other;
}

}  // namespace tumult::kernel
