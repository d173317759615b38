#include "ashlar/amr/follower.hpp"

#include <cstdlib>
#include <typeinfo>

#include <cxxabi.h>

#include "ashlar/amr/state/hierarchy_state.hpp"
#include "ashlar/base/support/fail.hpp"

namespace ashlar {

Follower::Follower(Hierarchy hierarchy) : hierarchy_(std::move(hierarchy)) {
    if (hierarchy_.state_->regridder)
        detail::fail(
            "fields must be declared before their hierarchy is built, because their ghosts set how its levels "
            "nest; for temporary values, make a Field on a level's layout");
    hierarchy_.state_->followers.push_back(this);
}

Follower::~Follower() { std::erase(hierarchy_.state_->followers, this); }

std::vector<SavedField> Follower::saved_fields() {
    const char* mangled = typeid(*this).name();
    const std::unique_ptr<char, void (*)(void*)> name(abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr),
                                                      &std::free);
    detail::fail(
        "the Follower '{}' does not say what a checkpoint must hold of it; override saved_fields(), and return {{}} if "
        "it can make all its state again",
        name ? name.get() : mangled);
}

}  // namespace ashlar
