// See host_functions.hpp. An answer is recorded as the length of its texts and then its cells.
#include "host_functions.hpp"

#include <algorithm>
#include <cstring>
#include <tumult/unstable/blame.hpp>
#include <tumult/unstable/game_answers.hpp>
#include <tumult/unstable/type_names.hpp>

namespace tumult::expressions {
namespace {

std::uint32_t lanes_of_cell(std::uint32_t type) { return type == TUMULT_F32 ? 3 : 1; }

}  // namespace

HostFunction::HostFunction(const Setup& setup, Value config) : setup_(setup.part()), config_(config), buffers_(setup) {
  for (const Value parameter : config["params"]) parameters_.push_back(read_cell_type(parameter, false));
  const std::uint32_t result = read_cell_type(config["result"], true);
  declared_ = {.size = sizeof(tumult_function),
               .result = result,
               .parameters = parameters_.data(),
               .parameter_count = parameters_.size(),
               .help = config["help"] ? config["help"].raw()->text : "",
               .table = config["table"] ? config["table"].raw()->text : "",
               .target = target_.c_str(),
               .names = names_.c_str()};
  if (config["default"]) read_default(config["default"]);
}

void HostFunction::read_default(Value given) {
  const auto keep = [this](auto cell) { std::memcpy(default_.data(), &cell, sizeof(cell)); };
  const auto as = [&](const char* type) { return setup_.check(given, {"", type, ""}); };
  switch (declared_.result) {
    case TUMULT_BOOL: return keep(as("bool").flag());
    case TUMULT_SYMBOL: return keep(setup_.intern(as("text").text()));
    case TUMULT_ID: return static_cast<void>(as("one of none"));
    case TUMULT_F64: return keep(as("number").number());
    default: break;
  }
  const Value lanes = as("list of number");
  if (lanes && lanes.size() != 3) setup_.error(given.place(), "the default of a `vec3` is a list of three numbers");
  keep(Vec3{lanes.at(0).real(), lanes.at(1).real(), lanes.at(2).real()});
}

std::uint32_t HostFunction::read_cell_type(Value name, bool is_result) {
  const NamedType type = (name ? read_type(setup_, name) : std::nullopt).value_or(NamedType{TUMULT_F64});
  if (is_result) target_ = type.target;
  if (is_result) names_ = type.set;
  if (type.lanes > 1) return TUMULT_F32;
  return type.type == TUMULT_BOOL || type.type >= TUMULT_SYMBOL ? type.type : std::uint32_t{TUMULT_F64};
}

void HostFunction::join_in(std::vector<Provider<tumult_function>>& all) {
  if (config_["table"]) setup_.rows_of(declared_.table, config_["table"].place());
  if (!target_.empty()) setup_.rows_of(target_, config_["result"].place());
  const auto is_namesake = [&](const Provider<tumult_function>& each) {
    return each.name.substr(0, each.name.find('/')) == config_.key();
  };
  const auto game = std::find_if(all.begin(), all.end(), [&](const Provider<tumult_function>& each) {
    const tumult_function& offered = *each.functions;
    return is_namesake(each) && offered.result == declared_.result &&
           std::ranges::equal(std::span(offered.parameters, offered.parameter_count), parameters_) &&
           std::string_view(offered.table != nullptr ? offered.table : "") == declared_.table;
  });
  if (game != all.end()) {
    game_ = *game;
    setup_.inherit(game_.scope);
    all.erase(game);
  } else if (std::any_of(all.begin(), all.end(), is_namesake)) {
    setup_.error(config_.key_place(), join("the game's function ", backquoted(config_.key()),
                                           " has other `params`, another `result` or another `table` than these"));
  }
  all.insert(all.begin(), {config_.key(), &declared_, this, setup_.scope()});
}

void HostFunction::check_spelling(const std::vector<Provider<tumult_function>>& all) const {
  constexpr const char* offered = "function of the game's";
  if (game_) return;
  const auto games = setup_.providers<tumult_function>(offered_by_game(TUMULT_FUNCTION).c_str());
  if (games.empty()) return;
  setup_.name_set(offered, true);
  for (const Provider<tumult_function>& each : all) {
    if (of(each) == nullptr && std::ranges::find(games, each.name, &Provider<tumult_function>::name) != games.end())
      setup_.name(offered, each.name.substr(0, each.name.find('/')));
  }
  setup_.expect_name(offered, config_.key(), config_.key_place());
}

HostFunction* HostFunction::of(const Provider<tumult_function>& provider) {
  return provider.functions->run == nullptr ? static_cast<HostFunction*>(provider.self) : nullptr;
}

/// Answers are filed by what was asked, since a replay may ask less often: a record's text is made only for a listener.
/// It is odd, so that the even number before it can stand for the answer's texts.
std::uint64_t HostFunction::question_of(const Row* rows, std::uint32_t count, const void* const* arguments) const {
  std::uint64_t hash = static_cast<std::uint64_t>(symbol(config_.key())) + count;
  const auto add = [&](const void* cells, std::size_t each) {
    const std::string_view bytes(static_cast<const char*>(cells), count * each);
    hash = hash * 0x9E3779B97F4A7C15U + static_cast<std::uint64_t>(symbol(bytes));
  };
  if (*declared_.table != '\0') add(rows, sizeof(Row));
  for (std::size_t at = 0; at < parameters_.size(); ++at)
    add(arguments[at], cell_bytes(parameters_[at], lanes_of_cell(parameters_[at])));
  return hash | 3U;
}

bool HostFunction::ask(const Call& call, const Row* rows, std::uint32_t count, const void* const* arguments,
                       void* results) {
  std::vector<std::byte>& answer = buffers_[call].answer;
  std::string& texts = buffers_[call].texts;
  const std::size_t each = cell_bytes(declared_.result, lanes_of_cell(declared_.result));
  std::uint32_t text_length = 0;
  answer.resize(sizeof(text_length) + count * each);
  std::byte* const cells = answer.data() + sizeof(text_length);
  const std::uint64_t question = question_of(rows, count, arguments);
  bool live = false;
  const auto ask_now = [&] {
    std::memset(results, 0, count * each);
    require_of(game_.functions->run(game_.self, call.raw(), rows, count, arguments, results), "game's function",
               config_.key());
    live = true;
    texts.clear();
    for (std::uint32_t at = 0; declared_.result == TUMULT_SYMBOL && at < count; ++at)
      texts.append(call.text(static_cast<const Symbol*>(results)[at])).push_back('\0');
    text_length = static_cast<std::uint32_t>(texts.size());
    std::memcpy(answer.data(), &text_length, sizeof(text_length));
    std::memcpy(cells, results, count * each);
  };
  if (!ask_game(call, answer.data(), answer.size(), static_cast<bool>(game_), ask_now, question)) {
    for (std::size_t at = 0; at < count; ++at)
      std::memcpy(static_cast<std::byte*>(results) + at * each, default_.data(), each);
    return static_cast<bool>(config_["default"]);
  }
  if (!live) {
    std::memcpy(&text_length, answer.data(), sizeof(text_length));
    std::memcpy(results, cells, count * each);
  }
  if (text_length != 0) record_game_texts(call, texts, text_length, live, question - 1);
  return true;
}

std::deque<HostFunction> read_host_functions(const Setup& setup) {
  std::deque<HostFunction> all;
  for (const Value config :
       setup.setting({"host_functions",
                      "map of object",
                      "Functions that the game answers within the tick. Their answers are recorded",
                      "{}",
                      {{"params", "list of text", "The type of each: number, bool, text, id or vec3", "[]"},
                       {"result", "text", "Its type, which may also be `id of TABLE` or `name of SET`", "number"},
                       {"table", "text", "If it concerns the current row, the table that this must be in", optional},
                       {"default", "any", "Its value where there is no game; without one, that is a fault", optional},
                       {"help", "text", "What it gives", optional}}})) {
    if (config) all.emplace_back(setup, config);
  }
  return all;
}

}  // namespace tumult::expressions
