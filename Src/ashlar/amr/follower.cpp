#include "ashlar/amr/follower.hpp"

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

}  // namespace ashlar
