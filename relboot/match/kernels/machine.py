"""What a run of one rule's automaton works with, and the states of it that take no unit."""

from typing import NamedTuple

from relboot.compiler import tables as t
from relboot.match.kernels.lattice import Bools, Lattice
from relboot.match.kernels.threads import BOUND, CAPTURES, OPENED, PAID, STATE
from relboot.match.kernels.units import GROUP_FROM, PAST_ASIDE, UNIT_TO, can_open
from relboot.support.kernel import inlined, wide
from relboot.text.batch import Ints

# What a run is for: all bindings in a window; those of the longest match from its start; whether anything matches
# from its start; the nearest end of a lazy repeat that begins there; or where matches end.
ALL_BINDINGS, LONGEST_MATCH, ANY_MATCH, NEAREST_END, MATCH_ENDS = range(5)
MAX_THREADS = 1 << 21


class Machine(NamedTuple):
    code: Ints
    rules: Ints
    looks: Ints
    lazy_repeats: Ints
    slot_types: Ints


class PikeScratch(NamedTuple):
    """Inside a noun group, what can follow depends on whether a thread has PAID. That is 1 in the rows below."""

    threads: Ints
    arrivals: Ints  # by position in the sentence: a list of threads; all -1 between runs
    parked: Ints  # by state: the list of its threads at this position; all -1 between positions
    visited: Ints  # the states that have such a list
    holds: Bools  # by look-around and position in the sentence
    rest_matches: Bools  # by paid and position: whether the pattern can go on after the lazy repeat in hand
    nearest_ends: Ints  # by 2 * lazy repeat + paid, and the position of its start; -1 if it has no end


class Task(NamedTuple):
    purpose: int
    rule: int
    entry: int
    row: int  # of `holds` or `nearest_ends`, for the answer
    opened: int  # how a thread stands that starts inside a noun group
    lazy_from: int  # lazy repeats of a lesser depth run as plain ones
    base: int  # the sentence is base:limit
    limit: int
    start: int
    last_start: int
    stop: int


@inlined
def can_stand(lattice: Lattice, at: int, limit: int) -> bool:
    """Whether a match can begin or end here. `at` is the edge of a unit."""
    if lattice.level != t.POST_SP or at == limit:
        return True
    return bool(lattice.groups[at, GROUP_FROM] == at or can_open(lattice.units, lattice.groups, at))


@inlined
def past_aside(lattice: Lattice, at: int, limit: int) -> int:
    return at if lattice.level == t.PRE_NE or at == limit else wide(lattice.units[at, PAST_ASIDE])


@inlined
def _only_asides_between(lattice: Lattice, start: int, end: int) -> bool:
    while start < end and past_aside(lattice, start, end) > start:
        start = past_aside(lattice, start, end)
    return start == end


@inlined
def _lazy_guard_holds(machine: Machine, scratch: PikeScratch, task: Task, thread: int, at: int) -> bool:
    threads = scratch.threads
    state, paid = machine.code[threads[thread, STATE]], wide(threads[thread, OPENED] == PAID)
    op, depth = state[t.OP], state[t.OPERAND]
    if depth < task.lazy_from:
        is_goal = task.purpose == NEAREST_END and op == t.LAZY_LEAVE
        if is_goal and scratch.rest_matches[paid, at - task.base]:
            scratch.nearest_ends[task.row, task.start - task.base] = at
        return not is_goal
    column = CAPTURES + 2 * machine.rules[task.rule, t.SLOTS] + depth
    if op == t.LAZY_ENTER:
        threads[thread, column] = scratch.nearest_ends[2 * state[t.TEST] + paid, at - task.base]
        return bool(threads[thread, column] >= 0)
    end = threads[thread, column]
    if op == t.LAZY_TURN:
        return bool(at < end)
    threads[thread, column] = -1
    return bool(at == end)


@inlined
def guard_holds(machine: Machine, lattice: Lattice, scratch: PikeScratch, task: Task, thread: int, at: int) -> bool:
    """For the states that take no unit and have one successor."""
    threads = scratch.threads
    op, operand = machine.code[threads[thread, STATE], t.OP], machine.code[threads[thread, STATE], t.OPERAND]
    if op == t.OPEN:
        return not threads[thread, BOUND] >> operand & 1
    if op == t.CLOSE:
        end = threads[thread, CAPTURES + 2 * operand + 1]
        return bool(end < 0 or lattice.units[end - 1, UNIT_TO] == end)
    if op == t.AT_START:
        return _only_asides_between(lattice, task.base, at)
    if op == t.AT_END:
        return _only_asides_between(lattice, at, task.limit)
    if op >= t.LAZY_ENTER:
        return _lazy_guard_holds(machine, scratch, task, thread, at)
    return bool(op != t.FAIL and scratch.holds[operand, at - task.base] == (op == t.LOOK))
