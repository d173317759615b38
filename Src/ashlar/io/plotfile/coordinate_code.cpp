#include "ashlar/io/plotfile/coordinate_code.hpp"

#include <fmt/ranges.h>

#include "ashlar/io/files/files.hpp"
#include "ashlar/io/plotfile/header_text.hpp"

namespace ashlar::detail::inline io {
namespace {

constexpr int with_nodes = 10;

}  // namespace

bool header_places_cells(const Geometry& geometry) {
    if (geometry.coordinates() == Coordinates::cartesian) return geometry.is_uniform();
    return geometry.stretching() == nullptr &&
           geometry.dimensions() == (geometry.coordinates() == Coordinates::cylindrical ? 2 : 1);
}

int coordinate_code(Coordinates coordinates, bool suits_yt) { return int(coordinates) + (suits_yt ? 0 : with_nodes); }

std::string nodes_text(const Geometry& geometry) {
    std::string text;
    for (const std::vector<double>& nodes : geometry.spec().nodes)
        text += fmt::format("{} {}\n", nodes.size(), fmt::join(nodes, " "));
    return text;
}

// Some programs write -1, for a system that they never set. That stays Cartesian.
void read_coordinates(double code, const std::filesystem::path& folder, DomainSpec& spec) {
    for (const Coordinates known : {Coordinates::cartesian, Coordinates::cylindrical, Coordinates::spherical}) {
        if (code == int(known)) spec.coordinates = known;
        if (code != int(known) + with_nodes) continue;
        spec.coordinates = known;
        HeaderText text(InputFile(folder / nodes_file).read_all(), nodes_file);
        spec.nodes.resize(spec.lo.size());
        for (std::vector<double>& nodes : spec.nodes) {
            nodes.resize(text.count("a number of nodes", Geometry::most_tabulated_cells + 1));
            for (double& node : nodes) node = text.real("a node");
        }
    }
}

}  // namespace ashlar::detail::inline io
