// The games, house rules and kinds of pad, as the server lists them.

import listed from "/catalog.js";

export const catalog = listed;

export const GAME_TITLES = catalog.games.map(({ name, title }) => [name, title]);

export const gameCalled = (name) =>
  catalog.games.find((game) => game.name === name) ?? catalog.games[0];

// A house rule is written name=value.
export const nameOf = (rule) => rule.split("=")[0];
export const valuesOf = (rules, name) =>
  rules.filter((rule) => nameOf(rule) === name).map((rule) => rule.split("=")[1]);
export const without = (rules, names) => rules.filter((rule) => !names.includes(nameOf(rule)));
