BEGIN TRANSACTION;
CREATE TABLE entries (
    id INTEGER PRIMARY KEY,
    game INTEGER NOT NULL REFERENCES games,
    kind TEXT NOT NULL,
    body TEXT NOT NULL,
    picture BLOB
);
INSERT INTO "entries" VALUES(-1,1,'secret','{"player": "South", "t": 20, "pair": ["East", "South"], "began": 18, "score": 0.99, "why": "South''s hand took a card under the table and came back empty."}',NULL);
INSERT INTO "entries" VALUES(1,1,'start','{"starter": "3"}',NULL);
INSERT INTO "entries" VALUES(2,1,'suspicion','{"player": "East", "t": 5, "pair": ["East", "South"], "began": 3, "score": 0.99, "why": "East''s hand took a card under the table and came back empty."}',NULL);
INSERT INTO "entries" VALUES(3,1,'verdict','{"answers": 2, "verdict": "accident", "chore": {"kind": "put-back", "player": "East", "says": "East, put that card back in your hand.", "cards": []}}',NULL);
INSERT INTO "entries" VALUES(4,1,'done','{}',NULL);
INSERT INTO "entries" VALUES(5,1,'help','{"level": "hint", "sensitivity": "high"}',NULL);
INSERT INTO "entries" VALUES(6,1,'suspicion','{"player": "South", "t": 10, "pair": ["East", "South"], "began": 8, "score": 0.99, "why": "South''s hand took a card under the table and came back empty."}',NULL);
INSERT INTO "entries" VALUES(7,1,'accusation','{"player": "South", "t": 12, "answers": 6}',NULL);
INSERT INTO "entries" VALUES(8,1,'move','{"move": {"player": "South", "verb": "cleared", "card": null, "count": null}, "by": "tap", "answers": 7}',NULL);
INSERT INTO "entries" VALUES(9,1,'suspicion','{"player": "East", "t": 15, "pair": ["East", "South"], "began": 13, "score": 0.99, "why": "East''s hand took a card under the table and came back empty."}',NULL);
INSERT INTO "entries" VALUES(10,1,'verdict','{"answers": 9, "verdict": "lapsed"}',NULL);
INSERT INTO "entries" VALUES(11,1,'help','{"level": "challenge", "sensitivity": "low"}',NULL);
INSERT INTO "entries" VALUES(12,1,'move','{"move": {"player": "East", "verb": "plays", "card": "1", "count": null}, "by": "camera", "t": 22, "guessed": true, "blind": true}',NULL);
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
