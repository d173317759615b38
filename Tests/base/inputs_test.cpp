#include "ashlar/base/inputs.hpp"

#include <bit>
#include <filesystem>
#include <fstream>
#include <random>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "ashlar/base/error.hpp"

namespace ashlar {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

constexpr double infinity = std::numeric_limits<double>::infinity();

/// The message of the Error that `action` throws.
template <class Action>
std::string refusal(const Action& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "accepted";
}

std::string refusal_of_text(const std::string& text) {
    return refusal([&] { return Inputs(text); });
}

template <class T>
T value_of(const std::string& words) {
    return Inputs("x = " + words).get("x", T{}, "");
}

template <class T>
std::string refusal_of_value(const std::string& words) {
    return refusal([&] { value_of<T>(words); });
}

detail::CommandLine command_line(std::vector<const char*> arguments) {
    arguments.insert(arguments.begin(), "bin/program");
    return detail::CommandLine::parse(static_cast<int>(arguments.size()), arguments.data());
}

Inputs from_arguments(const std::vector<const char*>& arguments, std::string_view file_text = "") {
    return {command_line(arguments), file_text};
}

TEST(InputsSyntax, ReadsOrdinaryFiles) {
    for (const char* text : {
             "a = 1 2\nb = 34\n",
             "a = 1 2\nb = 34",
             "a = \"1 2\"\nb = '34'",
             "\uFEFFa = 1 2\r\nb = 34\r\n",
             "a = 1 2 # c\rb = 34\r",
             "\ta\t=\t1\t2\t\n\n\nb=34#c",
             "a\u00A0=\u00A01\u00A02\u00A0\nb = 34",
             "# it's a \"title // ! \\\na = 1 \\\n  2\nb = 34 # = 5",
             "a = \\ # first\r\n1\\ \r\n2\r\nb = 34",
             "a = 1 2 # Latin-1: \xB5m\nb = 34",
         }) {
        SCOPED_TRACE(text);
        Inputs inputs(text);
        EXPECT_THAT(inputs.get_list<int>("a", {}, ""), ElementsAre(1, 2));
        EXPECT_EQ(inputs.get("b", 0, ""), 34);
        inputs.finish();
    }
}

TEST(InputsSyntax, RefusesWhatWouldSwallowASetting) {
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"a = 1\nb 2\n", "inputs:2: b: no '='"},
        {"a = 1\r\nb\r\n", "inputs:2: b: no '='"},
        {"a = 1\n 2 3\n", "inputs:2: '2 3' does not start with a key"},
        {"[mesh]\n", "inputs:1: '[mesh]' does not start with a key"},
        {"= 1\n", "inputs:1: '= 1' does not start with a key"},
        {"a = 1 \\", "inputs:1: a: the line ends with \\ but the file ends"},
        {"a = 1 \\\n2 \\\n", "inputs:2: a: the line ends with \\ but the file ends"},
        {"a = 1 \\\nb = 2\n", "inputs:1: a: the line ends with \\ but line 2 is another setting"},
        {"a = 1 \\\n\nb = 2\n", "inputs:1: a: the line ends with \\ but line 2 has no values"},
        {"a = 1 b = 2\n", "inputs:1: a: a second '='"},
        {"a = x b=2\n", "inputs:1: a: a second '='"},
        {"a = \"x\nb = y\"\n", "inputs:1: a: a quote is not closed"},
        {"a = \"x\"y\n", "inputs:1: a: 'y' follows a closing quote"},
        {"a = x\"\n", "inputs:1: a: a quote inside"},
        {"a = \u201Cx\u201D\n", "inputs:1: a: a typographic quote"},
        {"a = # c\nb = 2\n", "inputs:1: a: no value"},
        {"a = 1 \\\n 2\nb = 2\na = 1\n", "inputs:4: a: set twice, on lines 1 and 4"},
    };
    for (const auto& [text, message] : cases) EXPECT_THAT(refusal_of_text(text), StartsWith(message));
}

