! The body of `from_host`, for any type of array.
class(field_t), intent(in) :: self
integer, intent(in) :: box
include "status.inc"
type(ashlar_array) :: copy

if (size(array) > 0) copy%data = c_loc(array)
copy%hi = [size(array, 1), size(array, 2), size(array, 3)] - 1
copy%components = size(array, 4)
copy%type = holds
call check(ashlar_field_from_host(self%handle, from_one(box), copy), stat, errmsg)
