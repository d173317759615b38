#include "ashlar/amr/follower.hpp"

#include <cstdlib>
#include <typeinfo>

#include <cxxabi.h>

#include "ashlar/amr/state/hierarchy_state.hpp"
#include "ashlar/base/support/fail.hpp"

namespace ashlar {
namespace {

std::string name_of(const Follower& follower) {
    const char* mangled = typeid(follower).name();
    const std::unique_ptr<char, void (*)(void*)> name(abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr),
                                                      &std::free);
    return name ? name.get() : mangled;
}

}  // namespace

Follower::Follower(Hierarchy hierarchy) : hierarchy_(std::move(hierarchy)) {
    if (hierarchy_.state_->regridder)
        detail::fail(
            "fields must be declared before their hierarchy is built, because their ghosts set how its levels "
            "nest; for temporary values, make a Field on a level's layout");
    hierarchy_.state_->followers.push_back(this);
}

Follower::~Follower() { std::erase(hierarchy_.state_->followers, this); }

void Follower::prepare_shift(const Geometry& /*coarsest*/) const {
    detail::fail("the Follower '{}' cannot follow a moving window; override prepare_shift and shift_level",
                 name_of(*this));
}

std::vector<SavedField> Follower::saved_fields() {
    detail::fail(
        "the Follower '{}' does not say what a checkpoint must hold of it; override saved_fields(), and return {{}} if "
        "it can make all its state again",
        name_of(*this));
}

}  // namespace ashlar
