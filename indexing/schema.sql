-- Format 3, with schema_3.sql. The version stands in PRAGMA user_version; packing.py describes the blobs.

CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL  -- JSON
);

-- Text embeddings of the user's own places and objects.
CREATE TABLE prototypes (
    key TEXT PRIMARY KEY,
    vector BLOB NOT NULL
);

-- The words that the objects blobs refer to by number.
CREATE TABLE labels (
    id INTEGER PRIMARY KEY,
    label TEXT NOT NULL,
    synset TEXT NOT NULL,  -- empty if there is none
    source TEXT NOT NULL,
    UNIQUE (label, synset, source)
);

CREATE TABLE scenes (
    path BLOB UNIQUE NOT NULL,  -- absolute, in the file system's own bytes
    stamp TEXT NOT NULL,  -- JSON: [path, size, modification time] of the file and its side files
    recipe TEXT NOT NULL,  -- digest of the settings that made this record
    given TEXT,  -- the class that the user gave it
    named TEXT,  -- the place that its file name mentions
    triangles INTEGER NOT NULL,
    cameras BLOB NOT NULL,
    embeddings BLOB NOT NULL,
    objects BLOB NOT NULL,
    relations BLOB NOT NULL,
    fingerprint TEXT,  -- digests of the file's content and of its side files'; equal for copies
    up TEXT,  -- the axis that the user gave
    mount BLOB,  -- where its drive was attached
    corrected TEXT  -- a class that the user gave this one scene, which outlasts `given`
);
