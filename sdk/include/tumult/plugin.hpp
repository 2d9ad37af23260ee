// The header that a plugin includes. A metric, event, story, behaviour or meme adds its own from kinds/.
#pragma once

#include <tumult/random.hpp>
#include <tumult/setup.hpp>

namespace tumult {

/// Describes a plugin: each world gets one `Type(tumult::Setup&)`, hooked up as by `Setup::make`. `needs` names the
/// plugins to load first, separated by spaces. A game passes the result in its options; a library uses TUMULT_PLUGIN.
template <class Type>
constexpr tumult_plugin describe_plugin(const char* id, const char* help, const char* needs, std::uint64_t flags = 0) {
  const auto declare = [](tumult_call* call) { return guard(call, [call] { Setup(call->scope).make<Type>(); }); };
  return {sizeof(tumult_plugin), TUMULT_ABI_VERSION, id, help, needs, declare, sizeof(tumult_kernel), flags};
}

}  // namespace tumult

/// Exports a plugin from a shared library. After its id and type come the other arguments of `describe_plugin`.
#define TUMULT_PLUGIN(id, Type, ...)                                                            \
  const tumult_plugin* tumult_plugin_entry() {                                                  \
    static constexpr tumult_plugin descriptor = tumult::describe_plugin<Type>(id, __VA_ARGS__); \
    return &descriptor;                                                                         \
  }
