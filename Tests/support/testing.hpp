#pragma once

// Every test runs on any number of ranks. Use EXPECT rather than ASSERT, so that a rank which fails still takes part
// in the collective calls that follow. nvcc refuses kernel lambdas inside a test body: put them in free functions.

#include <cfenv>
#include <cstdlib>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "ashlar/base/error.hpp"
#include "ashlar/device/runtime.hpp"

namespace ashlar::test {

/// On all ranks of the test program.
const Runtime& runtime();

/// An empty folder with the same name on all ranks, removed when the program ends. Collective.
std::string scratch_folder();

/// Suspends floating-point traps, for a test whose own data overflow or are NaN.
class WithoutTraps {
public:
    WithoutTraps() { std::feholdexcept(&before_); }
    WithoutTraps(const WithoutTraps&) = delete;
    WithoutTraps& operator=(const WithoutTraps&) = delete;
    ~WithoutTraps() { std::fesetenv(&before_); }

private:
    std::fenv_t before_{};
};

/// Sets a variable of the environment while it lives. Ashlar takes an empty one for one that is unset.
class WithVariable {
public:
    WithVariable(const char* name, const char* value) : name_(name) {
        if (const char* before = std::getenv(name)) before_ = before;
        setenv(name, value, 1);
    }
    WithVariable(const WithVariable&) = delete;
    WithVariable& operator=(const WithVariable&) = delete;
    ~WithVariable() { setenv(name_, before_.c_str(), 1); }

private:
    const char* name_;
    std::string before_;
};

/// The message of the Error that `work` throws.
template <class Work>
std::string refusal(const Work& work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return "(nothing was refused)";
}

/// Matches a message that holds all of `parts`.
template <class... Parts>
auto mentions(const Parts&... parts) {
    return testing::AllOf(testing::HasSubstr(parts)...);
}

}  // namespace ashlar::test
