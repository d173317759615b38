#include "ashlar/multigrid/edge/interface_steps.hpp"

#include "ashlar/mesh/for_each.hpp"
#include "ashlar/multigrid/node/node_mesh.hpp"

namespace ashlar::detail::inline multigrid {
namespace {

// Of the points that have the `wanted` role, and zero at the others.
struct FindDiagonals {
    Views<const int> roles;
    Views<const double> faces;
    Views<const double> edges;
    Point inverse_spacing;
    Point slopes;
    Role wanted;
    Views<double> of_edges;
    Views<double> of_nodes;

    ASHLAR_INLINE auto bind(int box, int /*layer*/) const {
        ASHLAR_PER_THREAD(box);
        return [this, role = Roles{roles[box]}, alpha = faces[box], beta = edges[box], to = of_edges[box],
                to_node = of_nodes[box]](int i, int j, int k) {
            const Index point(i, j, k);
            double of_node = 0;
            ASHLAR_UNROLL
            for (int d = 0; d < 3; ++d) {
                const auto couplings = [&](int along, int across) {
                    return square(inverse_spacing[along]) *
                           (alpha(point, across) + alpha(point - Index::unit(along), across));
                };
                const double diagonal =
                    beta(point, d) + (couplings((d + 1) % 3, (d + 2) % 3) + couplings((d + 2) % 3, (d + 1) % 3));
                to(point, d) = choose(role(point, d) == wanted, diagonal, 0.0);
                of_node += square(slopes[d]) * (beta(point, d) + beta(point - Index::unit(d), d));
            }
            to_node(point) = choose(role(point, Roles::node) == wanted, of_node, 0.0);
        };
    }
};

struct WeighShortfall {
    double unit;

    ASHLAR_INLINE void operator()(int i, int j, int k, View<double> weights, View<const double> in_cycle) const {
        for (int n = 0; n < weights.components; ++n) {
            const double own = weights(i, j, k, n);
            const double seen = in_cycle(i, j, k, n);
            weights(i, j, k, n) = own > 0 && seen > 2 * own ? (1 / own - 2 / seen) / unit : 0;
        }
    }
};

struct AddWeighted {
    ASHLAR_INLINE void operator()(int i, int j, int k, View<float> correction, View<const double> weights,
                                  View<const float> r) const {
        for (int n = 0; n < weights.components; ++n)
            correction(i, j, k, n) += float(weights(i, j, k, n) * r(i, j, k, n));
    }
};

}  // namespace

InterfaceSteps::InterfaceSteps(const CurlCurlSystem& equations) {
    if (equations.alpha().number() && equations.beta().number()) return;
    const char* label = "multigrid: find diagonals";
    const EdgeMesh& mesh = equations.mesh();
    const Stack& stack = mesh.stack();
    const auto find = [&](int level, bool with_covered_cells, Role wanted, Field<double>& of_edges,
                          Field<double>& of_nodes) {
        const Field<double> faces = mesh.weights(equations.alpha(), level, with_covered_cells);
        const Field<double> edges = mesh.weights(equations.beta(), level, with_covered_cells);
        launch(label, KernelRequest(label, writes(of_edges)).points(), 1,
               FindDiagonals{mesh.roles(level), faces.views(faces.ghosts()), edges.views(edges.ghosts()),
                             stack.geometry(level).inverse_spacing(), slopes_on(stack, level), wanted,
                             of_edges.views(0), of_nodes.views(0)});
    };
    for (int level = 0; level + 1 < stack.size(); ++level) {
        const Layout& coarse = stack.layout(level);
        const auto zeros = [&](int components) {
            return Field<double>(
                coarse, {.name = "multigrid.diagonal", .components = components, .centring = Centring::node()});
        };
        Field<double>& of_edges = edges_.emplace_back(zeros(3));
        Field<double>& of_nodes = nodes_.emplace_back(zeros(1));
        find(level, false, Role::free, of_edges, of_nodes);
        Field<double> from_edges = EdgeMesh::make_shares<double>(stack.layout(level + 1), coarse);
        Field<double> from_nodes = NodeMesh::make_shares<double>(stack.layout(level + 1), coarse);
        find(level + 1, false, Role::hanging, from_edges, from_nodes);
        EdgeMesh::restrict_hanging(from_edges, of_edges);
        NodeMesh::restrict_hanging(from_nodes, of_nodes, true);

        Field<double> edges_in_cycle = zeros(3);
        Field<double> nodes_in_cycle = zeros(1);
        find(level, true, Role::free, edges_in_cycle, nodes_in_cycle);
        for_each_cell(label, updates(of_edges), reads(edges_in_cycle), WeighShortfall{equations.unit()});
        for_each_cell(label, updates(of_nodes), reads(nodes_in_cycle), WeighShortfall{equations.unit()});
    }
}

void InterfaceSteps::add(const DoubleVector& weights, const FloatVector& r, FloatVector& correction) {
    for (std::size_t level = 0; level < weights.size(); ++level)
        for_each_cell("multigrid: Jacobi step", updates(correction[level]), reads(weights[level]), reads(r[level]),
                      AddWeighted{});
}

}  // namespace ashlar::detail::inline multigrid
