"""Reading large files."""

import tempfile
from pathlib import Path

import networkx as nx
import numpy as np
from harness import Row, seconds
from quantecon.game_theory import GAMReader

import bendixson as bx


def rows():
    random = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "game.gam")
        bx.Game.normal_form(*random.standard_normal((3, 70, 70, 70))).save(path)
        ours, theirs = seconds(lambda: bx.load(path)), seconds(lambda: GAMReader.from_file(str(path)))
        yield Row("read a .gam file of a million payoffs", ours, "QuantEcon", theirs)

        path = Path(folder, "contacts.edgelist")
        np.savetxt(path, random.integers(1, [100_000, 100_000, 10], (500_000, 3)), fmt="%d")

        def with_networkx():
            graph = nx.read_weighted_edgelist(path, create_using=nx.DiGraph, nodetype=int)
            return nx.to_scipy_sparse_array(graph)

        ours, theirs = seconds(lambda: bx.Game.social(path, np.eye(2))), seconds(with_networkx, 1)
        yield Row("read an edge list of 500,000 weighted pairs", ours, "NetworkX", theirs)
