"""spaCy's greedy transition systems, BILUO for entities and arc-eager for trees, over text pinned as one sentence."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from relboot.support.kernel import callee, kernel, wide
from relboot.text.model_input import Span
from relboot.text.network.affine import Affine
from relboot.text.network.encoder import layers_named, parameter
from relboot.text.network.lanes import (
    LANES,
    Floats,
    Indices,
    aligned,
    aligned_copy,
    first_equal,
    larger,
    largest,
    load,
    load_one,
    padded,
    spread,
    store,
)

PIECES = 2
_NONE = -1
_NEVER = np.float32(-np.inf)
_TOGETHER = 4 * LANES  # moves that are scored side by side

# Kinds of move, as bits, so that a set of valid ones is an integer.
_BEGIN, _IN, _LAST, _UNIT, _OUT = 1, 2, 4, 8, 16
NO_START, NO_CONTINUATION = _BEGIN | _UNIT, _BEGIN | _IN  # of an entity: at a token, and after it
_SHIFT, _REDUCE, _LEFT, _RIGHT = 1, 2, 4, 8
_ENTITY_MOVES = {"B": _BEGIN, "I": _IN, "L": _LAST, "U": _UNIT, "O": _OUT}
_TREE_MOVES = {"S": _SHIFT, "D": _REDUCE, "L": _LEFT, "R": _RIGHT, "B": 0}  # A sentence is never broken.
_LIFTED = "||"  # "prep||dobj" is a prep that belongs under the nearest dobj


class _Scorer(NamedTuple):
    """What turns the tokens of a state into a move, with its scratch space."""

    absent: Floats  # for each slot of the state, when no token fills it
    hidden_bias: Floats
    weights: Floats  # hidden unit, move
    bias: Floats  # by the set of valid kinds; minus infinity for a move of another kind
    barred: Floats  # by the required label plus one; minus infinity for a move with another label
    kinds: Indices
    labels: Indices
    state: Indices
    hidden: Floats
    scores: Floats


class _Transitions:
    def __init__(self, component: Any, kinds: dict[str, int]) -> None:
        tok2vec, lower, upper = component.model.layers
        narrow = layers_named(tok2vec, "linear")[-1]
        self._narrow = Affine(parameter(narrow, "W"), parameter(narrow, "b"))
        weights = padded(parameter(lower, "W").transpose(0, 2, 1, 3), 2)  # slot, piece, unit, input
        self._spread = Affine(weights.reshape(-1, weights.shape[3]))

        moves = [component.moves.get_class_name(move).partition("-") for move in range(component.moves.n_moves)]
        self._labels = sorted({label for _, _, label in moves})
        spare = -len(moves) % _TOGETHER  # Moves of no kind, so that the scores fill whole vectors.
        # "U-", without a label, serves only entities that were blocked beforehand.
        own_kinds = np.array([0 if dash and not label else kinds[kind] for kind, dash, label in moves] + [0] * spare)
        own_kinds[list(component.model.attrs.get("unseen_classes", ()))] = 0  # spaCy adds such for a ruler's labels.
        labels = np.array([self._labels.index(label) for _, _, label in moves] + [0] * spare, np.intp)
        valid, required = np.arange(2 * _OUT)[:, None], np.arange(_NONE, len(self._labels))[:, None]
        bias = padded(parameter(upper, "b")[: len(moves)], 0, to=_TOGETHER)
        hidden_bias = padded(parameter(lower, "b").T, 1).reshape(-1)
        self._scorer = _Scorer(
            absent=aligned_copy(padded(parameter(lower, "pad")[0].transpose(0, 2, 1), 2)),
            hidden_bias=aligned_copy(hidden_bias),
            weights=aligned_copy(padded(padded(parameter(upper, "W")[: len(moves)].T, 0), 1, to=_TOGETHER)),
            bias=aligned_copy(np.where(own_kinds & valid, bias, _NEVER)),
            barred=aligned_copy(np.where((required == _NONE) | (required == labels), np.float32(0), _NEVER)),
            kinds=own_kinds.astype(np.intp),
            labels=labels,
            state=np.empty(len(weights), np.intp),
            hidden=aligned(len(hidden_bias) // PIECES),
            scores=aligned(len(labels)),
        )

    def _features(self, vectors: Floats) -> Floats:
        """What each token would add to the hidden layer from each slot, one slot after another."""
        return self._spread.padded(self._narrow.padded(vectors))


class EntityMoves(_Transitions):
    def __init__(self, component: Any) -> None:
        super().__init__(component, _ENTITY_MOVES)

    def recognise(self, vectors: Floats, bounds: Indices, offset: int, limits: Indices) -> list[Span]:
        """`limits` has NO_START and NO_CONTINUATION for each token."""
        found = np.empty((len(vectors), 3), np.intp)
        count = _recognise(self._scorer, self._features(vectors), bounds, limits, found)
        return [(offset + start, offset + end, self._labels[label]) for start, end, label in found[:count].tolist()]


class TreeMoves(_Transitions):
    def __init__(self, component: Any) -> None:
        super().__init__(component, _TREE_MOVES)
        self._names = np.array([*self._labels, "ROOT"], object)  # A root keeps the label _NONE.
        self._lifted = np.array([_LIFTED in name for name in self._names])

    def parse(self, vectors: Floats, bounds: Indices) -> tuple[list[int], list[str]]:
        """Relative heads, and labels."""
        heads, labels, *scratch = np.full((8, len(vectors)), _NONE, np.intp)
        _parse(self._scorer, self._features(vectors), bounds, heads, labels, *scratch)
        own = np.arange(len(vectors))
        heads = np.where(heads == _NONE, own, heads)
        deps = self._names[labels].tolist()
        for token in np.flatnonzero(self._lifted[labels]).tolist():
            deps[token], head_label = deps[token].split(_LIFTED)
            heads[token] = _lowered_head(token, head_label, heads, deps)
        return (heads - own).tolist(), deps


def _lowered_head(token: int, label: str, heads: Indices, deps: Sequence[str]) -> int:
    """The first token with this label below the token's head, breadth first; or else that head."""
    queue = [int(heads[token])]
    for head in queue:
        for child in np.flatnonzero(heads == head).tolist():
            if child not in (head, token):
                if deps[child] == label:
                    return int(child)
                queue.append(child)
    return queue[0]


