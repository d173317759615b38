#include <algorithm>
#include <charconv>
#include <cstring>

#include "Fuzz/hdf5_listing.hpp"
#include "Fuzz/stored_files.hpp"
#include "Fuzz/targets.hpp"
#include "ashlar/io/checkpoint.hpp"
#include "ashlar/io/checkpoint/index.hpp"
#include "ashlar/io/hdf5/zlib_calls.hpp"
#include "ashlar/io/plot.hpp"

namespace ashlar::test {
namespace {

constexpr std::int64_t particle_bytes = 8 + 2 * 8 + 8 + 4 + 4;  // of SampleRun's dust in 2D

// An object of the kind "data" replaces bytes of the data file, from the offset that is its name on.
void patch(std::string& data, const ListedObject& object) {
    std::size_t offset = data.size();
    std::from_chars(object.name.data(), object.name.data() + object.name.size(), offset);
    if (offset < data.size()) object.bytes.copy(&data[offset], data.size() - offset);
}

void renew_checksums(ListedObject& parts, const std::string& data) {
    const bool is_narrow = parts.path.starts_with("field_flux") || parts.path.starts_with("field_label");
    std::int64_t item_bytes = is_narrow ? 4 : 8;
    if (parts.path == "frames") item_bytes = 1;
    if (parts.path.starts_with("species_")) item_bytes = particle_bytes;
    detail::StoredPart part{};
    for (std::size_t start = 0; start + sizeof part <= parts.bytes.size(); start += sizeof part) {
        std::memcpy(&part, &parts.bytes[start], sizeof part);
        if (part.offset < 0 || part.offset > std::ssize(data) || part.count < 0 ||
            part.count > (std::ssize(data) - part.offset) / item_bytes)
            continue;
        part.crc32 = detail::crc32_of(std::as_bytes(std::span(data).subspan(part.offset, part.count * item_bytes)));
        std::memcpy(&parts.bytes[start], &part, sizeof part);
    }
}

Files checkpoint_from(std::vector<ListedObject> objects, std::string data) {
    for (const ListedObject& object : objects)
        if (object.kind == "data") patch(data, object);
    for (ListedObject& object : objects)
        if (object.kind == "dataset" && object.element.bytes() == sizeof(detail::StoredPart))
            renew_checksums(object, data);
    return {{"index.h5", detail::sealed(hdf5_image(objects, detail::CheckpointIndex::seal_bytes))},
            {"data_0000.h5", data}};
}

void read(const Runtime& runtime, const std::string& path, const std::string& data, const std::string& listing) {
    if (listing.find("Chombo_global") != std::string::npos) {
        replace_files(runtime.ranks(), path, {{"plt.h5", hdf5_image(objects_in(listing))}});
        return read_stored(runtime, path + "/plt.h5");
    }
    replace_files(runtime.ranks(), path, checkpoint_from(objects_in(listing), data));
    // Each of the two ways in must be safe whatever the other says.
    std::exception_ptr refusal;
    try {
        SampleRun run(small_hierarchy(runtime, 2, false));
        read_checkpoint(path, run.hierarchy);
    } catch (const Error&) {
        refusal = std::current_exception();
    }
    read_stored(runtime, path);
    if (refusal) std::rethrow_exception(refusal);
}

}  // namespace

FuzzTarget checkpoint_target(const Runtime& runtime, const std::string& folder) {
    SampleRun saved(small_hierarchy(runtime, 2, true));
    make_small(saved);
    write_checkpoint(folder + "/seed", saved.hierarchy, {.files = 1});
    const Files files = files_in(folder + "/seed");
    const std::int64_t particles = detail::decode(files.at("index.h5")).species.front().present.front().offset;

    FuzzTarget target{
        {listing_of(folder + "/seed/index.h5") + "data / " + std::to_string(particles) + " id:l,x:d,y:d 7 2.5 0.75\n"},
        [runtime, path = folder + "/chk", data = files.at("data_0000.h5")](const std::string& listing) {
            read(runtime, path, data, listing);
        }};
    for (const int dimensions : {2, 1}) {
        SampleRun run(small_hierarchy(runtime, dimensions, true));
        make_small(run);
        const std::string path = folder + "/seed" + std::to_string(dimensions) + ".h5";
        write_plot(path, run.snapshot(), {PlotFormat::hdf5, dimensions == 1});
        std::string listing = listing_of(path);
        // As another code would write it.
        for (std::size_t own = 0; dimensions == 1 && (own = listing.find("/ashlar")) != std::string::npos;)
            listing[own + 1] = 'A';
        target.seeds.push_back(listing);
    }
    return target;
}

}  // namespace ashlar::test
