"""The numbers that the plan and the search agree on. `plan.py` says what an id is."""

cpdef enum:
    IDS = 128  # The top bit of an id's byte stays clear, so that many can be compared at once.

    # Ids that no letter has. They are above those of all letters, so they count as placed.
    START = IDS - 4  # The two ends of an order.
    END = IDS - 3
    NOWHERE = IDS - 2  # For a letter or a neighbour that a charge lacks. Its cells are never read.
    ROW = IDS - 1  # As the hub's neighbour, it names the cells of words with no hub.

    MAX_GAPS = START  # There are never more gaps to fill than letters.
