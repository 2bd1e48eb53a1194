import inspect
from dataclasses import dataclass
from typing import Any

import bendixson as bx


@dataclass(frozen=True)
class _Listing:
    entries: dict[str, dict[str, Any]]

    def to_dict(self) -> dict[str, Any]:
        return self.entries

    def summary(self) -> str:
        from bendixson.cli.source import option_of

        width, lines = max(map(len, self.entries)), []
        for name, entry in self.entries.items():
            lines.append(f"{name:{width}}  {entry['description']}")
            settings = (
                f"{option_of(key)} {'MATRIX' if value is None else value}"
                for key, value in entry["parameters"].items()
            )
            if entry["parameters"]:
                lines.append(f"{'':{width}}    {' '.join(settings)}")
        return "\n".join(lines)


def games() -> _Listing:
    """List the built-in games, with their parameters and defaults."""
    return _Listing(
        {
            name: {
                "description": str(inspect.getdoc(build)).partition("\n")[0],
                "parameters": {key: p.default for key, p in inspect.signature(build).parameters.items()},
            }
            for name, build in sorted(bx.games.CATALOGUE.items())
        }
    )
