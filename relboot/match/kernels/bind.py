"""Stage two for linear rules: binds the captures of the candidates that the scan found."""

from relboot.compiler import tables as t
from relboot.match.kernels import FULL
from relboot.match.kernels.lattice import (
    CANDIDATE,
    GAVE_UP,
    IN_SENTENCE,
    LAST_START,
    MAX_WORK,
    SPANS,
    WINDOW_FROM,
    WINDOW_TO,
    Lattice,
    PredicateTables,
    Strings,
    add_match,
    unit_end,
)
from relboot.match.kernels.machine import (
    ALL_BINDINGS,
    ANY_MATCH,
    LONGEST_MATCH,
    MATCH_ENDS,
    NEAREST_END,
    Machine,
    PikeScratch,
    Task,
    can_stand,
)
from relboot.match.kernels.pike import run
from relboot.match.kernels.threads import CAPTURES, DEAD, LINK, OWES, PAID, STATE
from relboot.match.kernels.units import GROUP_FROM, UNIT_FROM
from relboot.support.kernel import inlined, kernel, wide
from relboot.text.batch import Ints


@inlined
def _look_around(
    machine: Machine,
    predicates: PredicateTables,
    lattice: Lattice,
    strings: Strings,
    scratch: PikeScratch,
    rule: int,
    sentence: int,
) -> int:
    """Finds where each of a rule's look-arounds holds. Returns the work done."""
    base, limit, work = wide(lattice.bounds[sentence]), wide(lattice.bounds[sentence + 1]), 0
    first = machine.rules[rule, t.PARTS_FROM]
    for look in range(wide(machine.rules[rule, t.PARTS_TO] - first)):
        entry, behind = wide(machine.looks[first + look, t.LOOK_ENTRY]), machine.looks[first + look, t.LOOKS_BEHIND]
        for position in range(limit - base + 1):
            scratch.holds[look, position] = False
        # A look-ahead stands where the match around it has opened the group already.
        at, purpose, opened = base, wide(MATCH_ENDS if behind else ANY_MATCH), wide(OWES if behind else PAID)
        while work < MAX_WORK:
            task = Task(purpose, rule, entry, look, opened, wide(0), base, limit, at, limit if behind else at, limit)
            _, ended, effort = run(machine, predicates, lattice, strings, scratch, task)
            work += effort
            scratch.holds[look, at - base] |= ended >= 0
            if behind or at == limit:
                break
            at = wide(unit_end(lattice, at))
    return work


@inlined
def _end_lazy_repeats(
    machine: Machine,
    predicates: PredicateTables,
    lattice: Lattice,
    strings: Strings,
    scratch: PikeScratch,
    candidate: Ints,
) -> int:
    """Finds where each of a rule's lazy repeats ends, for each start in the window. Returns the work done.

    It goes backwards, so that it knows where the rest of the pattern matches before it asks for the nearest such place.
    """
    sentence, rule = wide(candidate[IN_SENTENCE]), wide(candidate[CANDIDATE])
    base, limit, stop = wide(lattice.bounds[sentence]), wide(lattice.bounds[sentence + 1]), wide(candidate[WINDOW_TO])
    first, depths, work = machine.rules[rule, t.LAZY_FROM], wide(machine.rules[rule, t.LAZY_DEPTHS]), 0
    for number in range(wide(machine.rules[rule, t.LAZY_TO] - first)):
        repeat, has_end = machine.lazy_repeats[first + number], False
        for at in range(stop, candidate[WINDOW_FROM] - 1, -1):
            is_edge = at == limit or lattice.level == t.PRE_NE or lattice.units[at, UNIT_FROM] == at
            in_group = lattice.level == t.POST_SP and lattice.groups[at, GROUP_FROM] != at
            for paid in range(1 + in_group if is_edge and work < MAX_WORK else 0):
                row, opened = 2 * number + paid, wide(PAID if paid else OWES)
                task = Task(
                    wide(ANY_MATCH), rule, wide(repeat[t.REST_ENTRY]), row, opened, depths, base, limit, at, at, stop
                )
                _, ended, effort = run(machine, predicates, lattice, strings, scratch, task)
                scratch.rest_matches[paid, at - base], scratch.nearest_ends[row, at - base] = ended >= 0, -1
                work, has_end = work + effort, has_end or ended >= 0
                if has_end:
                    entry, inner = wide(repeat[t.TURNS_ENTRY]), wide(repeat[t.DEPTH] + 1)
                    task = Task(wide(NEAREST_END), rule, entry, row, opened, inner, base, limit, at, at, stop)
                    work += run(machine, predicates, lattice, strings, scratch, task)[2]
    return work


@kernel
def bind(
    machine: Machine,
    predicates: PredicateTables,
    lattice: Lattice,
    strings: Strings,
    scratch: PikeScratch,
    candidates: Ints,
    matches: Ints,
) -> int:
    threads, count = scratch.threads, 0
    for candidate in range(len(candidates)):
        sentence, rule = wide(candidates[candidate, IN_SENTENCE]), wide(candidates[candidate, CANDIDATE])
        at, stop = wide(candidates[candidate, WINDOW_FROM]), wide(candidates[candidate, WINDOW_TO])
        base, limit = wide(lattice.bounds[sentence]), wide(lattice.bounds[sentence + 1])
        policy, entry = machine.rules[rule, t.POLICY], wide(machine.rules[rule, t.ENTRY])
        purpose = wide(LONGEST_MATCH if policy >= t.LONGEST else ALL_BINDINGS)
        earlier = count
        work = _look_around(machine, predicates, lattice, strings, scratch, rule, sentence)
        work += _end_lazy_repeats(machine, predicates, lattice, strings, scratch, candidates[candidate])
        while at < stop and at <= candidates[candidate, LAST_START] and work < MAX_WORK:
            thread = ended = -1
            if purpose == ALL_BINDINGS or can_stand(lattice, at, limit):
                last_start = wide(candidates[candidate, LAST_START]) if purpose == ALL_BINDINGS else at
                task = Task(purpose, rule, entry, wide(0), wide(OWES), wide(0), base, limit, at, last_start, stop)
                thread, ended, effort = run(machine, predicates, lattice, strings, scratch, task)
                work += effort
            while thread >= 0:
                if threads[thread, STATE] != DEAD:
                    if not add_match(matches, count, sentence, rule, at, ended):
                        return FULL
                    for column in range(2 * machine.rules[rule, t.SLOTS]):
                        matches[count, SPANS + column] = threads[thread, CAPTURES + column]
                    count += 1
                thread = threads[thread, LINK]
            if purpose == ALL_BINDINGS:
                break
            at = ended if ended > at and policy != t.EACH_START else wide(unit_end(lattice, at))
        if work >= MAX_WORK:
            if not add_match(matches, earlier, sentence, rule, GAVE_UP, GAVE_UP):
                return FULL
            count = earlier + 1
    return count
