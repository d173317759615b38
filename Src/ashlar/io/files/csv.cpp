#include "ashlar/io/files/csv.hpp"

#include <map>
#include <set>

#include "ashlar/base/support/names.hpp"

namespace ashlar::detail::inline io {

std::string csv_header(const std::vector<std::string>& names) {
    std::set<std::string> taken{"file", "print", "return"};  // NumPy renames these
    std::map<std::string, int> repeats;
    std::string line;
    for (const std::string& name : names) {
        const std::string plain = identifier_of(name);
        std::string heading = plain;
        while (!taken.insert(heading).second) heading = plain + '_' + std::to_string(++repeats[plain] + 1);
        line += (line.empty() ? "" : ",") + heading;
    }
    return line + '\n';
}

}  // namespace ashlar::detail::inline io