TEST(InputsSyntax, RefusesForeignComments) {
    for (const std::string mark : {"//", "/*", "!", ";", "%"}) {
        const std::string problem = "'" + mark + "' does not start a comment";
        EXPECT_THAT(refusal_of_text("a = 1\n" + mark + " b = 2"), StartsWith("inputs:2: " + problem));
        EXPECT_THAT(refusal_of_text("a = 1\n" + mark + "b = 2"), StartsWith("inputs:2: " + problem));
        EXPECT_THAT(refusal_of_text("a = out " + mark + "why"), StartsWith("inputs:1: a: " + problem));
    }
    EXPECT_THAT(refusal_of_text("a = out// why"), HasSubstr("'//'"));
    EXPECT_THAT(refusal_of_text("a = out;"), HasSubstr("';'"));
    EXPECT_THAT(refusal_of_value<int>("1//why"), HasSubstr("not a number"));
}

TEST(InputsSyntax, RefusesWhatIsNotText) {
    EXPECT_THAT(refusal_of_text("\xFF\xFEx\0=\0"s), HasSubstr("UTF-16 or UTF-32; save it as UTF-8"));
    EXPECT_THAT(refusal_of_text("x\0=\0"s), HasSubstr("binary or UTF-16"));
    EXPECT_THAT(refusal_of_text("\x89PNG\r\n\x1A\n"), StartsWith("inputs:2: byte 0x1A"));
}

TEST(InputsValues, ReadsDoubles) {
    const std::vector<std::pair<std::string, double>> cases = {
        {"1.d-3", 1e-3}, {"2D+2", 200}, {"1.", 1}, {".5", 0.5}, {"+1", 1}, {"-.5E1", -5}, {"5e-324", 5e-324}};
    for (const auto& [word, value] : cases) EXPECT_EQ(value_of<double>(word), value) << word;
}

TEST(InputsValues, ReadsIntegersExactly) {
    const std::vector<std::pair<std::string, std::int64_t>> cases = {
        {"1e3", 1000},
        {"+1.5d3", 1500},
        {"-1200e-2", -12},
        {"64.", 64},
        {"010", 10},
        {"-.0e99999999999", 0},
        {"9007199254740993", 9007199254740993},
        {"9.223372036854775807e18", std::numeric_limits<std::int64_t>::max()},
        {"-9223372036854775808", std::numeric_limits<std::int64_t>::min()},
    };
    for (const auto& [word, value] : cases) EXPECT_EQ(value_of<std::int64_t>(word), value) << word;
}

TEST(InputsValues, ReadsBooleans) {
    for (const char* word : {"1", "true", "TRUE", ".true.", "T", "yes", "On"})
        EXPECT_TRUE(value_of<bool>(word)) << word;
    for (const char* word : {"0", "False", ".FALSE.", ".f.", "no", "off"}) EXPECT_FALSE(value_of<bool>(word)) << word;
    EXPECT_THAT(refusal_of_value<bool>("2"), HasSubstr("neither true nor false"));
}

TEST(InputsValues, ReadsStrings) {
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"a//b", "a//b"},
        {"plt%05d", "plt%05d"},
        {"out# why", "out"},
        {R"("my run #3" # why)", "my run #3"},
        {R"("// a=b; c!")", "// a=b; c!"},
        {R"("C:\new\xyz")", R"(C:\new\xyz)"},
        {R"("a\"b\\c\x0A")", "a\"b\\c\n"},
        {R"('a"\\b\')", R"(a"\\b\)"},
        {R"("none")", "none"},
    };
    for (const auto& [words, value] : cases) EXPECT_EQ(value_of<std::string>(words), value);
}

TEST(InputsValues, RefusesTheWrongKind) {
    EXPECT_THAT(refusal_of_value<int>("3000000000"), StartsWith("inputs:1: x: '3000000000' does not fit in 32 bits"));
    for (const char* word : {"9223372036854775808", "1e19", "1e400", "1e99999999999"})
        EXPECT_THAT(refusal_of_value<std::int64_t>(word), HasSubstr("does not fit in 64 bits"));
    for (const char* word : {"1.5", "1e-1", "1.0000000000000000001", "1e-99999999999"})
        EXPECT_THAT(refusal_of_value<int>(word), HasSubstr("give a whole number"));
    for (const char* word : {"nan", "inf", "-Infinity"}) {
        EXPECT_THAT(refusal_of_value<double>(word), HasSubstr("not finite"));
        EXPECT_THAT(refusal_of_value<int>(word), HasSubstr("not finite"));
    }
    for (const char* word : {"1e", "+-1", "++1", ".", "0x10", "1/", "5s", "none", "\"\""})
        EXPECT_THAT(refusal_of_value<double>(word), HasSubstr("not a number"));
    for (const char* word : {"1e999", "1e-999"}) EXPECT_THAT(refusal_of_value<double>(word), HasSubstr("does not fit"));
    EXPECT_THAT(refusal_of_value<double>("0,5"), HasSubstr("write decimals as 0.5"));
    EXPECT_THAT(refusal_of_value<int>("10 000"), HasSubstr("'10 000' looks like one number"));
    EXPECT_THAT(refusal_of_value<std::string>("run#3"), HasSubstr("a # touches 'run'"));
    EXPECT_THAT(refusal_of_value<std::string>("a, b"), HasSubstr("ends with a comma"));
    EXPECT_THAT(refusal_of_value<int>(R"("1\x00\x1B")"), HasSubstr(R"('1\x00\x1B' is not a number)"));
}

