// A host that takes on its user's locale, as games do, and prints what each named scenario comes to.
#include <cstdio>
#include <locale>
#include <tumult/host.hpp>

int main(int count, char** words) {
  std::locale::global(std::locale(""));
  std::printf("%.1f\n", 0.5);
  for (const char* scenario : std::span(words + 1, words + count)) {
    const tumult::World world(tumult::Options{.scenario = scenario});
    const tumult::Document stepped = world.call("step", R"({"for": "2.5s"})");
    std::printf("%s %s\n", world.hash().c_str(), tumult::Json().value(stepped["records"]).text().c_str());
  }
}
