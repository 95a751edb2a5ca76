"""Share sets of inner rows out among stars, so that few stars hold them and those are cheap.

docs/stars.md describes the result, and checkpoints rely on every choice that is made here.
"""

cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free

from puzzlecore._simd.bits cimport lowest_bit

cdef enum:
    LANES = 16
    ROW_SETS = 1 << 16
    MOST_OF_A_SIZE = 12870  # Sets, and so trunks and stars too.
    MOST_TRUNKS = 120  # Of one member.
    MOST_HOSTS = 2 * 36 * 36  # Two images, their trunks, and the members that each can have.
    LEAST_COST = 1024

cdef struct GrowingStar:
    uint32_t trunk
    int size
    int lanes  # In use.
    int next_on_trunk  # Or 0. Stars are numbered from 1.
    uint16_t members[LANES]

# A star that could take a member, or its mirror image.
cdef struct Host:
    GrowingStar* star
    uint32_t image

cdef struct CoverWorkspace:
    GrowingStar stars[MOST_OF_A_SIZE + 1]
    int latest_on_trunk[ROW_SETS]
    int waiting_lanes[ROW_SETS]  # By trunk.
    uint32_t costs[ROW_SETS]  # By trunk.
    uint16_t trunks[MOST_OF_A_SIZE]  # Those with waiting members.
    uint8_t waits[ROW_SETS]


cdef inline int list_trunks(uint32_t* trunks, uint32_t member) noexcept nogil:
    """Each way to take two rows from a member, by the upper row and then by the lower."""
    cdef uint32_t uppers = member, lowers, others
    cdef int count = 0
    while uppers:
        others = member ^ uppers & ~(uppers - 1)
        uppers &= uppers - 1
        lowers = uppers
        while lowers:
            trunks[count] = others ^ lowers & ~(lowers - 1)
            count, lowers = count + 1, lowers & lowers - 1
    return count


