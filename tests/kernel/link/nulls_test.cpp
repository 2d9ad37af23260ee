// Null pointers given to each function of host.h, link.h and recording.h. It is here because it needs all three parts.
#include <tumult/recording.h>

#include <set>

#include "kernel/worlds.hpp"

namespace kernel_tests {
namespace {

/// Gives each function its nulls, and keeps count of the functions.
class Nulls : public testing::Test {
 protected:
  /// Checks the answer and its reason, and then puts another reason in its place for the next call to replace.
  template <class Answer, class Expected>
  void expect(std::string_view call, const Answer& answer, const Expected& expected) {
    SCOPED_TRACE(call);
    EXPECT_THAT(answer, expected);
    EXPECT_THAT(tumult_error(), testing::AnyOf(HasSubstr("null"), HasSubstr("set the `size`")));
    tried.emplace(call.substr(0, call.find('(')));
    tumult_free_json(tumult_parse_json("?", 1));
  }

  void give_null_worlds();
  void give_other_nulls();
  void give_null_options();

  support::Scratch folder;
  std::string file = folder.path("file");
  std::string endpoint = "tcp://127.0.0.1:*";
  World held{Options{.text = "{}"}};
  tumult_options options{.size = sizeof(tumult_options), .text = "{}"};
  tumult_link_options link{.size = sizeof(tumult_link_options), .endpoint = endpoint.c_str()};
  std::set<std::string, std::less<>> tried;

