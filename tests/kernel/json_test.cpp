// The kernel's reader of JSON, held to the answers of nlohmann-json.
#include <nlohmann/json.hpp>

#include "kernel/worlds.hpp"

namespace kernel_tests {
namespace {

bool same_tree(Value ours, const nlohmann::json& theirs) {
  if (theirs.is_string()) return ours.is_text() && ours.text() == theirs.get<std::string>();
  if (theirs.is_number()) return ours.is_number() && ours.number() == theirs.get<double>();
  if (theirs.is_boolean()) return ours.is_flag() && ours.flag() == theirs.get<bool>();
  if (theirs.is_null()) return !ours;
  bool same = (theirs.is_array() ? ours.is_list() : ours.is_map()) && ours.size() == theirs.size();
  for (std::size_t index = 0; same && index < ours.size(); ++index) {
    const std::string key(ours.at(index).key());
    same = theirs.is_array() ? same_tree(ours.at(index), theirs[index])
                             : theirs.contains(key) && same_tree(ours.at(index), theirs[key]);
  }
  return same;
}

TEST(JsonReader, AcceptsAndReadsWhatALibraryDoesThroughAnySmallDamage) {
  const std::array<std::string, 4> samples{
      R"( {"a": [1, -0, 2.5e-3, 1E+2, -12.75, 1e308], "bb": {"c": null, "dd": [true, false, [], {}]}} )",
      R"(["\ud83c\udf7a \u00e9\u20AC \"\\\/\b\f\n\r\t", "", "é蜘🍺"])", "\xEF\xBB\xBF[18446744073709551616, 5e-324]",
      "-0.0"};
  const std::string letters = "{}[]\",:\\/ \t\n-+.0189eEudcfntr\x01\x7f\x80\xc3\xed\xf4\xff";
  std::uint64_t luck = 1;
  const auto below = [&luck](std::size_t limit) {
    luck = luck * 6364136223846793005U + 1442695040888963407U;
    return static_cast<std::size_t>(luck >> 33U) % limit;
  };
  int accepted = 0;
  for (std::size_t round = 0; round < 3000; ++round) {
    std::string text = samples[round % samples.size()];
    for (std::size_t edits = below(3); edits > 0 && !text.empty(); --edits) {
      const std::size_t at = below(text.size());
      const std::size_t removed = below(2);
      const std::size_t added = below(2);
      text.replace(at, removed, added, letters[below(letters.size())]);
    }
    const nlohmann::json theirs = nlohmann::json::parse(text, nullptr, false);
    const tumult_value* ours = tumult_parse_json(text.data(), text.size());
    // A repeated key and U+0000 are JSON, which we refuse in other words.
    const bool is_json = ours != nullptr || !std::string_view(tumult_error()).starts_with("bad JSON");
    EXPECT_EQ(is_json, !theirs.is_discarded()) << text;
    EXPECT_TRUE(ours == nullptr || same_tree(Value(ours), theirs)) << text;
    accepted += ours != nullptr ? 1 : 0;
    tumult_free_json(ours);
  }
  EXPECT_THAT(accepted, AllOf(testing::Gt(1250), testing::Lt(2500)));
}

TEST(JsonReader, SaysWhereTheTextGoesWrongAndKeepsEveryDigitOfAWholeNumber) {
  const auto complaint = [](const std::string& text) { return refusal([&] { return Document(text); }); };
  EXPECT_EQ(complaint(R"({"a": tru})"), "bad JSON at byte 7, near `tru}`");
  EXPECT_EQ(complaint("[1,"), "bad JSON at byte 4, where it ends too soon");
  EXPECT_THAT(complaint(std::string(100, '[')), HasSubstr("nested more than 64 deep"));
  EXPECT_EQ(json_of(Document("[9223372036854775813, 1.50]")), "[9223372036854775813,1.5]");
}

TEST(JsonReader, APartOfATemporaryDocumentKeepsTheWholeAlive) {
  std::vector<std::string> names;
  for (const Value name : Document(R"({"teams": [["Ann", "Bo"]]})")["teams"].at(0)) {
    // This would take the memory of a document that had been freed.
    const Document other(R"({"teams": [["Cyd", "Di"]]})");
    names.emplace_back(name.text());
  }
  EXPECT_THAT(names, testing::ElementsAre("Ann", "Bo"));
}

}  // namespace
}  // namespace kernel_tests
