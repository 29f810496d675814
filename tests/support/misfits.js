// Lists what does not fit on the screen as it is laid out now. `least` is the smallest type, in px.
globalThis.misfits = (least) => {
  const found = new Set();
  const root = document.documentElement;
  const layer = document.querySelector(".question") ?? document.getElementById("app");
  const HIDDEN = ".unseen, select, datalist, details:not([open]) > :not(summary)";
  const FLOATING = ".refusal, .lost";
  const SLACK = 2;
  const quote = (node) => `"${(node.textContent || node.outerHTML).trim().slice(0, 30)}"`;
  const isShown = (element) =>
    !element.closest(HIDDEN) && element.checkVisibility({ visibilityProperty: true });
  const boxesOf = (node, from = 0, to = node.length) => {
    const range = new Range();
    range.setStart(node, from);
    range.setEnd(node, to);
    return [...range.getClientRects()].filter(({ width }) => width > 1);
  };
  const common = (a, b) => ({
    left: Math.max(a.left, b.left),
    right: Math.min(a.right, b.right),
    top: Math.max(a.top, b.top),
    bottom: Math.min(a.bottom, b.bottom),
  });
  const isEmpty = (box) => box.right - box.left <= SLACK || box.bottom - box.top <= SLACK;
  const isWithin = (box, outer) =>
    ["left", "right", "top", "bottom"].every(
      (side) => Math.abs(common(box, outer)[side] - box[side]) <= SLACK,
    );

  // The part of a box that shows. It may be cut only by an ellipsis, or by a list that scrolls.
  function showing(node, whole) {
    let [box, excused] = [whole, false];
    for (let outer = node.parentElement; outer !== document.body; outer = outer.parentElement) {
      const style = getComputedStyle(outer);
      const clips = style.overflow !== "visible";
      if (!clips && !outer.matches("button, .button, .panel")) continue;
      const edge = outer.getBoundingClientRect();
      const hasEllipsis = style.textOverflow === "ellipsis" || style.webkitLineClamp !== "none";
      excused ||= hasEllipsis || /auto|scroll/.test(style.overflow);
      if (!excused && !isWithin(box, edge))
        found.add(`${quote(node)} ${clips ? "is cut off" : "sticks out of its box"}`);
      if (clips) box = common(box, edge);
    }
    if (!isEmpty(box) && (box.left < -SLACK || box.right > innerWidth + SLACK))
      found.add(`${quote(node)} is off the screen`);
    return box;
  }

  const pieces = [];
  const walker = document.createTreeWalker(layer, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const [text, parent] = [walker.currentNode, walker.currentNode.parentElement];
    if (!text.data.trim() || !isShown(parent)) continue;
    const drawn = parent.closest("svg")?.getScreenCTM().a;
    const size = Number.parseFloat(getComputedStyle(parent).fontSize) * (drawn ?? 1);
    if (size < least && !parent.closest(".card, [aria-hidden]"))
      found.add(`${quote(text)} is only ${size.toFixed(1)} px`);
    for (const { 0: word, index } of text.data.matchAll(/\p{L}[\p{L}\p{N}]*/gu)) {
      const lines = new Set(boxesOf(text, index, index + word.length).map(({ top }) => top));
      if (word.length <= 20 && lines.size > 1 && !drawn) found.add(`"${word}" breaks in mid-word`);
    }
    if (parent.closest(".card, svg[aria-hidden], .zone")) continue;
    for (const { left, right, top, bottom, height } of boxesOf(text)) {
      const ink = { left, right, top: top + height / 5, bottom: bottom - height / 5 };
      pieces.push([text, showing(text, ink)]);
    }
  }
  for (const control of layer.querySelectorAll("button, .button, input, select"))
    if (isShown(control.parentElement) && control.checkVisibility())
      pieces.push([control, showing(control, control.getBoundingClientRect())]);

  const lying = pieces.filter(([node]) => !node.parentElement.closest(FLOATING));
  lying.forEach(([one, box], place) => {
    for (const [other, its] of lying.slice(place + 1))
      if (!isEmpty(common(box, its)) && !other.contains(one) && !one.contains(other))
        found.add(`${quote(one)} overlaps ${quote(other)}`);
  });

  if (root.scrollWidth > innerWidth) found.add(`it is ${root.scrollWidth} px wide`);
  if (document.querySelector("main.game")) {
    const height = Math.max(root.scrollHeight, ...lying.map(([, box]) => box.bottom + scrollY));
    if (Math.floor(height) > innerHeight) found.add(`the game is ${Math.round(height)} px high`);
  }
  return [...found];
};
