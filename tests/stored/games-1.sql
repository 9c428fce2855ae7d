BEGIN TRANSACTION;
CREATE TABLE entries (
    id INTEGER PRIMARY KEY,
    game INTEGER NOT NULL REFERENCES games,
    kind TEXT NOT NULL,
    body TEXT NOT NULL,
    picture BLOB
);
INSERT INTO "entries" VALUES(1,1,'start','{"starter": "3"}',NULL);
INSERT INTO "entries" VALUES(2,1,'move','{"move": {"player": "East", "verb": "plays", "card": "6", "count": null}, "by": "camera", "t": 1, "guessed": false}',NULL);
INSERT INTO "entries" VALUES(3,1,'correct','{"step": 2, "move": {"player": "East", "verb": "plays", "card": "9", "count": null}}',NULL);
INSERT INTO "entries" VALUES(4,1,'move','{"move": {"player": "South", "verb": "plays", "card": "1", "count": null}, "by": "camera", "t": 3, "guessed": false}',NULL);
INSERT INTO "entries" VALUES(5,1,'remove','{"step": 4, "chore": {"kind": "take-back", "player": "South", "says": "South, take the 1 back.", "cards": ["3", "9", "1"]}}',NULL);
INSERT INTO "entries" VALUES(6,1,'done','{}',NULL);
INSERT INTO "entries" VALUES(7,1,'move','{"move": {"player": "North", "verb": "draws", "card": null, "count": null}, "by": "camera", "t": 5, "guessed": false}',NULL);
INSERT INTO "entries" VALUES(8,1,'move','{"move": {"player": "South", "verb": "draws", "card": null, "count": null}, "by": "tap", "before": 7}',NULL);
INSERT INTO "entries" VALUES(9,1,'suspicion','{"player": "East", "t": 6, "score": 0.65, "why": "East''s hand took a card past the edge of the table and came back empty."}',X'6A706567');
INSERT INTO "entries" VALUES(10,1,'verdict','{"answers": 9, "verdict": "innocent"}',NULL);
INSERT INTO "entries" VALUES(11,1,'suspicion','{"player": "South", "t": 8, "score": 0.65, "why": "South''s hand took a card past the edge of the table and came back empty."}',NULL);
INSERT INTO "entries" VALUES(12,1,'move','{"move": {"player": "South", "verb": "caught", "card": null, "count": null}, "by": "tap", "answers": 11, "chore": {"kind": "pick-up", "player": "South", "says": "South, pick up the discard pile and the card that you tried to lose. You are the guard now: take the tablet.", "cards": ["3", "9"]}}',NULL);
INSERT INTO "entries" VALUES(13,1,'move','{"move": {"player": "East", "verb": "shows", "card": null, "count": 0}, "by": "tap"}',NULL);
INSERT INTO "entries" VALUES(14,1,'confirm','{"confirmed": true}',NULL);
CREATE TABLE games (id INTEGER PRIMARY KEY, began TEXT NOT NULL, setup TEXT NOT NULL);
INSERT INTO "games" VALUES(1,'2026-01-01T19:00:00+00:00','version 1
game moths
players North East South
guard North
house deal 8
starter 3
');
CREATE INDEX entries_by_game ON entries (game);
COMMIT;
PRAGMA user_version = 1;
