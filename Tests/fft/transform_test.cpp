#include <complex>
#include <numeric>

#include "ashlar/fft/fft.hpp"
#include "ashlar/fft/pencils/mode_table.hpp"
#include "ashlar/mesh/arithmetic.hpp"
#include "ashlar/mesh/assign.hpp"
#include "fft/sides.hpp"

#if ASHLAR_HAS_MPI
#include <mpi.h>
#endif

namespace ashlar::test {
namespace {

using Amplitude = std::complex<double>;

// The modes as the manual states them.
struct Basis {
    Sides sides;
    Geometry geometry;

    [[nodiscard]] double wave_number(int axis, int n) const {
        const int count = geometry.domain().extent()[axis];
        const double length = geometry.hi()[axis] - geometry.lo()[axis];
        const char low = sides.at(Side::low(axis));
        if (low == 'p') return 2 * pi * (2 * n < count ? n : n - count) / length;
        return pi * (n + (low != sides.at(Side::high(axis)) ? 0.5 : low == 'd' ? 1 : 0)) / length;
    }

    [[nodiscard]] Amplitude operator()(Index mode, Index cell) const {
        Amplitude product = 1;
        for (int axis = 0; axis < sides.dimensions(); ++axis) {
            const double angle = wave_number(axis, mode[axis]) * geometry.spacing()[axis];
            const int n = (cell - geometry.domain().lo)[axis];
            const char low = sides.at(Side::low(axis));
            product *= low == 'p' ? std::polar(1.0, angle * n)
                                  : Amplitude(low == 'd' ? std::sin(angle * (n + 0.5)) : std::cos(angle * (n + 0.5)));
        }
        return product;
    }

    // The modes are orthogonal.
    [[nodiscard]] Amplitude amplitude(Index mode, const std::function<Amplitude(Index)>& value) const {
        Amplitude sum = 0;
        double squares = 0;
        for_each_point(geometry.domain(), [&](Index cell) {
            const Amplitude own = (*this)(mode, cell);
            sum += std::conj(own) * value(cell);
            squares += std::norm(own);
        });
        return sum / squares;
    }
};

struct Trial {
    Basis basis;
    bool is_complex;
    int parts;  // of an amplitude
    Field<double> u;
    Fft fft;

    static Basis random_basis(Dice& dice) {
        const Sides sides = Sides::random(dice, std::min(dice.roll(1, 4), 3), "dn");
        return {sides, sides.random_geometry(dice, sides.dimensions() == 3 ? 5 : 9)};
    }

    explicit Trial(Dice& dice)
        : basis(random_basis(dice)),
          is_complex(dice.one_in(3)),
          parts(is_complex || basis.sides.has('p') ? 2 : 1),
          u(dice.one_in(3) ? Layout(runtime(), basis.geometry) : random_full_layout(dice, basis.geometry),
            {.name = "u",
             .components = dice.roll(1, 2) * (is_complex ? 2 : 1),
             .centring = {dice.one_in(4) ? basis.geometry.periodic() : 0},
             .ghosts = dice.roll(0, 1),
             .boundaries = basis.sides.walls()}),
          fft(u, {.is_complex = is_complex}) {
        set_to_noise(u);
    }

