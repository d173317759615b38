#pragma once

// Each reader as one function over bytes, for libFuzzer and for the io tests.

#include <functional>
#include <string>
#include <vector>

#include "ashlar/base/error.hpp"
#include "ashlar/device/runtime.hpp"

namespace ashlar::test {

struct FuzzTarget {
    /// Bytes that `read` accepts.
    std::vector<std::string> seeds;
    /// Returns, or throws an Error; anything else is a fault. Collective.
    std::function<void(const std::string&)> read;
};

/// Stands for the reader of included files, so that no made-up path is ever opened.
inline std::string mock_file(const std::string& path) {
    if (!path.ends_with("base")) throw Error("there is no " + path);
    return "time.stop = 2*tau\ndefine.tau = pi";
}

// Each is collective, and keeps its files in the empty `folder`.

/// The text of an inputs file, and then arguments, each after a zero byte.
FuzzTarget inputs_target(const Runtime& runtime, const std::string& folder);
/// A formula, and after a zero byte an inputs file with definitions.
FuzzTarget formula_target(const Runtime& runtime, const std::string& folder);
/// An STL file.
FuzzTarget stl_target(const Runtime& runtime, const std::string& folder);
/// The files of a plotfile, each after a line of "@@ " and its name.
FuzzTarget plotfile_target(const Runtime& runtime, const std::string& folder);
/// The listing of a checkpoint's index, which is given sound checksums, or of an HDF5 plot.
FuzzTarget checkpoint_target(const Runtime& runtime, const std::string& folder);

}  // namespace ashlar::test
