! The body of `to_host`, for any type of array.
class(field_t), intent(in) :: self
integer, intent(in) :: box
include "status.inc"
type(ashlar_array) :: copy
integer(c_int) :: status

status = ashlar_field_host_shape(self%handle, from_one(box), copy)
if (status == ashlar_ok) then
  allocate(array(copy%lo(1):copy%hi(1), copy%lo(2):copy%hi(2), copy%lo(3):copy%hi(3), copy%components))
  copy%data = c_loc(array)
  copy%type = holds
  status = ashlar_field_to_host(self%handle, from_one(box), copy)
end if
call check(status, stat, errmsg)
