// Fills that share an exchange, with each other or with a kernel, against the same fills made one by one.

#include "ashlar/base/numerics/box_lists.hpp"
#include "ashlar/comm/transport/transport.hpp"
#include "ashlar/mesh/exchange/interiors.hpp"
#include "ashlar/mesh/exchange/transfers.hpp"
#include "ashlar/mesh/for_each.hpp"
#include "ashlar/mesh/measures.hpp"
#include "ashlar/mesh/reduce.hpp"
#include "support/fields.hpp"

namespace ashlar::test {
namespace {

// With ghosts that would show in any result that read them.
template <class T>
Field<T> labelled(const Layout& layout, Centring centring, int ghosts, int components, int offset = 0) {
    Field<T> field(
        layout,
        {.name = "u", .components = components, .centring = centring, .ghosts = ghosts, .boundaries = neumann()});
    set_values(field, [&](const Stored& at) { return at.is_ghost ? -7 : label_of(at.point, at.component) + offset; });
    return field;
}

template <class T>
testing::AssertionResult are_equal(const Field<T>& found, const Field<T>& expected) {
    std::vector<HostBox<T>> boxes;
    boxes.reserve(expected.layout().local_count());
    for (int box = 0; box < expected.layout().local_count(); ++box) boxes.push_back(expected.to_host(box));
    return holds(found,
                 [&](const Stored& at) { return boxes[found.layout().local_number(at.box)](at.point, at.component); });
}

Centring random_centring(Dice& dice) { return {random_index(dice, 0, 1)}; }

TEST(SharedFill, EqualsFillsOneByOne) {
    for (int seed = 0; seed < 20; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        const Geometry geometry = random_geometry(dice, 9);
        const Layout layout = random_partial_layout(dice, geometry);
        const Layout other = random_full_layout(dice, geometry);
        const Centring centring = random_centring(dice);
        const auto make = [&] {
            return std::tuple(labelled<double>(layout, centring, 1, 2), labelled<int>(layout, centring, 1, 1, 1),
                              labelled<double>(other, centring, 1, 1, 2), labelled<double>(layout, centring, 1, 3, 3),
                              labelled<float>(layout, {}, 0, 1, 4));
        };
        auto together = make();
        auto apart = make();
        std::apply([](auto&... fields) { fill_ghosts({fields...}); }, together);
        std::apply([](auto&... fields) { (fill_ghosts(fields), ...); }, apart);
        EXPECT_TRUE(are_equal(std::get<0>(together), std::get<0>(apart)));
        EXPECT_TRUE(are_equal(std::get<1>(together), std::get<1>(apart)));
        EXPECT_TRUE(are_equal(std::get<2>(together), std::get<2>(apart)));
        EXPECT_TRUE(are_equal(std::get<3>(together), std::get<3>(apart)));
        EXPECT_TRUE(are_equal(std::get<4>(together), std::get<4>(apart)));
    }
}

// The first of two ranks, whose other asks for the mirror image of what it is asked. It records what is sent.
class Mirror final : public detail::Transport {
public:
    std::vector<std::size_t> sizes_sent;
    int exchanges_under_way = 0;
    int most_under_way = 0;

    [[nodiscard]] detail::RankInfo rank_info() const override { return {.rank = 0, .size = 2}; }

    std::map<int, std::vector<std::byte>> deliver(const Letters& outgoing) override {
        auto incoming = Transport::deliver(outgoing);
        const std::vector<detail::Transfer> request{{Box{{7, 0, 0}, {7, 0, 0}}, 0, 0, 0}};
        const auto bytes = std::as_bytes(std::span(request));
        incoming.at(1).assign(bytes.begin(), bytes.end());
        return incoming;
    }

    std::vector<int> exchange(Channel /*channel*/, std::span<const detail::Message> sends,
                              std::span<const detail::Message> /*receives*/, const std::function<void()>& meanwhile,
                              double /*patience*/) override {
        for (const detail::Message& message : sends) sizes_sent.push_back(message.bytes.size());
        most_under_way = std::max(most_under_way, ++exchanges_under_way);
        meanwhile();
        --exchanges_under_way;
        return {};
    }
};

TEST(SharedFill, SendsOneMessageForFieldsThatAreAlikeAndAllAtOnce) {
    auto transport = std::make_unique<Mirror>();
    const Mirror& mirror = *transport;
    const Layout layout(Runtime(Communicator(std::move(transport))), Geometry({.cells = {16}}),
                        {Box{0, {7, 0, 0}}, Box{{8, 0, 0}, {15, 0, 0}}}, {0, 1});
    auto u = labelled<double>(layout, {}, 1, 2);
    auto labels = labelled<int>(layout, {}, 1, 1);
    auto v = labelled<double>(layout, {}, 1, 3);
    fill_ghosts({u, labels, v});
    EXPECT_THAT(mirror.sizes_sent, testing::ElementsAre(5 * sizeof(double), sizeof(int)));
    EXPECT_EQ(mirror.most_under_way, 2);
}

// Every point within reach has its own weight.
struct WideStencil {
    Box near;

