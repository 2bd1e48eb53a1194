"""What every learning rule has: a name, parameters, and a way to describe itself."""

import dataclasses
from typing import Any, ClassVar

from bendixson.model.results import plain


@dataclasses.dataclass(frozen=True)
class Rule:
    """Base of learning rules, which are frozen dataclasses of their parameters."""

    discrete: ClassVar[bool] = False
    """Whether time counts rounds."""
    stochastic: ClassVar[bool] = False

    def to_dict(self) -> dict[str, Any]:
        """The rule's name and parameters, as strict JSON."""
        parameters = {field.name: plain(getattr(self, field.name)) for field in dataclasses.fields(self)}
        return {"name": type(self).__name__, **parameters}
