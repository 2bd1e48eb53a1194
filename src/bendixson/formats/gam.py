"""GameTracer's .gam: players, action counts, then one player's payoffs at a time, first action fastest."""

import math
from pathlib import Path

from bendixson.formats.normal import checked_shape, tensors_of
from bendixson.formats.text import check_count, numbers, read_text, written
from bendixson.model.errors import InputError, whole
from bendixson.model.game import Game


def read(path: Path) -> Game:
    values = numbers(read_text(path))
    if not len(values):
        raise InputError("The file is empty. It must begin with the number of players.")
    players = whole(values[0].item(), "The number of players")
    counts, payoffs = values[1 : 1 + players], values[1 + players :]
    if len(counts) < players:
        raise InputError(f"The file ends after the action counts of {len(counts)} of {players:.6g} players.")
    shape = checked_shape(counts.tolist())
    check_count("payoff", players * math.prod(shape), len(payoffs))
    return Game.normal_form(*(tensor.T for tensor in payoffs.reshape(players, *shape[::-1])))


def write(game: Game, path: Path) -> None:
    payoffs = "\n".join(written(tensor.T.reshape(-1, len(tensor))) for tensor in tensors_of(game))
    path.write_text(f"{game.count}\n{' '.join(map(str, game.shape))}\n\n{payoffs}", encoding="utf-8")