TEST(InputsValues, RefusesTheWrongCount) {
    const auto refusal_of_count = [](Count count) {
        return refusal([&] { Inputs("x = 1 2").get_list<int>("x", {}, "", count); });
    };
    EXPECT_THAT(refusal_of_count({1, 1}), StartsWith("inputs:1: x: takes 1 value but has 2; remove '2'"));
    EXPECT_THAT(refusal_of_count({3, 4}), HasSubstr("takes 3 to 4 values but has 2"));
    EXPECT_THAT(refusal_of_count({.fewest = 3}), HasSubstr("takes at least 3 values"));
    EXPECT_EQ(refusal_of_count({2, 2}), "accepted");
    EXPECT_THAT(refusal_of_value<std::string>("my run"), HasSubstr("quote a value that holds spaces"));
}

TEST(InputsValues, RefusesValuesOutOfRangeOnTheirOwnLine) {
    const auto refusal_of_range = [](Range range) {
        return refusal([&] { Inputs("x = 1 \\\n 0").get_list<double>("x", {}, "", {}, range); });
    };
    EXPECT_EQ(refusal_of_range(above(0)), "inputs:2: x: '0' is out of range; it must be above 0");
    EXPECT_EQ(refusal_of_range(between(0, 0.5)),
              "inputs:1: x: '1' is out of range; it must be at least 0 and at most 0.5");
    EXPECT_EQ(refusal_of_range(between(0, 1)), "accepted");
}

TEST(InputsValues, ChoosesAmongWords) {
    const std::vector<std::string> choices = {"a", "b", "none"};
    EXPECT_EQ(Inputs().choose("x", choices, ""), "a");
    EXPECT_EQ(Inputs("x = none").choose("x", choices, ""), "none");
    EXPECT_EQ(refusal([&] { Inputs("x = d").choose("x", choices, ""); }),
              "inputs:1: x: 'd' is not a choice; write a, b or none");
}

TEST(InputsCommandLine, SeparatesTheFileFromTheSettings) {
    const detail::CommandLine command = command_line({"runs/n=64/inputs", "a=1", "-2", "-h"});
    EXPECT_EQ(command.program, "program");
    EXPECT_EQ(command.file, "runs/n=64/inputs");
    EXPECT_THAT(command.settings, ElementsAre("a=1", "-2"));
    EXPECT_TRUE(command.help);
    EXPECT_THAT(command_line({"a", "=", "1"}).file, IsEmpty());
}

TEST(InputsCommandLine, OverridesTheFileHoweverAListIsTyped) {
    const std::vector<std::vector<const char*>> spellings = {
        {"a=64 -2"},        {"a=64", "-2"}, {"a", "=", "64", "-2"},      {"a=", "64", "-2"},
        {"a", "=64", "-2"}, {"a = 64 -2"},  {"a=7", "a", "=", "64 -2\r"}};
    for (const auto& arguments : spellings)
        EXPECT_THAT(from_arguments(arguments, "a = 1 2 3").get_list<int>("a", {}, ""), ElementsAre(64, -2));
}

TEST(InputsCommandLine, TakesAStringWhole) {
    for (const std::string path : {"my run", "it's #3; x=1", "n=64", "a\\"})
        EXPECT_EQ(from_arguments({("dir=" + path).c_str()}).get("dir", "", ""), path);
    EXPECT_EQ(from_arguments({"dir=\"my run\""}).get("dir", "", ""), "my run");
    EXPECT_THAT(from_arguments({"names=a 'b c'", "d"}).get_list<std::string>("names", {}, ""),
                ElementsAre("a", "b c", "d"));
}

