"""Breed a population of locally best orders of a matrix, and keep its members apart.

A founder is a random order, and a child a cross of two members. Each is cooled, climbs to a local
best, and then competes with the members that are near it, or if there are none, with the worst.
What counts as near shrinks to nothing over a restart. A step is one sweep.
"""

cimport cython
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy

from puzzlecore._ordering.annealing.pairwise.sweeps cimport (
    BLOCK, STRETCH, Lineup, cold_sweep, hot_sweep, take_stock,
)
from puzzlecore._simd.draws cimport draw_below, random_bits
from puzzlecore._simd.stop cimport stop_requested

import numpy as np

cdef enum:
    MOST_RECORDS = 64  # A call returns early when it has so many.
    HALVES_ONCE_IN = 4  # Children. The others are crossed by cycles, which disturbs less.

cdef struct BreederPlan:  # The fields of PairwisePlan.
    int64_t steps
    int capacity
    int64_t founder_sweeps
    int64_t child_sweeps
    double founder_heat
    double child_heat
    double niche
    int64_t target


@cython.final
cdef class Breeder:
    cdef Lineup lineup
    cdef BreederPlan plan
    cdef object table  # It owns `margins`, and what `lineup` only reads.
    cdef const void* margins
    cdef int width  # Of a margin, in bytes.
    cdef const uint16_t[::1] component_of, component_starts
    cdef uint16_t[::1] order, places, spare, flags, best
    cdef int64_t[::1] present, marks, scores
    cdef uint16_t[:, ::1] orders, member_places  # Of the members, as are `scores`.
    cdef int count
    cdef int64_t step, spread, best_score
    cdef int64_t cooling  # The hot sweeps that the present order has yet to take.

    def __init__(self, table, plan, state):
        """`table` is a MarginTable. The orders of `state` must be sound, and its members fit."""
        cdef const uint8_t[::1] margins = table.blocks().reshape(-1).view(np.uint8)
        cdef const float[::1] scales = table.scales, noises = table.noises
        cdef int size = table.size
        self.table, self.margins, self.width = table, &margins[0], table.blocks().itemsize
        self.component_of, self.component_starts = table.component_of, table.component_starts
        self.plan = plan._asdict()
        self.order = np.append(state.order, [size] * STRETCH).astype(np.uint16)
        self.places = np.argsort(state.order).astype(np.uint16)
        self.spare, self.flags = np.zeros((2, size + 1), np.uint16)
        self.present = np.zeros(size, np.int64)
        self.marks = np.zeros((size // STRETCH + 1) * BLOCK, np.int64)
        self.lineup = Lineup(
            size, &self.order[0], &self.places[0], &self.present[0], 0, state.random, table.total,
            &scales[0], &noises[0], &self.marks[0],
        )
        self.step, self.cooling, self.spread = state.step, state.cooling, state.spread
        self.best, self.best_score = np.array(state.best_order, np.uint16), state.best_score
        self.count = len(state.scores)
        orders, places = np.zeros((2, plan.capacity, size), np.uint16)
        scores = np.zeros(plan.capacity, np.int64)
        orders[:self.count], scores[:self.count] = state.members, state.scores
        places[np.arange(self.count)[:, None], state.members] = np.arange(size)
        self.orders, self.member_places, self.scores = orders, places, scores
        with nogil:
            self.rescore()

    def state(self):
        """The fields of a BreederState."""
        return (
            self.step, self.cooling, self.lineup.random, self.spread,
            np.array(self.order[:self.lineup.size]), np.array(self.best), self.best_score,
            np.array(self.orders)[:self.count], np.array(self.scores)[:self.count].tolist(),
        )

    def advance(self, int64_t until, const uint8_t[::1] stop):
        """Take steps up to `until`, or to the target. Returns the step, and the new records."""
        cdef int64_t steps[MOST_RECORDS]
        cdef int64_t scores[MOST_RECORDS]
        cdef int found = 0
        cdef int64_t best_score
        with nogil:
            while self.step < until and self.best_score < self.plan.target and found < MOST_RECORDS:
                if stop_requested(<const char*>&stop[0]):
                    break
                best_score = self.best_score
                self.take_step()
                if self.best_score > best_score:
                    steps[found], scores[found] = self.step, self.best_score
                    found += 1
        return self.step, [(steps[nth], scores[nth]) for nth in range(found)]

    cdef void take_step(self) noexcept nogil:
        cdef int64_t before = self.lineup.score
        self.step += 1
        if self.cooling:
            self.cool()
            return
        if self.width == 2:
            cold_sweep(<const int16_t*>self.margins, &self.lineup)
        elif self.width == 4:
            cold_sweep(<const int32_t*>self.margins, &self.lineup)
        else:
            cold_sweep(<const int64_t*>self.margins, &self.lineup)
        if self.lineup.score > self.best_score:
            self.best_score = self.lineup.score
            memcpy(&self.best[0], self.lineup.order, 2 * self.lineup.size)
        if self.lineup.score == before:
            self.admit()
            self.beget()

    cdef void cool(self) noexcept nogil:
        cdef float heat
        if self.count < self.plan.capacity:
            heat = <float>(self.plan.founder_heat * self.cooling / self.plan.founder_sweeps)
        else:
            heat = <float>(self.plan.child_heat * self.cooling / self.plan.child_sweeps)
        if self.width == 2:
            hot_sweep(<const int16_t*>self.margins, &self.lineup, heat)
        elif self.width == 4:
            hot_sweep(<const int32_t*>self.margins, &self.lineup, heat)
        else:
            hot_sweep(<const int64_t*>self.margins, &self.lineup, heat)
        self.cooling -= 1
        if not self.cooling:
            self.sort_by_component()
            self.rescore()

    cdef void rescore(self) noexcept nogil:
        if self.width == 2:
            take_stock(<const int16_t*>self.margins, &self.lineup)
        elif self.width == 4:
            take_stock(<const int32_t*>self.margins, &self.lineup)
        else:
            take_stock(<const int64_t*>self.margins, &self.lineup)

    cdef void sort_by_component(self) noexcept nogil:
        """Keep every pair between two components, which in a sparse graph single moves miss."""
        cdef int place, item
        if self.component_starts.shape[0] == 1:
            return
        memcpy(&self.spare[0], &self.component_starts[0], 2 * self.component_starts.shape[0])
        for place in range(self.lineup.size):
            item = self.order[place]
            self.places[item] = self.spare[self.component_of[item]]
            self.spare[self.component_of[item]] += 1
        for item in range(self.lineup.size):
            self.order[self.places[item]] = <uint16_t>item

    cdef void admit(self) noexcept nogil:
        cdef int member, size = self.lineup.size
        cdef bint is_founder = self.count < self.plan.capacity
        member = self.count if is_founder else self.loser()
        if member < 0:
            return
        memcpy(&self.orders[member, 0], self.lineup.order, 2 * size)
        memcpy(&self.member_places[member, 0], self.lineup.places, 2 * size)
        self.scores[member] = self.lineup.score
        if is_founder:
            self.count += 1
            self.spread += self.distance_to(member - 1) if member else 0

    cdef int loser(self) noexcept nogil:
        """The member that the child replaces, or -1."""
        cdef int member, worst = 0, worst_near = -1
        cdef double share_left = 1 - <double>self.step / self.plan.steps
        cdef int64_t near = <int64_t>(self.spread // self.count * self.plan.niche * share_left)
        for member in range(self.count):
            if self.scores[member] < self.scores[worst]:
                worst = member
        if self.lineup.score < self.scores[worst]:
            return -1
        for member in range(self.count):
            if self.distance_to(member) > near:
                continue
            if self.scores[member] > self.lineup.score:
                return -1
            if worst_near < 0 or self.scores[member] < self.scores[worst_near]:
                worst_near = member
        return worst if worst_near < 0 else worst_near

    cdef int distance_to(self, int member) noexcept nogil:
        """How far the items move, in all."""
        cdef const uint16_t* others = &self.member_places[member, 0]
        cdef int item, total = 0
        cdef int16_t apart
        for item in range(self.lineup.size):
            apart = <int16_t>(self.lineup.places[item] - others[item])
            total += <int16_t>(-apart if apart < 0 else apart)
        return total

    cdef void beget(self) noexcept nogil:
        cdef int place, other, mother, father
        if self.count < self.plan.capacity:
            self.cooling = self.plan.founder_sweeps
            for place in range(self.lineup.size - 1, 0, -1):
                other = self.below(place + 1)
                self.order[place], self.order[other] = self.order[other], self.order[place]
        else:
            # Fewer sweeps also begin cooler. The mix suits coarse faults and fine ones.
            self.cooling = 1 + self.below(<int>self.plan.child_sweeps)
            mother = self.below(self.count)
            other = self.below(self.count)
            mother = other if self.scores[other] > self.scores[mother] else mother
            father = (mother + 1 + self.below(self.count - 1)) % self.count
            if self.below(HALVES_ONCE_IN):
                self.cross_cycles(mother, father)
            else:
                self.cross_halves(&self.orders[mother, 0], &self.orders[father, 0])
        for place in range(self.lineup.size):
            self.places[self.order[place]] = <uint16_t>place

    cdef void cross_halves(self, const uint16_t* mother, const uint16_t* father) noexcept nogil:
        """Half of the items take the father's order, in the places that the mother gives them."""
        cdef uint16_t* is_chosen = &self.flags[0]
        cdef uint16_t* chosen = &self.spare[0]
        cdef uint64_t bits = 0
        cdef int item, place, count = 0
        for item in range(self.lineup.size):
            bits = bits >> 1 if item % 64 else random_bits(&self.lineup.random)
            is_chosen[item] = bits & 1
        for place in range(self.lineup.size):
            chosen[count] = father[place]
            count += is_chosen[father[place]]
        count = 0
        for place in range(self.lineup.size):
            item = mother[place]
            self.lineup.order[place] = <uint16_t>(item + is_chosen[item] * (chosen[count] - item))
            count += is_chosen[item]

    cdef void cross_cycles(self, int mother, int father) noexcept nogil:
        """Each cycle of places that the parents fill with the same items comes from one of them."""
        cdef uint16_t* is_filled = &self.flags[0]
        cdef int start, place, parent
        for place in range(self.lineup.size):
            is_filled[place] = False
        for start in range(self.lineup.size):
            if is_filled[start]:
                continue
            place, parent = start, father if self.below(2) else mother
            while not is_filled[place]:
                is_filled[place], self.order[place] = True, self.orders[parent, place]
                place = self.member_places[mother, self.orders[father, place]]

    cdef inline int below(self, int limit) noexcept nogil:
        return draw_below(&self.lineup.random, limit)
