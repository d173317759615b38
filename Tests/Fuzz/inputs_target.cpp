#include <sstream>
#include <stdexcept>

#include "Fuzz/targets.hpp"
#include "ashlar/base/error.hpp"
#include "ashlar/base/inputs.hpp"
#include "ashlar/sim/simulation.hpp"

namespace ashlar::test {
namespace {

Inputs inputs_from(const std::string& bytes) {
    std::istringstream stream(bytes);
    std::string text;
    std::getline(stream, text, '\0');
    std::vector<std::string> words{"program"};
    for (std::string word; std::getline(stream, word, '\0');) words.push_back(word);
    std::vector<const char*> arguments;
    arguments.reserve(words.size());
    for (const std::string& word : words) arguments.push_back(word.c_str());
    return {detail::CommandLine::parse(int(arguments.size()), arguments.data()), text, detail::process_environment(),
            mock_file};
}

// A Simulation touches no file until it starts.
std::string settings_of(const Runtime& runtime, Inputs inputs) {
    const Simulation simulation(runtime, inputs);
    if (!inputs.wants_help()) inputs.finish();
    return inputs.settings();
}

void read(const Runtime& runtime, const std::string& bytes) {
    const std::string settings = settings_of(runtime, inputs_from(bytes));
    try {
        if (settings_of(runtime, Inputs(settings)) == settings) return;
    } catch (const Error& error) {
        throw std::logic_error(std::string("the saved settings are refused: ") + error.what());
    }
    throw std::logic_error("these saved settings do not read back:\n" + settings);
}

}  // namespace

FuzzTarget inputs_target(const Runtime& runtime, const std::string& /*folder*/) {
    const std::string text =
        "mesh.cells = 16 8  # a comment\nmesh.hi = 2 1.d0\nmesh.periodic = yes 0\namr.max_level = 2\n"
        "amr.fixed.1 = 0.25 0.25 \\\n 0.75 .75\noutput.dir = \"my \\x72un\"\noutput.fields = a 'b c'\n"
        "include = base\ntime.start = 1 / 3\ndebug.timeout = 1-01:55:00\noutput.image_field = a "
        "b\noutput.image_colours.a = DIVERGING\n";
    std::string with_arguments = text;
    for (const char* argument : {"inputs", "output.history_every=1e1", "output.probes", "=", "0.5 0.5", "amr.ratio=2",
                                 "4", "time.max_steps=none", "output.image_range=-1 1", "mesh.first_index=-3 5"})
        with_arguments += '\0' + std::string(argument);
    const std::string format = ASHLAR_HAS_HDF5 ? "hdf5\ncheckpoint.every = 5\nrestart = latest" : "plotfile";
    return {{text, with_arguments, settings_of(runtime, inputs_from(with_arguments)),
             "mesh.cells = 8 8 8\nmesh.lo = -1 -1 -1\namr.max_level = 3\noutput.format = " + format},
            [runtime](const std::string& bytes) { read(runtime, bytes); }};
}

}  // namespace ashlar::test
