#include "saves/save.hpp"

#include "content/files.hpp"
#include "platform.hpp"
#include "saves/body.hpp"

namespace tumult::kernel {

std::string_view save_state(World& world, Buffer& into) {
  world.require_whole();
  return seal_save(into, [&world](cereal::PortableBinaryOutputArchive& archive) { write_body(world, archive); });
}

std::string_view tidy_save(World& world) {
  if (world.store.symbols.any_loose()) world.store.collect_texts();
  return save_state(world, world.staging.saved);
}

void save_to_file(World& world, const std::string& path) {
  require_replaceable(path, "a Tumult save", is_save);
  replace_file(path, compress_save(tidy_save(world)));
}

}  // namespace tumult::kernel
