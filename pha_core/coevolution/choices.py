"""The methods and their defaults, light enough for `pha --help`."""

from typing import Literal

Method = Literal["mi", "dca", "gremlin", "esm", "combined"]

METHOD_NAMES: dict[Method, str] = {
    "combined": "Combined",
    "esm": "ESM-2",
    "gremlin": "GREMLIN",
    "dca": "DCA",
    "mi": "Mutual information",
}
METHOD_HELP = (
    "combined is a probability from both kinds of evidence, and works at any depth. esm reads the "
    "language model's attention. gremlin (a Potts model) and dca (the inverse covariance) find "
    "direct coevolution, and need a deep alignment. mi (mutual information) also finds indirect "
    "links."
)
PROBABILITIES: tuple[Method, ...] = ("esm", "combined")
MODEL_ROWS = 8
MODEL_ROWS_HELP = "Rows that ESM-2 reads, the reference first; their maps are averaged."
SEPARATION = 6
SEPARATION_HELP = "Pairs closer than this along the chain are left out: neighbours always touch."
CONTACT_ANGSTROMS = 8.0
