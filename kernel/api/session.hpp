// What a host holds: a world, and what the host has attached to it.
#pragma once

#include "link/link.hpp"
#include "platform.hpp"

struct tumult_world {
  explicit tumult_world(std::unique_ptr<tumult::kernel::World> built) : world(std::move(built)) {}

  std::unique_ptr<tumult::kernel::World> world;
  std::unique_ptr<tumult::kernel::Inbox> inbox = std::make_unique<tumult::kernel::Inbox>(world->records);
  // Known only by their virtual functions, so that a build may leave either out.
  std::unique_ptr<tumult::kernel::Observer> recorder;
  std::unique_ptr<tumult::kernel::Link> link;

  // What the functions of host.h have handed out.
  std::string result;
  std::string reply;
  std::string record;
  std::string warnings;
  tumult::kernel::Arena result_values;
  tumult::kernel::Arena record_values;
  std::string unparsed;
};

namespace tumult::kernel {

/// Keeps the reason for tumult_error, and gives the status that the exception in flight stands for.
tumult_status note_exception() noexcept;

/// Runs the body of a host's call in the default floating-point mode, and lets no exception out.
template <class Body>
tumult_status hosting(Body&& body) noexcept {
  try {
    const DefaultFloatMode mode;
    body();
    return TUMULT_OK;
  } catch (...) {
    return note_exception();
  }
}

/// Throws if this thread is inside one of the world's callbacks, where its state is half way through a change.
void require_idle(const World& world);

/// Gives the pointer, or throws if it is null.
template <class T>
T* non_null(T* pointer, const char* what) {
  if (pointer == nullptr) throw Error(join("the ", what, " is null"));
  return pointer;
}

/// The caller's bytes, which may be null only if there are none.
inline std::string_view bytes_given(const void* bytes, std::uint64_t length, const char* what) {
  return length == 0 ? "" : std::string_view(static_cast<const char*>(non_null(bytes, what)), length);
}

/// The caller's list of pointers. Throws if it or any of them is null.
template <class T>
std::span<const T* const> list_given(const T* const* items, std::uint64_t count, const char* what) {
  if (count != 0 && (items == nullptr || std::find(items, items + count, nullptr) != items + count)) {
    throw Error(join(backquoted(what), " is null, or holds a null"));
  }
  return {items, count};
}

/// The same as `hosting`, for a call that only asks. It gives what the body does, or `refusal` if the world is null or
/// the body throws.
template <class Body, class Answer = std::invoke_result_t<Body>>
Answer asking(tumult_world* world, Body&& body, std::type_identity_t<Answer> refusal = {}) noexcept {
  Answer answer = refusal;
  hosting([&] {
    non_null(world, "world");
    answer = body();
  });
  return answer;
}

/// The same as `hosting`, for a call that runs, changes, saves or ends the world.
template <class Body>
tumult_status hosting(tumult_world* world, Body&& body) noexcept {
  return hosting([&] {
    require_idle(*non_null(world, "world")->world);
    body();
  });
}

/// See tumult_reload. It gives the world as it was.
std::unique_ptr<tumult_world> reload(tumult_world& session, Source source, RunOptions options);

Source source_of(const tumult_options* options);
RunOptions run_options_of(const tumult_options* options);

}  // namespace tumult::kernel
