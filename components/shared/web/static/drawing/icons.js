// Line icons on a 16 by 16 grid. They are decoration: what holds one supplies the words.

import { svg } from "./dom.js";

const RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5 6.25 6.25 0 0 0 0-12.5Z";

const PATHS = {
  alert: "M8 2 1.75 13.25h12.5ZM8 6.5v3M8 11.4v.1",
  check: "m3.25 8.5 3 3 6.5-7",
  chevron: "m6 3.75 4.25 4.25L6 12.25",
  close: "m4 4 8 8M12 4l-8 8",
  code: "M5.25 4.5 1.75 8l3.5 3.5M10.75 4.5l3.5 3.5-3.5 3.5M9 3 7 13",
  commit: "M8 5.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5ZM1.5 8h4M10.5 8h4",
  diff: "M8 2.25v7M4.5 5.75h7M4.5 13h7",
  file: "M3.5 1.75h5.25L12.5 5.5v8.75h-9ZM8.5 2v3.75h3.75",
  flow: "M2.25 2.25h5v3.5h-5ZM8.75 10.25h5v3.5h-5ZM4.75 5.75V12h4",
  folder: "M1.75 3.25h4.5l1.5 1.75h6.5v7.75H1.75Z",
  info: `${RING}M8 7.5V11M8 5v.1`,
  link: "m6.25 9.75 3.5-3.5M7.25 4.25l1-1a3.18 3.18 0 0 1 4.5 4.5l-1 1M8.75 11.75l-1 1a3.18 3.18 0 0 1-4.5-4.5l1-1",
  list: "M6 4h7.5M6 8h7.5M6 12h7.5M2.75 4h.1M2.75 8h.1M2.75 12h.1",
  menu: "M2.5 4h11M2.5 8h11M2.5 12h11",
  person: "M8 2.25a2.75 2.75 0 1 0 0 5.5 2.75 2.75 0 0 0 0-5.5ZM2.75 13.75c.5-5 10-5 10.5 0",
  plus: "M8 3v10M3 8h10",
  previous: "M10 3.75 5.75 8 10 12.25",
  refresh: "M13.25 8a5.25 5.25 0 1 1-1.7-3.87L13 5.5M13.25 2.25v3.5h-3.5",
  repository: "M3 12.5V3.25c0-.8.7-1.5 1.5-1.5H13V11H4.5a1.6 1.6 0 0 0 0 3.25H13M6 5h4",
  search: "M7 2.25a4.75 4.75 0 1 0 0 9.5 4.75 4.75 0 0 0 0-9.5ZM10.5 10.5l3.25 3.25",
  send: "M8 13V3.25M3.75 7.25 8 3l4.25 4.25",
  stages: "M2.25 4h5M5.5 8h6M9.5 12h4.25",
  theme: `${RING}M8 2v12M8 5l2.5-2.5M8 8.5l4.5-4.5M8 12l5.75-5.75`,
  trash: "M2.75 4.25h10.5M6 4V2.25h4V4M4 4.5l.6 9.25h6.8L12 4.5",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const attributes = { viewBox: "0 0 16 16", class: `icon icon-${name}`, "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: PATHS[name] }));
}
