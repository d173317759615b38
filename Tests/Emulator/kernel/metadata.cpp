#include "kernel/metadata.hpp"

#include <llvm/BinaryFormat/MsgPackDocument.h>

namespace emulator {

std::map<std::string, KernelMetadata> parse_metadata(std::string_view note) {
    llvm::msgpack::Document document;
    if (!document.readFromBlob(note, false)) fault("the metadata of a code object cannot be read");
    constexpr bool empty_if_absent = true;
    std::map<std::string, KernelMetadata> kernels;
    for (llvm::msgpack::DocNode& entry : document.getRoot().getMap()["amdhsa.kernels"].getArray(empty_if_absent)) {
        llvm::msgpack::MapDocNode& facts = entry.getMap();
        KernelMetadata& kernel = kernels[facts[".name"].getString().str()];
        kernel.argument_bytes = facts[".kernarg_segment_size"].getUInt();
        kernel.most_threads = uint32_t(facts[".max_flat_workgroup_size"].getUInt());
        for (llvm::msgpack::DocNode& node : facts[".args"].getArray(empty_if_absent)) {
            llvm::msgpack::MapDocNode& argument = node.getMap();
            kernel.arguments.push_back({argument[".value_kind"].getString().str(), argument[".offset"].getUInt(),
                                        argument[".size"].getUInt()});
        }
    }
    return kernels;
}

}  // namespace emulator
