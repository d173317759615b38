// What libFuzzer calls, for the target that MAKE_TARGET names.

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "Fuzz/mutation.hpp"
#include "Fuzz/targets.hpp"
#include "ashlar/base/error.hpp"
#include "ashlar/io/files/files.hpp"

namespace {

const ashlar::test::FuzzTarget& target() {
    static const ashlar::detail::StagingFolder folder(std::filesystem::temp_directory_path());
    static const ashlar::test::FuzzTarget made = ashlar::test::MAKE_TARGET(ashlar::Runtime(), folder.path());
    return made;
}

}  // namespace

extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
    const char* corpus = std::getenv("ASHLAR_FUZZ_SEEDS");
    for (int number = 0; const std::string& seed : target().seeds)
        if (corpus != nullptr) std::ofstream(corpus + ("/seed" + std::to_string(number++))) << seed;
    return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
    ashlar::test::Dice dice(int(seed >> 1));
    if (dice.one_in(3)) return LLVMFuzzerMutate(data, size, room);
    return mutated(std::string(data, data + size), dice).copy(reinterpret_cast<char*>(data), room);
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        target().read(std::string(data, data + size));
    } catch (const ashlar::Error&) {
        return 0;  // a refusal is a right answer
    }
    return 0;
}
}