TEST(InputsCommandLine, RefusesStrayWords) {
    EXPECT_THAT(refusal([] { command_line({"one", "two"}); }), HasSubstr("'two' is not a setting"));
    EXPECT_THAT(refusal([] { command_line({"--a=1"}); }), HasSubstr("unknown option '--a=1'"));
    EXPECT_THAT(refusal([] { command_line({"a=1", "-v"}); }), HasSubstr("unknown option '-v'"));
    EXPECT_THAT(refusal([] { command_line({""}); }), HasSubstr("argument 1 is empty"));
    EXPECT_THAT(refusal([] { from_arguments({"dir=out", "inputs"}).get("dir", "", ""); }),
                HasSubstr("an inputs file goes before all settings"));
}

TEST(InputsCommandLine, TakesNoValueOnlyAsNoOutputFolder) {
    EXPECT_EQ(from_arguments({"output.dir=", "b=1"}, "output.dir = file").get_path("output.dir", "default", ""), "");
    EXPECT_EQ(from_arguments({"output.dir", "=", ""}).get_path("output.dir", "default", ""), "");
    EXPECT_EQ(from_arguments({"a=\"\""}).get("a", "default", ""), "");
    EXPECT_THAT(refusal([] { command_line({"a=", "b=1"}); }), StartsWith("command line: a: no value"));
}

Inputs with_variables(const std::string& text) {
    return {detail::CommandLine{}, text, "\0HOME=/home/me\0SCRATCH_2=/fast $x\0EMPTY=\0MINE=~/mine"s};
}

TEST(InputsPaths, AreExpandedOnceAndSavedAsTheyWereUsed) {
    for (const auto& [written, path] :
         std::vector<std::pair<std::string, std::string>>{{"~", "/home/me"},
                                                          {"'~/my run'", "/home/me/my run"},
                                                          {"./~/a~", "./~/a~"},
                                                          {"$SCRATCH_2/run", "/fast $x/run"},
                                                          {"a${HOME}b$HOME", "a/home/meb/home/me"},
                                                          {"$MINE/run", "/home/me/mine/run"},
                                                          {"$$HOME$$", "$HOME$"}}) {
        Inputs inputs = with_variables("dir = " + written);
        EXPECT_EQ(inputs.get_path("dir", "$UNSET", ""), path);
        EXPECT_EQ(Inputs(inputs.settings()).get_path("dir", "", ""), path);
    }
    EXPECT_EQ(with_variables("").get_path("dir", "~/default", ""), "/home/me/default");
    EXPECT_EQ(with_variables("title = ~/$HOME").get("title", "", ""), "~/$HOME");
    EXPECT_EQ(from_arguments({"--help"}).get_path("dir", "$ASHLAR_UNSET", ""), "$ASHLAR_UNSET");
}

TEST(InputsPaths, AreRefusedWithTheVariableThatIsMissing) {
    for (const auto& [written, cause] :
         std::vector<std::pair<std::string, std::string>>{{"$SCRATCH/run", "variable SCRATCH is not set"},
                                                          {"${EMPTY}/run", "variable EMPTY is empty"},
                                                          {"$(pwd)/run", "'$(pwd)/run' does not start with a variable"},
                                                          {"${HOME", "does not start with a variable"},
                                                          {"${A:-b}", "does not start with a variable"},
                                                          {"a$", "does not start with a variable"},
                                                          {"~you/run", "only for your own home folder"}})
        EXPECT_THAT(refusal([text = "dir = " + written] { with_variables(text).get_path("dir", "", ""); }),
                    AllOf(StartsWith("inputs:1: dir: "), HasSubstr(cause)));
}

TEST(InputsKeys, ListsAllUnknownKeysWithSuggestions) {
    Inputs inputs = from_arguments({"run.in", "Time.Stop=1"}, "time.sotp = 1\ncfl = 1\nbanana = 1\n");
    inputs.get("time.stop", 1.0, "");
    inputs.get("time.cfl", 1.0, "");
    EXPECT_EQ(refusal([&] { inputs.finish(); }),
              "command line: Time.Stop: unknown key; did you mean time.stop?\n"
              "run.in:1: time.sotp: unknown key; did you mean time.stop?\n"
              "run.in:2: cfl: unknown key; did you mean time.cfl?\n"
              "run.in:3: banana: unknown key; remove it, or see --help for the keys");
}

