#pragma once

// Finds a kernel that reads stale ghosts without declaring a Reach, in any build. While a watch is on, those ghosts are
// poisoned for the length of a launch, and what the kernel wrote is searched for the poison.

#include <map>
#include <span>

#include "ashlar/mesh/access.hpp"

namespace ashlar::detail::inline mesh {

/// Chooses the launches to probe: the first few of each kernel, so that an iteration pays only for its start.
class StaleGhostWatch {
public:
    /// The device is watched until the result is destroyed, or another watch starts.
    [[nodiscard]] static std::shared_ptr<StaleGhostWatch> start(const Runtime& runtime);

    /// Whether to probe this launch of the kernel that `key` names.
    [[nodiscard]] bool picks(const std::string& key);

private:
    std::map<std::string, int> launches_;
};

/// The check of one launch. It does nothing unless a watch picks the launch. Involves no other rank.
class StaleGhostProbe {
public:
    /// What the kernel is given.
    enum class Operands : std::uint8_t {
        fields,  ///< whose stale ghosts the probe poisons
        copies,  ///< without undeclared ghosts; the caller puts poison around them if the probe `is_active`
    };

    /// Call before the launch. The fields must outlive it.
    StaleGhostProbe(const char* label, std::span<const Access> accesses, const Over& space,
                    Operands operands = Operands::fields);

    [[nodiscard]] bool is_active() const { return !suspects_.empty(); }
    /// Call after the launch. Puts back what the ghosts held, and throws if the kernel has written poison.
    void finish();
    /// Throws, blaming the kernel's reads for what `evidence` describes.
    [[noreturn]] void refuse(const std::string& evidence) const;

private:
    std::string label_;
    std::vector<const FieldBase*> suspects_;
    std::vector<const FieldBase*> written_;
    Index written_ghosts_ = 0;
    std::vector<std::function<void()>> restorers_;
};

}  // namespace ashlar::detail::inline mesh
