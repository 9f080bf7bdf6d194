"""Results as rows with named columns."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Any

from shotseek.engine.errors import ShotseekError


class Table(list[dict[str, Any]]):
    """A list of rows, each a dictionary by column."""

    def __init__(self, columns: Sequence[str], rows: Iterable[Sequence[Any]] = ()) -> None:
        super().__init__(dict(zip(columns, row, strict=True)) for row in rows)
        self.columns = list(columns)

    def to_pandas(self) -> Any:
        """A DataFrame, which has its columns even where there are no rows."""
        try:
            pandas = import_module("pandas")
        except ImportError:
            raise ShotseekError("This needs pandas: run `pip install pandas`.") from None
        return pandas.DataFrame(self, columns=self.columns)


def rounded(row: dict[str, Any]) -> dict[str, Any]:
    """For a file or a pipe: to the microsecond, without the crumbs of arithmetic."""
    return {column: round(value, 6) + 0.0 if isinstance(value, float) else value for column, value in row.items()}
