// Finds the name under the pointer in a listing, so that every name can be pressed without being an element.

const NAME = /[\p{L}_$][\p{L}\p{N}_$]*/gu;
const NOT_NAMES = ".syntax-comment, .syntax-string, .syntax-keyword, .syntax-number";

/** @param {Node} node */
const mayHoldNames = (node) => !!node.parentElement?.closest(".line") && !node.parentElement.closest(NOT_NAMES);

/** @param {Element} row A line. */
function* namesIn(row) {
  const texts = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  for (let node = texts.nextNode(); node; node = texts.nextNode()) {
    if (!mayHoldNames(node)) continue;
    for (const { 0: name, index } of (node.textContent ?? "").matchAll(NAME)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + name.length);
      yield range;
    }
  }
}

/** The distinct names of a line. @param {Element} row */
export const namesOf = (row) => [...new Set([...namesIn(row)].map(String))];

/** @param {MouseEvent} event */
function nameUnder({ target, clientX: x, clientY: y }) {
  const code = target instanceof Element && target.closest(".line code");
  const holds = (/** @type {DOMRect} */ box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
  return code ? [...namesIn(code)].find((range) => [...range.getClientRects()].some(holds)) : undefined;
}

/**
 * @param {HTMLElement} area Holds lines.
 * @param {(name: string, line: number) => void} onName
 * @param {(line: number, event: MouseEvent) => void} onNumber For a press on a line's number.
 */
export function pressableLines(area, onName, onNumber) {
  area.classList.add("pressable");
  /** @param {Range} [range] */
  function underline(range) {
    area.classList.toggle("over-name", !!range);
    CSS.highlights?.set("name", range ? new Highlight(range) : new Highlight());
  }
  area.onmousemove = (event) => underline(nameUnder(event));
  area.onmouseleave = () => underline();
  area.onclick = (event) => {
    const row = event.target instanceof Element && event.target.closest(".line");
    if (!row) return;
    const number = Number(row.getAttribute("data-number"));
    const name = getSelection()?.isCollapsed !== false && nameUnder(event);
    if (name) onName(String(name), number);
    else if (event.target === row) onNumber(number, event);
  };
}
