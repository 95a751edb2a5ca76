from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from random_matrices import squares

from puzzlecore._ordering.components import arcs_forward, bitsets, strong_components
from puzzlecore._ordering.proof.cuts.separation import ABSENT, WHOLE, Separator
from puzzlecore.reference import cuts as twin

SHARES = [0, 0, WHOLE, WHOLE, WHOLE // 2, WHOLE // 3, 5, WHOLE - 5]


@st.composite
def solutions(draw):
    size = draw(st.integers(2, 9))
    shares = st.sampled_from(SHARES + [ABSENT] * draw(st.sampled_from([0, 1, 8])))
    lengths, spares = np.full((size, size), ABSENT, np.int32), np.zeros((size, size), np.int32)
    for a, b in combinations(range(size), 2):
        if (length := draw(shares)) != ABSENT:
            lengths[a, b], lengths[b, a] = length, WHOLE - length
            spares[a, b] = spares[b, a] = draw(st.sampled_from([0, 1, 2, 7, 1 << 30]))
    return lengths, spares


def found_cuts(lengths, spares, room, may_share):
    arcs = (each.astype(np.uint16) for each in (lengths != ABSENT).nonzero())
    sizes, items = Separator(lengths, spares).cuts(*arcs, room, may_share, bytearray(1))
    return [cycle.tolist() for cycle in np.split(items, sizes.cumsum())[:-1]]


@given(solutions(), st.sampled_from([1, 7, 999]), st.booleans())
def test_the_cuts_are_those_of_the_twin(solution, room, may_share):
    lengths, spares = solution
    arcs, left = np.argwhere(lengths != ABSENT).tolist(), spares.tolist()
    expected = twin.cuts(lengths.tolist(), left, arcs, room, may_share)
    assert found_cuts(lengths, spares, room, may_share) == expected
    assert spares.tolist() == left


@given(solutions())
def test_there_is_a_cut_whenever_a_cycle_is_short(solution):
    lengths, spares = solution
    shortest = lengths.astype(np.int64)
    for via in range(len(lengths)):
        shortest = np.minimum(shortest, shortest[:, via, None] + shortest[via])
    cuts = found_cuts(lengths, spares, 999, False)
    assert bool(cuts) == (shortest.diagonal().min() < twin.SHORT_ENOUGH)
    for cycle in cuts:
        assert len(set(cycle)) == len(cycle) >= 3
        assert lengths[cycle, np.roll(cycle, -1)].sum() < WHOLE


@given(squares(st.sampled_from([False, False, False, True]), 10))
def test_items_share_a_component_if_each_reaches_the_other(square):
    arcs = np.array(square, bool).reshape(len(square), len(square))
    reaches = np.linalg.matrix_power(arcs | np.eye(len(arcs), dtype=bool), 10)
    components = strong_components(bitsets(arcs), bitsets(arcs.T))
    component_of = {
        item: number for number, component in enumerate(components) for item in component
    }
    assert sum(map(len, components)) == len(component_of) == len(arcs)
    for (a, b), does_reach in np.ndenumerate(reaches):
        assert (component_of[a] == component_of[b]) == (does_reach and reaches[b, a])
        assert component_of[a] <= component_of[b] or not does_reach


def test_an_order_with_no_arc_back_is_left_as_it_is():
    arcs = np.zeros((5, 5), bool)
    arcs[0, 3] = arcs[1, 2] = arcs[2, 4] = True
    assert arcs_forward(bitsets(arcs)) == [0, 1, 2, 3, 4]
