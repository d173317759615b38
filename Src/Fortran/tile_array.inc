! The body of `tile_t%get`, for any type of array of rank 4.
class(tile_t), intent(in) :: self
integer, intent(in) :: number
include "status.inc"
type(device_array_t), pointer :: found

nullify(array)
found => array_of(self, number, holds, ashlar_all, stat, errmsg)
if (.not. associated(found)) return
call c_f_pointer(found%data, whole, [extent(found, 1), extent(found, 2), extent(found, 3), found%components])
array(found%lo(1):, found%lo(2):, found%lo(3):, 1:) => whole
