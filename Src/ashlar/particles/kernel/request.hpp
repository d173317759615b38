#pragma once

#include "ashlar/particles/redistribute/home_test.hpp"
#include "ashlar/particles/species.hpp"
#include "ashlar/particles/storage/store.hpp"

namespace ashlar::detail::inline particles {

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

    /// Goes to the first level, and then to each next. False after the last.
    bool next_level() { return ++level_ <= last_; }

    [[nodiscard]] const char* label() const { return label_; }
    [[nodiscard]] const Species& species() const { return *access_.species; }
    [[nodiscard]] const Runtime& runtime() const { return species().hierarchy().runtime(); }
    [[nodiscard]] int level() const { return level_; }
    [[nodiscard]] const Store& store() const;
    /// The store's arrays, with the spare one that a program's kernel needs.
    [[nodiscard]] ParticleArrays arrays();
    /// Where the launch is to pass on a `ParticlePlace::foreign` that is not zero.
    [[nodiscard]] std::uint32_t* report() const;

    /// Checks that `field` can be gathered on this level. Returns where a kernel is to note a particle that reaches
    /// past its fresh ghosts, by `raise_atomically` with the complement of its identifier.
    std::uint64_t* admit(const FieldBase& field, Index ghosts_needed);

    /// Puts moved particles in their places. Throws for such a particle, or another species' attribute. Collective.
    void finish();
    /// For the launch over `store` of a kernel that may move particles.
    [[nodiscard]] HomeTest home_test(const Store& store);

private:
    void require_own_attributes() const;
    [[nodiscard]] bool follow_ways();

    const char* label_;
    SpeciesAccess access_;
    int level_;
    int last_;
    std::vector<DeviceArray<double>> spares_;
    std::vector<std::pair<std::string, DeviceArray<std::uint64_t>>> overreaches_;
    DeviceArray<std::uint8_t> is_home_;       // on the last level
    std::vector<DeviceArray<Point>> before_;  // for each level, if the particles may meet a body
};

}  // namespace ashlar::detail::inline particles
