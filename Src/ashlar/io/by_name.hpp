#pragma once

#include <deque>
#include <map>
#include <string>

namespace ashlar::detail {

/// A map, for values whose destructor is not constexpr: hipcc 5.2 crashes on a std::map of those.
template <class T>
class ByName {
public:
    [[nodiscard]] bool contains(const std::string& name) const { return places_.contains(name); }
    T& operator[](const std::string& name) {
        const auto [entry, is_new] = places_.emplace(name, values_.size());
        return is_new ? values_.emplace_back() : values_[entry->second];
    }
    void clear() {
        places_.clear();
        values_.clear();
    }

private:
    std::map<std::string, std::size_t> places_;
    std::deque<T> values_;
};

}  // namespace ashlar::detail
