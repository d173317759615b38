#include <cstdlib>
#include <filesystem>

#include "ashlar/device/crash_reporter.hpp"
#include "ashlar/sim/debug_settings.hpp"
#include "support/testing.hpp"

namespace ashlar::test {
namespace {

const Runtime* shared_runtime = nullptr;
std::vector<std::string> scratch_folders;

}  // namespace

const Runtime& runtime() { return *shared_runtime; }

std::string scratch_folder() {
    std::string path = (std::filesystem::temp_directory_path() / "ashlar-test-XXXXXX").string();
    runtime().ranks().together([&] {
        if (!runtime().ranks().is_root()) return;
        if (mkdtemp(path.data()) == nullptr) throw Error("cannot create " + path);
        scratch_folders.push_back(path);
    });
    return runtime().ranks().broadcast(path);
}

}  // namespace ashlar::test

int main(int argc, char** argv) {
    const ashlar::Runtime runtime;
    ashlar::test::shared_runtime = &runtime;
    // Other ranks speak only of failures.
    GTEST_FLAG_SET(brief, !runtime.ranks().is_root());
    testing::InitGoogleTest(&argc, argv);
    const ashlar::CrashReporter reporter(runtime);
    const ashlar::DebugScope debugging(runtime, {.trap_fpe = argc > 1 && argv[1] == std::string("debug.trap_fpe=1")});
    const auto status = int(runtime.ranks().max(RUN_ALL_TESTS()));
    for (const std::string& folder : ashlar::test::scratch_folders) std::filesystem::remove_all(folder);
    return status;
}
