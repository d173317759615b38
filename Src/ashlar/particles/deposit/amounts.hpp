#pragma once

#include "ashlar/amr/amr_field.hpp"
#include "ashlar/particles/species.hpp"

namespace ashlar {
struct DepositOptions;
}

namespace ashlar::detail::inline particles {

void deposit_attribute(const Species& species, int number, std::uint32_t tag, AmrField<double>& target,
                       const DepositOptions& options);
/// Makes the species ready, before its amounts are computed.
void prepare_deposit(const Species& species);
/// `arrays` has one for each level.
void deposit_amounts(const Species& species, const std::vector<DeviceArray<double>>& arrays, AmrField<double>& target,
                     const DepositOptions& options);

}  // namespace ashlar::detail::inline particles