@cython.final
cdef class StarMaker:
    """For sets of up to 16 `rows`. A set needs `lanes[set]`, and `mirrors[set]` may stand for it.

    If row 0 `slides` to the bottom in a second window, then no trunk has it.
    """

    cdef CoverWorkspace* space
    cdef const uint16_t[::1] mirrors
    cdef const uint8_t[::1] lanes
    cdef int rows, stars
    cdef bint slides

    def __cinit__(self, int rows, mirrors, lanes, bint slides):
        self.space = <CoverWorkspace*>calloc(1, sizeof(CoverWorkspace))
        if not self.space:
            raise MemoryError("no memory to plan the stars")
        self.rows, self.mirrors, self.lanes, self.slides = rows, mirrors, lanes, slides

    def __dealloc__(self):
        free(self.space)

    def stars_of(self, const uint16_t[::1] members):
        """Each star's trunk and members. These have one size, from 3, and include their mirrors."""
        cdef GrowingStar* star
        cdef int at, number
        with nogil:
            self.take_greedily(&members[0], members.shape[0])
            for number in range(self.stars, 0, -1):
                self.drain(&self.space.stars[number])
            for number in range(1, self.stars + 1):
                self.space.latest_on_trunk[self.space.stars[number].trunk] = 0
        found = []
        for number in range(1, self.stars + 1):
            star = &self.space.stars[number]
            if star.size:
                found.append((star.trunk, [star.members[at] for at in range(star.size)]))
        return found

    cdef void take_greedily(self, const uint16_t* members, int count) noexcept nogil:
        """Raise the price of a lane, and take each star as soon as its lanes pay for it."""
        cdef CoverWorkspace* space = self.space
        cdef uint64_t price = LEAST_COST // LANES
        cdef int at, kept, trunk, trunks = 0
        self.stars = 0
        for at in range(count):
            self.set_waiting(members[at], True)
        for trunk in range(1 << self.rows):
            if space.waiting_lanes[trunk] and not trunk & self.slides:
                space.trunks[trunks], space.costs[trunk] = trunk, self.cost_of(trunk)
                trunks += 1
        while trunks:
            kept = 0
            for at in range(trunks):
                trunk = space.trunks[at]
                while price * min(space.waiting_lanes[trunk], <int>LANES) >= space.costs[trunk]:
                    self.take_star(trunk)
                space.trunks[kept] = trunk
                kept += space.waiting_lanes[trunk] > 0
            trunks, price = kept, price + price // 16

    cdef int cost_of(self, uint32_t trunk) noexcept nogil:
        """A row at the edge leaves nearly half as many placements again as one in the middle."""
        cdef int off_middle, cost = LEAST_COST
        while trunk:
            off_middle = 2 * lowest_bit(trunk) - self.rows + 1 - self.slides
            cost += cost * off_middle * off_middle // (2 * self.rows * self.rows)
            trunk &= trunk - 1
        return cost

    cdef void set_waiting(self, uint32_t member, bint waits) noexcept nogil:
        cdef uint32_t trunks[MOST_TRUNKS]
        cdef int at, change = self.lanes[member] * (waits - self.space.waits[member])
        self.space.waits[member] = waits
        for at in range(list_trunks(trunks, member) if change else 0):
            self.space.waiting_lanes[trunks[at]] += change

    cdef void take_star(self, uint32_t trunk) noexcept nogil:
        cdef int upper, lower
        cdef uint32_t member
        self.stars += 1
        cdef GrowingStar* star = &self.space.stars[self.stars]
        star.trunk, star.size, star.lanes = trunk, 0, 0
        star.next_on_trunk = self.space.latest_on_trunk[trunk]
        self.space.latest_on_trunk[trunk] = self.stars
        for upper in range(self.rows):
            for lower in range(upper + 1, self.rows):
                member = trunk | 1 << upper | 1 << lower  # One of another size never waits.
                if self.space.waits[member] and star.lanes + self.lanes[member] <= LANES:
                    self.add(star, member)
                    self.set_waiting(member, False)
                    self.set_waiting(self.mirrors[member], False)

    cdef void add(self, GrowingStar* star, uint32_t member) noexcept nogil:
        star.members[star.size] = member
        star.size, star.lanes = star.size + 1, star.lanes + self.lanes[member]

    cdef void drain(self, GrowingStar* star) noexcept nogil:
        """Move as many of its members as possible to other stars."""
        cdef GrowingStar old = star[0]
        cdef int at, kept = 0
        star.size = star.lanes = 0
        for at in range(old.size):
            if not (self.join(old.members[at], NULL) or self.displace(old.members[at])):
                old.members[kept] = old.members[at]
                kept += 1
        for at in range(kept):
            self.add(star, old.members[at])

    cdef bint join(self, uint32_t member, const GrowingStar* leaving) noexcept nogil:
        """Take free lanes of another star."""
        cdef Host hosts[MOST_HOSTS]
        cdef int at
        for at in range(self.list_hosts(hosts, member)):
            if hosts[at].star != leaving and hosts[at].star.lanes + self.lanes[member] <= LANES:
                self.add(hosts[at].star, hosts[at].image)
                return True
        return False

    cdef bint displace(self, uint32_t member) noexcept nogil:
        """Take the place of a member that can join another star."""
        cdef Host hosts[MOST_HOSTS]
        cdef GrowingStar* star
        cdef int host, at, lanes
        for host in range(self.list_hosts(hosts, member)):
            star = hosts[host].star
            for at in range(star.size):
                lanes = star.lanes + self.lanes[member] - self.lanes[star.members[at]]
                if lanes <= LANES and self.join(star.members[at], star):
                    star.lanes, star.members[at] = lanes, hosts[host].image
                    return True
        return False

    cdef int list_hosts(self, Host* hosts, uint32_t member) noexcept nogil:
        """The member's and then its mirror's, by trunk, the latest first. None is empty."""
        cdef uint32_t trunks[MOST_TRUNKS]
        cdef uint32_t image
        cdef int side, at, number, count = 0
        for side in range(1 + (self.mirrors[member] != member)):
            image = self.mirrors[member] if side else member
            for at in range(list_trunks(trunks, image)):
                number = self.space.latest_on_trunk[trunks[at]]
                while number:
                    if self.space.stars[number].size:
                        hosts[count] = Host(&self.space.stars[number], image)
                        count += 1
                    number = self.space.stars[number].next_on_trunk
        return count
