"""The log odds of each pair in a batch, but for the cues that depend on other results. It follows `features_of`."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from relboot.match.kernels.units import UNIT_TO
from relboot.runtime.fallback.contexts import LONGEST_PATH, MOST_APART, MOST_PATHS, MOST_SPELT
from relboot.runtime.fallback.features import NEAR
from relboot.runtime.fallback.sieve import sentence as s
from relboot.runtime.fallback.sieve import words as w
from relboot.runtime.fallback.sieve.hashing import HASH, LEAD, Longs, look_up, then
from relboot.runtime.fallback.sieve.sentence import Reading, is_word
from relboot.runtime.fallback.sieve.words import Text
from relboot.support.kernel import callee, inlined, kernel, wide
from relboot.text.batch import ANAPHOR, UNSETTLED, Role

Floats = NDArray[np.float64]

_UP, _DOWN = ord("<"), ord(">")
_SUBJECT, _COMPLEMENT, _MODIFIER = int(Role.Subject), int(Role.Complement), int(Role.Modifier)
START, UNSEEN = range(2)  # the first tokens of the bigram models
SENTENCE, FIRST, SECOND = range(3)  # columns of a pair


class Weights(NamedTuple):
    vocabulary: Longs  # a table of the words that have a token
    by_word: Longs
    tokens: Longs  # a table of them, less START and UNSEEN
    bits: Floats  # weighted; by level, previous token and token
    rivals: Longs  # the marks of the two types
    distance: float
    path_length: float
    rival_between: float


class Tally(NamedTuple):
    """A feature counts once for a pair."""

    features: Longs  # a table of their names
    by_feature: Floats
    counted: Longs  # by feature, the last pair that had it
    pair: Longs  # its one item counts the pairs that have been scored


@callee
def _weight(tally: Tally, name: int) -> float:
    feature = look_up(tally.features, name)
    if feature < 0 or tally.counted[feature] == tally.pair[0]:
        return 0.0
    tally.counted[feature] = tally.pair[0]
    return float(tally.by_feature[feature])


@callee
def _listed(tally: Tally, name: int, symbols: Longs, context: Longs, start: int, stop: int) -> float:
    """Of the feature that ends in a slice of the context."""
    for at in range(start, stop):
        name = then(name, symbols, context[at])
    return _weight(tally, name if start < stop else then(name, symbols, w.EMPTY))


@callee
def _of_side(text: Text, reading: Reading, tally: Tally, side: int, unit: int, token: int) -> float:
    strings, bare, graph = text.strings, reading.bare, reading.graph
    lead = strings[w.SIDES + side, HASH]
    name = then(lead, strings, text.symbols[w.TYPE, token])
    name = then(name, strings, w.IS_ANAPHOR) if text.flags[token] & ANAPHOR else name
    total = _weight(tally, then(name, strings, w.IS_UNSETTLED) if text.flags[token] & UNSETTLED else name)
    for at in range(token, min(text.units[token, UNIT_TO], token + MOST_SPELT)):
        total += _weight(tally, then(then(lead, strings, w.SPELT), strings, text.symbols[w.SPELLING, at]))
    step, count = graph[unit, s.NEXT], 0
    while step >= 0 and count < MOST_PATHS:
        name, to = then(lead, bare, step), graph[step, s.TO]
        total += _weight(tally, name) + _weight(tally, then(name, bare, to))
        total += _weight(tally, then(name, reading.phrased, to))
        above = graph[to, s.NEXT] if bare[step, LEAD] == _UP else -1
        while above >= 0 and (bare[above, LEAD] != _UP or graph[above, s.TO] == unit):
            above = graph[above, s.NEXT]
        if above >= 0:
            total += _weight(tally, then(then(name, bare, w.UNDER), bare, graph[above, s.TO]))
        step, count = graph[step, s.NEXT], count + 1
    return total


@inlined
def _described(reading: Reading, size: int, side: int) -> int:
    """The place on the path of a noun that describes this argument, or 0."""
    path, way = reading.context, w.DOWN if side else w.UP
    as_role, towards = w.UP_AS if side else w.DOWN_AS, _UP if side else _DOWN
    near, far = (path[size - 2], path[1]) if side else (path[1], path[size - 2])
    if reading.bare[far, LEAD] != towards:
        return 0
    if size == 5 and (is_word(reading, near, w.BESIDE) or is_word(reading, near, way + _MODIFIER)):
        return 2
    is_predicate = size == 7 and is_word(reading, near, way + _SUBJECT)
    complement = w.DOWN + w.UP - way + _COMPLEMENT
    if is_predicate and (is_word(reading, path[3], complement) or is_word(reading, path[3], as_role)):
        return 2 if side else 4
    return 0


@callee
def _of_path(reading: Reading, tally: Tally, size: int) -> float:
    path, total, steps = reading.context, 0.0, reading.bare[w.STEPS, HASH]
    for spelling in range(2):
        words = reading.phrased if spelling else reading.bare
        for at in range(1, size):
            total += _listed(tally, words[w.PATH_HAS, HASH], words, path, at - 1, at + 1)
            if at % 2 == 0 and words[path[at], LEAD] != _UP:
                total += _weight(tally, then(words[w.IS_ON_PATH, HASH], words, path[at]))
            elif at % 2 and not spelling and path[at] != w.OBJECT:
                steps = then(steps, words, path[at])
        total += _listed(tally, words[w.PATH, HASH], words, path, wide(0), size)
        for side in range(2):
            place = _described(reading, size, side)
            if place:
                total += _weight(tally, then(words[w.DESCRIBES + side, HASH], words, path[place]))
    return total + _weight(tally, steps)


@inlined
def _has_rival(reading: Reading, mark: int, start: int, stop: int) -> bool:
    found = False
    for at in range(start + 1, stop - 1):
        found |= reading.bare[reading.context[at], HASH] == mark
    return found


@callee
def _of_window(reading: Reading, tally: Tally, rivals: Longs, size: int, start: int, stop: int) -> float:
    words, window, apart = reading.bare, reading.context, 0
    order = words[w.ORDERS + (window[start] != w.FIRST), HASH]
    while (stop - start - 2) >> apart:
        apart += 1
    total = _weight(tally, order) + _weight(tally, then(then(order, words, w.APART), words, w.NUMBERS + apart))
    for at in range(start + 1, stop - 1):
        total += _weight(tally, then(words[w.IS_BETWEEN, HASH], words, window[at]))
    for side in range(2):
        if _has_rival(reading, rivals[side], start, stop):
            total += _weight(tally, then(order, words, w.RIVALS + side))
    total += _listed(tally, then(order, words, w.BEFORE), words, window, max(start - 1, 0), start)
    total += _listed(tally, then(order, words, w.AFTER), words, window, stop, min(stop + 1, size))
    for count in range(1, NEAR + 1):
        total += _listed(tally, then(order, words, w.ENDS), words, window, max(stop - 1 - count, start + 1), stop - 1)
    for count in range(1, 3):
        total += _listed(
            tally, then(order, words, w.STARTS), words, window, start + 1, min(start + 1 + count, stop - 1)
        )
    return total


@inlined
def _bits(reading: Reading, bits: Floats, size: int) -> float:
    total, previous = 0.0 if size else bits[START, reading.classes[w.NOTHING]], START
    for at in range(size):
        total += bits[previous, reading.classes[reading.context[at]]]
        previous = reading.classes[reading.context[at]]
    return float(total)


@inlined
def _of_cues(reading: Reading, weights: Weights, start: int, stop: int) -> float:
    has_rival = _has_rival(reading, weights.rivals[0], start, stop) or _has_rival(
        reading, weights.rivals[1], start, stop
    )
    return float(weights.distance * np.log2(stop - start - 1) + weights.rival_between * has_rival)


@callee
def _of_pair(
    text: Text, reading: Reading, weights: Weights, tally: Tally, shift: int, units: int, first: int, second: int
) -> float:
    """The walks from the first have been found."""
    one, other, words = reading.order[first], reading.order[second], reading.bare
    total = _of_side(text, reading, tally, wide(0), one, one + shift)
    total += _of_side(text, reading, tally, wide(1), other, other + shift)
    paths = reading.found[other, 0]
    for number in range(paths):
        size = s.write_path(reading, reading.found[other, number + 1])
        total += _of_path(reading, tally, size) + (0.0 if number else _bits(reading, weights.bits[1], size))
    length = reading.walks[reading.found[other, 1], s.LENGTH] if paths else LONGEST_PATH + 1
    total += weights.path_length * length + (0.0 if paths else _bits(reading, weights.bits[1], 0))
    total += _weight(tally, then(words[w.PATH_LENGTH, HASH], words, w.NUMBERS + length))
    cues = 0.0
    for level in range(2):
        size, start, stop = s.write_window(text, reading, shift, units, first, second, level == 1)
        cues = _of_cues(reading, weights, start, stop) if size else cues
        if level == 0:
            total += _of_window(reading, tally, weights.rivals, size, start, stop)
        elif size:
            total += _listed(tally, words[w.GROUPS_END, HASH], words, reading.context, max(stop - 3, start), stop)
    return float(total + cues + _bits(reading, weights.bits[0], size))


@callee
def _classify(text: Text, reading: Reading, weights: Weights, symbol: int, pos: int) -> None:
    word = look_up(weights.vocabulary, reading.bare[symbol, HASH])
    token = look_up(weights.tokens, text.strings[pos, HASH] if pos >= 0 else reading.bare[symbol, HASH])
    reading.classes[symbol] = weights.by_word[word] if word >= 0 else UNSEEN + 1 + token


@kernel
def score_pairs(
    text: Text,
    reading: Reading,
    weights: Weights,
    tally: Tally,
    sentences: Longs,
    fits: NDArray[np.bool_],  # by side and label
    least: float,
    pairs: Longs,
    odds: Floats,
) -> int:
    """Gives the number of pairs that reach the least log odds. Those that there is room for are written."""
    count, no_pos = 0, wide(-1)
    for symbol in range(s.TOKENS):
        _classify(text, reading, weights, symbol, no_pos)
    for sentence in sentences:
        shift, units = text.bounds[sentence] - s.TOKENS, s.read_units(text, sentence, reading)
        for symbol in reading.order[:units]:
            _classify(text, reading, weights, symbol, wide(text.symbols[w.POS, symbol + shift]))
        for symbol in range(text.bounds[sentence + 1] - shift, s.read_steps(text, sentence, reading)):
            _classify(text, reading, weights, symbol, no_pos)
        for first in range(units):
            one = reading.order[first]
            if not fits[0, text.entity[one + shift]]:
                continue
            s.walk_from(reading, units, one)
            for second in range(max(first - MOST_APART - 1, 0), min(first + MOST_APART + 2, units)):
                other = reading.order[second]
                if second == first or not fits[1, text.entity[other + shift]]:
                    continue
                tally.pair[0] += 1
                total = _of_pair(text, reading, weights, tally, shift, units, first, second)
                if total >= least and count < len(pairs):
                    pairs[count, SENTENCE], odds[count] = sentence, total
                    pairs[count, FIRST], pairs[count, SECOND] = one + shift, other + shift
                count += total >= least
    return count
