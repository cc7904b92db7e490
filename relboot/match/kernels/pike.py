"""Runs one rule's automaton over part of a sentence, with all its threads in step."""

from relboot.compiler import tables as t
from relboot.match.kernels.hashing import look_up
from relboot.match.kernels.hits import ANCHOR, DENIED, HIT_TERM, HIT_TO, WORDS_FROM, WORDS_TO
from relboot.match.kernels.lattice import (
    MAX_WORK,
    Lattice,
    PredicateTables,
    Strings,
    has_type,
    passes,
    unit_end,
)
from relboot.match.kernels.machine import (
    ANY_MATCH,
    LONGEST_MATCH,
    MATCH_ENDS,
    NEAREST_END,
    Machine,
    PikeScratch,
    Task,
    can_stand,
    guard_holds,
    past_aside,
)
from relboot.match.kernels.threads import (
    BOUND,
    CAPTURES,
    DEAD,
    LINK,
    OPENED,
    OUTSIDE,
    OWES,
    PAID,
    STATE,
    Preference,
    admit,
    copy,
)
from relboot.match.kernels.units import (
    GROUP_FROM,
    GROUP_TO,
    HEAD,
    UNIT_FROM,
    can_open,
    is_denied_verb,
)
from relboot.support.kernel import callee, inlined, wide
from relboot.text.batch import Ints

_ALL_SLOTS = -1


@inlined
def _opened_after(lattice: Lattice, opened: int, start: int, end: int, pays: bool) -> int:
    """DEAD for a step that leaves a noun group which it had no right to open."""
    if lattice.level != t.POST_SP:
        return OUTSIDE
    if end < lattice.groups[start, GROUP_TO]:
        return PAID if opened == PAID or (pays and start < lattice.groups[start, HEAD]) else OWES
    if opened == OWES:
        return DEAD
    return OUTSIDE if lattice.groups[end, GROUP_FROM] == end else OWES


@inlined
def _preference(rules: Ints, task: Task) -> Preference:
    if task.purpose >= ANY_MATCH and not task.lazy_from:  # A look-around, which has no captures.
        return Preference(wide(0), wide(CAPTURES), wide(0), wide(0), wide(0))
    slots, arguments = wide(rules[task.rule, t.SLOTS]), wide(rules[task.rule, t.ARGUMENTS])
    columns = CAPTURES + 2 * slots + wide(rules[task.rule, t.LAZY_DEPTHS])
    if task.purpose >= ANY_MATCH:
        return Preference(slots, columns, wide(0), wide(0), wide(0))
    ranked = wide(~rules[task.rule, t.REPEATED] if task.purpose == LONGEST_MATCH else 0)
    return Preference(slots, columns, ranked, arguments & ~ranked, ~arguments & ~ranked)


@inlined
def _step(
    lattice: Lattice, op: int, word_list: int, members: Ints, at: int, way: int
) -> tuple[int, int, int, int, bool]:
    """The end, anchor, captured words and denial of the way'th step from a position. The end is -1 if there is none."""
    if op == t.WORDS:
        hit = lattice.hits[lattice.hit_bounds[at] + way]
        end = wide(hit[HIT_TO]) if look_up(members, word_list, hit[HIT_TERM]) >= 0 else -1
        return end, wide(hit[ANCHOR]), wide(hit[WORDS_FROM]), wide(hit[WORDS_TO]), hit[DENIED] != 0
    if lattice.level == t.POST_SP and way == 0:
        end = wide(lattice.groups[at, GROUP_TO]) if lattice.groups[at, GROUP_FROM] == at else -1
        head = wide(lattice.groups[at, HEAD])
        return end, head, head, wide(unit_end(lattice, head)), is_denied_verb(lattice.groups, head)
    end = (
        wide(unit_end(lattice, at)) if lattice.level != t.POST_SP or can_open(lattice.units, lattice.groups, at) else -1
    )
    return end, at, at, end, False


@inlined
def _fits_argument(lattice: Lattice, tests: Ints, test: int, by_label: bool, start: int, end: int) -> bool:
    """Whether the tokens begin an entity that passes a chain of IS_TYPE tests, and stay within it."""
    while test >= 0:
        if has_type(lattice, start, tests[test, t.VALUE], 0 if by_label else tests[test, t.SUBJECT]):
            return bool(lattice.units[end - 1, UNIT_FROM] == start)
        test = tests[test, t.IF_FALSE]
    return test == t.HOLDS


