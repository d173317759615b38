! With `stat`, a call returns 0 or else its failure, and `errmsg` says why. Without it, a failure ends all ranks.
integer, optional, intent(out) :: stat
character(*), optional, intent(inout) :: errmsg
