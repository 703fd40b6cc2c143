"""Results as data frames. pandas is imported only when one is asked for."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    import pandas as pd

Names = Sequence[Any] | np.ndarray


def table(index_name: str, index: Names, /, **columns: Any) -> "pd.DataFrame":
    """A frame that owns its data, so that editing it cannot reach a shared result."""
    import pandas as pd

    return pd.DataFrame(columns, pd.Index(list(index), name=index_name), copy=True)


def matrix(values: np.ndarray, index_name: str, index: Names, columns: Names) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(values, pd.Index(list(index), name=index_name), list(columns), copy=True)


def counting(count: int) -> range:
    """Residues, columns and nodes in a frame count from 1, as they do in PHA's files."""
    return range(1, count + 1)
