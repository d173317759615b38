#include "ashlar/fft/pencils/mode_table.hpp"

#include "ashlar/mesh/for_each.hpp"

namespace ashlar::detail::inline fft {
namespace {

struct StoreModes {
    Modes modes;

    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> to) const {
        const Point wave = modes.wave_vector(i, j, k);
        to(i, j, k, 0) = wave.x;
        to(i, j, k, 1) = wave.y;
        to(i, j, k, 2) = wave.z;
        to(i, j, k, 3) = modes.weight(i, j, k);
    }
};

}  // namespace

Field<double> table_of_modes(const Fft& fft) {
    Field<double> table(fft.spectrum_layout(), {.name = "modes", .components = 4}, Unwritten{});
    for_each_cell("fft: modes", writes(table), StoreModes{fft.modes()});
    return table;
}

}  // namespace ashlar::detail::inline fft
