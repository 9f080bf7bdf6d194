"""The database's layout, as named migrations. A library's format version is how many it has had."""

import sqlite3

from shotseek.engine.errors import ShotseekError

APPLICATION_ID = 0x53484F54  # "SHOT"

# Times are ticks of the video's time base, from its first displayed frame. `end` is exclusive.
# Once released, a migration is never edited: add another.
MIGRATIONS = {
    "first layout": """
        CREATE TABLE videos (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            path BLOB NOT NULL UNIQUE,  -- bytes, since a file's name need not be valid text
            fingerprint TEXT NOT NULL,
            size INTEGER NOT NULL,
            modified INTEGER NOT NULL,  -- nanoseconds
            tick_numerator INTEGER NOT NULL,
            tick_denominator INTEGER NOT NULL,
            origin INTEGER NOT NULL,  -- the first displayed frame's timestamp in the file
            duration INTEGER NOT NULL,
            width INTEGER NOT NULL,
            height INTEGER NOT NULL,
            rate TEXT NOT NULL,  -- a fraction
            timecode TEXT,
            recorded TEXT,  -- the day in the file's tags, as YYYY-MM-DD
            cutting TEXT NOT NULL  -- how its shots were arrived at
        );
        CREATE TABLE shots (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            video_id INTEGER NOT NULL REFERENCES videos ON DELETE CASCADE,
            start INTEGER NOT NULL,
            end INTEGER NOT NULL CHECK (end > start),
            face INTEGER NOT NULL,
            UNIQUE (video_id, start)
        );
        CREATE TABLE keyframes (
            video_id INTEGER NOT NULL REFERENCES videos ON DELETE CASCADE,
            time INTEGER NOT NULL,
            face INTEGER,  -- NULL where none was looked for
            offset INTEGER NOT NULL,  -- of its JPEG, from the start of the video's extent
            size INTEGER NOT NULL,
            PRIMARY KEY (video_id, time)
        ) WITHOUT ROWID;
        CREATE TABLE stores (name TEXT PRIMARY KEY, size INTEGER NOT NULL) WITHOUT ROWID;
        CREATE TABLE extents (
            video_id INTEGER NOT NULL REFERENCES videos ON DELETE CASCADE,
            store TEXT NOT NULL REFERENCES stores ON DELETE CASCADE,
            offset INTEGER NOT NULL,
            size INTEGER NOT NULL,
            checksum INTEGER NOT NULL,  -- CRC-32
            PRIMARY KEY (video_id, store)
        ) WITHOUT ROWID;
        CREATE TABLE vocabularies (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            version INTEGER NOT NULL,  -- of the code that learned it
            files INTEGER NOT NULL,  -- the size of the library that it was learned for
            bytes INTEGER NOT NULL,
            pieces INTEGER NOT NULL,  -- in its sample
            active INTEGER NOT NULL
        );
        CREATE TABLE searches (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE, settings TEXT NOT NULL);
        INSERT INTO searches VALUES (1, NULL, '{}');
        CREATE TABLE marks (
            search_id INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE,
            video_id INTEGER NOT NULL REFERENCES videos ON DELETE CASCADE,
            start INTEGER NOT NULL,
            end INTEGER NOT NULL CHECK (end > start),
            positive INTEGER NOT NULL,
            UNIQUE (search_id, video_id, start, end)
        );
        CREATE TABLE shelved_marks (  -- on content that has left the library, in case it comes back
            search_id INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE,
            fingerprint TEXT NOT NULL,
            start INTEGER NOT NULL,
            end INTEGER NOT NULL,
            positive INTEGER NOT NULL,
            PRIMARY KEY (fingerprint, search_id, start, end) ON CONFLICT REPLACE
        );
        CREATE TABLE labels (
            video_id INTEGER NOT NULL REFERENCES videos ON DELETE CASCADE,
            start INTEGER NOT NULL,
            end INTEGER NOT NULL CHECK (end > start),
            concept TEXT NOT NULL,  -- empty in the row that says the range was looked at
            PRIMARY KEY (video_id, start, end, concept)
        ) WITHOUT ROWID;
        CREATE TABLE shelved_labels (
            fingerprint TEXT NOT NULL,
            start INTEGER NOT NULL,
            end INTEGER NOT NULL,
            concept TEXT NOT NULL,
            PRIMARY KEY (fingerprint, start, end, concept) ON CONFLICT REPLACE
        ) WITHOUT ROWID;
        CREATE TABLE sources (video_id INTEGER PRIMARY KEY REFERENCES videos ON DELETE CASCADE, name TEXT NOT NULL);
        CREATE TABLE transcripts (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            video_id INTEGER NOT NULL REFERENCES videos ON DELETE CASCADE,
            origin INTEGER NOT NULL,
            name BLOB NOT NULL,  -- bytes, since it may be a file's
            preference INTEGER NOT NULL,
            stamp TEXT NOT NULL,
            UNIQUE (video_id, origin, name)
        );
        CREATE TABLE cues (
            id INTEGER PRIMARY KEY,  -- consecutive within a transcript, in order of time
            transcript_id INTEGER NOT NULL REFERENCES transcripts ON DELETE CASCADE,
            start INTEGER NOT NULL,
            end INTEGER NOT NULL CHECK (end > start),
            text TEXT NOT NULL
        );
        CREATE INDEX cues_in_order ON cues (transcript_id, start);
        CREATE VIRTUAL TABLE cue_words USING fts5 (  -- a cue's searchable text, under the cue's id
            words, tokenize = "porter unicode61 remove_diacritics 0 categories 'L* N* M*'"
        );
        CREATE TRIGGER cue_deleted AFTER DELETE ON cues BEGIN
            DELETE FROM cue_words WHERE rowid = old.id;
        END;
        CREATE TABLE detectors (  -- the concept system trained last
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            version INTEGER NOT NULL,  -- of the code that trained it
            report TEXT NOT NULL,  -- JSON
            parameters BLOB NOT NULL  -- NumPy's .npz
        );
        CREATE TABLE detections (
            detector_id INTEGER NOT NULL REFERENCES detectors ON DELETE CASCADE,
            video_id INTEGER NOT NULL REFERENCES videos ON DELETE CASCADE,
            evidence TEXT NOT NULL,  -- a digest of what was scored
            scores BLOB NOT NULL,  -- (keyframes, concepts) little-endian float32
            PRIMARY KEY (video_id, detector_id)
        );
        CREATE TABLE state (revision INTEGER NOT NULL);  -- rises whenever the catalogue changes
        INSERT INTO state VALUES (0);
    """,
    "saved searches": """
        ALTER TABLE searches ADD COLUMN subject TEXT NOT NULL DEFAULT '{}';  -- JSON: its concept and words
        ALTER TABLE searches ADD COLUMN shown INTEGER NOT NULL DEFAULT 0;  -- highest in the one that is open
        UPDATE searches SET name = 'Search 1';
    """,
    "neural models": """
        CREATE TABLE networks (
            id INTEGER PRIMARY KEY,
            kind TEXT NOT NULL,
            name TEXT NOT NULL,
            fingerprint TEXT NOT NULL,  -- of its weights
            dimensions INTEGER NOT NULL,
            reads_words INTEGER NOT NULL,
            chosen INTEGER NOT NULL,  -- it was in use last
            active INTEGER NOT NULL,
            UNIQUE (kind, fingerprint)
        );
        CREATE TABLE embeddings (  -- runs of rows in a network's store
            network_id INTEGER NOT NULL REFERENCES networks,
            fingerprint TEXT NOT NULL,  -- of the video
            offset INTEGER NOT NULL,
            times BLOB NOT NULL,  -- of each row's keyframe, as little-endian int64
            checksum INTEGER NOT NULL,  -- CRC-32
            PRIMARY KEY (network_id, fingerprint, offset)
        ) WITHOUT ROWID;
    """,
    "coding": """
        CREATE TABLE ethogram (
            concept TEXT PRIMARY KEY,
            name TEXT NOT NULL,  -- as the person spells it
            subject TEXT NOT NULL,
            grouping TEXT NOT NULL,
            point INTEGER NOT NULL,
            key TEXT NOT NULL
        ) WITHOUT ROWID;
        CREATE TABLE absences (  -- the concept is not there, except where it is labelled
            video_id INTEGER NOT NULL REFERENCES videos ON DELETE CASCADE,
            start INTEGER NOT NULL,
            end INTEGER NOT NULL CHECK (end > start),
            concept TEXT NOT NULL,  -- empty for every concept: the range is fully coded
            PRIMARY KEY (video_id, start, end, concept)
        ) WITHOUT ROWID;
        CREATE TABLE shelved_absences (
            fingerprint TEXT NOT NULL,
            start INTEGER NOT NULL,
            end INTEGER NOT NULL,
            concept TEXT NOT NULL,
            PRIMARY KEY (fingerprint, start, end, concept) ON CONFLICT REPLACE
        ) WITHOUT ROWID;
    """,
    "imported model": """
        CREATE TABLE imported_model (  -- one row at most
            name TEXT NOT NULL,
            labels TEXT NOT NULL,  -- JSON: what each of its labels is called here
            contents BLOB NOT NULL  -- its file
        );
    """,
    "boxes and guests": """
        ALTER TABLE videos ADD COLUMN guest INTEGER NOT NULL DEFAULT 0;  -- an example from outside, and not footage
        ALTER TABLE marks RENAME TO old_marks;
        CREATE TABLE marks (
            search_id INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE,
            video_id INTEGER NOT NULL REFERENCES videos ON DELETE CASCADE,
            start INTEGER NOT NULL,
            end INTEGER NOT NULL CHECK (end > start),
            positive INTEGER NOT NULL,
            box TEXT NOT NULL DEFAULT '[]',  -- JSON: left, top, right and bottom, as shares of the picture
            UNIQUE (search_id, video_id, start, end, box)
        );
        INSERT INTO marks SELECT *, '[]' FROM old_marks ORDER BY rowid;
        DROP TABLE old_marks;
        ALTER TABLE shelved_marks RENAME TO old_marks;
        CREATE TABLE shelved_marks (
            search_id INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE,
            fingerprint TEXT NOT NULL,
            start INTEGER NOT NULL,
            end INTEGER NOT NULL,
            positive INTEGER NOT NULL,
            box TEXT NOT NULL DEFAULT '[]',
            PRIMARY KEY (fingerprint, search_id, start, end, box) ON CONFLICT REPLACE
        );
        INSERT INTO shelved_marks SELECT *, '[]' FROM old_marks ORDER BY rowid;
        DROP TABLE old_marks;
    """,
    "bins and ratings": """
        CREATE TABLE bins (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
        CREATE TABLE clips (
            id INTEGER PRIMARY KEY,
            bin_id INTEGER NOT NULL REFERENCES bins ON DELETE CASCADE,
            place INTEGER NOT NULL,
            note TEXT NOT NULL,
            video_id INTEGER NOT NULL REFERENCES videos ON DELETE CASCADE,
            start INTEGER NOT NULL,
            end INTEGER NOT NULL CHECK (end > start)
        );
        CREATE INDEX clips_by_video ON clips (video_id);
        CREATE TABLE shelved_clips (
            id INTEGER PRIMARY KEY ON CONFLICT REPLACE,
            bin_id INTEGER NOT NULL REFERENCES bins ON DELETE CASCADE,
            place INTEGER NOT NULL,
            note TEXT NOT NULL,
            fingerprint TEXT NOT NULL,
            start INTEGER NOT NULL,
            end INTEGER NOT NULL
        );
        CREATE TABLE ratings (
            video_id INTEGER NOT NULL REFERENCES videos ON DELETE CASCADE,
            start INTEGER NOT NULL,
            end INTEGER NOT NULL CHECK (end > start),
            stars INTEGER NOT NULL,
            PRIMARY KEY (video_id, start, end)
        ) WITHOUT ROWID;
        CREATE TABLE shelved_ratings (
            fingerprint TEXT NOT NULL,
            start INTEGER NOT NULL,
            end INTEGER NOT NULL,
            stars INTEGER NOT NULL,
            PRIMARY KEY (fingerprint, start, end) ON CONFLICT REPLACE
        ) WITHOUT ROWID;
        ALTER TABLE searches ADD COLUMN named INTEGER NOT NULL DEFAULT 1;  -- by a person, and not after what it seeks
        UPDATE searches SET named = 0 WHERE name GLOB 'Search [0-9]*' AND substr(name, 8) NOT GLOB '*[^0-9]*';
    """,
    "the archive": """
        CREATE TABLE file_facts (  -- a video from an earlier release has none until its file is in reach
            video_id INTEGER PRIMARY KEY REFERENCES videos ON DELETE CASCADE,
            recorded TEXT NOT NULL,
            camera TEXT NOT NULL,
            codec TEXT NOT NULL,
            reel TEXT NOT NULL,
            stored_width INTEGER NOT NULL,
            stored_height INTEGER NOT NULL,
            pixel_aspect TEXT NOT NULL,  -- a fraction
            rotation INTEGER NOT NULL,
            mirrored INTEGER NOT NULL,
            field_order TEXT NOT NULL,
            sound TEXT NOT NULL  -- JSON: each track's codec, channels and sample rate
        );
        CREATE TABLE descriptions (  -- a video's row in an imported catalogue
            video_id INTEGER PRIMARY KEY REFERENCES videos ON DELETE CASCADE,
            cells TEXT NOT NULL  -- JSON: the text under each heading, in the table's order
        );
        CREATE TABLE shelved_descriptions (fingerprint TEXT PRIMARY KEY ON CONFLICT REPLACE, cells TEXT NOT NULL);
        CREATE TABLE watched_folders (path BLOB PRIMARY KEY, whole_files INTEGER NOT NULL, sensitivity REAL);
        CREATE TABLE declined_files (  -- skipped, passed over or removed: watching leaves them until they change
            path BLOB PRIMARY KEY ON CONFLICT REPLACE,
            size INTEGER NOT NULL,
            modified INTEGER NOT NULL,
            removed INTEGER NOT NULL  -- by a person, so it stays out even if it changes
        ) WITHOUT ROWID;
    """,
    "compaction": """
        ALTER TABLE stores ADD COLUMN generation INTEGER NOT NULL DEFAULT 0;  -- ends its file's name, unless it is 0
    """,
}


def needs_migration(connection: sqlite3.Connection) -> bool:
    version = version_of(connection)
    owner = connection.execute("PRAGMA application_id").fetchone()[0]
    if owner != APPLICATION_ID and connection.execute("SELECT 1 FROM sqlite_schema").fetchone():
        raise ShotseekError("its database was not made by Shotseek")
    if version > len(MIGRATIONS):
        raise ShotseekError(
            f"it was saved by a newer Shotseek (format {version}; this one reads up to {len(MIGRATIONS)}). "
            "Upgrade Shotseek to open it"
        )
    return version < len(MIGRATIONS)


def migrate(connection: sqlite3.Connection) -> None:
    """Call inside a transaction, so that a library is never left between two formats."""
    for script in list(MIGRATIONS.values())[version_of(connection) :]:
        statement = ""
        for line in script.splitlines(keepends=True):  # executescript would commit
            statement += line
            if sqlite3.complete_statement(statement):
                connection.execute(statement)
                statement = ""
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def version_of(connection: sqlite3.Connection) -> int:
    return connection.execute("PRAGMA user_version").fetchone()[0]
