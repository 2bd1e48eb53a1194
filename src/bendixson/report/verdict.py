"""The first sentences of a report, with what is proved kept apart from what is observed."""

from collections.abc import Iterator

from bendixson.ensembles import wording
from bendixson.ensembles.basins import Basins
from bendixson.ensembles.grouping import Family
from bendixson.limits.limit_set import LimitSet
from bendixson.model.kinds import Kind
from bendixson.model.wording import in_prose, lowered
from bendixson.theory.equilibria.results import Equilibria
from bendixson.theory.prediction import Prediction

NAMED_LIMITS, LONGEST_NAME = 3, 100
"""With more limit sets than this, or with longer names, the verdict counts them by kind."""
_PLAINEST = "iterated dominance", "potential", "recurrence"
"""The certificates whose claims need the least explaining."""
_NOUNS = {
    Kind.EQUILIBRIUM: "an equilibrium",
    Kind.PERIODIC: "a periodic orbit",
    Kind.HETEROCLINIC: "a heteroclinic cycle",
    Kind.TORUS: "a torus",
    Kind.CHAOTIC: "chaos",
}


def proved(
    prediction: Prediction | None, equilibria: Equilibria | None, limit: LimitSet, given: bool
) -> Iterator[str]:
    if prediction is None:
        yield "No theorem here covers payoffs that change."
    else:
        yield from _of_theorems(prediction)
    if equilibria is not None and equilibria.isolated:
        count = len(equilibria)
        yield f"The game has exactly {f'{count:,} Nash equilibria' if count > 1 else 'one Nash equilibrium'}."
    if limit.proved and given:
        yield f"From the given start, learning ends in {_NOUNS[limit.kind]}."
    if limit.game.errors is not None:
        yield "These statements take the payoffs as exact."


def _of_theorems(prediction: Prediction) -> Iterator[str]:
    possible = [noun for kind, noun in _NOUNS.items() if kind in prediction.possible]
    excluded = [noun for kind, noun in _NOUNS.items() if kind not in prediction.possible]
    if not excluded:
        yield "No theorem excludes any kind of long-run behaviour."
    elif len(possible) == 1:
        yield f"From every interior start, learning ends in {possible[0]}."
    else:
        ends, never = in_prose(possible, "or"), in_prose(excluded, "or")
        yield f"From an interior start, learning ends in {ends}; never in {never}."
    yield from _reasons(prediction)
    if bounds := [c.bound for c in prediction.certificates if c.bound is not None and c.players is None]:
        yield f"From an interior start, the long-run mean welfare is at least {max(bounds) + 0.0:.6g}."


def _reasons(prediction: Prediction) -> Iterator[str]:
    """One claim that excludes some kinds, and any gap that no other theorem closes."""
    narrowing = [c for c in prediction.certificates if not c.allows >= _NOUNS.keys()]
    sound = [c for c in narrowing if not c.gap and c.players is None]
    # A claim about each component alone may exclude a torus that several components make together.
    if whole := [c for c in sound if c.allows >= prediction.possible]:
        best = min(whole, key=lambda c: (c.name not in _PLAINEST, c.after_dominance, len(c.allows)))
        yield (
            f"This is about the game that dominance leaves. {best.claim}"
            if best.after_dominance
            else best.claim
        )
    for c in narrowing:
        if c.gap and not any(other.allows <= c.allows for other in sound):
            yield f"This rests on the {c.name} theorem. {c.gap}"


def observed(basins: Basins | None, limit: LimitSet, given: bool) -> Iterator[str]:
    if basins is not None:
        yield from of_many_starts(basins)
    if basins is None or given or (basins.share(Kind.UNDECIDED) == 1 and limit.kind != Kind.UNDECIDED):
        yield _of_one_start(limit, given)
        if limit.kind == Kind.UNDECIDED:
            yield f"The reason: {lowered(limit.evidence)}"


def _of_one_start(limit: LimitSet, given: bool) -> str:
    sentence = lowered(limit.verdict())
    if limit.point is not None and len(name := _named(limit, None)) <= LONGEST_NAME:
        sentence = sentence.replace(_NOUNS[Kind.EQUILIBRIUM], name)
    return f"From {'the given' if given else 'one random'} start, {sentence}"


def of_many_starts(basins: Basins) -> Iterator[str]:
    count = len(basins.labels)
    decided = [place for place, limit in enumerate(basins.limits) if limit.kind != Kind.UNDECIDED]
    ends = [
        (int(basins.counts[place]), _named(basins.limits[place], basins.families[place]))
        for place in decided[:NAMED_LIMITS]
    ]
    if len(decided) > NAMED_LIMITS or any(len(name) > LONGEST_NAME for _, name in ends):
        ends = list(_by_kind(basins))
    if len(ends) == 1 and ends[0][0] == count:
        yield f"All {count:,} random starts end in {ends[0][1]}."
    elif ends:
        shares = [
            f"{starts:,} {'in' if place else 'end in'} {name}" for place, (starts, name) in enumerate(ends)
        ]
        yield f"Of {count:,} random starts, {in_prose(shares, 'and')}."
    if undecided := count - sum(starts for starts, _ in ends):
        why = (
            "A larger budget may settle it."
            if ends
            else f"For one of them, {lowered(basins.limits[-1].evidence)}"
        )
        yield f"For {undecided:,} of {count:,} random starts it is undecided where they end up. {why}"
    if basins.welfare is not None:
        low, high = (f"{value + 0.0:.4g}" for value in basins.welfare)
        welfare = f"is {low}" if low == high else f"swings between {low} and {high}"
        yield f"Averaged over time and over the {'decided ' * bool(undecided)}starts, the welfare {welfare}."


def _named(limit: LimitSet, family: Family | None) -> str:
    name, comma, figures = wording.phrase(limit, family).partition(", ")
    if limit.kind == Kind.EQUILIBRIUM:
        return f"{'a' if family else 'the'} {name}{comma}{figures}"
    return f"{'' if name == 'chaos' else 'a '}{name}{f' ({figures})' if figures else ''}"


def _by_kind(basins: Basins) -> Iterator[tuple[int, str]]:
    for kind, noun in _NOUNS.items():
        if places := [place for place, limit in enumerate(basins.limits) if limit.kind == kind]:
            many = None if kind == Kind.CHAOTIC else wording.NAMES[kind][1]
            if many and any(basins.families[place] for place in places):
                noun, many = f"a family of {many}", f"sets of {many}"
            several = many and len(places) > 1
            yield int(basins.counts[places].sum()), f"one of {len(places):,} {many}" if several else noun
