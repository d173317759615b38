#pragma once

#include "ashlar/mesh/measures.hpp"
#include "support/profiles.hpp"

namespace ashlar::test {

/// Two letters for each axis: `p` for periodic, `d` for Dirichlet, `n` for Neumann and `o` for open.
struct Sides {
    std::string letters;

    static Sides random(Dice& dice, int dimensions, const std::string& walls) {
        Sides sides;
        for (int axis = 0; axis < dimensions; ++axis) {
            const bool is_periodic = dice.one_in(3);
            for (int side = 0; side < 2; ++side)
                sides.letters += is_periodic ? 'p' : walls[dice.roll(0, int(walls.size()) - 1)];
        }
        return sides;
    }

    [[nodiscard]] int dimensions() const { return int(letters.size()) / 2; }
    [[nodiscard]] char at(Side side) const { return side.axis < dimensions() ? letters[side.number()] : 'p'; }
    [[nodiscard]] bool has(char letter) const { return letters.find(letter) != std::string::npos; }

    [[nodiscard]] Geometry geometry(DomainSpec spec) const {
        for (int axis = 0; axis < dimensions(); ++axis) spec.periodic.push_back(at(Side::low(axis)) == 'p');
        return Geometry(spec);
    }
    /// With cells of several shapes, and indices that start anywhere.
    [[nodiscard]] Geometry random_geometry(Dice& dice, int most_cells) const {
        DomainSpec spec;
        for (int axis = 0; axis < dimensions(); ++axis) {
            spec.cells.push_back(dice.roll(1, most_cells));
            spec.first_index.push_back(dice.roll(-3, 3));
            spec.lo.push_back(dice.roll(-2, 2));
            spec.hi.push_back(spec.lo.back() + spec.cells.back() * dice.roll(2, 4) / 8.0);
        }
        return geometry(spec);
    }
    [[nodiscard]] Boundaries walls(double value = 0) const {
        Boundaries walls;
        for (int number = 0; number < 2 * dimensions(); ++number) {
            const char kind = letters[number];
            walls.on(Side::numbered(number), kind == 'o'   ? Boundary::open()
                                             : kind == 'd' ? Boundary(dirichlet(value * number))
                                                           : Boundary(neumann(value)));
        }
        return walls;
    }
};

}  // namespace ashlar::test
