"""What all results share: immutability, a readable form, and strict JSON."""

import dataclasses
import enum
import html
import math
import os
from collections.abc import Mapping, Set
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from bendixson.model.arrays import frozen

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class ReadOnly(dict[Any, Any]):
    """A dictionary that refuses changes. Unlike a mapping proxy, it can be pickled."""

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("A result cannot be changed. Copy this part of it with dict().")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return ReadOnly, (dict(self),)


def _sealed(value: Any) -> Any:
    if isinstance(value, dict):
        return ReadOnly({key: _sealed(item) for key, item in value.items()})
    if type(value) is tuple and value and isinstance(value[0], np.ndarray):
        return tuple(map(_sealed, value))
    return frozen(value) if isinstance(value, np.ndarray) else value


class Result:
    """Base of results, which are `@dataclass(frozen=True, repr=False, eq=False)`.

    A subclass writes `summary`. Fields declared with `field(repr=False)` stay out of `to_dict`.
    """

    def __post_init__(self) -> None:
        vars(self).update({name: _sealed(value) for name, value in vars(self).items()})

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        Result.__post_init__(self)

    def summary(self) -> str:
        """The result in plain sentences."""
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        """The fields by name, as strict JSON."""
        fields = dataclasses.fields(self)  # type: ignore[arg-type]
        return {field.name: plain(getattr(self, field.name)) for field in fields if field.repr}

    def plot(self, ax: "Axes | None" = None, *, view: str | None = None, **options: Any) -> "Axes":
        """Draw on these Matplotlib axes, or on new ones, and return them. `view` picks the picture."""
        from bendixson.report.plots.views import plot

        return plot(self, ax, view, options)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the whole result to a file whose name ends in .npz, for `load_result`."""
        from bendixson.ensembles.archives import save

        save(self, path)

    def __repr__(self) -> str:
        return self.summary()

    def _repr_html_(self) -> str:
        return f'<pre style="white-space: pre-wrap">{html.escape(self.summary())}</pre>'


def plain(value: Any) -> Any:
    """`value` in JSON's own types. A number that is not finite becomes None."""
    match value:
        case enum.Enum():
            return value.value
        case np.ndarray() if value.dtype.kind in "biuf" and np.isfinite(value).all():
            return value.tolist()
        case np.ndarray() | np.generic():
            return plain(value.tolist())
        case float():
            return value if math.isfinite(value) else None
        case None | str() | int():
            return value
        case complex():
            return [plain(value.real), plain(value.imag)]
        case Fraction():
            return str(value)
        case _ if hasattr(value, "to_dict"):
            return value.to_dict()
        case Mapping():
            return {str(key): plain(item) for key, item in value.items()}
        case Set():
            return sorted(plain(item) for item in value)
        case list() | tuple() | range():
            return [plain(item) for item in value]
    return str(value)