@inlined
def _capture(
    lattice: Lattice,
    tests: Ints,
    threads: Ints,
    thread: int,
    state: Ints,
    types: Ints,
    step: tuple[int, int],
    words: tuple[int, int],
) -> bool:
    """Extends the open captures. False when a typed argument is offered what cannot be an entity of its type."""
    takes, slot = state[t.TAKES], 0
    while takes >> slot:
        if takes >> slot & 1:
            column = CAPTURES + 2 * slot
            start, end = step if state[t.WHOLE] >> slot & 1 else words
            if threads[thread, column] >= 0:
                start = threads[thread, column]
            if not _fits_argument(lattice, tests, wide(types[slot]), state[t.MARKS] & t.BY_LABEL != 0, start, end):
                return False
            threads[thread, column], threads[thread, column + 1] = start, end
        slot += 1
    threads[thread, BOUND] |= takes
    return True


@inlined
def _send(scratch: PikeScratch, thread: int, position: int) -> None:
    scratch.threads[thread, LINK] = scratch.arrivals[position]
    scratch.arrivals[position] = thread


@inlined
def _settle(
    machine: Machine, lattice: Lattice, scratch: PikeScratch, task: Task, preference: Preference, at: int, used: int
) -> tuple[int, int, int]:
    """Moves the threads that arrive at a position on to the states that take a unit or accept.

    Returns the number of states visited, of threads used, and the work done.
    """
    threads, code, position = scratch.threads, machine.code, at - task.base
    visited = work = 0
    while scratch.arrivals[position] >= 0 and work < MAX_WORK and used + 2 < len(threads):
        thread = scratch.arrivals[position]
        scratch.arrivals[position] = threads[thread, LINK]
        state = threads[thread, STATE]
        while code[state, t.OP] > t.SPLIT and guard_holds(machine, lattice, scratch, task, thread, at):
            state = threads[thread, STATE] = code[state, t.NEXT]
        if code[state, t.OP] > t.SPLIT:
            continue
        is_new, effort = admit(threads, thread, scratch.parked[state], preference, _ALL_SLOTS)
        work += effort
        if not is_new:
            continue
        if scratch.parked[state] < 0:
            scratch.visited[visited] = state
            visited += 1
        threads[thread, LINK], scratch.parked[state] = scratch.parked[state], thread
        if code[state, t.OP] == t.SPLIT:
            for column in (t.NEXT, t.OPERAND):
                copy(threads, thread, used, code[state, column], preference.columns)
                _send(scratch, used, position)
                used += 1
    return visited, used, work


@inlined
def _advance(
    machine: Machine,
    predicates: PredicateTables,
    lattice: Lattice,
    strings: Strings,
    scratch: PikeScratch,
    task: Task,
    columns: int,
    number: int,
    at: int,
    used: int,
) -> tuple[int, int]:
    """Takes each step that a state allows, with each of its threads. Returns the threads used and the furthest end."""
    threads, state, furthest = scratch.threads, machine.code[number], at
    ways = (
        lattice.hit_bounds[at + 1] - lattice.hit_bounds[at]
        if state[t.OP] == t.WORDS
        else 1 + (lattice.level == t.POST_SP)
    )
    # The way before the first passes over an aside.
    for way in range(-1 if past_aside(lattice, at, task.limit) > at else 0, ways):
        end, words_from, words_to, pays = past_aside(lattice, at, task.limit), at, at, False
        if way >= 0:
            end, anchor, words_from, words_to, denied = _step(
                lattice, state[t.OP], state[t.OPERAND], predicates.members, at, way
            )
            if end < 0 or (denied and not state[t.MARKS] & t.SEES_DENIAL):
                continue
            if not passes(predicates, state[t.TEST], lattice, strings, (at, end, anchor), scratch.holds, 0):
                continue
            pays = state[t.MARKS] & t.OPENS_GROUP != 0
        if end > task.stop:
            continue
        thread, types = scratch.parked[number], machine.slot_types[task.rule]
        while thread >= 0 and used + 2 < len(threads):
            opened = _opened_after(lattice, threads[thread, OPENED], at, end, pays)
            if threads[thread, STATE] != DEAD and opened != DEAD:
                copy(threads, thread, used, number if way < 0 else state[t.NEXT], columns)
                threads[used, OPENED] = opened
                if way < 0 or _capture(
                    lattice, predicates.tests, threads, used, state, types, (at, end), (words_from, words_to)
                ):
                    _send(scratch, used, end - task.base)
                    used, furthest = used + 1, max(furthest, end)
            thread = threads[thread, LINK]
    return used, furthest


