// Dragging one item of a list onto another, with a finger or a mouse.

const EDGE_PX = 48; // this near the top or the bottom, the page scrolls
const SCROLL_PX = 10;

// A handle's `onpointerdown`. `carried` selects what moves with it, and `drop` gets the place in the
// list of the item on which it is let go.
export const dragging = (carried, drop) => (down) => {
  if (down.button || !down.isPrimary) return;
  const handle = down.currentTarget;
  const [own, moving] = [handle.closest("li"), handle.closest(carried)];
  const list = own.parentElement;
  const items = () => [...list.children];
  let [pointer, frame] = [down, 0];
  const [fromX, fromY, lowest] = [down.pageX, down.pageY, document.body.scrollHeight - innerHeight];
  const target = () => {
    const under = document.elementsFromPoint(pointer.clientX, pointer.clientY);
    return items().find((item) => item !== own && under.includes(item));
  };
  const draw = () => {
    const { clientX: x, clientY: y } = pointer;
    if (pointer !== down && y < EDGE_PX) scrollBy(0, -SCROLL_PX);
    if (pointer !== down && y > innerHeight - EDGE_PX && scrollY < lowest) scrollBy(0, SCROLL_PX);
    moving.style.transform = `translate(${x + scrollX - fromX}px, ${y + scrollY - fromY}px)`;
    const over = target();
    for (const item of items()) item.classList.toggle("chosen", item === over);
    frame = requestAnimationFrame(draw);
  };
  const end = (event) => {
    cancelAnimationFrame(frame);
    handle.onpointermove = handle.onpointerup = handle.onlostpointercapture = null;
    pointer = event;
    const place = event.type === "pointerup" ? items().indexOf(target()) : -1;
    moving.style.transform = "";
    moving.classList.remove("carried");
    for (const item of items()) item.classList.remove("chosen");
    if (place >= 0) drop(place);
  };
  handle.setPointerCapture(down.pointerId);
  handle.onpointermove = (event) => {
    pointer = event;
  };
  handle.onpointerup = handle.onlostpointercapture = end;
  moving.classList.add("carried");
  draw();
};
