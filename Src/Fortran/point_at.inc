! The body of `point_at`, for any type of pointer.
type(device_array_t), intent(in) :: described
include "status.inc"

nullify(array)
if (described%type /= holds .or. .not. c_associated(described%data)) then
  call check(failure("point_at: argument 'described' is unset, or not of the type of 'array'"), stat, errmsg)
  return
end if
call c_f_pointer(described%data, whole, &
                 [int(described%strides(1)), extent(described, 2), extent(described, 3), described%components])
array(described%lo(1):, described%lo(2):, described%lo(3):, 1:) => whole
call check(ashlar_ok, stat, errmsg)
