#pragma once

#include <stdexcept>

namespace ashlar {

/// Every failure that Ashlar reports. The message names the cause and, where there is one, the remedy.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace ashlar
