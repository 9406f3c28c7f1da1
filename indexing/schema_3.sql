-- What format 3 added to schema.sql, for large libraries.

-- An update reads these columns of every scene, and would otherwise pass through all the blobs.
CREATE INDEX origins ON scenes (path, stamp, recipe, fingerprint, up, mount);

-- Which scenes have changed, so that a large library's catalogue need not be made again each time.
CREATE TABLE changes (
    id INTEGER PRIMARY KEY,
    scene INTEGER,  -- its rowid
    mark INTEGER NOT NULL DEFAULT (random())  -- tells this history from that of a restored copy
);
INSERT INTO changes (scene) VALUES (NULL);

CREATE TRIGGER added AFTER INSERT ON scenes
BEGIN INSERT INTO changes (scene) VALUES (new.rowid); END;

CREATE TRIGGER changed AFTER UPDATE ON scenes
BEGIN INSERT INTO changes (scene) VALUES (new.rowid); END;

CREATE TRIGGER removed AFTER DELETE ON scenes
BEGIN INSERT INTO changes (scene) VALUES (old.rowid); END;
