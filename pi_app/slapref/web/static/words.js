export const KEYS = "ALZMQPVY";

export const GAMES = [
  ["slamwich", "Slamwich"],
  ["slam", "Slam"],
  ["ratscrew", "Egyptian Ratscrew"],
  ["slapjack", "Slapjack"],
  ["snap", "Snap"],
  ["beggar", "Beggar-my-neighbour"],
];

export const REASONS = {
  thief: ["Thief!", "A Thief was on top."],
  "double-decker": ["Double Decker!", "The same card, twice running."],
  slamwich: ["Slamwich!", "The same card twice, with one between."],
  double: ["Double!", "The same rank, twice running."],
  sandwich: ["Sandwich!", "The same rank twice, with one between."],
  jack: ["Jack!", "A jack was on top."],
  "top-bottom": ["Top bottom!", "The top card matched the bottom one."],
  marriage: ["Marriage!", "A king and a queen together."],
  tens: ["Tens!", "Two cards made ten."],
  run: ["Run!", "Four ranks in a row."],
  joker: ["Joker!", "A joker was on top."],
  muncher: ["The Muncher eats!", "Its cards were paid, and nothing stopped it."],
  challenge: ["Pile won!", "The cards that were owed were paid."],
  arbiter: ["Pile given.", ""],
  slam: ["Slam!", ""],
};

const HEADLINES = {
  "slip-slap": ["Slip Slap!", "There was nothing to slap."],
  "too-late": ["Too late!", "The card had just been covered."],
  tie: ["A tie!", "Too close to call."],
  "slap-off": ["Slap!", ""],
  ask: ["Stop!", ""],
  "out-of-turn": ["Out of turn!", ""],
  out: ["Out of cards!", ""],
  winner: ["Game over!", ""],
  illegal: ["Oops!", "A card must be one above or one below the top card."],
  count: ["One, two, three!", "Turn a card from your stock."],
  "must-play": ["You can play!", "Whoever can play, must."],
  round: ["Lay out!", ""],
  undo: ["Undone.", ""],
  correction: ["Put right.", ""],
};

// A call as a headline, what to do about it, and why it was made.
export function told(call) {
  const own = [call.said?.match(/^.*?!/)?.[0] ?? "", "A pattern of your own."];
  const known = call.call === "pile" ? (REASONS[call.reason] ?? own) : HEADLINES[call.call];
  const [headline, why] = known ?? ["", ""];
  const said = call.said ?? call.player ?? "";
  if (["pause", "resume", "end"].includes(call.reason)) return { headline: "", rest: said, why };
  const rest = `${said} `.startsWith(`${headline} `) ? said.slice(headline.length + 1) : said;
  return { headline, rest, why };
}

export const milliseconds = (ms) => `${ms < 10 ? ms.toFixed(1) : Math.round(ms)} ms`;
export { minutes } from "./ui.js";
