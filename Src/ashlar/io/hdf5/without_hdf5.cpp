// Every way into the code that needs HDF5, for builds that lack it.

#include "ashlar/io/checkpoint.hpp"
#include "ashlar/io/checkpoint/restore.hpp"
#include "ashlar/io/chombo/plot.hpp"
#include "ashlar/io/read/reader.hpp"

namespace ashlar {
namespace {

[[noreturn]] void refuse() {
    throw UnsupportedFile(
        "this build has no HDF5, which checkpoints and HDF5 plots need; install it (libhdf5-dev on Debian and Ubuntu) "
        "and configure with -DASHLAR_HDF5=ON");
}

}  // namespace

void require_hdf5() { refuse(); }
void write_checkpoint(const std::string& /*path*/, const Hierarchy& /*hierarchy*/,
                      const CheckpointOptions& /*options*/) {
    refuse();
}
void read_checkpoint(const std::string& /*path*/, Hierarchy& /*hierarchy*/) { refuse(); }
std::string read_latest_checkpoint(const std::string& /*folder*/, Hierarchy& /*hierarchy*/) { refuse(); }

namespace detail::inline io {

void restore_checkpoint(const std::string& /*path*/, Hierarchy& /*hierarchy*/, const SettingsCheck& /*check*/) {
    refuse();
}
std::string restore_latest_checkpoint(const std::string& /*folder*/, Hierarchy& /*hierarchy*/,
                                      const SettingsCheck& /*check*/) {
    refuse();
}
void write_chombo_plot(const AtomicOutput& /*output*/, RecordWriter& /*writer*/, const Snapshot& /*snapshot*/,
                       const PlotOptions& /*options*/) {
    refuse();
}
std::unique_ptr<Reader> open_checkpoint(const std::filesystem::path& /*folder*/) { refuse(); }
std::unique_ptr<Reader> open_chombo_plot(const std::filesystem::path& /*file*/) { refuse(); }

}  // namespace detail::inline io
}  // namespace ashlar
