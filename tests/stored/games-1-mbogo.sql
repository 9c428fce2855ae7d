-- A log of version 1, as it was written. Later releases must open it.
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE entries (
    id INTEGER PRIMARY KEY,
    game INTEGER NOT NULL REFERENCES games,
    kind TEXT NOT NULL,
    body TEXT NOT NULL,
    picture BLOB
);
INSERT INTO "entries" VALUES(1,1,'start','{"starter": "?"}',NULL);
INSERT INTO "entries" VALUES(2,1,'move','{"move": {"player": "Zo\u00eb", "verb": "draws", "card": null, "count": null}, "by": "camera", "t": 2, "guessed": false}',NULL);
INSERT INTO "entries" VALUES(3,1,'move','{"move": {"player": "Zo\u00eb", "verb": "herds", "card": "lion", "count": 3}, "by": "camera", "t": 4, "guessed": false}',NULL);
INSERT INTO "entries" VALUES(4,1,'correct','{"step": 3, "move": {"player": "Zo\u00eb", "verb": "herds", "card": "lion", "count": 4}, "guessed": false}',NULL);
INSERT INTO "entries" VALUES(5,1,'move','{"move": {"player": "Zo\u00eb", "verb": "discards", "card": "trap", "count": null}, "by": "tap"}',NULL);
INSERT INTO "entries" VALUES(6,1,'lost','{"player": "Bo", "t": 7, "began": 5, "why": "A card has left the table near Bo. Look on the floor, and put it back."}',NULL);
INSERT INTO "entries" VALUES(7,1,'call-off','{"called_off": true}',NULL);
INSERT INTO "entries" VALUES(8,1,'call-off','{"called_off": false}',NULL);
INSERT INTO "entries" VALUES(9,1,'move','{"move": {"player": "Bo", "verb": "takes", "card": "trap", "count": null}, "by": "tap"}',NULL);
INSERT INTO "entries" VALUES(10,1,'move','{"move": {"player": "Bo", "verb": "mbogo reset", "card": null, "count": null}, "by": "tap"}',NULL);
INSERT INTO "entries" VALUES(11,1,'tick','{"step": 10, "players": ["Bo"]}',NULL);
INSERT INTO "entries" VALUES(12,1,'pause','{"paused": true}',NULL);
CREATE TABLE games (id INTEGER PRIMARY KEY, began TEXT NOT NULL, setup TEXT NOT NULL);
INSERT INTO "games" VALUES(1,'2026-12-25T12:37:51+00:00','version 1
game mbogo
players Zoë Bo "Aunt May"
house retire_mbogo on
');
CREATE INDEX entries_by_game ON entries (game);
COMMIT;