  // Places for answers.
  tumult_world* made = nullptr;
  const char* text = nullptr;
  const void* bytes = nullptr;
  std::uint64_t length = 0;
  std::array<char, TUMULT_KEY_LENGTH + 1> buffer{};
};

#define GIVES(call, expected) expect(#call, call, expected)
#define REFUSES(call) expect(#call, call, tumult_status{TUMULT_REFUSED})

void Nulls::give_null_worlds() {
  REFUSES(tumult_fork(nullptr, &made));
  REFUSES(tumult_reload(nullptr, nullptr, nullptr));
  GIVES(tumult_warnings(nullptr), testing::StrEq(""));
  GIVES(tumult_get_clock(nullptr), testing::IsNull());
  GIVES(tumult_bytes_in_use(nullptr), 0U);
  REFUSES(tumult_step(nullptr, 1));
  REFUSES(tumult_advance(nullptr, 1));
  GIVES(tumult_ended(nullptr), testing::StrEq("the world is null"));
  REFUSES(tumult_command(nullptr, "describe", nullptr, nullptr));
  REFUSES(tumult_command_value(nullptr, "describe", nullptr, nullptr));
  GIVES(tumult_request(nullptr, "{}", 2), HasSubstr(R"("code":-32600)"));
  REFUSES(tumult_subscribe(nullptr, ""));
  GIVES(tumult_poll(nullptr), testing::IsNull());
  GIVES(tumult_poll_value(nullptr), testing::IsNull());
  GIVES(tumult_find_table(nullptr, "agents"), testing::IsNull());
  GIVES(tumult_find_column(nullptr, "agents", "name"), testing::IsNull());
  REFUSES(tumult_commit(nullptr, nullptr));
  GIVES(tumult_intern(nullptr, "Ada"), 0U);
  GIVES(tumult_text_of(nullptr, 1), testing::StrEq(""));
  REFUSES(tumult_save(nullptr, &bytes, &length));
  REFUSES(tumult_save_into(nullptr, buffer.data(), buffer.size(), &length));
  REFUSES(tumult_load(nullptr, buffer.data(), buffer.size()));
  REFUSES(tumult_save_file(nullptr, file.c_str()));
  REFUSES(tumult_load_file(nullptr, file.c_str()));
  REFUSES(tumult_listen(nullptr, &link));
  tumult_stop_listening(nullptr);
  expect("tumult_stop_listening", tumult_error(), testing::StrEq("the world is null"));
  GIVES(tumult_endpoint(nullptr), testing::IsNull());
  REFUSES(tumult_serve(nullptr, 0));
  REFUSES(tumult_announce_end(nullptr, "over"));
  GIVES(tumult_get_pace(nullptr), testing::IsNull());
  REFUSES(tumult_record(nullptr, file.c_str(), 0));
  REFUSES(tumult_stop_recording(nullptr));
}

void Nulls::give_other_nulls() {
  tumult_world* const world = held.raw();
  REFUSES(tumult_create(&options, nullptr));
  REFUSES(tumult_fork(world, nullptr));
  REFUSES(tumult_command(world, nullptr, nullptr, nullptr));
  REFUSES(tumult_command_value(world, nullptr, nullptr, nullptr));
  GIVES(tumult_request(world, nullptr, 2), HasSubstr(R"("code":-32600)"));
  REFUSES(tumult_subscribe(world, nullptr));
  GIVES(tumult_find_table(world, nullptr), testing::IsNull());
  GIVES(tumult_find_column(world, nullptr, nullptr), testing::IsNull());
  REFUSES(tumult_commit(world, nullptr));
  GIVES(tumult_intern(world, nullptr), 0U);
  REFUSES(tumult_save(world, nullptr, &length));
  REFUSES(tumult_save(world, &bytes, nullptr));
  REFUSES(tumult_save_into(world, nullptr, UINT32_MAX, &length));
  REFUSES(tumult_save_into(world, buffer.data(), buffer.size(), nullptr));
  REFUSES(tumult_load(world, nullptr, 100));
  REFUSES(tumult_save_file(world, nullptr));
  REFUSES(tumult_load_file(world, nullptr));
  REFUSES(tumult_replace_file(nullptr, "a", 1));
  REFUSES(tumult_replace_file(file.c_str(), nullptr, 1));
  REFUSES(tumult_list_plugins(&options, nullptr));
  GIVES(tumult_parse_json(nullptr, 2), testing::IsNull());
  std::int64_t microseconds = 0;
  REFUSES(tumult_parse_duration(nullptr, &microseconds));
  REFUSES(tumult_parse_duration("1s", nullptr));

  REFUSES(tumult_find_endpoint(nullptr, &text, &text));
  REFUSES(tumult_find_endpoint(link.endpoint, nullptr, &text));
  REFUSES(tumult_find_endpoint(link.endpoint, &text, nullptr));
  REFUSES(tumult_make_keys(nullptr, buffer.data()));
  REFUSES(tumult_make_keys(buffer.data(), nullptr));
  ASSERT_EQ(tumult_listen(world, &link), TUMULT_OK);
  REFUSES(tumult_announce_end(world, nullptr));
  tumult_stop_listening(world);

  REFUSES(tumult_record(world, nullptr, 0));
  ASSERT_EQ(tumult_record(world, file.c_str(), 0), TUMULT_OK);
  ASSERT_EQ(tumult_stop_recording(world), TUMULT_OK);
  const auto visit = [](void*, const char*, const tumult_value*, std::uint32_t) -> tumult_status { return TUMULT_OK; };
  REFUSES(tumult_read_recording(nullptr, visit, nullptr));
  REFUSES(tumult_read_recording(file.c_str(), nullptr, nullptr));
  REFUSES(tumult_replay(nullptr, &options, &text));
  REFUSES(tumult_replay(file.c_str(), nullptr, &text));
  REFUSES(tumult_replay(file.c_str(), &options, nullptr));
  REFUSES(tumult_open_recording(nullptr, &options, &link, &made, &text));
  REFUSES(tumult_open_recording(file.c_str(), nullptr, &link, &made, &text));
  REFUSES(tumult_open_recording(file.c_str(), &options, nullptr, &made, &text));
  REFUSES(tumult_open_recording(file.c_str(), &options, &link, nullptr, &text));
  REFUSES(tumult_open_recording(file.c_str(), &options, &link, &made, nullptr));
}

void Nulls::give_null_options() {
  REFUSES(tumult_create(nullptr, &made));
  REFUSES(tumult_list_plugins(nullptr, &text));
  REFUSES(tumult_listen(held.raw(), nullptr));
  const char* const no_text = nullptr;
  for (const char* const* list : std::array<const char* const*, 2>{nullptr, &no_text}) {
    const tumult_options settings{.size = sizeof(tumult_options), .text = "{}", .settings = list, .setting_count = 1};
    REFUSES(tumult_create(&settings, &made));
    const tumult_options folders{.size = sizeof(tumult_options), .plugin_folders = list, .plugin_folder_count = 1};
    REFUSES(tumult_create(&folders, &made));
    link.allowed_keys = list;
    link.allowed_key_count = 1;
    REFUSES(tumult_listen(held.raw(), &link));
  }
  link.allowed_key_count = 0;
  const tumult_plugin* const no_plugin = nullptr;
  for (const tumult_plugin* const* list : std::array<const tumult_plugin* const*, 2>{nullptr, &no_plugin}) {
    const tumult_options plugins{.size = sizeof(tumult_options), .text = "{}", .plugins = list, .plugin_count = 1};
    REFUSES(tumult_create(&plugins, &made));
  }
}

#undef GIVES
#undef REFUSES

/// The functions that a header declares, but for those that take nothing.
std::vector<std::string> functions_in(const std::string& header) {
  std::vector<std::string> names;
  std::ifstream lines("sdk/include/tumult/" + header);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("TUMULT_API ") || line.ends_with("(void);")) continue;
    line.erase(line.find('('));
    names.push_back(line.substr(line.rfind(' ') + 1));
  }
  return names;
}

TEST_F(Nulls, EveryFunctionRefusesThemWithAReasonAndTheWorldGoesOn) {
  give_null_worlds();
  give_null_options();
  give_other_nulls();
  EXPECT_EQ(made, nullptr);
  EXPECT_EQ(tumult_step(held.raw(), 1), TUMULT_OK);

  tried.insert({"tumult_destroy", "tumult_free_json"});  // The next test has these.
  for (const char* header : {"host.h", "link.h", "recording.h"}) {
    EXPECT_THAT(functions_in(header), AllOf(testing::Not(testing::IsEmpty()), testing::IsSubsetOf(tried)));
  }
}

TEST_F(Nulls, TheyAreTakenWhereThereIsNothingToGive) {
  tumult_destroy(nullptr);
  tumult_free_json(nullptr);
  EXPECT_EQ(tumult_member(nullptr, "topic"), nullptr);
  const tumult_value* map = tumult_parse_json(R"({"a":1})", 7);
  EXPECT_EQ(tumult_member(map, nullptr), nullptr);
  tumult_free_json(map);
  EXPECT_EQ(tumult_replace_file(file.c_str(), nullptr, 0), TUMULT_OK);
  EXPECT_EQ(tumult_save_into(held.raw(), nullptr, 0, &length), TUMULT_REFUSED);
  EXPECT_GT(length, 0U);
}

}  // namespace
}  // namespace kernel_tests
