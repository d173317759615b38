#include <algorithm>
#include <filesystem>

#include <fcntl.h>
#include <unistd.h>

#include "cases.hpp"
#include "noise.hpp"

namespace ashlar::bench {
namespace {

constexpr int components = 5;

void write_and_sync(const std::string& path, std::span<const double> values) {
    const int file = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0666);
    for (std::span bytes = std::as_bytes(values); !bytes.empty();) {
        const ssize_t written = ::write(file, bytes.data(), bytes.size());
        if (written < 0) throw Error("cannot write " + path);
        bytes = bytes.subspan(written);
    }
    if (::fsync(file) != 0 || ::close(file) != 0) throw Error("cannot finish writing " + path);
}

}  // namespace

Result checkpoint_case(const Setup& setup) {
    const Communicator& ranks = setup.runtime.ranks();
    Hierarchy hierarchy(setup.runtime, Geometry({.cells = {setup.n, setup.n, setup.n}}), {.max_box = setup.box});
    AmrField<double> field(hierarchy, {.name = "u", .components = components});
    hierarchy.build([&](const Level& level) { set_to_noise(field[level]); });
    std::vector<double> plain(components * hierarchy[0].layout.cell_count() / ranks.size());
    for (std::size_t n = 0; n < plain.size(); ++n) plain[n] = noise(n);

    // In the current folder, whose disk is the one to be measured.
    const std::string folder = ranks.broadcast("ashlar-bench-" + std::to_string(::getpid()));
    const auto seconds_in_new_folder = [&](const std::function<void()>& write) {
        if (ranks.is_root() && !std::filesystem::create_directory(folder)) throw Error(folder + " exists already");
        const double seconds = setup.seconds_of(write);
        if (ranks.is_root()) std::filesystem::remove_all(folder);
        ::sync();
        return seconds;
    };

    // In turns, because a disk's speed drifts.
    std::vector<double> plain_times;
    const double seconds = setup.median_of([&] {
        plain_times.push_back(
            seconds_in_new_folder([&] { write_and_sync(folder + '/' + std::to_string(ranks.rank()), plain); }));
        return seconds_in_new_folder([&] { write_checkpoint(folder + "/chk", hierarchy); });
    });
    plain_times.erase(plain_times.begin());
    std::ranges::sort(plain_times);
    return {.seconds = seconds, .check = seconds / plain_times[plain_times.size() / 2], .digest = digest(field)};
}

}  // namespace ashlar::bench
