// Past matches, and how one went.

import { badge, placed } from "./art.js";
import { request } from "./client.js";
import { button, h, page } from "./dom.js";
import { loaded, remember, state } from "./state.js";
import { link } from "./ui.js";
import { milliseconds, minutes, told } from "./words.js";

const [WIDTH, HEIGHT, LEFT, RIGHT] = [360, 170, 28, 336];
const day = (started) =>
  new Date(started).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

function entry({ number, started, names, winner, trouble }) {
  const remove = async () => {
    await request(`/api/matches/${number}`, { method: "DELETE" });
    loaded("/api/matches", true);
    remember({ deleting: null });
  };
  const title = trouble ?? [
    h("b", winner ? `${winner} won` : "No winner"),
    h("small", `${names.join(", ")} · ${day(started)}`),
  ];
  return h(
    "li.panel.entry",
    { "data-key": number },
    h("a", { href: `#/matches/${number}` }, title),
    state.local.deleting === number
      ? h(
          ".row",
          button("Keep", () => remember({ deleting: null })),
          button("Delete for good", remove, "danger"),
        )
      : button("Delete", () => remember({ deleting: number }), "quiet"),
  );
}

export function history() {
  const matches = loaded("/api/matches");
  const none = matches?.length === 0 && h("li.empty", "None yet.");
  return page(
    "history",
    "Past matches",
    h("ul.list", matches?.map(entry), none),
    link("Back", "#"),
  );
}

function chart({ calls, dealt, pads, names }) {
  const points = [{ t: 0, hands: dealt }, ...calls.filter((call) => call.hands)].sort(
    (a, b) => a.t - b.t,
  );
  const end = Math.max(1, points.at(-1).t);
  const most = 10 * Math.ceil(Math.max(1, ...points.flatMap((point) => point.hands)) / 10);
  const x = (t) => LEFT + (t / end) * (RIGHT - LEFT);
  const y = (held) => HEIGHT - (held / most) * (HEIGHT - 12);
  const last = points.at(-1).hands;
  const said = `Cards over time. At the end: ${names.map((name, seat) => `${name} ${last[seat]}`).join(", ")}.`;
  return h(
    "svg.chart",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT + 24}`, role: "img", "aria-label": said },
    [0, most / 2, most].map((held) => [
      h("line.lane", { x1: LEFT, x2: RIGHT, y1: y(held), y2: y(held) }),
      h("text.middle", { x: 12, y: y(held) + 4 }, held),
    ]),
    [0, end / 2, end].map((t) => h("text.middle", { x: x(t), y: HEIGHT + 20 }, minutes(t))),
    pads.map((pad, seat) => [
      h(`polyline.pad${pad}`, {
        points: points.map((point) => `${x(point.t)},${y(point.hands[seat])}`).join(" "),
      }),
      placed(pad, x(points.at(-1).t), y(last[seat]), 18),
    ]),
  );
}

const download = (label, number, what) =>
  h("a.button.quiet", { href: `/api/matches/${number}/${what}`, download: "" }, label);

export function summary(number) {
  const match = loaded(`/api/matches/${Number(number)}`);
  const ways = h(".row", link("Past matches", "#/matches"), link("Back to the table", "#", "go"));
  if (!match) return page("loading", "How it went", ways);
  const time = (ms) => (ms === null ? "–" : milliseconds(ms));
  const row = (player, seat) =>
    h(
      "tr",
      h("th", { scope: "row" }, badge(match.pads[seat]), match.names[seat]),
      [player.races, player.slips, time(player.best_ms), time(player.usual_ms)].map((cell) =>
        h("td", cell),
      ),
    );
  const line = (call) => {
    const { headline, rest } = told(call);
    const words = [h("small", minutes(call.t)), h("span", h("b", headline), ` ${rest}`)];
    return h(
      "li",
      call.filmed
        ? h("a", { href: `#/matches/${match.number}/${call.t}` }, words)
        : h("div", words),
    );
  };
  const heads = [
    "Player",
    "Races won",
    match.game === "slam" ? "Taken back" : "Slip Slaps",
    "Fastest",
    "Usual",
  ];
  return page(
    "summary",
    match.winner ? `${match.winner} won` : "How it went",
    h(
      ".sides",
      h(
        ".list",
        h(
          ".panel",
          h(
            "table",
            h(
              "thead",
              h(
                "tr",
                heads.map((head) => h("th", { scope: "col" }, head)),
              ),
            ),
            h("tbody", match.players.map(row)),
          ),
        ),
        h(".panel", h("h2", "Cards in hand"), chart(match)),
        h(
          ".row",
          download("Report to print", match.number, "report"),
          download("Match record", match.number, "record"),
        ),
      ),
      h(".panel", h("h2", "Every call"), h("ol.calls", match.calls.map(line))),
    ),
    ways,
  );
}