@callee
def _best_move(scorer: _Scorer, features: Floats, valid_kinds: int, required_label: int) -> int:
    hidden, scores, weights, bias, barred = scorer.hidden, scorer.scores, scorer.weights, scorer.bias, scorer.barred
    width, moves = len(hidden), len(scores)
    for unit in range(0, width, LANES):
        one, other = load(scorer.hidden_bias, unit), load(scorer.hidden_bias, width + unit)
        for slot in range(len(scorer.state)):
            token, at = scorer.state[slot], PIECES * slot * width + unit
            if token == _NONE:
                one, other = one + load(scorer.absent, at), other + load(scorer.absent, at + width)
            else:
                at += token * features.shape[1]
                one, other = one + load(features, at), other + load(features, at + width)
        store(hidden, unit, larger(one, other))
    top = spread(-np.inf)
    for move in range(0, moves, _TOGETHER):
        for at in range(move, move + _TOGETHER, LANES):
            store(scores, at, load(bias, valid_kinds * moves + at) + load(barred, (required_label + 1) * moves + at))
        a, b = load(scores, move), load(scores, move + LANES)
        c, d = load(scores, move + 2 * LANES), load(scores, move + 3 * LANES)
        for unit in range(width):
            value, at = load_one(hidden, unit), unit * moves + move
            a, b = a + value * load(weights, at), b + value * load(weights, at + LANES)
            c, d = c + value * load(weights, at + 2 * LANES), d + value * load(weights, at + 3 * LANES)
        store(scores, move, a)
        store(scores, move + LANES, b)
        store(scores, move + 2 * LANES, c)
        store(scores, move + 3 * LANES, d)
        top = larger(top, larger(larger(a, b), larger(c, d)))
    top = largest(top)
    for move in range(0, moves, LANES):
        lane = first_equal(load(scores, move), top)
        if lane < LANES and scores[move + lane] > -np.inf:
            return move + lane
    for move in range(moves):  # Weights that are no numbers must not lead to a move that cannot be made.
        if bias[valid_kinds, move] != -np.inf and barred[required_label + 1, move] == 0:
            return move
    return _NONE


