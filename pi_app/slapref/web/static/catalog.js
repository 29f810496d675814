// The games, house rules and kinds of pad, as the server lists them.

/** @type {Table.Catalog} */
export const catalog = await (await fetch("/catalog")).json();

export const GAME_TITLES = catalog.games.map(({ name, title }) => [name, title]);

export const gameCalled = (name) =>
  catalog.games.find((game) => game.name === name) ?? catalog.games[0];
