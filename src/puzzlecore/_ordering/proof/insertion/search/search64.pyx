"""The exact search, for lists whose scaled scores fit 64 bits."""

cdef extern from *:
    """
    #define OF_WIDTH(prefix, suffix) prefix##64##suffix
    """

include "search.pxi"
