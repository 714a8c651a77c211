// One file to read: its names can be pressed, and its lines selected with the pointer or the keys.

/** @import {Lines} from "../service/types.js" */
/** @typedef {{start: number, end: number}} Selected Both are 0 if nothing is. */
import { startConversation } from "../ask/questions.js";
import { el, fill, link, redraw } from "../drawing/dom.js";
import { fileView } from "../drawing/file-view.js";
import { span } from "../drawing/format.js";
import { icon } from "../drawing/icons.js";
import { namesOf, pressableLines } from "../drawing/names.js";
import { usualPreset } from "../service/catalog.js";
import { codeRoute, routeTo } from "../shell/routes.js";

const MOST_NAMES = 6;
/** @type {Record<string, number>} */
const STEPS = { ArrowUp: -1, ArrowDown: 1, PageUp: -20, PageDown: 20 };

/** @param {string} repository @param {string} path @param {Lines} file */
export function reader(repository, path, { content, language }) {
  const lastLine = content.split("\n").length;
  const help = "The arrow keys select lines";
  const body = el("div", {
    class: "source-body",
    tabindex: 0,
    role: "region",
    "aria-label": path,
    "aria-description": help,
  });
  const actions = el("div", { class: "selection", role: "group", "aria-label": "Selected lines", hidden: true });
  const names = el("span", "chips");
  let selected = { start: 0, end: 0 };
  /** Where a selection that is extended starts, and where it has got to. */
  let [anchor, cursor] = [0, 0];

  /** @param {number} number */
  const rowOf = (number) => body.querySelector(`.line[data-number="${number}"]`);
  /** @param {Element} row @param {number} number */
  const mark = (row, number) => void row.classList.toggle("quoted", selected.start <= number && number <= selected.end);
  /** @param {string} name @param {number} line */
  const nameRoute = (name, line) => routeTo("code", repository, { path, lines: line, name, at: `${path}:${line}` });

  function drawActions() {
    const { start, end } = selected;
    const place = `${path}:${start === end ? start : `${start}-${end}`}`;
    /** @param {string} classes @param {string} label @param {string} question */
    function asks(classes, label, question) {
      const query = { question, repo_name: repository, other_repo_names: [] };
      return el(
        "button",
        { class: classes, onclick: () => startConversation({ ...query, preset: usualPreset() }) },
        label,
      );
    }
    const clear = el(
      "button",
      { class: "tool", "aria-label": "Clear the selection", onclick: () => choose(0, 0) },
      icon("close"),
    );
    actions.hidden = start === 0;
    fill(
      actions,
      el("span", "value muted", `${start === end ? "Line" : "Lines"} ${span(start, end)}`),
      asks("button primary", "Why is this here?", `Why is \`${place}\` written this way?`),
      asks("button", "Who wrote it?", `Who wrote \`${place}\`?`),
      names,
      clear,
    );
    drawNames();
  }

  function drawNames() {
    const { start, end } = selected;
    const row = start === end && rowOf(start);
    const links = (row ? namesOf(row) : []).map((name) => link(nameRoute(name, start), "tag place", name));
    redraw(names, links.slice(0, MOST_NAMES));
  }
  // Keywords are told from names by their colours, which come later.
  new MutationObserver(drawNames).observe(body, { childList: true, subtree: true });

  /** @param {Selected} lines @param {ScrollLogicalPosition} block */
  function show(lines, block, at = lines.start) {
    selected = lines;
    if (!rowOf(at || 1) && (at > 0 || !body.firstChild))
      fill(body, fileView({ text: content, language, firstLine: 1 }, at || 1, mark));
    for (const row of body.querySelectorAll(".line")) mark(row, Number(row.getAttribute("data-number")));
    drawActions();
    const [row, frame] = [rowOf(at), body.getBoundingClientRect()];
    const box = row?.getBoundingClientRect();
    if (box && (box.top < frame.top || box.bottom > frame.bottom)) row?.scrollIntoView({ block, inline: "start" });
  }

  /** It takes the place of the address, so that Back does not go through every selection. @param {number} from @param {number} to */
  function choose(from, to) {
    [anchor, cursor] = [from, to];
    show({ start: Math.min(from, to), end: Math.max(from, to) }, "nearest", to);
    history.replaceState(history.state, "", codeRoute(repository, path, selected.start, selected.end));
    if (to === 0) body.focus();
  }

  pressableLines(
    body,
    (name, line) => location.assign(nameRoute(name, line)),
    (line, event) => choose(event.shiftKey && anchor ? anchor : line, line),
  );
  body.onmouseup = () => {
    const text = getSelection();
    const numbers = [text?.anchorNode, text?.focusNode].map((node) =>
      Number((node instanceof Element ? node : node?.parentElement)?.closest(".line")?.getAttribute("data-number")),
    );
    if (text?.isCollapsed === false && numbers.every(Boolean)) choose(numbers[0], numbers[1]);
  };
  // Shift and a click on a number would otherwise select the text between.
  body.onmousedown = (event) => !(event.shiftKey && event.target instanceof Element && event.target.matches(".line"));
  body.onkeydown = (event) => {
    if (event.key === "Escape") return choose(0, 0);
    if (!STEPS[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    const next = cursor ? Math.max(1, Math.min(lastLine, cursor + STEPS[event.key])) : 1;
    choose(event.shiftKey && anchor ? anchor : next, next);
  };
  return {
    elements: [body, actions],
    /** @param {Selected} lines */
    select(lines) {
      const within = { start: Math.min(lines.start, lastLine), end: Math.min(lines.end, lastLine) };
      [anchor, cursor] = [within.start, within.end];
      show(within, "center");
    },
  };
}
