program other
end program other
