#pragma once

#include <utility>

#include "ashlar/base/support/shared.hpp"
#include "ashlar/particles/redistribute/home_test.hpp"
#include "ashlar/particles/species.hpp"
#include "ashlar/particles/storage/store.hpp"

namespace ashlar::detail::inline particles {

class DepositTargets;
struct DepositTarget;

struct SpeciesAccess {
    const Species* species;
    std::optional<int> level;
    bool may_write = false;  ///< attributes
    bool may_move = false;
    bool is_birth = false;  ///< so that no particle has come a way
};

/// Gives the kernel a `P`.
template <class P>
struct ParticleAccess : SpeciesAccess {};

/// The part of a launch over particles that does not depend on the kernel's type.
class ParticleRequest {
public:
    ParticleRequest(const char* label, const SpeciesAccess& access);
    ParticleRequest(const ParticleRequest&) = delete;
    ParticleRequest& operator=(const ParticleRequest&) = delete;
    ~ParticleRequest();

    /// Before the first level: the kernel adds to these fields. Throws if they do not suit it. Collective.
    void deposit_on(const std::vector<DepositTarget>& targets);
    [[nodiscard]] const DepositTargets& deposits() const { return *deposits_; }
    /// On each level, for each of those fields in turn: the first of its components among all.
    [[nodiscard]] int next_deposited(int components) { return std::exchange(deposited_, deposited_ + components); }

    /// Goes to the first level, and then to each next. False after the last.
    bool next_level() {
        deposited_ = 0;
        return ++level_ <= last_;
    }

    /// To before the first level.
    void rewind() { level_ = access_.level.value_or(0) - 1; }

    [[nodiscard]] const char* label() const { return label_; }
    [[nodiscard]] const Species& species() const { return *access_.species; }
    [[nodiscard]] const Runtime& runtime() const { return species().hierarchy().runtime(); }
    [[nodiscard]] int level() const { return level_; }
    [[nodiscard]] const Layout& layout() const { return species().hierarchy()[level_].layout; }
    [[nodiscard]] const Store& store() const;
    /// The store's arrays, with the spare one that a program's kernel needs.
    [[nodiscard]] ParticleArrays arrays();
    /// Where the launch is to pass on a `ParticlePlace::foreign` that is not zero.
    [[nodiscard]] std::uint32_t* report() const;

    /// A mark for each thing that a particle may do wrong, for `ParticlePlace::blame`. Each text follows the particle's
    /// name in an error.
    std::uint64_t* faults(const std::vector<std::string>& deeds);
    /// Checks that `field` can be read on this level. Returns the mark for reaching past its fresh ghosts.
    std::uint64_t* admit(const FieldBase& field, Index ghosts_needed);
    /// For the component of a vector.
    void require_one_value(const FieldBase& field) const;

    /// Puts moved particles in their places, and adds to the fields. Throws for a particle at fault, or another
    /// species' attribute. Collective.
    void finish();
    /// The same for a kernel that may have changed a second species, which is finished even if the first throws.
    static void finish_both(ParticleRequest& first, ParticleRequest* second);
    /// For the launch over `store` of a kernel that may move particles.
    [[nodiscard]] HomeTest home_test(const Store& store);

private:
    void require_own_attributes() const;
    void require_no_fault() const;
    [[nodiscard]] bool follow_ways();

    const char* label_;
    SpeciesAccess access_;
    int level_;
    int last_;
    std::vector<DeviceArray<double>> spares_;
    std::vector<std::string> deeds_;
    DeviceArray<std::uint64_t> marks_;  // of those
    Shared<DepositTargets> deposits_;
    int deposited_ = 0;
    DeviceArray<std::uint8_t> is_home_;       // on the last level
    std::vector<DeviceArray<Point>> before_;  // for each level, if the particles may meet a body
};

/// Throws unless the particles of each cell can be listed, for one species or two.
void require_cell_mates(const char* label, const SpeciesAccess& first, const SpeciesAccess* second);

}  // namespace ashlar::detail::inline particles
