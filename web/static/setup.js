// Setting up a table: who plays, the house rules, and where things are in the picture.

import { playLive, send } from "./api.js";
import { button, byId, el, toast } from "./dom.js";
import { pin } from "./panels.js";

const MOST_PLAYERS = 5;
const CORNERS = 4;
const RIM = 6;
const picture = el("img", { alt: "The table, live" });
playLive(picture);

const field = (label, input) => el("label", {}, el("span", {}, label), input);

function placesOf(table) {
  if (!table) return [];
  const { size, table: corners, rim, discard, draw, seats } = table.camera;
  const points = [...(rim ?? corners), discard, draw, ...table.players.map((name) => seats[name])];
  return points.map(([x, y]) => [x / size[0], y / size[1]]);
}

function houseInputs({ options, table }) {
  return Object.entries(options).map(([name, option]) => {
    const value = table?.house[name] ?? option.default;
    const input = el("input", typeof value === "boolean" ? { type: "checkbox", checked: value } : { value });
    return { name, input, row: field(option.says, input) };
  });
}

// `latest` gives the newest state, and `leave` goes back to the game.
export function showSetup(latest, leave) {
  const { table } = latest();
  const names = Array.from({ length: MOST_PLAYERS }, (_, seat) =>
    el("input", { value: table?.players[seat] ?? "", maxLength: 40, oninput: refresh }),
  );
  const guard = el("input", { value: table?.guard ?? "", maxLength: 40 });
  const house = houseInputs(latest());
  const places = placesOf(table);
  const round = el("input", { type: "checkbox", checked: Boolean(table?.camera.rim) });
  let edge = table?.camera.rim?.length ?? CORNERS;
  const [prompt, pins] = [el("h2", { id: "prompt" }), el("div")];
  const save = button(table ? "Save" : "Save and deal", finish, "primary big");

  const players = () => names.map((input) => input.value.trim().replace(/\s+/g, " ")).filter(Boolean);
  const wanted = () => [...Array.from({ length: edge }, (_, index) => index + 1), "Discard", "Draw", ...players()];

  round.onchange = () => {
    edge = round.checked ? RIM : CORNERS;
    places.length = 0;
    refresh();
  };

  function nextStep() {
    if (places.length < edge && round.checked) return `Tap point ${places.length + 1} of ${edge}, spread around the rim`;
    if (places.length < edge) return `Tap corner ${places.length + 1} of the table's 4`;
    if (places.length < edge + 2) return `Tap where the ${wanted()[places.length].toLowerCase()} pile lies`;
    if (places.length < wanted().length) return `Tap the table's edge where ${wanted()[places.length]} sits`;
    return players().length < 3 ? "Type at least three names" : "The table is ready";
  }

  function refresh() {
    prompt.textContent = nextStep();
    pins.replaceChildren(...places.slice(0, wanted().length).map((at, index) => pin(wanted()[index], at, [1, 1])));
    guard.placeholder = players()[0] ?? "";
    save.disabled = players().length < 3 || places.length < wanted().length;
  }

  picture.onclick = ({ offsetX, offsetY }) => {
    if (places.length < wanted().length) places.push([offsetX / picture.width, offsetY / picture.height]);
    refresh();
  };

  async function finish() {
    const size = latest().camera.size ?? table?.camera.size;
    if (!size) return toast("There is no picture from the camera yet.");
    const points = places.map(([x, y]) => [Math.round(x * size[0]), Math.round(y * size[1])]);
    const seats = Object.fromEntries(players().map((name, seat) => [name, points[edge + 2 + seat]]));
    const rules = house.map(({ name, input }) => [name, input.type === "checkbox" ? input.checked : input.value]);
    const camera = { size, [round.checked ? "rim" : "table"]: points.slice(0, edge), discard: points[edge], draw: points[edge + 1], seats };
    const who = { players: players(), guard: guard.value.trim() || players()[0] };
    if (await send("table", { ...who, house: Object.fromEntries(rules), camera })) leave();
  }

  const forget = (taps) => () => {
    places.splice(-taps);
    refresh();
  };

  byId("setup").replaceChildren(
    el(
      "section",
      {},
      el("h1", {}, "Set up the table"),
      el("h2", {}, "Three to five players, clockwise"),
      names.map((input, seat) => field(`Player ${seat + 1}`, input)),
      field("Guard (a player, or a parent)", guard),
      field("The table is round", round),
      el("h2", {}, "House rules"),
      house.map(({ row }) => row),
    ),
    el(
      "section",
      {},
      prompt,
      el("figure", {}, picture, pins),
      el(
        "div",
        { className: "choices" },
        button("Undo the last tap", forget(1)),
        button("Start over", forget(Infinity)),
        table && button("Cancel", leave),
        save,
      ),
    ),
  );
  refresh();
}
