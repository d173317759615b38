#pragma once

namespace ashlar::detail::inline device {

/// Of the host: OMP_NUM_THREADS if set; otherwise the cores this rank may use, without oversubscribing the node. In a
/// CPU build without OpenMP it is 1.
int default_thread_count(int ranks_on_node);

/// Gives this thread the floating-point traps that `fegetexcept` returned on another.
void adopt_traps(int traps);

void run_on_threads(int threads, void (*work)(const void* context, int thread), const void* context);

/// Runs `work(0)` to `work(threads - 1)` side by side, or in turn on a busy machine, under the caller's floating-point
/// traps, and passes on an exception. OpenMP stays behind this call, so a program's own files need no OpenMP flags.
template <class Work>
void on_threads(int threads, const Work& work) {
    run_on_threads(
        threads, [](const void* context, int thread) { (*static_cast<const Work*>(context))(thread); }, &work);
}

}  // namespace ashlar::detail::inline device
