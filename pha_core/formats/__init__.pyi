# The public names. Editors and type checkers read this file, and so does __init__.py.

from .reading import make_sequences as make_sequences
from .reading import parse_alignment as parse_alignment
from .reading import parse_input as parse_input
from .reading import parse_sequences as parse_sequences
from .reading import read_alignment as read_alignment
from .reading import read_sequences as read_sequences
from .writing import format_alignment as format_alignment
from .writing import format_sequences as format_sequences
from .writing import write_alignment as write_alignment