TEST(InputsKeys, BoundsTheSearchAndTheMessageForUnknownKeys) {
    std::string text;
    for (int number = 1; number <= 5000; ++number) text.append("k").append(std::to_string(number)).append(" = 1\n");
    EXPECT_THAT(refusal([&] { Inputs(text).finish(); }),
                testing::EndsWith("inputs:50: k50: unknown key; remove it, or see --help for the keys\n"
                                  "and 4950 more unknown keys"));
    EXPECT_EQ(refusal_of_text(std::string(1024, 'k') + " = 1"), "accepted");
    EXPECT_THAT(refusal_of_text(std::string(1025, 'k') + " = 1"),
                AllOf(StartsWith("inputs:1: the key 'kkk"), HasSubstr("limit of 1024")));
}

TEST(InputsKeys, PointsFromAMissingKeyToItsMisspelling) {
    const auto refusal_of_missing = [](const char* text) {
        return refusal([&] { Inputs(text).require_list<int>("mesh.cells", {64, 64}, "cells"); });
    };
    EXPECT_THAT(refusal_of_missing("mesh.lo = 0"), AllOf(HasSubstr("'mesh.cells = 64 64'"), Not(HasSubstr("mesh.lo"))));
    EXPECT_THAT(refusal_of_missing("\nmesh.cell = 8"),
                HasSubstr("inputs:2: mesh.cell is set; did you mean mesh.cells?"));
}

TEST(InputsKeys, RefusesOnBehalfOfTheProgram) {
    const Inputs inputs("\na = 1");
    EXPECT_TRUE(inputs.is_set("a"));
    EXPECT_FALSE(inputs.is_set("b"));
    EXPECT_EQ(refusal([&] { inputs.refuse("a", "odd"); }), "inputs:2: a: odd");
    EXPECT_EQ(refusal([&] { inputs.refuse("b", "odd"); }), "b (left at its default): odd");
}

TEST(InputsKeys, MayBeReadAgainButNotAddedLate) {
    Inputs inputs;
    inputs.get("a", 1, "");
    EXPECT_THAT(refusal([&] { inputs.get("a", 2, ""); }), HasSubstr("two defaults, 1 and 2"));
    EXPECT_THAT(refusal([&] { inputs.get("a b", 2, ""); }), HasSubstr("cannot be a key"));
    inputs.finish();
    EXPECT_EQ(inputs.get("a", 1, ""), 1);
    EXPECT_THAT(refusal([&] { inputs.get("b", 1, ""); }), HasSubstr("read all keys before the run starts"));
}

TEST(InputsHelp, TabulatesEveryKeyWhateverTheSettings) {
    Inputs inputs = from_arguments({"--help", "time.stop=soon"}, "not a setting");
    EXPECT_THAT(inputs.require_list<int>("cells", {8, 8}, "cells per axis"), ElementsAre(8, 8));
    inputs.get("time.stop", infinity, "final time");
    inputs.choose("format", {"plotfile", "hdf5"}, "kind of plot");
    try {
        inputs.finish();
        FAIL() << "no help was given";
    } catch (const HelpRequest& help) {
        EXPECT_EQ(help.text,
                  "usage: program [inputs-file] [key=value ...]\n\n"
                  "  key        default             meaning\n"
                  "  cells      required, e.g. 8 8  cells per axis\n"
                  "  time.stop  none                final time\n"
                  "  format     plotfile            kind of plot (plotfile or hdf5)\n");
    }
}

TEST(InputsSettings, AreComparedWithThoseOfAnEarlierRun) {
    Inputs inputs("moved = 2\nrespelt = 1.50\nnew_and_set = 1\nnew_at_default = 0\ntext = 'a # \"b'");
    for (const char* key : {"moved", "respelt", "omitted", "switched_off", "new", "new_and_set", "new_at_default"})
        inputs.get(key, 0.0, "");
    inputs.get("text", "", "");
    EXPECT_FALSE(inputs.is_set("optional"));
    std::vector<std::string> found;
    for (const detail::SettingChange& change : inputs.changes_since(
             "moved = 1  # a = b\nrespelt = 1.5\nomitted = 3 4\n# switched_off = none  # x\noptional = 5\ngone = 6\n"
             "# gone_too = none\ntext = \"a # \\\"b\"  # c\n# remark = 7\nany other line\n"))
        found.push_back(change.key + ' ' + change.before.value_or("-") + ' ' + change.now.value_or("-") +
                        (change.is_set ? " set" : ""));
    EXPECT_THAT(found, ElementsAre("moved 1 2 set", "omitted 3 4 0", "switched_off none 0", "new_and_set - 1 set",
                                   "gone 6 -", "optional 5 none"));
    EXPECT_THAT(inputs.changes_since(inputs.settings()), IsEmpty());
    EXPECT_THAT(inputs.changes_since(""), IsEmpty());
}

