"""Libraries as earlier formats would have held them."""

import sqlite3
from contextlib import closing

from shotseek.engine.library.schema import APPLICATION_ID, MIGRATIONS


def as_format(library, version):
    """Closes the library, and keeps the tables and columns that the format has."""
    library.close()
    file = library.folder / "library.sqlite"
    newer = file.rename(library.folder.parent / "newer.sqlite")
    with closing(sqlite3.connect(file, isolation_level=None)) as connection:
        connection.executescript("".join(list(MIGRATIONS.values())[:version]))
        connection.execute("ATTACH ? AS newer", (str(newer),))
        for (table,) in connection.execute("SELECT name FROM main.sqlite_schema WHERE type = 'table'").fetchall():
            columns = ", ".join(f'"{row[1]}"' for row in connection.execute(f"PRAGMA main.table_info({table})"))
            connection.execute(f"DELETE FROM main.{table}")
            connection.execute(f"INSERT INTO main.{table} SELECT {columns} FROM newer.{table}")
        connection.executescript(f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {version}")
