#include "commands/rpc.hpp"

#include "commands/dispatch.hpp"

namespace tumult::kernel {
namespace {

enum Code {
  bad_json = -32700,
  bad_request = -32600,
  no_method = -32601,
  bad_params = -32602,
  refused = -32000,
  failed = -32001
};

Code code_of(const std::exception& error) {
  if (dynamic_cast<const UnknownCommand*>(&error) != nullptr) return no_method;
  if (dynamic_cast<const BadParameters*>(&error) != nullptr) return bad_params;
  return dynamic_cast<const Failure*>(&error) != nullptr ? failed : refused;
}

std::string reply(Value id, std::string_view member, std::string_view json) {
  Json out;
  out.object([&] {
    out.field("jsonrpc", "2.0").key("id");
    // A number goes back as it came, since it may be too large for a double.
    (id.is_number() ? out.raw(id.text()) : out.value(id)).key(member).raw(json);
  });
  return out.text();
}

std::string error_reply(Value id, Code code, std::string_view message) {
  Json error;
  return reply(id, "error",
               error.object([&] { error.field("code", static_cast<int>(code)).field("message", message); }).text());
}

std::string answer_one(Value parsed, const Serve& serve) {
  const Value id = parsed["id"];
  if (!parsed.is_map() || !parsed["method"].is_text()) {
    return error_reply(id, bad_request,
                       R"(a request is one object, such as {"jsonrpc":"2.0","id":1,"method":"describe"})");
  }
  for (const Value member : parsed) {
    constexpr std::array<std::string_view, 4> known{"jsonrpc", "id", "method", "params"};
    if (std::find(known.begin(), known.end(), member.key()) == known.end()) {
      return error_reply(id, bad_request, unknown_name("request member", member.key(), known));
    }
  }
  // Someone typing by hand leaves out both members, and still expects an answer.
  const bool notification = id.key().empty() && parsed["jsonrpc"];
  const bool no_params = parsed["params"].is_list() && parsed["params"].size() == 0;
  try {
    const std::string result = serve(parsed["method"].text(), no_params ? Value() : parsed["params"], id);
    return notification ? "" : reply(id, "result", result);
  } catch (const std::exception& error) {
    return notification ? "" : error_reply(id, code_of(error), error.what());
  }
}

}  // namespace

std::string answer(std::string_view request, const Serve& serve) {
  Arena arena;
  Value parsed;
  try {
    parsed = read_json(arena, request);
  } catch (const std::exception& error) {
    return error_reply({}, bad_json, error.what());
  }
  if (!parsed.is_list() || parsed.size() == 0) return answer_one(parsed, serve);
  std::string replies;
  for (const Value each : parsed) {
    const std::string one = answer_one(each, serve);
    if (!one.empty()) replies.append(replies.empty() ? "[" : ",").append(one);
  }
  return replies.empty() ? replies : replies + "]";
}

}  // namespace tumult::kernel
