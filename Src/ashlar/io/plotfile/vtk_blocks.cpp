#include "ashlar/io/plotfile/vtk_blocks.hpp"

#include <fmt/core.h>

#include "ashlar/geometry/ratio.hpp"
#include "ashlar/io/files/files.hpp"
#include "ashlar/io/plot/plot_values.hpp"
#include "ashlar/io/plot/snapshot_reading.hpp"

// No name of a component has a character that XML gives a meaning to.

namespace ashlar::detail::inline io {
namespace {

std::string opening_tag(const char* type) {
    return fmt::format(R"(<VTKFile type="{}" version="1.0" byte_order="LittleEndian" header_type="UInt64">)", type);
}

std::string block_path(const PlotLevel& level, int box) {
    return fmt::format("{}/Box_{}.vts", level.folder_name(), box);
}

std::string list_of_blocks(const PlotPlan& plan) {
    std::string text = opening_tag("vtkMultiBlockDataSet") + "\n<vtkMultiBlockDataSet>\n";
    for (const PlotLevel& level : plan.levels) {
        text += fmt::format("<Block index=\"{}\" name=\"{}\">\n", level.number, level.folder_name());
        for (int box = 0; box < std::ssize(level.records); ++box)
            text += fmt::format("<DataSet index=\"{}\" file=\"{}\"/>\n", box, block_path(level, box));
        text += "</Block>\n";
    }
    return text + "</vtkMultiBlockDataSet>\n</VTKFile>\n";
}

// In two dimensions the axis of symmetry is y, so that the picture stands upright.
Point in_space(const Geometry& geometry, Point at) {
    const int dimensions = geometry.dimensions();
    if (geometry.coordinates() == Coordinates::cartesian || dimensions == 1)
        return {at.x, dimensions > 1 ? at.y : 0, dimensions > 2 ? at.z : 0};
    const bool is_spherical = geometry.coordinates() == Coordinates::spherical;
    const double out = is_spherical ? at.x * std::sin(at.y) : at.x;
    const double up = is_spherical ? at.x * std::cos(at.y) : at.y;
    return dimensions == 2 ? Point{out, up, 0} : Point{out * std::cos(at.z), out * std::sin(at.z), up};
}

/// The raw arrays at the end of a file.
class AppendedData {
public:
    /// Returns the element that refers to the new array.
    std::string add(const char* type, const std::string& name, std::span<const std::byte> values, int components = 1) {
        const std::size_t offset = bytes_.size();
        const std::uint64_t size = values.size();
        bytes_.append(reinterpret_cast<const char*>(&size), sizeof size);
        bytes_.append(reinterpret_cast<const char*>(values.data()), size);
        return fmt::format(R"(<DataArray type="{}" Name="{}" NumberOfComponents="{}" NumberOfTuples="{}" )"
                           R"(format="appended" offset="{}"/>{})",
                           type, name, components, size / components / bytes_of(type), offset, '\n');
    }
    [[nodiscard]] const std::string& bytes() const { return bytes_; }

private:
    static int bytes_of(std::string_view type) { return type == "Float64" ? 8 : type == "Float32" ? 4 : 1; }

    std::string bytes_;
};

std::string field_arrays(const PlotPlan& plan, const PlotLevel& level, int local_box, AppendedData& data) {
    std::vector<std::byte> values;
    write_plot_values(*level.source, local_box, {1, plan.single_precision, plan.centring},
                      [&](std::span<const std::byte> row) { values.insert(values.end(), row.begin(), row.end()); });
    const std::size_t length = values.size() / plan.names.size();
    std::string text;
    for (std::size_t n = 0; n < plan.names.size(); ++n)
        text += data.add(plan.single_precision ? "Float32" : "Float64", plan.names[n],
                         std::span(values).subspan(n * length, length));

    return text;
}

std::string cell_arrays(const Layout& layout, int local_box, const BoxTree& covered, AppendedData& data) {
    const Box& cells = layout.local_box(local_box);
    // VTK's own volumes are those of cells with straight edges, which do not go round the axis.
    const Metric metric = layout.host_metric();
    std::vector<double> volumes(cells.size());
    for_each_point(cells, [&](Index cell) { volumes[cells.ordinal(cell)] = metric.volume(cell); });
    const std::string text = data.add("Float64", "cell volume", std::as_bytes(std::span(volumes)));

    constexpr std::byte hidden{32};
    std::vector<std::byte> marks(cells.size());
    covered.for_each_overlap(cells, [&](int /*number*/, const Box& under) {
        for_each_point(under & cells, [&](Index cell) { marks[cells.ordinal(cell)] = hidden; });
    });
    return text + data.add("UInt8", "vtkGhostType", marks);
}

std::string block_text(const PlotPlan& plan, const PlotLevel& level, int local_box, const BoxTree& covered) {
    const Layout& layout = layout_of(*level.source);
    // Values on cells lie between the grid's points, and any others at them.
    const bool is_on_cells = plan.centring == Centring::cell();
    const Centring centring = is_on_cells ? Centring{layout.geometry().active()} : plan.centring;
    const Box nodes = centring.points(layout.local_box(local_box));
    const Metric metric = layout.host_metric();
    std::vector<Point> points(nodes.size());
    for_each_point(nodes, [&](Index node) {
        points[nodes.ordinal(node)] = in_space(layout.geometry(), metric.position(node.x, node.y, node.z, centring));
    });

    AppendedData data;
    const std::string time = data.add("Float64", "TimeValue", std::as_bytes(std::span(&plan.time, 1)));
    const std::string places = data.add("Float64", "points", std::as_bytes(std::span(points)), 3);
    std::string values = field_arrays(plan, level, local_box, data);
    if (is_on_cells) values += cell_arrays(layout, local_box, covered, data);
    const Index last = nodes.extent() - 1;
    return fmt::format(
        "{0}\n<StructuredGrid WholeExtent=\"{1}\">\n<FieldData>\n{2}</FieldData>\n<Piece Extent=\"{1}\">\n"
        "<Points>\n{3}</Points>\n<{6}>\n{4}</{6}>\n</Piece>\n</StructuredGrid>\n"
        "<AppendedData encoding=\"raw\">\n_{5}\n</AppendedData>\n</VTKFile>\n",
        opening_tag("StructuredGrid"), fmt::format("0 {} 0 {} 0 {}", last.x, last.y, last.z), time, places, values,
        data.bytes(), is_on_cells ? "CellData" : "PointData");
}

std::vector<Box> covered_boxes(const PlotPlan& plan, const PlotLevel& level) {
    if (level.number + 1 == std::ssize(plan.levels)) return {};
    const Layout& finer = layout_of(*plan.levels[level.number + 1].source);
    const Index ratio = ratio_between(layout_of(*level.source).geometry(), finer.geometry());
    std::vector<Box> boxes(finer.boxes().begin(), finer.boxes().end());
    for (Box& box : boxes) box = box.coarsened(ratio);
    return boxes;
}

}  // namespace

void write_vtk_blocks(const std::filesystem::path& folder, const PlotPlan& plan) {
    const Communicator& ranks = layout_of(*plan.levels.front().source).runtime().ranks();
    ranks.together([&] {
        if (ranks.is_root()) create_file(folder / "mesh.vtm", list_of_blocks(plan));
        for (const PlotLevel& level : plan.levels) {
            const Layout& layout = layout_of(*level.source);
            const BoxTree covered(covered_boxes(plan, level));
            for (int box = 0; box < layout.local_count(); ++box)
                create_file(folder / block_path(level, layout.local()[box]), block_text(plan, level, box, covered));
        }
    });
}

}  // namespace ashlar::detail::inline io
