// What is built on the primitives, with MPI or without.

#include "ashlar/comm/communicator.hpp"

#include "ashlar/base/error.hpp"

namespace ashlar {

std::int64_t Communicator::sum(std::int64_t value) const {
    sum(std::span(&value, 1));
    return value;
}

void Communicator::together(const std::function<void()>& work) const {
    std::string message;
    bool failed = false;
    try {
        work();
    } catch (const std::exception& error) {
        message = error.what();
        failed = true;
    }
    const auto first_failed = int(min(failed ? rank_ : size_));
    if (first_failed < size_) throw Error(broadcast(message, first_failed));
}

}  // namespace ashlar
