"""One game at the table: its commands, its log and its history."""