@inlined
def _seed(lattice: Lattice, scratch: PikeScratch, task: Task, columns: int, at: int, row: int) -> None:
    threads = scratch.threads
    threads[row, STATE], threads[row, OPENED], threads[row, BOUND] = task.entry, OUTSIDE, 0
    if lattice.level == t.POST_SP and lattice.groups[at, GROUP_FROM] != at:
        threads[row, OPENED] = task.opened
    for column in range(CAPTURES, columns):
        threads[row, column] = -1
    _send(scratch, row, at - task.base)


@inlined
def _mark_end(lattice: Lattice, scratch: PikeScratch, task: Task, at: int) -> None:
    """What matches behind an aside matches behind the place after it, too."""
    while not scratch.holds[task.row, at - task.base]:
        scratch.holds[task.row, at - task.base] = True
        at = past_aside(lattice, at, task.limit)


@callee
def run(
    machine: Machine, predicates: PredicateTables, lattice: Lattice, strings: Strings, scratch: PikeScratch, task: Task
) -> tuple[int, int, int]:
    """Returns the list of the threads that matched, where the last of them ended or -1, and the work done."""
    threads, preference = scratch.threads, _preference(machine.rules, task)
    required = machine.rules[task.rule, t.REQUIRED] if task.purpose < ANY_MATCH else 0
    # A veto that binds less removes more, so it is never covered by one that binds more.
    alike = machine.rules[task.rule, t.ARGUMENTS] if machine.rules[task.rule, t.POLICY] == t.VETO else 0
    at = furthest = task.start
    results, ended, used, work = -1, -1, 0, 0
    while True:
        if at <= task.last_start and can_stand(lattice, at, task.limit):
            _seed(lattice, scratch, task, preference.columns, at, used)
            used += 1
        visited, used, effort = _settle(machine, lattice, scratch, task, preference, at, used)
        work += effort
        for place in range(visited):
            state = scratch.visited[place]
            op = machine.code[state, t.OP]
            if op < t.ACCEPT and at < task.stop:
                used, end = _advance(
                    machine, predicates, lattice, strings, scratch, task, preference.columns, state, at, used
                )
                furthest = max(furthest, end)
            following = scratch.parked[state] if op == t.ACCEPT else -1
            scratch.parked[state] = -1
            while following >= 0 and work < MAX_WORK:
                thread, following = following, threads[following, LINK]
                if task.purpose == MATCH_ENDS:
                    _mark_end(lattice, scratch, task, at)
                elif threads[thread, STATE] != DEAD and threads[thread, OPENED] != OWES:
                    if threads[thread, BOUND] & required != required:
                        continue
                    if task.purpose == LONGEST_MATCH and at > ended:
                        results = -1
                    ended, threads[thread, OPENED] = at, OUTSIDE
                    is_new, effort = admit(threads, thread, results, preference, alike)
                    work += effort
                    if is_new:
                        threads[thread, LINK], results = results, thread
        if used + 3 >= len(threads):
            work = MAX_WORK
        answered = task.purpose == ANY_MATCH and ended >= 0
        if task.purpose == NEAREST_END:
            answered = scratch.nearest_ends[task.row, task.start - task.base] >= 0
        if at >= max(furthest, task.last_start) or answered or work >= MAX_WORK:
            break
        at = unit_end(lattice, at)
        while task.last_start < at < furthest and scratch.arrivals[at - task.base] < 0:
            at = unit_end(lattice, at)
    for position in range(at - task.base, max(at, furthest) - task.base + 1):
        scratch.arrivals[position] = -1
    return results, ended, work