@kernel
def _recognise(scorer: _Scorer, features: Floats, bounds: Indices, limits: Indices, found: Indices) -> int:
    count = 0
    for sentence in range(len(bounds) - 1):
        last = bounds[sentence + 1] - 1
        start = label = wide(_NONE)
        for token in range(bounds[sentence], last + 1):
            scorer.state[0], scorer.state[1] = token, start
            if start == _NONE:
                scorer.state[2] = _NONE
                valid = _UNIT | _OUT | (_BEGIN if token < last else 0)
            else:
                scorer.state[2] = token - 1
                valid = _LAST | (_IN if token < last else 0)
            move = _best_move(scorer, features, valid & ~limits[token], label)
            kind = scorer.kinds[move]
            if kind & (_BEGIN | _UNIT):
                start, label = token, scorer.labels[move]
            if kind & (_LAST | _UNIT):
                found[count, 0], found[count, 1], found[count, 2] = start, token + 1, label
                count += 1
                start = label = wide(_NONE)
    return count


@kernel
def _parse(
    scorer: _Scorer,
    features: Floats,
    bounds: Indices,
    heads: Indices,
    labels: Indices,
    stack: Indices,
    buffer: Indices,  # a stack too: the next token is on top
    newest_left: Indices,
    newest_right: Indices,
    older_right: Indices,  # for a right child, its head's newest before it
    put_back: Indices,  # not _NONE for a token that came back from the stack and may not be shifted again
) -> None:
    state = scorer.state
    for sentence in range(len(bounds) - 1):
        depth, waiting = 0, bounds[sentence + 1] - bounds[sentence]
        for place in range(waiting):
            buffer[place] = bounds[sentence + 1] - 1 - place
        while depth or waiting:
            front = buffer[waiting - 1] if waiting else _NONE
            top = stack[depth - 1] if depth else _NONE
            label = _NONE
            if not depth:
                kind = _SHIFT
            elif not waiting:
                kind = _REDUCE
            else:
                state[0], state[1] = front, buffer[waiting - 2] if waiting > 1 else _NONE
                for below in range(3):
                    state[2 + below] = stack[depth - 1 - below] if depth > below else _NONE
                state[5], state[6], state[7] = newest_left[front], newest_left[top], newest_right[top]
                valid = _LEFT | _RIGHT | (_REDUCE if depth > 1 else 0)
                if waiting > 1 and put_back[front] == _NONE:
                    valid |= _SHIFT
                move = _best_move(scorer, features, valid, np.intp(_NONE))  # type: ignore[arg-type]
                kind, label = scorer.kinds[move], scorer.labels[move]

            if kind == _LEFT:
                if heads[top] != _NONE:
                    newest_right[heads[top]] = older_right[top]
                heads[top], labels[top], newest_left[front], put_back[front] = front, label, top, _NONE
            elif kind == _RIGHT:
                heads[front], labels[front] = top, label
                older_right[front], newest_right[top] = newest_right[top], front
            elif kind == _REDUCE and heads[top] == _NONE and depth > 1:
                buffer[waiting], put_back[top] = top, top
                waiting += 1
            if kind & (_SHIFT | _RIGHT):
                stack[depth] = front
                depth, waiting = depth + 1, waiting - 1
            else:
                depth -= 1
