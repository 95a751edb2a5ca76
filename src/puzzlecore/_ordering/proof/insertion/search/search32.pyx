"""The exact search, for lists whose scaled scores fit 32 bits."""

cdef extern from *:
    """
    #define OF_WIDTH(prefix, suffix) prefix##32##suffix
    """

include "search.pxi"