TEST(InputsSettings, CommentsOutKeysThatHaveNoValue) {
    Inputs inputs = from_arguments({"stop=none"}, "stop = 1\ndir = ''");
    EXPECT_EQ(inputs.get("stop", infinity, "final time", above(0)), infinity);
    inputs.get_list<int>("fixed", {}, "regions");
    inputs.get("restart", "", "checkpoint");
    inputs.get("max_box", 0, "largest edge", at_least(1));
    inputs.get("dir", "out", "two\nlines = 1");
    EXPECT_EQ(inputs.settings(),
              "stop      = none  # final time\n"
              "# fixed   = none  # regions\n"
              "# restart = none  # checkpoint\n"
              "# max_box = none  # largest edge\n"
              "dir       = \"\"    # two lines = 1\n");
}

std::string awkward_text(std::mt19937_64& random) {
    const std::vector<std::string> pieces = {"a",       "none", " ",      "\"",     "'",   "\\",  "#", "=",
                                             "\nb = 1", "\r",   "/",      "*",      "!",   ";",   "%", ",",
                                             "x41",     "\t",   "\u00A0", "\u201C", "\0"s, "\xFF"};
    std::string text;
    for (auto count = random() % 5; count > 0; --count) text += pieces[random() % pieces.size()];
    return text;
}

TEST(InputsSettings, ReadBackExactly) {
    std::mt19937_64 random(17);
    for (int trial = 0; trial < 2000; ++trial) {
        const bool flag = random() % 2 == 0;
        const auto whole = static_cast<std::int64_t>(random());
        // With the lowest bit of its exponent clear, a double is finite.
        const std::uint64_t bits = random() & ~(std::uint64_t{1} << 52U);
        const std::string text = awkward_text(random);
        const std::vector<std::string> texts = {awkward_text(random), awkward_text(random)};

        Inputs first;
        first.get("flag", flag, awkward_text(random));
        first.get("whole", whole, "");
        first.get("real", std::bit_cast<double>(bits), "");
        first.get("text", text, "");
        first.get_list("texts", texts, "");
        SCOPED_TRACE(first.settings());

        Inputs second(first.settings());
        ASSERT_EQ(second.get("flag", !flag, ""), flag);
        ASSERT_EQ(second.get<std::int64_t>("whole", 0, ""), whole);
        ASSERT_EQ(std::bit_cast<std::uint64_t>(second.get("real", 0.0, "")), bits);
        ASSERT_EQ(second.get("text", "", ""), text);
        ASSERT_EQ(second.get_list<std::string>("texts", {}, ""), texts);
        second.finish();
    }
}

TEST(InputsFile, IsReadWholeUpToTheSizeLimit) {
    const std::string path = testing::TempDir() + "ashlar_inputs_" + std::to_string(std::random_device()());
    const auto refusal_of_file = [&] { return refusal([&] { detail::read_inputs_file(path); }); };
    EXPECT_THAT(refusal_of_file(), AllOf(HasSubstr(path), HasSubstr("cannot open")));

    std::ofstream(path) << "a = 12";
    EXPECT_EQ(detail::read_inputs_file(path), "a = 12");
    constexpr std::size_t limit = 1 << 20;
    std::filesystem::resize_file(path, limit);
    EXPECT_EQ(detail::read_inputs_file(path).size(), limit);
    std::filesystem::resize_file(path, limit + 1);
    EXPECT_THAT(refusal_of_file(), HasSubstr("larger than the 1 MiB"));
    std::filesystem::remove(path);

    EXPECT_THAT(refusal([] { detail::read_inputs_file(testing::TempDir()); }), HasSubstr("is a directory"));
}

}  // namespace
}  // namespace ashlar
