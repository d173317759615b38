#pragma once

#include "ashlar/io/checkpoint.hpp"

namespace ashlar::detail::inline io {

/// Is given the settings of a sound checkpoint before anything is restored, and throws to refuse it.
using SettingsCheck = std::function<void(const std::string&)>;

/// `read_checkpoint` and `read_latest_checkpoint`, with such a check unless it is empty.
void restore_checkpoint(const std::string& path, Hierarchy& hierarchy, const SettingsCheck& check);
std::string restore_latest_checkpoint(const std::string& folder, Hierarchy& hierarchy, const SettingsCheck& check);

}  // namespace ashlar::detail::inline io
