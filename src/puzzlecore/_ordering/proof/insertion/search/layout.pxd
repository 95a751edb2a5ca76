"""The numbers that the plan and the search agree on. `proof_plan.py` says what an id is."""

cpdef enum:
    IDS = 128  # The top bit of an id's byte stays clear, so that many can be compared at once.

    # Ids that no item has. They are above those of all items, so they count as placed.
    START = IDS - 4  # The two ends of an order.
    END = IDS - 3
    NOWHERE = IDS - 2  # For an item or a neighbour that a charge lacks. Its cells are never read.
    ROW = IDS - 1  # As the hub's neighbour, it names the cells of chains with no hub.

    MAX_GAPS = START  # There are never more gaps to fill than items.
