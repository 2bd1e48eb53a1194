"""A trapping box proves convergence to a pure profile.

Take each player's likeliest action, and the box of profiles that play these at least as much as now.
If throughout the box each pays strictly more than any other within reach, then a monotone rule never
leaves the box, and the gaps grow for ever.
"""

from collections.abc import Iterator

import numpy as np

from bendixson.dynamics.deterministic import Deterministic
from bendixson.dynamics.panels import Edges
from bendixson.engine.structs import Pointer, Struct, Task, at, inline
from bendixson.limits.limit_set import LimitSet
from bendixson.limits.watch import TIE, Finding, Watch, grouped
from bendixson.model.arrays import Bools, Floats, Ints
from bendixson.model.game import Game
from bendixson.model.kinds import Kind
from bendixson.model.stores import Tensor


class Boxes(Struct):
    edges: Edges
    own: Pointer
    totals: Pointer
    players: int
    orbits: int
    x: Pointer
    reachable: Pointer
    leaders: Pointer
    margin: float
    trapped: Pointer


@inline
def _least_lead(
    boxes: Boxes, player: int, rival: int, x: Pointer, reachable: Pointer, leaders: Pointer
) -> float:
    """The least, over the box, by which a player's leader beats a rival. Each edge is at its own worst."""
    edges, lead = boxes.edges, 0.0
    first, leader = edges.offsets[player], leaders[player]
    for edge in range(edges.indptr[player], edges.indptr[player + 1]):
        other = edges.against[edge]
        begin, count = edges.offsets[other], edges.offsets[other + 1] - edges.offsets[other]
        ours = at(edges.entries, edges.begins[edge] + (leader - first) * count - begin)
        theirs = at(edges.entries, edges.begins[edge] + (rival - first) * count - begin)
        usual = worst = ours[leaders[other]] - theirs[leaders[other]]
        for action in range(begin, begin + count):
            if reachable[action] and ours[action] - theirs[action] < worst:
                worst = ours[action] - theirs[action]
        lead += edges.weights[edge] * (worst + x[leaders[other]] * (usual - worst))
    return lead / boxes.totals[player] + boxes.own[leader] - boxes.own[rival]


@inline
def holds(boxes: Boxes, x: Pointer, reachable: Pointer, leaders: Pointer) -> bool:
    offsets = boxes.edges.offsets
    for player in range(boxes.players):
        leaders[player] = offsets[player]
        for action in range(offsets[player], offsets[player + 1]):
            if x[action] > x[leaders[player]]:
                leaders[player] = action
    for player in range(boxes.players):
        for rival in range(offsets[player], offsets[player + 1]):
            contends = reachable[rival] and rival != leaders[player]
            if contends and not _least_lead(boxes, player, rival, x, reachable, leaders) > boxes.margin:
                return False
    return True


def _test_boxes(boxes: Boxes) -> None:
    size = boxes.edges.offsets[boxes.players]
    for orbit in range(boxes.orbits):
        rows = at(boxes.x, orbit * size), at(boxes.reachable, orbit * size)
        boxes.trapped[orbit] = holds(boxes, *rows, at(boxes.leaders, orbit * boxes.players))


def _in_blocks(watch: Watch, margin: float) -> tuple[Bools, Ints]:
    blocks, (orbits, _) = watch.game.store.blocks, watch.x.shape
    assert blocks is not None
    trapped, leaders = np.empty(orbits, dtype=np.uint8), np.empty((orbits, watch.game.count), dtype=np.int32)
    rows = (
        watch.x.reshape(-1),
        np.ascontiguousarray(watch.reachable).view(np.uint8).reshape(-1),
        leaders.reshape(-1),
    )
    payoffs = Edges.of(blocks), blocks.own, blocks.totals
    Task(_test_boxes, Boxes(*payoffs, watch.game.count, orbits, *rows, margin, trapped))()
    return trapped.view(bool), leaders


def _in_tensor(watch: Watch, store: Tensor, margin: float) -> tuple[Bools, Ints]:
    """Payoffs are multilinear, so their least is at one of the box's corners."""
    strategies, reachable = watch.game.split(watch.x), watch.game.split(watch.reachable)
    leaders = np.stack([strategy.argmax(axis=1) for strategy in strategies], axis=1)
    trapped = np.ones(len(leaders), dtype=bool)
    for first, orbits in grouped(np.arange(len(leaders)), np.hstack([leaders, watch.reachable])):
        for player, tensor in enumerate(store.tensors):
            leads = tensor.take([leaders[first, player]], axis=player) - tensor
            rivals = reachable[player][first] & (np.arange(tensor.shape[player]) != leaders[first, player])
            if (leads[(*leaders[first, :player], rivals, *leaders[first, player + 1 :])] <= margin).any():
                trapped[orbits] = False
                break
            for some in np.array_split(orbits, min(len(orbits), 1 + len(orbits) * tensor.size // 2**22)):
                corners = leads.compress(rivals, axis=player)[None]
                for other in set(range(tensor.ndim)) - {player}:
                    share = strategies[other][some, leaders[first, other]].reshape(-1, *[1] * tensor.ndim)
                    usual = corners.take([leaders[first, other]], axis=other + 1)
                    corners = share * usual + (1 - share) * corners.compress(
                        reachable[other][first], other + 1
                    )
                trapped[some] &= (corners > margin).reshape(len(corners), -1).all(axis=1)
    return trapped, leaders + watch.game.offsets[:-1]


def trapped(watch: Watch) -> Iterator[Finding]:
    if not watch.rule.monotone:
        return
    game, margin = watch.game, TIE * watch.flow.table.scale
    if isinstance(game.store, Tensor) and game.store.blocks is None:
        inside, leaders = _in_tensor(watch, game.store, margin)
    else:
        inside, leaders = _in_blocks(watch, margin)
    yield from boxed(game, watch.rule, np.flatnonzero(inside), leaders[inside], watch.batch.times.max())


def boxed(game: Game, rule: Deterministic, orbits: Ints, leaders: Ints, time: float) -> Iterator[Finding]:
    """The limits of orbits that lie in a box by this time, each with its row of leading actions."""
    if not len(orbits):
        return
    groups = list(grouped(orbits, leaders))
    points: Floats = np.zeros((len(groups), game.size))
    np.put_along_axis(points, leaders[[first for first, _ in groups]], 1.0, axis=1)
    evidence = (
        f"by t = {time:.3g} the orbit lies in a trapping box, where each player's likeliest action pays "
        "strictly more than any other within reach. This proves the fate of the state that was reached."
    )
    for (_, alike), point, welfare in zip(groups, points, game.player_payoffs(points).sum(axis=1).tolist()):
        fields = {"point": point, "welfare": (welfare, welfare), "proved": rule.builtin, "time": float(time)}
        yield Finding(alike, LimitSet(game, rule, Kind.EQUILIBRIUM, evidence, **fields))
