// What the page knows of each game. A game's folder can have a page.js with any of these parts:
//
//   dealing(state), playing(state), ending(state)   the middle of the table, instead of the usual one
//   progress(state)            above the piles, instead of the direction of play
//   checklistButtons(state)    beside Done, under a checklist
//   seat(state, player)        on a seat; it is drawn again when seatData(state) changes
//   seatNotes(state, player)   in the sheet that a tap on a seat opens
//   leaveQuestion              the key of the text that asks whether a player leaves
//   onlyCard(move, legal)      the card of a tapped move, if there is no need to ask
//   cardsFor(state, move)      the cards that a tapped move can name, if not all
//   pictures                   for each of its verbs, the name of an icon
//   asksFirst                  the verbs that take a second tap
//   owners(state, move)        whose cards a tapped move can touch; ownerName(player) labels each
//   notTapped                  the verbs that the list of moves to enter leaves out
//   glance                     on its tile in the set-up: `cards`, the signs `between` them, and if they are `dark`
//   result(state)              beside the winner in the recap, before the rematch
//   beforeRematch(state)       a question to ask first, if there is one
//   story(told)                a panel in the recap

import described from "/games.js";
import { t } from "./i18n.js";

export const GAMES = described;

let parts = {};

// They are handed in, because they import the rest of the page.
export const useParts = (found) => (parts = found);

export const partOf = (game) => parts[game] ?? {};
export const rulesIn = (state) => GAMES[state.table.game];
export const partIn = (state) => partOf(state.table.game);

export const canSay = (state, verb) => rulesIn(state).tablePhrases.some((it) => it.includes(verb));

export const hasDeck = (game) => GAMES[game].cards.length > 0;
export const hasPiles = (game) => GAMES[game].zones.includes("piles");
export const gamesWithDecks = Object.keys(GAMES).filter(hasDeck);

export const gameTitle = (game) => t(`game.${game}`, {}, GAMES[game].title);