    [[nodiscard]] std::string name() const {
        return basis.sides.letters + ' ' + to_string(basis.geometry.domain()) + (is_complex ? " complex" : "");
    }
};

const int trials = gpu_build ? 40 : 100;

TEST(Fft, GivesTheAmplitudesOfTheModesAndTakesThemBack) {
    Dice dice(1);
    for (int n = 0; n < trials; ++n) {
        Trial trial(dice);
        SCOPED_TRACE(trial.name());
        Field<double> spectrum = trial.fft.make_spectrum(trial.u.components());
        EXPECT_EQ(spectrum.components(), trial.u.components() / (trial.is_complex ? 2 : 1) * trial.parts);
        trial.fft.forward(trial.u, spectrum);
        const auto expected = [&](const Stored& at) {
            const int first = at.component / trial.parts * (trial.is_complex ? 2 : 1);
            const Amplitude found = trial.basis.amplitude(at.point, [&](Index cell) {
                return Amplitude(noise(cell, first) - 0.5, trial.is_complex ? noise(cell, first + 1) - 0.5 : 0);
            });
            return at.component % trial.parts == 0 ? found.real() : found.imag();
        };
        EXPECT_LT(largest_error(spectrum, expected), 1e-14);

        Field<double> again(random_full_layout(dice, trial.basis.geometry), trial.u.spec(), Unwritten{});
        trial.fft.backward(spectrum, again);
        EXPECT_LT(largest_error(
                      again,
                      [&](const Stored& at) { return noise(wrapped(again.geometry(), at.point), at.component) - 0.5; }),
                  1e-14);
    }
}

TEST(Fft, SumsAnySpectrumAndKeepsTheRealPartOfRealValues) {
    Dice dice(2);
    for (int n = 0; n < trials / 2; ++n) {
        Trial trial(dice);
        SCOPED_TRACE(trial.name());
        Field<double> spectrum = trial.fft.make_spectrum(trial.u.components());
        set_to_noise(spectrum);
        trial.fft.backward(spectrum, trial.u);
        const int count = trial.basis.geometry.domain().extent().x;
        const bool is_halved = !trial.is_complex && trial.basis.sides.letters[0] == 'p';
        const auto expected = [&](const Stored& at) {
            const int first = at.component / (trial.is_complex ? 2 : 1) * trial.parts;
            Amplitude sum = 0;
            for_each_point(spectrum.geometry().domain(), [&](Index mode) {
                const Amplitude amplitude(noise(mode, first) - 0.5,
                                          trial.parts == 2 ? noise(mode, first + 1) - 0.5 : 0);
                sum += (is_halved && 2 * mode.x % count != 0 ? 2.0 : 1.0) * amplitude * trial.basis(mode, at.point);
            });
            return trial.is_complex && at.component % 2 == 1 ? sum.imag() : sum.real();
        };
        EXPECT_LT(largest_error(trial.u, expected), 1e-12);
    }
}

TEST(Fft, ModesHaveTheirWaveVectorsAndThePowerAddsUpToTheMeanSquare) {
    Dice dice(3);
    for (int n = 0; n < trials / 2; ++n) {
        const Trial trial(dice);
        SCOPED_TRACE(trial.name());
        const Modes modes = trial.fft.modes();
        const Field<double> table = detail::table_of_modes(trial.fft);
        const Gathered along_y(table.subfield(1));
        const Index cells = trial.basis.geometry.domain().extent();
        for_each_point(trial.fft.make_spectrum(2).geometry().domain(), [&](Index mode) {
            EXPECT_EQ(along_y(mode), modes.wave_vector(mode.x, mode.y, mode.z).y);
            for (int axis = 0; axis < 3; ++axis) {
                const double found = modes.wave_vector(mode.x, mode.y, mode.z)[axis];

                // The shortest wave runs neither way.
                const bool has_sign = 2 * mode[axis] != cells[axis];
                const double expected = trial.basis.wave_number(axis, mode[axis]);
                EXPECT_NEAR(has_sign ? found : std::abs(found), has_sign ? expected : std::abs(expected), 1e-13);
            }
        });
        const std::vector<double> power = trial.fft.power_spectrum(trial.u);
        EXPECT_NEAR(std::accumulate(power.begin(), power.end(), 0.0),
                    dot(trial.u, trial.u, all_components) / double(cells.product()), 1e-14);
    }
}

TEST(Fft, PutsEachWaveInItsShell) {
    Field<double> u(Layout(runtime(), Geometry({.cells = {16, 12, 10}, .periodic = {true, true, true}})),
                    {.name = "u", .components = 2});
    set_by_position(u, [](Point at, int n) {
        return n == 0 ? 2 + std::sin(2 * pi * (3 * at.x - 4 * at.y)) : 3 * std::cos(2 * pi * (at.y + at.z));
    });
    const Fft fft(u);
    EXPECT_DOUBLE_EQ(fft.shell_width(), 2 * pi);
    std::vector<double> expected(12);  // the longest is (8, 6, 5)
    expected[0] = 4;
    expected[1] = 4.5;
    expected[5] = 0.5;
    EXPECT_THAT(fft.power_spectrum(u), testing::Pointwise(testing::DoubleNear(1e-14), expected));
    EXPECT_NEAR(fft.power_spectrum(u, 5 * pi).at(2), 0.5, 1e-14);
    EXPECT_THAT(refusal([&] { return fft.power_spectrum(u, 0); }), mentions("'u'", "shells of width 0"));
}

Runtime on_this_rank_alone() {
#if ASHLAR_HAS_MPI
    return Runtime(Communicator::from_mpi(MPI_Comm_c2f(MPI_COMM_SELF)));
#else
    return runtime();
#endif
}

// A GPU's library chooses its arithmetic by the shape of the whole batch, which depends on the number of ranks.
TEST(Fft, HasTheSameBitsOnAnyBoxesAndOnACpuAnyRanks) {
    const Runtime alone = on_this_rank_alone();
    Dice dice(4);
    for (int n = 0; n < 12; ++n) {
        const Sides sides = Sides::random(dice, 2 + n % 2, "dn");
        const Geometry geometry =
            n % 4 < 2 ? sides.random_geometry(dice, 24)
                      : sides.geometry({.cells = n % 2 == 0 ? std::vector{64, 32} : std::vector{32, 16, 2}});
        const auto digests_on = [&](const Layout& layout) {
            Field<double> u(layout, {.name = "u", .boundaries = sides.walls()});
            set_to_noise(u);
            const Fft fft(u);
            Field<double> spectrum = fft.make_spectrum();
            fft.forward(u, spectrum);
            fft.backward(spectrum, u);
            return std::pair(digest(spectrum), digest(u));
        };
        const auto found = digests_on(random_full_layout(dice, geometry));
        EXPECT_EQ(found, digests_on(Layout(gpu_build ? runtime() : alone, geometry)))
            << sides.letters << to_string(geometry.domain());
    }
}

TEST(Fft, RefusesWhatItCannotTransform) {
    const Geometry geometry({.cells = {8, 4}, .periodic = {true, false}});
    const Layout layout(runtime(), geometry);
    const auto making = [](const Layout& on, const FieldSpec& spec) {
        return refusal([&] { const Fft fft(Field<double>(on, spec)); });
    };
    EXPECT_THAT(making(layout, {.name = "u"}), mentions("'u'", "low_y", "dirichlet() or neumann()"));
    EXPECT_THAT(making(layout, {.name = "u", .boundaries = robin(1, 1, 0)}), mentions("cannot use"));
    EXPECT_THAT(making(layout, {.name = "u", .centring = Centring::face(1), .boundaries = neumann()}),
                mentions("points on a wall"));
    EXPECT_THAT(making(Layout(runtime(), geometry, {Box{0, {3, 3, 0}}}), {.name = "u", .boundaries = neumann()}),
                mentions("does not cover"));
    EXPECT_THAT(
        making(Layout(runtime(), Geometry({.cells = {8}, .grading = {2}})), {.name = "u", .boundaries = neumann()}),
        mentions("an Fft needs"));

    Field<double> u(
        layout, {.name = "u", .components = 2, .boundaries = Boundaries(neumann()).on(Side::low(1), 1, dirichlet())});
    const Fft fft(u);
    Field<double> spectrum = fft.make_spectrum(2);
    EXPECT_THAT(refusal([&] { fft.forward(u, spectrum); }),
                mentions("component 1 of field 'u'", "other kinds of wall"));
    EXPECT_THAT(refusal([&] { fft.forward(u.subfield(0), spectrum); }), mentions("make_spectrum(1)"));
    Field<double> other(Layout(runtime(), geometry.refined(2)), {.name = "other", .components = 2});
    EXPECT_THAT(refusal([&] { fft.backward(spectrum, other); }), mentions("'other'", "was made for"));
    EXPECT_THAT(refusal([&] { return Fft(u, {.is_complex = true}).make_spectrum(3); }), mentions("in pairs"));
}

}  // namespace
}  // namespace ashlar::test
