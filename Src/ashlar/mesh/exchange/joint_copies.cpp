#include "ashlar/mesh/exchange/joint_copies.hpp"

namespace ashlar::detail::inline mesh {

void copy_together(const char* label, const std::vector<PlannedCopy>& copies, const std::function<void()>& meanwhile) {
    if (copies.empty()) return meanwhile ? meanwhile() : void();
    const CopyPlan* const plan = copies.front().plan;
    const auto run_group = [&]<class Job>(const Job& /*first*/) {
        std::vector<Job> jobs;
        std::vector<PlannedCopy> others;
        for (const PlannedCopy& copy : copies) {
            if (const Job* job = std::get_if<Job>(&copy.job); job != nullptr && copy.plan == plan)
                jobs.push_back(*job);
            else
                others.push_back(copy);
        }
        using Value = std::remove_pointer_t<decltype(jobs.front().to.array)>;
        plan->run_together<Value>(label, jobs, [&] { copy_together(label, others, meanwhile); });
    };
    std::visit(run_group, copies.front().job);
}

}  // namespace ashlar::detail::inline mesh
