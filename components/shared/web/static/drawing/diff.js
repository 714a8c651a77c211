// The lines that a change takes out and puts in.

/** @import {FileDiff, Hunk} from "../service/types.js" */
import { codeRoute } from "../shell/routes.js";
import { el, fill, link } from "./dom.js";
import { count, sentence } from "./format.js";
import { highlight } from "./highlight.js";
import { icon } from "./icons.js";
import { line } from "./listing.js";

/** The files after this many lines stay folded until they are opened. */
const LINES_AT_FIRST = 1200;
/** Files in these languages, or in none, come after the code. */
const PROSE = ["", "text", "markdown", "rst"];

/** Each side is coloured as the text that it is. @param {Hunk} hunk @param {string} language */
function hunkLines({ old_start: oldStart, new_start: newStart, lines }, language) {
  /** @param {string} otherMark */
  function side(otherMark) {
    const own = lines.filter((text) => text[0] !== otherMark).map((text) => text.slice(1));
    return highlight(own.join("\n"), language);
  }
  const [before, after] = [side("+"), side("-")];
  let [oldPlace, newPlace] = [0, 0];
  return lines.map(([mark]) => {
    const row =
      mark === "-" ? line(oldStart + oldPlace, before[oldPlace]()) : line(newStart + newPlace, after[newPlace]());
    if (mark !== "+") oldPlace++;
    if (mark !== "-") newPlace++;
    if (mark === " ") return row;
    row.classList.add(mark === "+" ? "added" : "removed");
    row.role = mark === "+" ? "insertion" : "deletion";
    return row;
  });
}

/** @param {string} repository @param {FileDiff} file @param {boolean} isOpen */
export function fileDiff(repository, file, isOpen = true) {
  const { path, old_path: oldPath, change, added, removed, hunks, language, left_out: leftOut } = file;
  const open = link(codeRoute(repository, path), "tool", icon("code"));
  open.title = open.ariaLabel = `Open ${path} as it is now`;
  const summary = el(
    "summary",
    "",
    icon("chevron"),
    el("span", "place", oldPath !== path && el("span", "muted", `${oldPath} → `), path),
    change !== "modified" && el("span", "tag", change),
    el("span", "value tally", added > 0 && el("ins", "", `+${added}`), removed > 0 && el("del", "", `−${removed}`)),
    change !== "removed" && open,
  );
  const body = el("div", hunks.length > 0 && !PROSE.includes(language) ? "of-code" : "");
  const draw = () =>
    fill(
      body,
      hunks.map((hunk) => el("div", "listing", hunkLines(hunk, language))),
      hunks.length === 0 && el("p", "footnote muted", leftOut ? sentence(leftOut) : "No line differs."),
    );
  const details = el("details", { class: "file-diff", open: isOpen, "data-path": path }, summary, body);
  if (isOpen) draw();
  else summary.addEventListener("click", draw, { once: true });
  return details;
}

/** @param {string} repository @param {FileDiff[]} files */
export function wholeDiff(repository, files) {
  let shown = 0;
  const isAside = (/** @type {FileDiff} */ file) => Number(PROSE.includes(file.language));
  const drawn = files
    .toSorted((a, b) => isAside(a) - isAside(b))
    .map((file) => {
      shown += file.added + file.removed;
      return fileDiff(repository, file, shown < LINES_AT_FIRST);
    });
  return el("div", "stack", drawn);
}

/** `3 files · +10 −2`. @param {FileDiff[]} files */
export function sizeOfDiff(files) {
  const sum = (/** @type {"added" | "removed"} */ side) => files.reduce((total, file) => total + file[side], 0);
  return `${count(files.length, "file")} · +${sum("added")} −${sum("removed")}`;
}

export const noDiff = () => el("p", "aside muted", "Its diff is not available here.");
