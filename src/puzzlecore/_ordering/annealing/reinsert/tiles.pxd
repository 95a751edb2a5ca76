from libc.stdint cimport uint8_t, uint32_t

cdef enum:
    FIRST = 126  # Stand-ins for the neighbours of an item that starts or ends its chain.
    LAST = 127
    WITNESS_ROWS = 6  # More skip more tiles, and take longer to read.
    WEIGHT_ROWS = 8  # Of a tile that is not shared: they hold an int64 for each chain.
    SPARE_BYTES = 512  # After the last row, for the kernel's prefetches.

# A tile is rows of bytes, a column for each chain. It starts with `length` rows of items, each
# chain padded with its last. What follows depends on its kind:
#   shared   `digits` rows of weights in base 256, the highest first
#   mixed    the weights as int64, a row for `before`, and a row for `after`
#   long     the weights as int64
cdef struct Tile:
    uint32_t first_row
    uint8_t length
    uint8_t digits
    uint8_t before  # The neighbours of the shelf's item, in all chains of a shared tile.
    uint8_t after

# A witness is items that all chains of a tile have, in that order. If it goes back, all do.
cdef struct Tiles:
    Tile* tiles
    size_t witnessed  # The shared or long tiles. The mixed ones follow.
    size_t count
    uint8_t* rows
    uint8_t* witnesses  # Stored as the items of tiles are, WITNESS_ROWS rows at a time.


cdef class Shelf:
    cdef Tiles tiles
    cdef list memory  # The arrays that `tiles` points into.
