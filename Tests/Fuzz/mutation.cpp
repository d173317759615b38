#include "Fuzz/mutation.hpp"

#include <algorithm>
#include <array>

namespace ashlar::test {
namespace {

constexpr std::array edge_numbers{"1024",
                                  "65536",
                                  "1048576",
                                  "536870911",
                                  "536870912",
                                  "-536870912",
                                  "2147483647",
                                  "-2147483648",
                                  "4611686018427387904",
                                  "9223372036854775807",
                                  "-9223372036854775808",
                                  "99999999999999999999",
                                  "0.5",
                                  "1e308",
                                  "-1e308",
                                  "1e-300",
                                  "5e-324",
                                  "nan",
                                  "inf",
                                  "none",
                                  ""};

template <class Range>
int any_place(const Range& range, Dice& dice) {
    return dice.roll(0, int(range.size()) - 1);
}

}  // namespace

std::string mutated(std::string bytes, Dice& dice) {
    if (bytes.empty()) return bytes;
    const std::size_t place = any_place(bytes, dice);
    const std::size_t number = std::min(bytes.find_first_of("-0123456789", place), bytes.size());
    const std::size_t digits = bytes.find_first_not_of("-0123456789.e", number) - number;
    const std::size_t line = bytes.rfind('\n', place) + 1;
    const std::size_t letters = std::min(bytes.find('\n', line), bytes.size()) + 1 - line;
    switch (dice.roll(0, 9)) {
        case 0: bytes[place] = char(dice.bits()); break;
        case 1: bytes.erase(place, dice.roll(1, 8)); break;
        case 2: bytes.erase(line, letters); break;
        case 3: bytes.insert(line, bytes.substr(line, letters)); break;
        case 4:
        case 5:
        case 6: bytes.replace(number, digits, std::to_string(dice.roll(-4, 16))); break;
        default: bytes.replace(number, digits, edge_numbers[any_place(edge_numbers, dice)]);
    }
    return bytes;
}

}  // namespace ashlar::test
