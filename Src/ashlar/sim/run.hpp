#pragma once

#include <functional>

#include "ashlar/base/inputs.hpp"
#include "ashlar/device/runtime.hpp"

namespace ashlar {

/// The body of `main`: starts a Runtime, reads `PROGRAM [inputs-file] [key=value ...]`, and calls `program`. Returns
/// the exit status. An exception is printed once and ends all ranks with a status that is not zero. Collective.
///
/// A program that uses no Simulation should call `inputs.finish()` once it has read its keys, so that `--help` and
/// unknown keys stop it before it computes.
int run(int argc, const char* const* argv, const std::function<void(const Runtime&, Inputs&)>& program);

/// For a program that does without `run`: the settings of `PROGRAM [inputs-file] [key=value ...]`. Throws if the file
/// cannot be read or parsed. Collective.
Inputs read_inputs(const Communicator& ranks, int argc, const char* const* argv);

}  // namespace ashlar
