// Boxes and arrows. The server lays them out, and each box is an ordinary link or button.

/**
 * @typedef {{element: HTMLElement, title: string, detail: string, badge?: string}} Box `element` is empty at first.
 * @typedef {{from: number, to: number, isDashed?: boolean}} Arrow Between places in the list of boxes.
 */
import * as api from "../service/api.js";
import { el, fill, svg } from "./dom.js";

/** As in figures.css. */
const [HEIGHT, PADDING, BADGE, NARROWEST, WIDEST] = [46, 26, 28, 84, 300];
const [TITLE_LETTER, DETAIL_LETTER] = [7.6, 6.3];
/** A diagram shrinks this far to fit, and then scrolls. */
const SMALLEST_SCALE = 0.72;
const HEAD = 6;

/** @param {Box} box */
function widthOf({ title, detail, badge }) {
  const text = Math.max(title.length * TITLE_LETTER, detail.length * DETAIL_LETTER);
  return Math.ceil(Math.min(WIDEST, Math.max(NARROWEST, text + PADDING + (badge ? BADGE : 0))));
}

/** A smooth line that leaves and meets its boxes squarely, with a head. @param {number[][]} points */
function curve(points) {
  const bends = points.slice(1).map(([x, y], place) => {
    const [fromX, fromY] = points[place];
    return `C${fromX} ${(fromY + y) / 2} ${x} ${(fromY + y) / 2} ${x} ${y}`;
  });
  const [[, beforeY], [x, y]] = points.slice(-2);
  const back = Math.sign(beforeY - y) * HEAD;
  const head = `M${x} ${y}l${-HEAD * 0.6} ${back}h${HEAD * 1.2}Z`;
  return [svg("path", { d: `M${points[0].join(" ")}${bends.join("")}` }), svg("path", { d: head, class: "head" })];
}

/** Moves an end of a route onto the top or the bottom of its box. @param {number[]} middle @param {number} width @param {number[]} next */
function onEdge([x, y], width, [nextX, nextY]) {
  const reach = width / 2 - 12;
  return [x + Math.max(-reach, Math.min(reach, (nextX - x) * 0.6)), y + (Math.sign(nextY - y) * HEIGHT) / 2];
}

/** @param {string} label @param {Box[]} boxes @param {Arrow[]} arrows */
export async function diagram(label, boxes, arrows) {
  const widths = boxes.map(widthOf);
  const layout = await api.layout(
    widths.map((width) => [width, HEIGHT]),
    arrows.map(({ from, to }) => [from, to]),
  );
  const lines = arrows.map(({ from, to, isDashed }, place) => {
    const route = layout.arrows[place];
    const start = onEdge(layout.boxes[from], widths[from], route[1]);
    const end = onEdge(layout.boxes[to], widths[to], route[route.length - 2]);
    // The points beside each end lie between two layers, where the line is to bend and not to stop.
    return svg("g", { class: isDashed ? "arrow dashed" : "arrow" }, ...curve([start, ...route.slice(2, -2), end]));
  });
  const corners = layout.boxes.map(([x, y], place) => [x + widths[place] / 2, y + HEIGHT / 2]);
  const [width, height] = [0, 1].map((axis) =>
    Math.ceil(Math.max(...[...corners, ...layout.arrows.flat()].map((point) => point[axis])) + HEAD),
  );

  /** @param {number} chosen */
  const light = (chosen) =>
    arrows.forEach(({ from, to }, place) => lines[place].classList.toggle("lit", from === chosen || to === chosen));
  boxes.forEach(({ element, title, detail, badge }, place) => {
    const [x, y] = layout.boxes[place];
    const text = el("span", "box-text", el("span", "place name", title), el("small", "name muted", detail));
    fill(element, badge && el("span", "badge", badge), text);
    element.classList.add("box");
    element.title ||= title;
    const left = x - widths[place] / 2;
    Object.assign(element.style, { left: `${left}px`, top: `${y - HEIGHT / 2}px`, width: `${widths[place]}px` });
    for (const name of ["pointerenter", "focus"]) element.addEventListener(name, () => light(place));
    for (const name of ["pointerleave", "blur"]) element.addEventListener(name, () => light(-1));
  });

  const elements = boxes.map((box) => box.element);
  const sheet = el("div", "sheet", svg("svg", { width, height, "aria-hidden": "true" }, ...lines), elements);
  const frame = el("div", { class: "diagram", role: "group", "aria-label": label }, sheet);
  let room = 0;
  new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width === room) return;
    room = contentRect.width;
    // Changing its size while sizes are being reported is an error.
    requestAnimationFrame(() => {
      sheet.style.zoom = `${Math.max(SMALLEST_SCALE, Math.min(1, room / width))}`;
      frame.scrollLeft = (frame.scrollWidth - frame.clientWidth) / 2;
    });
  }).observe(frame);
  return frame;
}
