#include "kernel/code_object.hpp"

#include <algorithm>
#include <cstring>

#include <elf.h>

#include "isa/decoder.hpp"
#include "memory/address_space.hpp"

namespace emulator {
namespace {

// From the ELF supplement in LLVM's "User Guide for AMDGPU Backend".
constexpr uint32_t metadata_note = 32;
constexpr uint32_t absolute_64 = 3;
constexpr uint32_t relative_64 = 13;

// The file comes from the program's own compiler, and is trusted.
class ElfFile {
public:
    explicit ElfFile(std::span<const std::byte> bytes) : start_(bytes.data()) {}

    template <class T>
    [[nodiscard]] const T* at(uint64_t offset) const {
        return reinterpret_cast<const T*>(start_ + offset);
    }
    [[nodiscard]] std::span<const Elf64_Phdr> segments() const {
        return {at<Elf64_Phdr>(header().e_phoff), header().e_phnum};
    }
    [[nodiscard]] std::span<const Elf64_Shdr> sections() const {
        return {at<Elf64_Shdr>(header().e_shoff), header().e_shnum};
    }
    template <class T>
    [[nodiscard]] std::span<const T> entries(const Elf64_Shdr& section) const {
        return {at<T>(section.sh_offset), section.sh_size / sizeof(T)};
    }

private:
    [[nodiscard]] const Elf64_Ehdr& header() const { return *at<Elf64_Ehdr>(0); }

    const std::byte* start_;
};

std::span<std::byte> load_segments(const ElfFile& file) {
    std::size_t bytes = 0;
    for (const Elf64_Phdr& segment : file.segments()) bytes = std::max(bytes, segment.p_vaddr + segment.p_memsz);
    auto* image = new (std::align_val_t{4096}) std::byte[bytes]();
    for (const Elf64_Phdr& segment : file.segments())
        if (segment.p_type == PT_LOAD)
            std::memcpy(image + segment.p_vaddr, file.at<std::byte>(segment.p_offset), segment.p_filesz);
    the<AddressSpace>().lend(image, bytes);
    return {image, bytes};
}

void relocate(const ElfFile& file, const Elf64_Shdr& section, std::byte* image) {
    const auto symbols = file.entries<Elf64_Sym>(file.sections()[section.sh_link]);
    for (const Elf64_Rela& relocation : file.entries<Elf64_Rela>(section)) {
        const uint32_t type = ELF64_R_TYPE(relocation.r_info);
        if (type != absolute_64 && type != relative_64) fault("relocations of type {} are not emulated", type);
        const uint64_t address =
            address_of(image) + symbols[ELF64_R_SYM(relocation.r_info)].st_value + relocation.r_addend;
        std::memcpy(image + relocation.r_offset, &address, sizeof address);
    }
}

void read_notes(const ElfFile& file, const Elf64_Shdr& section, std::map<std::string, KernelMetadata>& metadata) {
    const auto padded = [](uint64_t bytes) { return (bytes + 3) / 4 * 4; };
    for (uint64_t next = section.sh_offset; next < section.sh_offset + section.sh_size;) {
        const Elf64_Nhdr& note = *file.at<Elf64_Nhdr>(next);
        const uint64_t contents = next + sizeof note + padded(note.n_namesz);
        if (note.n_type == metadata_note) metadata.merge(parse_metadata({file.at<char>(contents), note.n_descsz}));
        next = contents + padded(note.n_descsz);
    }
}

}  // namespace

CodeObject::CodeObject(std::span<const std::byte> elf)
    : image_(load_segments(ElfFile(elf))), instructions_(image_.size() / 4) {
    const ElfFile file(elf);
    std::map<std::string, KernelMetadata> metadata;
    for (const Elf64_Shdr& section : file.sections()) {
        if (section.sh_type == SHT_RELA) relocate(file, section, image_.data());
        if (section.sh_type == SHT_NOTE) read_notes(file, section, metadata);
        if (section.sh_type != SHT_DYNSYM) continue;
        const char* names = file.at<char>(file.sections()[section.sh_link].sh_offset);
        for (const Elf64_Sym& symbol : file.entries<Elf64_Sym>(section))
            symbols_[names + symbol.st_name] = image_.subspan(symbol.st_value, symbol.st_size);
    }
    for (auto& [name, noted] : metadata) {
        const std::byte* place = symbols_.at(name + ".kd").data();
        llvm::amdhsa::kernel_descriptor_t descriptor{};
        std::memcpy(&descriptor, place, sizeof descriptor);
        const uint64_t entry = address_of(place) + descriptor.kernel_code_entry_byte_offset;
        kernels_[name] = {name, std::move(noted), descriptor, entry, this};
    }
}

const Kernel* CodeObject::kernel(const std::string& name) const {
    const auto found = kernels_.find(name);
    return found != kernels_.end() ? &found->second : nullptr;
}

std::span<std::byte> CodeObject::variable(const std::string& name) const {
    const auto found = symbols_.find(name);
    return found != symbols_.end() ? found->second : std::span<std::byte>();
}

const Instruction& CodeObject::decode_at(uint64_t word) {
    if (word >= instructions_.size()) fault("a jump leaves the code");
    instructions_[word] = std::make_unique<Instruction>(decode(image_.subspan(4 * word)));
    return *instructions_[word];
}

}  // namespace emulator
