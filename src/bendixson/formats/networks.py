"""Network files for social games, and tables of cell types."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from bendixson.formats import grid_table, pairs
from bendixson.formats.notation import is_number, value
from bendixson.formats.rows import SAMPLE_ROWS, TABLE_SUFFIXES, Table, read_table, simplified
from bendixson.formats.text import parsing, read_text, reading
from bendixson.model.building import as_integers
from bendixson.model.contacts import Contacts, from_matrix, from_networkx
from bendixson.model.errors import InputError, quoted

_WITH_ATTRIBUTES = re.compile(rb"^[^\s#]+ \S+ \{.*\}\r?$", re.MULTILINE)
"""A line of NetworkX's own edge list, such as: a b {'weight': 2}"""
_CELL_HEADINGS = {"cell", "cellid", "node", "id", "name", "player", "neuron"}
_TYPE_HEADINGS = {"type", "celltype", "class", "kind"}


def read_network(path: str | os.PathLike[str], weight: str | bool | None, directed: bool | None) -> Contacts:
    with reading(path) as file:
        suffix = file.suffix.lower()
        if suffix in (".graphml", ".xml"):
            graph = _graphml(file)
        elif suffix == ".gml":
            graph = _gml(file)
        elif _has_attributes(file):
            graph = _edge_list(file)
        else:
            table = read_table(file)
            if _is_labelled_matrix(table) or _is_bare_matrix(table):
                return _matrix(table, weight, directed)
            return pairs.read(table, suffix in TABLE_SUFFIXES, weight, directed)
        key = _attribute(graph) if weight is None else weight
        return from_networkx(graph, key, directed, _names(graph, suffix == ".gml"))


def _is_labelled_matrix(table: Table) -> bool:
    """Whether the cells that head the columns also stand at one end of the rows."""
    top, *below = ([cell.casefold() for cell in cells] for _, cells in table.head)
    for side in (0, -1):
        labels = {cells[side] for cells in below}
        has_corner = not is_number(top[side]) and (len(below) > 2 or not top[side])
        if has_corner and 0 < len(labels) == len(below) and labels < set(top):
            return True
    return False


def _is_bare_matrix(table: Table) -> bool:
    """Whether the numbers make a square that is too wide for pairs, or has zeros down its diagonal."""
    rows = [cells for _, cells in table.head]
    width, has_header = len(rows[0]), not any(map(is_number, rows[0]))
    if len(rows) != min(width + has_header, SAMPLE_ROWS) or (has_header and pairs.named_ends(rows[0])):
        return False
    if not all(len(cells) == width and all(map(is_number, cells)) for cells in rows[has_header:]):
        return False
    return width > 3 or (
        width == 3 and all(value(cells[i], ".") == 0 for i, cells in enumerate(rows[has_header:]))
    )


def _matrix(table: Table, weight: str | bool | None, directed: bool | None) -> Contacts:
    weights, labels = grid_table.square(
        grid_table.without_remarks(list(table.rows())), grid_table.SINGLE, None
    )
    notes = (*table.notes, "The graph is a matrix whose rows meet its columns.")
    return replace(
        from_matrix(weights[..., 0], labels and as_integers(labels), weight, directed), notes=notes
    )


def _has_attributes(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(_WITH_ATTRIBUTES.search(file.read(4096)))


def _edge_list(path: Path) -> Any:
    import networkx

    with parsing("an edge list"):
        return networkx.parse_edgelist(read_text(path).splitlines(), create_using=networkx.MultiDiGraph)


def _graphml(path: Path) -> Any:
    import networkx

    with parsing("GraphML"):
        graph = networkx.read_graphml(path)
    for key, items in (("node_default", graph.nodes(data=True)), ("edge_default", graph.edges(data=True))):
        for *_, data in items if graph.graph.get(key) else ():
            data.update({**graph.graph[key], **data})
    return graph


def _gml(path: Path) -> Any:
    import networkx

    text = read_text(path)
    if not re.search(r"\bmultigraph\s+1", text):  # Without this, NetworkX refuses a repeated pair.
        text = re.sub(r"\bgraph\s*\[", r"\g<0> multigraph 1 ", text, count=1)
    with parsing("GML"):
        return networkx.parse_gml(text, label=None)


def _names(graph: Any, by_label: bool) -> Any:
    """In GML, cells are named by their labels if all have their own, and else by their ids."""
    labels = [str(label) for _, label in graph.nodes(data="label") if label is not None]
    return as_integers(labels if by_label and len(set(labels)) == len(graph) else list(map(str, graph)))


def _attribute(graph: Any) -> str | None:
    """The attribute that holds the weights: weight in any case, or else GML's customary value."""
    keys = {str(key).lower(): key for *_, data in graph.edges(data=True) for key in data}
    return keys.get("weight", keys.get("value"))


def read_types(path: str | os.PathLike[str]) -> dict[str, str]:
    """Each cell's type, from the columns headed cell and type, or else from the first two."""
    with reading(path) as file:
        table = read_table(file)
        headings = list(map(simplified, table.head[0][1]))
        cell = next((j for j, heading in enumerate(headings) if heading in _CELL_HEADINGS), 0)
        kind = next((j for j, heading in enumerate(headings) if heading in _TYPE_HEADINGS), cell + 1)
        types: dict[str, str] = {}
        for line, cells in table.rows():  # A header is harmless: it gives a type to a cell that is not there.
            if len(cells) <= max(cell, kind) or not cells[kind]:
                raise InputError(f"line {line} needs a cell and its type.")
            if types.setdefault(cells[cell], cells[kind]) != cells[kind]:
                raise InputError(f"line {line} gives cell {quoted(cells[cell])} a second type. Keep one.")
        return types
