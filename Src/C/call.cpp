#include "call.hpp"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <iterator>
#include <mutex>
#include <sstream>

#include "ashlar/base/inputs.hpp"
#include "ashlar/linear/solve_report.hpp"
#include "lent_arrays.hpp"

namespace ashlar::c {
namespace {

thread_local Call* innermost = nullptr;
thread_local bool in_routine = false;
thread_local std::string latest_error;

std::string ordinal(std::int64_t number) {
    const bool is_teen = number % 100 / 10 == 1;
    const int last = is_teen ? 0 : int(number % 10);
    return fmt::format("{}{}", number, last == 1 ? "st" : last == 2 ? "nd" : last == 3 ? "rd" : "th");
}

}  // namespace

Call::Call(const char* function, Place place) : function_(function), place_(place), outer_(innermost) {
    innermost = this;
}

Call::~Call() { innermost = outer_; }

void Call::begin() const {
    if (in_routine && place_ != Place::anywhere)
        detail::fail("{} cannot be called from a routine for tiles, walls or particles; call it beforehand", function_);
    if (place_ == Place::outside_routines) finish_probe_of_lent_arrays();
}

int Call::record_failure() noexcept {
    try {
        throw;
    } catch (const HelpRequest& help) {
        latest_error = help.text;
        return ASHLAR_WANTS_HELP;
    } catch (const SolveError& error) {
        latest_error = error.what();
        return ASHLAR_NOT_CONVERGED;
    } catch (const std::exception& error) {
        latest_error = error.what();
    } catch (...) {
        latest_error = "a callback threw something other than a std::exception";
    }
    return ASHLAR_FAILED;
}

const std::string& Call::last_error() { return latest_error; }

bool Call::is_in_routine() { return in_routine; }

bool Call::is_nested() { return innermost != nullptr || in_routine; }

void Call::hold(std::shared_ptr<void> object) { innermost->held_.push_back(std::move(object)); }

std::vector<std::shared_ptr<void>> Call::held() { return innermost->held_; }

void Call::refuse(const char* argument, const std::string& problem) {
    detail::fail("{}: argument '{}' {}", innermost->function_, argument, problem);
}

InRoutine::InRoutine() { in_routine = true; }
InRoutine::~InRoutine() { in_routine = false; }

void pass_on(int status) {
    if (status != ASHLAR_OK) throw Error(latest_error.empty() ? "a callback failed, and set no error" : latest_error);
}

std::vector<std::string> words_of(const char* text) {
    std::istringstream stream(text != nullptr ? text : "");
    return {std::istream_iterator<std::string>(stream), {}};
}

int one_of(Named<int> constant, int first, int last) {
    if (constant.value < first || constant.value > last)
        refuse(constant.name, "is {}, which is none of the named constants that it may be", constant.value);
    return constant.value;
}

int index_within(Named<int> index, int count, std::string_view thing, std::string_view owner) {
    if (index.value < 0)
        refuse(index.name, "is before the first {} of {}; Fortran counts from 1, and C from 0", thing, owner);
    if (index.value >= count)
        refuse(index.name, "names the {} {}, but {} has {}", ordinal(std::int64_t{index.value} + 1), thing, owner,
               count);
    return index.value;
}

}  // namespace ashlar::c

using namespace ashlar::c;

int ashlar_last_error(const char** message) {
    return guarded(__func__, [&] { required(NAMED(message)) = latest_error.c_str(); }, Call::Place::anywhere);
}

int ashlar_set_error(const char* message) {
    return guarded(__func__, [&] { latest_error = text_of(NAMED(message)); }, Call::Place::anywhere);
}
