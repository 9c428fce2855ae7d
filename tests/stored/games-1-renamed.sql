BEGIN TRANSACTION;
CREATE TABLE entries (
    id INTEGER PRIMARY KEY,
    game INTEGER NOT NULL REFERENCES games,
    kind TEXT NOT NULL,
    body TEXT NOT NULL,
    picture BLOB
);
INSERT INTO "entries" VALUES(1,1,'start','{"starter": "3"}',NULL);
INSERT INTO "entries" VALUES(2,1,'move','{"move": {"player": "Bo", "verb": "draws", "card": null, "count": null}, "by": "camera", "t": 1.0, "guessed": false, "blind": false}',X'6A706567');
INSERT INTO "entries" VALUES(3,1,'move','{"move": {"player": "Cas", "verb": "draws", "card": null, "count": null}, "by": "tap", "guessed": false, "blind": false}',NULL);
INSERT INTO "entries" VALUES(4,1,'undo','{"entry": 3, "undone": true}',NULL);
INSERT INTO "entries" VALUES(5,1,'accusation','{"player": "Bo", "t": 2.0}',NULL);
INSERT INTO "entries" VALUES(6,1,'move','{"move": {"player": "Bo", "verb": "caught", "card": null, "count": null}, "by": "tap", "guessed": false, "blind": false, "answers": 5, "chore": {"kind": "pick-up", "player": "Bo", "says": "Bo, pick up the discard pile (1 card) and the card that you tried to lose. You are the guard now: take the tablet.", "cards": ["3"]}, "chore_ids": [{"id": "moths.pick-up-one", "values": {"player": "Bo"}, "text": "Bo, pick up the discard pile (1 card) and the card that you tried to lose."}, {"id": "moths.new-guard", "values": {}, "text": "You are the guard now: take the tablet."}]}',NULL);
INSERT INTO "entries" VALUES(7,1,'done','{}',NULL);
INSERT INTO "entries" VALUES(8,1,'rename','{"old": ["Cas"], "new": ["Kas"]}',NULL);
INSERT INTO "entries" VALUES(9,1,'move','{"move": {"player": "Kas", "verb": "shows", "card": null, "count": 0}, "by": "tap", "guessed": false, "blind": false}',NULL);
INSERT INTO "entries" VALUES(10,1,'confirm','{"confirmed": true}',NULL);
INSERT INTO "entries" VALUES(11,2,'start','{"starter": "3"}',NULL);
INSERT INTO "entries" VALUES(12,2,'move','{"move": {"player": "Bo", "verb": "draws", "card": null, "count": null}, "by": "camera", "t": 1.0, "guessed": false, "blind": false}',X'6A706567');
INSERT INTO "entries" VALUES(13,2,'move','{"move": {"player": "Kas", "verb": "draws", "card": null, "count": null}, "by": "tap", "guessed": false, "blind": false}',NULL);
INSERT INTO "entries" VALUES(14,2,'undo','{"entry": 13, "undone": true}',NULL);
INSERT INTO "entries" VALUES(15,2,'accusation','{"player": "Bo", "t": 2.0}',NULL);
INSERT INTO "entries" VALUES(16,2,'move','{"move": {"player": "Bo", "verb": "caught", "card": null, "count": null}, "by": "tap", "guessed": false, "blind": false, "answers": 15, "chore": {"kind": "pick-up", "player": "Bo", "says": "Bo, pick up the discard pile (1 card) and the card that you tried to lose. You are the guard now: take the tablet.", "cards": ["3"]}, "chore_ids": [{"id": "moths.pick-up-one", "values": {"player": "Bo"}, "text": "Bo, pick up the discard pile (1 card) and the card that you tried to lose."}, {"id": "moths.new-guard", "values": {}, "text": "You are the guard now: take the tablet."}]}',NULL);
INSERT INTO "entries" VALUES(17,2,'done','{}',NULL);
INSERT INTO "entries" VALUES(18,2,'move','{"move": {"player": "Kas", "verb": "shows", "card": null, "count": 0}, "by": "tap", "guessed": false, "blind": false}',NULL);
INSERT INTO "entries" VALUES(19,2,'confirm','{"confirmed": true}',NULL);
CREATE TABLE games (id INTEGER PRIMARY KEY, began TEXT NOT NULL, setup TEXT NOT NULL);
INSERT INTO "games" VALUES(1,'2026-12-30T19:00:00+00:00','version 1
game moths
players Ann Bo Cas
guard Ann
');
INSERT INTO "games" VALUES(2,'2026-12-30T19:10:00+00:00','version 1
game moths
players Ann Bo Kas
guard Ann
');
CREATE INDEX entries_by_game ON entries (game);
COMMIT;
PRAGMA user_version = 1;
