// Short forms of long names, for screens that cannot scroll.

const LONGEST = 13;
const KEPT = ["words", "deck"]; // these go back to the referee

const letters = (text) => [...text];
const part = (text, from, to) => letters(text).slice(from, to).join("").trim();
const wordsOf = (name) => name.split(/[\s-]+/).filter(Boolean);

// The forms that a name may take, best first. Only a word that is too long by itself is cut.
function forms(name, seat, names) {
  const [first = name, ...rest] = wordsOf(name);
  const others = names.filter((_, other) => other !== seat);
  const alike = others.map(wordsOf).filter((words) => words[0] === first);
  const own = rest.find((word) => !alike.some((words) => words.includes(word)));
  const shared = (other) => letters(`${name} `).findIndex((it, at) => it !== letters(other)[at]);
  const differsAt = Math.max(0, ...others.map(shared));
  const tail = Math.min(differsAt, letters(name).length - 5);
  return [
    !alike.length && first,
    own && `${first} ${own}`,
    own && `${first} ${part(own, 0, 1)}`,
    own && `${part(first, 0, 1)}. ${own}`,
    differsAt < LONGEST - 3 && `${part(name, 0, LONGEST - 3)}…`,
    `${part(name, 0, LONGEST - 7)}…${part(name, tail, tail + 5)}`,
    `${part(name, 0, LONGEST - 4)}… ${seat + 1}`,
  ];
}

const fits = (name) => letters(name).length <= LONGEST;

/** @param {string[]} names @returns {string[]} */
export function shortNames(names) {
  const taken = new Set(names);
  return names.map((name, seat) => {
    if (fits(name)) return name;
    const short = forms(name, seat, names).find((form) => form && fits(form) && !taken.has(form));
    taken.add(short);
    return short.replace("…", "…\u2060").replace(" ", "\u00a0"); // so that it stays on one line
  });
}

// A copy of any part of a view, with the names shortened in all that it says.
/** @template T @param {T} data @param {string[]} names @returns {T} */
export function withShortNames(data, names) {
  const short = shortNames(names);
  const long = names.filter((name) => !fits(name)).sort((a, b) => b.length - a.length);
  if (!long.length) return data;
  const any = new RegExp(
    long.map((it) => it.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|"),
    "g",
  );
  const copy = (value) => {
    if (typeof value === "string") return value.replace(any, (it) => short[names.indexOf(it)]);
    if (Array.isArray(value)) return value.map(copy);
    if (!value || typeof value !== "object") return value;
    const fields = Object.entries(value).map(([key, it]) => [
      key,
      KEPT.includes(key) ? it : copy(it),
    ]);
    return Object.fromEntries(fields);
  };
  return copy(data);
}
