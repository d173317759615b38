#include "hip/modules.hpp"

#include "hip/call.hpp"
#include "kernel/bundle.hpp"
#include "settings.hpp"

namespace emulator {
namespace {

// What clang passes to __hipRegisterFatBinary.
struct FatBinary {
    uint32_t magic;
    uint32_t version;
    const std::byte* bundle;
};

// A program uses few of its files' code, so each is loaded when it is first needed.
struct Module {
    const std::byte* bundle;
    std::unique_ptr<CodeObject> code{};

    const CodeObject& loaded() {
        if (!code) {
            const std::span<const std::byte> elf = find_in_bundle(bundle, settings().gpu);
            if (elf.empty()) refuse(hipErrorNoBinaryForGpu);
            code = std::make_unique<CodeObject>(elf);
        }
        return *code;
    }
};

struct Symbol {
    Module* module;
    const char* name;
};

struct Symbols : std::map<const void*, Symbol> {};

const Symbol& symbol_of(const void* handle, hipError_t if_unknown) {
    const auto found = the<Symbols>().find(handle);
    if (found == the<Symbols>().end()) refuse(if_unknown);
    return found->second;
}

// The address of `bytes` bytes at `offset` in a __device__ or __constant__ variable.
hipError_t find_in_variable(void** address, const void* handle, std::size_t offset, std::size_t bytes) {
    return call([&] {
        const Symbol& symbol = symbol_of(handle, hipErrorInvalidSymbol);
        const std::span<std::byte> variable = symbol.module->loaded().variable(symbol.name);
        if (variable.empty()) refuse(hipErrorInvalidSymbol);
        if (offset > variable.size() || bytes > variable.size() - offset) refuse(hipErrorInvalidValue);
        *address = variable.data() + offset;
    });
}

}  // namespace

const Kernel& registered_kernel(const void* handle) {
    const Symbol& symbol = symbol_of(handle, hipErrorInvalidDeviceFunction);
    const Kernel* kernel = symbol.module->loaded().kernel(symbol.name);
    if (kernel == nullptr) refuse(hipErrorInvalidDeviceFunction);
    return *kernel;
}

}  // namespace emulator

using namespace emulator;

// The compiler calls these, with further arguments that are of no use here.
extern "C" {

void* __hipRegisterFatBinary(const void* binary) { return new Module{static_cast<const FatBinary*>(binary)->bundle}; }

void __hipUnregisterFatBinary(void* /*module*/) {}

void __hipRegisterFunction(void* module, const void* handle, const char* /*stub*/, const char* name) {
    // Several files may have a copy of one template, and all the copies are alike.
    the<Symbols>().emplace(handle, Symbol{static_cast<Module*>(module), name});
}

void __hipRegisterVar(void* module, const void* handle, const char* stub, const char* name) {
    __hipRegisterFunction(module, handle, stub, name);
}
}

hipError_t hipGetSymbolAddress(void** address, const void* symbol) { return find_in_variable(address, symbol, 0, 0); }

hipError_t hipMemcpyToSymbol(const void* symbol, const void* from, std::size_t bytes, std::size_t offset,
                             hipMemcpyKind kind) {
    void* to = nullptr;
    const hipError_t status = find_in_variable(&to, symbol, offset, bytes);
    return status != hipSuccess ? status : hipMemcpy(to, from, bytes, kind);
}

hipError_t hipMemcpyFromSymbol(void* to, const void* symbol, std::size_t bytes, std::size_t offset,
                               hipMemcpyKind kind) {
    void* from = nullptr;
    const hipError_t status = find_in_variable(&from, symbol, offset, bytes);
    return status != hipSuccess ? status : hipMemcpy(to, from, bytes, kind);
}
