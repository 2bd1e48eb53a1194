from . import games as games
from .formats.files import load as load
from .model.errors import InputError as InputError
from .model.game import Game as Game
from .model.kinds import Kind as Kind
