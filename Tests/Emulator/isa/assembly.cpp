#include "isa/assembly.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <span>

#include "isa/instruction_set.hpp"

namespace emulator {
namespace {

using Kind = Operand::Kind;

struct AllInstructions : InstructionSet {
    AllInstructions() {
        for (const auto define : {define_control_flow, define_scalar_arithmetic, define_vector_integers,
                                  define_vector_reals, define_vector_comparisons, define_packed_arithmetic,
                                  define_cross_lane_moves, define_register_indexing, define_memory_accesses})
            define(*this);
    }
};

// Blanks and commas part words, except within brackets.
std::vector<std::string_view> words_of(std::string_view line) {
    std::vector<std::string_view> words;
    int depth = 0;
    std::size_t start = 0;
    for (std::size_t at = 0; at <= line.size(); ++at) {
        const char letter = at < line.size() ? line[at] : ' ';
        depth += int{letter == '[' || letter == '('} - int{letter == ']' || letter == ')'};
        if (depth > 0 || (letter != ',' && std::isspace(letter) == 0)) continue;
        if (at > start) words.push_back(line.substr(start, at - start));
        start = at + 1;
    }
    return words;
}

bool strip(std::string_view& word, std::string_view before, std::string_view after = "") {
    if (!word.starts_with(before) || !word.ends_with(after)) return false;
    word = word.substr(before.size(), word.size() - before.size() - after.size());
    return true;
}

bool starts_with_digit(std::string_view word) { return !word.empty() && std::isdigit(word.front()) != 0; }

// In decimal or with 0x, up to the first letter that does not belong to it.
int64_t integer_of(std::string_view word) { return int64_t(std::strtoull(std::string(word).c_str(), nullptr, 0)); }

std::optional<Operand> bare_operand_of(std::string_view word) {
    const std::map<std::string_view, Operand> named{
        {"off", {}},
        {"vcc", {Kind::scalar, vcc_register, 2}},
        {"vcc_lo", {Kind::scalar, vcc_register}},
        {"vcc_hi", {Kind::scalar, vcc_register + 1}},
        {"exec", {Kind::scalar, exec_register, 2}},
        {"exec_lo", {Kind::scalar, exec_register}},
        {"exec_hi", {Kind::scalar, exec_register + 1}},
        {"flat_scratch", {Kind::scalar, flat_scratch_register, 2}},
        {"flat_scratch_lo", {Kind::scalar, flat_scratch_register}},
        {"flat_scratch_hi", {Kind::scalar, flat_scratch_register + 1}},
        {"m0", {Kind::scalar, m0_register}},
        {"src_scc", {Kind::scc}},
        {"src_shared_base", {.kind = Kind::aperture, .integer = shared_aperture}},
        {"src_private_base", {.kind = Kind::aperture, .integer = private_aperture}}};
    if (const auto found = named.find(word); found != named.end()) return found->second;

    // gpr_idx(SRC0,DST)
    if (word.starts_with("gpr_idx(")) {
        Operand bits{Kind::integer};
        for (int bit = 0; const char* name : {"SRC0", "SRC1", "SRC2", "DST"})
            bits.integer |= int{word.find(name) != std::string_view::npos} << bit++;
        return bits;
    }

    // v7, s[4:5] or a3.
    if (std::string_view numbers = word.substr(1);
        word.find_first_of("vsa") == 0 && (strip(numbers, "[", "]") || starts_with_digit(numbers))) {
        const auto first = int(integer_of(numbers));
        const auto last = int(integer_of(numbers.substr(numbers.find(':') + 1)));
        return Operand{word[0] == 's' ? Kind::scalar : Kind::vector,
                       first + (word[0] == 'a' ? first_accumulation_register : 0), last - first + 1};
    }

    if (!starts_with_digit(word.substr(word.starts_with('-') ? 1 : 0))) return std::nullopt;
    if (word.find('.') != std::string_view::npos) {
        // Not by the C library, whose decimal point is the program's locale's.
        Operand real{Kind::real};
        std::from_chars(word.data(), word.data() + word.size(), real.real);
        return real;
    }
    const bool is_hexadecimal = word.find("0x") != std::string_view::npos;
    return Operand{.kind = is_hexadecimal ? Kind::literal : Kind::integer, .integer = integer_of(word)};
}

// Nothing if the word is a modifier.
std::optional<Operand> operand_of(std::string_view word) {
    const bool sign_extended = strip(word, "sext(", ")");
    const bool negated = strip(word, "neg(", ")") || (!starts_with_digit(word.substr(1)) && strip(word, "-"));
    const bool absolute = strip(word, "|", "|") || strip(word, "abs(", ")");
    std::optional<Operand> operand = bare_operand_of(word);
    if (operand) {
        operand->sign_extended = sign_extended;
        operand->negated = negated;
        operand->absolute = absolute;
    }
    return operand;
}

// DWORD, WORD_1 or BYTE_3.
Bytes bytes_of(std::string_view value) {
    if (value == "DWORD") return {};
    const int count = value.starts_with("WORD") ? 2 : 1;
    return {count * (value.back() - '0'), count};
}

// [1,0,1]
int bits_of_list(std::string_view value) {
    int bits = 0;
    for (std::size_t at = 1; at < value.size(); at += 2) bits |= (value[at] - '0') << at / 2;
    return bits;
}

// The lane that `lane` reads under a DPP modifier, or -1. Nothing if the key is none of those.
std::optional<int> source_lane(std::string_view key, std::string_view value, int lane) {
    const auto count = int(integer_of(value));
    const int row = lane / 16 * 16;
    const int place = lane % 16;
    if (key == "quad_perm") return lane / 4 * 4 + value[1 + 2 * (lane % 4)] - '0';
    if (key == "row_shl") return place + count < 16 ? lane + count : -1;
    if (key == "row_shr") return place >= count ? lane - count : -1;
    if (key == "row_ror") return row + (place + 16 - count) % 16;
    if (key == "row_mirror") return row + 15 - place;
    if (key == "row_half_mirror") return lane ^ 7;
    if (key == "row_bcast") return count == 15 ? row - 1 : lane >= 32 ? 31 : -1;
    if (key == "row_newbcast") return row + count;
    if (key == "wave_shl") return lane + 1 < lanes ? lane + 1 : -1;
    if (key == "wave_shr") return lane - 1;
    if (key == "wave_rol") return (lane + 1) % lanes;
    if (key == "wave_ror") return (lane + lanes - 1) % lanes;
    return std::nullopt;
}

// These four return whether the modifier was of their kind.
bool modify_dpp(Instruction& instruction, std::string_view key, std::string_view value) {
    if (!instruction.dpp) return false;
    Dpp& dpp = *instruction.dpp;
    if (key == "row_mask")
        dpp.row_mask = int(integer_of(value));
    else if (key == "bank_mask")
        dpp.bank_mask = int(integer_of(value));
    else if (key == "bound_ctrl")
        dpp.reads_zero = true;
    else if (source_lane(key, value, 0))
        for (int lane = 0; lane < lanes; ++lane) dpp.source_lane[lane] = int8_t(*source_lane(key, value, lane));
    else
        return false;
    return true;
}

bool modify_arithmetic(Instruction& instruction, int first_source, std::string_view key, std::string_view value) {
    if (key == "clamp")
        instruction.clamps = true;
    else if (key == "mul")
        instruction.scale = double(integer_of(value));
    else if (key == "div")
        instruction.scale = 1 / double(integer_of(value));
    else if (key == "dst_sel")
        instruction.result_bytes = bytes_of(value);
    else if (key == "dst_unused" && value != "UNUSED_SEXT")
        instruction.keeps_other_bytes = value == "UNUSED_PRESERVE";
    else if (key == "src0_sel" || key == "src1_sel")
        instruction.operands.at(first_source + key[3] - '0').bytes = bytes_of(value);
    else
        return false;
    return true;
}

bool modify_packing(Packing& packing, std::string_view key, std::string_view value) {
    if (key == "op_sel" || key == "op_sel_hi")
        packing.takes_upper[key.ends_with("hi") ? 1 : 0] = bits_of_list(value);
    else if (key == "neg_lo" || key == "neg_hi")
        packing.negates[key.ends_with("hi") ? 1 : 0] = bits_of_list(value);
    else
        return false;
    return true;
}

bool modify_access(Instruction& instruction, std::string_view key, std::string_view value) {
    if (key == "offset")
        instruction.offset = int(integer_of(value));
    else if (key == "offset0" || key == "offset1")
        instruction.offsets[key.back() - '0'] = int(integer_of(value));
    else if (key == "glc" || key == "sc0")
        instruction.returns_old_value = true;
    else  // These steer caches, or repeat what the operands show.
        return key == "slc" || key == "scc" || key == "sc1" || key == "nt" || key == "offen";
    return true;
}

Execute meaning_of(const std::string& name, bool clamps) {
    const InstructionSet& set = the<AllInstructions>();
    const bool is_real = !name.starts_with("v_pk_") && (name.ends_with("_f32") || name.ends_with("_f64"));
    const auto found = set.find(clamps && !is_real ? name + " clamp" : name);
    if (found == set.end()) fault("this instruction is not emulated");
    return found->second;
}

}  // namespace

Instruction parse_assembly(std::string_view line) {
    const std::vector<std::string_view> words = words_of(line);
    Instruction instruction;
    std::string_view name = words.at(0);
    if (strip(name, "", "_dpp")) instruction.dpp.emplace();
    for (const char* encoding : {"_e32", "_e64", "_sdwa"}) strip(name, "", encoding);
    const auto has = [&](std::string_view part) { return name.find(part) != std::string_view::npos; };
    const int first_source = has("_co_") ? 2 : 1;  // after the carry
    instruction.returns_old_value = has("_rtn_");
    instruction.execute = meaning_of(std::string(name), std::ranges::count(words, "clamp") > 0);
    if (name == "s_waitcnt") return instruction;

    std::vector<Operand>& operands = instruction.operands;
    for (const std::string_view word : std::span(words).subspan(1)) {
        if (const std::optional<Operand> operand = operand_of(word)) {
            operands.push_back(*operand);
            continue;
        }
        const std::string_view key = word.substr(0, word.find(':'));
        const std::string_view value = word.substr(std::min(key.size() + 1, word.size()));
        if (!modify_dpp(instruction, key, value) && !modify_arithmetic(instruction, first_source, key, value) &&
            !(has("v_pk_") && modify_packing(instruction.packing, key, value)) &&
            !modify_access(instruction, key, value))
            fault("the modifier {} is not emulated", word);
    }

    if (has("v_fmac_") || has("v_mac_")) operands.push_back(operands[0]);  // these add to their destination
    if (instruction.dpp) operands.at(first_source).is_permuted = true;
    for (Operand& operand : operands)
        operand.is_plain_vector = operand.kind == Kind::vector && !operand.negated && !operand.absolute &&
                                  operand.bytes.count == 4 && !operand.is_permuted;
    instruction.has_plain_result =
        instruction.result_bytes.count == 4 && !instruction.clamps && instruction.scale == 1 && !instruction.dpp;
    return instruction;
}

}  // namespace emulator
