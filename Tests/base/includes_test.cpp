#include <filesystem>
#include <map>

#include "ashlar/base/inputs.hpp"
#include "support/testing.hpp"

namespace ashlar::test {
namespace {

using Files = std::map<std::string, std::string>;

Inputs with_files(const Files& files, const std::vector<std::string>& arguments = {}) {
    const auto read = [&](const std::string& path) {
        const auto found = files.find(std::filesystem::path(path).lexically_normal());
        if (found == files.end()) throw Error("cannot open " + path);
        return found->second;
    };
    return {{"program", "run/inputs", arguments}, files.at("run/inputs"), std::string("\0SITE=/site", 11), read};
}

TEST(Include, IsRelativeToItsFileAndIsOverridden) {
    const Files files{{"run/inputs", "a = 1\ninclude = ../common/base\ninclude = $SITE/machine"},
                      {"common/base", "\xEF\xBB\xBFinclude = more\r\na = 2\r\nb = 2\r\nc = 2\r\n"},
                      {"common/more", "a = 3\nb = 3\nc = 3\nd = 3\ne = 3\nf = 3"},
                      {"/site/machine", "c = 4"},
                      {"extra", "e = 5\nf = 5"}};
    Inputs inputs = with_files(files, {"f=6", "include=extra"});
    std::vector<int> values;
    for (const char* key : {"a", "b", "c", "d", "e", "f"}) values.push_back(inputs.get(key, 0, ""));
    EXPECT_THAT(values, testing::ElementsAre(1, 2, 4, 3, 5, 6));
    inputs.finish();
    EXPECT_THAT(inputs.settings(), testing::Not(mentions("include")));
}

TEST(Include, MayDefineNamesThatNothingUses) {
    Inputs inputs =
        with_files({{"run/inputs", "include = units\na = 2*km"}, {"run/units", "define.km = 1e3\ndefine.day = 86400"}});
    EXPECT_EQ(inputs.get("a", 0, ""), 2000);
    EXPECT_NO_THROW(inputs.finish());
}

TEST(Include, NamesTheFileAtFault) {
    const auto refused = [](const Files& files) { return refusal([&] { with_files(files).finish(); }); };
    EXPECT_THAT(refused({{"run/inputs", "include = a"}, {"run/a", "\ntypo = 1"}}),
                mentions("run/a:2: typo: unknown key"));
    EXPECT_THAT(refused({{"run/inputs", "\ninclude = gone"}}), mentions("run/inputs:2: include: cannot open run/gone"));
    EXPECT_THAT(refused({{"run/inputs", "include = a"}, {"run/a", "include = ../run/./inputs"}}),
                mentions("run/a:1: include", "run/inputs includes run/a includes run/inputs"));
    EXPECT_THAT(refused({{"run/inputs", "include = inputs"}}), mentions("run/inputs includes run/inputs"));
    EXPECT_THAT(refusal([] { Inputs().get("include", 0, ""); }), mentions("rename"));

    Files doubling{{"run/inputs", "include = 0"}, {"run/40", ""}};
    for (int n = 0; n < 40; ++n)
        for (int twice = 0; twice < 2; ++twice)
            doubling["run/" + std::to_string(n)] += "include = " + std::to_string(n + 1) + '\n';
    EXPECT_THAT(refused(doubling), mentions("limit of 64 files"));
}

}  // namespace
}  // namespace ashlar::test