    ASHLAR_INLINE double at(int i, int j, int k, View<const double> u) const {
        double total = 0;
        for (int n = 0; n < near.size(); ++n) total += (n + 1) * u(Index(i, j, k) + near.point(n));
        return total;
    }
    ASHLAR_INLINE void operator()(int i, int j, int k, View<const double> u, View<const double> w,
                                  View<double> v) const {
        v(i, j, k) += at(i, j, k, u) + w(i, j, k);
    }
    ASHLAR_INLINE void operator()(Tile tile, View<const double> u, View<const double> w, View<double> v) const {
        tile.for_each(tile.box, [&](int i, int j, int k) { (*this)(i, j, k, u, w, v); });
    }
    ASHLAR_INLINE double operator()(int i, int j, int k, View<const double> u) const { return at(i, j, k, u); }
};

TEST(OverlappedFill, GivesTheBitsOfAFillAndThenAKernel) {
    for (int seed = 0; seed < 24; ++seed) {
        SCOPED_TRACE(seed);
        Dice dice(seed);
        DomainSpec spec;
        for (int axis = 0; axis <= seed % 3; ++axis) {
            spec.cells.push_back(axis == 0 ? dice.roll(40, 80) : dice.roll(8, 20));
            spec.periodic.push_back(dice.one_in(2));
        }
        const Geometry geometry(spec);
        const Layout layout = scattered(dice, geometry, random_partition(dice, geometry.domain(), dice.roll(1, 6)));
        const Centring centring{random_centring(dice).nodal * geometry.active()};
        const Reach reach{random_index(dice, 0, 2) * geometry.active()};
        // The kernel runs over cells, and so reaches the nodes on both sides of one.
        const WideStencil stencil{{-reach.layers, reach.layers + centring.nodal}};
        const auto make = [&] {
            return std::tuple(labelled<double>(layout, centring, 2, 1), labelled<double>(layout, {}, 1, 1),
                              labelled<double>(layout, {}, 0, 1));
        };

        auto [u, w, expected] = make();
        fill_ghosts({u, w});
        for_each_cell("after", reads(u, reach), reads(w), updates(expected), stencil);

        auto [u_by_cells, w_by_cells, by_cells] = make();
        for_each_cell("during", fills(u_by_cells, reach), fills(w_by_cells, {}), updates(by_cells), stencil);
        EXPECT_TRUE(are_equal(by_cells, expected));
        EXPECT_TRUE(are_equal(u_by_cells, u));
        EXPECT_EQ(u_by_cells.fresh_ghosts(), u.ghosts());

        auto [u_by_tiles, w_by_tiles, by_tiles] = make();
        for_each_tile("during", fills(u_by_tiles, reach), reads(w_by_tiles), updates(by_tiles), stencil);
        EXPECT_TRUE(are_equal(by_tiles, expected));

        Field<double> summed = labelled<double>(layout, centring, 2, 1);
        EXPECT_EQ(reduce_sum("before", over(layout), fills(summed, reach), stencil),
                  reduce_sum("after", over(layout), reads(u, reach), stencil));
    }
}

TEST(OverlappedFill, LeavesOnlyTheRimsUntilTheMessagesHaveCome) {
    if (runtime().ranks().size() == 1) GTEST_SKIP() << "no messages";
    const Geometry geometry({.cells = {16, 16, 16 * runtime().ranks().size()}, .periodic = {true, true, true}});
    std::vector<Box> slabs;
    detail::chop(geometry.domain(), 16, slabs);
    const Layout layout(runtime(), geometry, slabs);
    const Box own = layout.local_box(0);
    const detail::Interiors parts(layout, {{own, 0}}, 2);
    EXPECT_THAT(parts.early, testing::ElementsAre(testing::Field(&detail::WorkBox::box, own.grown({0, 0, -2}))));
    EXPECT_EQ(parts.late.size(), 2U);
}

TEST(OverlappedFill, RefusesAKernelThatWritesTheField) {
    Field<double> u = labelled<double>(Layout(runtime(), Geometry({.cells = {8}})), {}, 1, 1);
    EXPECT_THAT(refusal([&] { return detail::KernelRequest("probe", fills(u, {}), writes(u)); }),
                mentions("'probe' writes field 'u'"));
}

}  // namespace
}  // namespace ashlar::test
