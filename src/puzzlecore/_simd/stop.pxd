cdef extern from "stop.h" nogil:
    bint stop_requested(const char* flag)
