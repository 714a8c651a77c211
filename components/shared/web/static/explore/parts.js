// The main parts of a repository: as a diagram of what uses what, and as a table with who knows each.

/** @import {Activity, FrontPage, Part} from "../service/types.js" */
import { diagram } from "../drawing/diagram.js";
import { el, link } from "../drawing/dom.js";
import { count, fileName } from "../drawing/format.js";
import { icon } from "../drawing/icons.js";
import { row, share, table } from "../drawing/table.js";
import { codeRoute, routeTo } from "../shell/routes.js";

const MOST_ARROWS_FROM_PART = 4;

/** @param {Part} part */
const nameOf = ({ path, is_folder: isFolder }) => `${fileName(path)}${isFolder ? "/" : ""}`;

/** The strongest uses of each part, without those that close a circle or that the others imply. @param {Part[]} parts */
function arrowsBetween(parts) {
  /** @type {{from: number, to: number}[]} */
  let arrows = [];
  /** @param {number} start @param {number} end @param {typeof arrows} along */
  function leadsTo(start, end, along) {
    const reached = new Set([start]);
    for (const place of reached) for (const { from, to } of along) if (from === place) reached.add(to);
    return reached.has(end);
  }
  for (let rank = 0; rank < parts.length; rank++) {
    parts.forEach(({ uses }, from) => {
      const to = parts.findIndex((other) => other.path === uses[rank]);
      const isWanted = rank < MOST_ARROWS_FROM_PART || arrows.every((arrow) => arrow.to !== to);
      if (to >= 0 && isWanted && !leadsTo(to, from, arrows)) arrows.push({ from, to });
    });
  }
  for (const arrow of arrows.toReversed()) {
    const others = arrows.filter((other) => other !== arrow);
    if (leadsTo(arrow.from, arrow.to, others)) arrows = others;
  }
  return arrows;
}

/** Nothing if no part uses another. @param {string} repository @param {Part[]} all */
export async function partsDiagram(repository, all) {
  const isJoined = (/** @type {Part} */ part) =>
    part.uses.length > 0 || all.some(({ uses }) => uses.includes(part.path));
  const parts = all.filter(isJoined);
  if (parts.length === 0) return null;
  const boxes = parts.map((part) => ({
    element: link(codeRoute(repository, part.path), part.is_folder ? "of-folder" : ""),
    title: nameOf(part),
    detail: part.is_folder ? count(part.files, "file") : count(part.source_lines, "line"),
  }));
  const caption = "An arrow points to what a part uses most. The table below has the uses that are left out.";
  return el("figure", "", await diagram("The parts", boxes, arrowsBetween(parts)), el("figcaption", "muted", caption));
}

/** @param {string} repository @param {FrontPage} page @param {Activity} [activity] */
export function partsTable(repository, { parts }, activity) {
  const largest = Math.max(...parts.map((part) => part.source_lines));
  const hasPeople = activity?.parts.some(({ people }) => people.length > 0);
  const rows = parts.map((part) => {
    const known = activity?.parts.find(({ path }) => path === part.path);
    const people = known?.people.map(({ name, commits }) =>
      el(
        "span",
        { title: `${commits} of ${count(known.commits, "commit")}` },
        name,
        el("span", "muted", ` ${commits}`),
      ),
    );
    const used = part.uses.map((path) => link(codeRoute(repository, path), "place", fileName(path)));
    const inside =
      part.is_folder && part.files > 2 && link(routeTo("repo", repository, { path: part.path }), "tool", icon("flow"));
    if (inside) inside.title = inside.ariaLabel = `The parts of ${part.path}`;
    return row(
      link(codeRoute(repository, part.path), "with-icon place", icon(part.is_folder ? "folder" : "file"), nameOf(part)),
      share(part.source_lines, largest),
      el("span", "several muted", used),
      el("span", "several", people),
      inside,
    );
  });
  return table("parts", ["Part", "Lines", "Uses", hasPeople ? "Who knows it, by commits" : "", ""], rows);
}
