#pragma once

#include <list>

#include "ashlar/device/memory/host_mirror.hpp"
#include "ashlar/particles/deposit_view.hpp"
#include "ashlar/particles/kernel/gather_source.hpp"
#include "convert.hpp"

namespace ashlar::c {

/// What a kernel would be given to read and add to fields on one level, with its memory where the host can reach it.
class HostFields {
public:
    /// Those of `fields` that deposit, for `ParticleRequest::deposit_on`.
    static std::vector<detail::DepositTarget> targets_among(std::span<const ashlar_particle_field> fields);

    /// For the request's present level. Every rank makes it, with or without particles.
    HostFields(detail::ParticleRequest& request, std::span<const ashlar_particle_field> fields);

    [[nodiscard]] Index cell_of(const detail::ParticlePlace& place) const {
        return mesh_.cell_of(place.arrays->position(place.n));
    }
    [[nodiscard]] double volume_of(Index cell) const {
        return mesh_.metric ? mesh_.metric.volume(cell) : mesh_.uniform.cell_volume();
    }
    [[nodiscard]] double read(int field, const detail::ParticlePlace& place, Index point, int component) const;
    /// Calls `use` with the Deposit that a kernel would get.
    template <class Use>
    void with_deposit(int field, detail::ParticlePlace place, const Use& use) const {
        const detail::Window none{&sums_, 0, {}, {}};
        const detail::Landing landing{&none, place.arrays->boxes[place.n], cell_of(place), 0};
        place.landing = &landing;
        use(Deposit(mesh_, deposited(field), place));
    }

    /// Gives the sums, and the marks of faults, to the device.
    void store() const;

private:
    struct Read {
        detail::ViewSource<double> source;
        Box around;  // the points within reach of cell 0
    };

    template <class T>
    T* mirrored(const T* values, std::size_t count, bool is_written);
    template <class Kind>
    const Kind& field_for(int field, const char* use) const;
    [[nodiscard]] const detail::DepositedField& deposited(int field) const;

    Runtime runtime_;
    detail::Straightening mesh_;
    std::vector<std::variant<Read, detail::DepositedField>> fields_;
    detail::SumsTable sums_{};
    std::list<detail::HostMirror> read_;
    std::map<const void*, detail::HostMirror> written_;
};

}  // namespace ashlar::c
