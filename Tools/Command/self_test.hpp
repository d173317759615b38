#pragma once

#include <vector>

#include "ashlar/device/runtime.hpp"

namespace ashlar::command {

struct SelfTest {
    const char* name;
    /// Throws on a wrong answer. Collective.
    void (*run)(const Runtime& runtime);
};

std::vector<SelfTest> self_tests();

}  // namespace ashlar::command
