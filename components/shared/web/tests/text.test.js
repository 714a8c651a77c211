// How the page draws Markdown and source code, and reads the event stream.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { visit } from "./rig/browser.js";
import { startService } from "./rig/service.js";

const service = await startService();
after(service.stop);

test("Markdown becomes a few kinds of element, and brackets in code are not markers", async (t) => {
  const cases = [
    ["One **two *three* four** `*five*`", "p(One strong(two em(three) four) code(*five*))"],
    ["a_b_c, *args, **kwargs and 2 * 3 * 4", "p(a_b_c, *args, **kwargs and 2 * 3 * 4)"],
    [
      "So [1][2], and so[2]. Not items[1][2] or `a [1]` or [9].",
      "p(Sospan(b(1))span(b(2),) and sospan(b(2).) Not items[1][2] or code(a [1]) or [9].)",
    ],
    ["_not_ ***both***\n\n---", "p(em(not) em(strong(both)))hr()"],
    ["# Title\n1. a\n   - b\n\n> said", "h3(Title)ol(li(aul(li(b))))blockquote(p(said))"],
    ["| a | b |\n|---|--:|\n| 1 | x \\| y |", "div(table(tr(th(a)th(b))tr(td(1)td(x | y))))"],
    ['```text title="a.py"\n# a[1]\n- unclosed', "pre(div(code(# a[1]))div(code(- unclosed)))"],
  ];
  const page = await visit(t, service.url);
  const outlines = await page.evaluate(
    async (texts) => {
      /** @type {typeof import("../static/drawing/markdown.js")} */
      const { markdown } = await import(`${location.origin}/static/drawing/markdown.js`);
      const marker = (/** @type {number | null} */ number) =>
        number === 9 ? null : Object.assign(document.createElement("b"), { textContent: `${number}` });
      /** @param {Node} node @returns {string} */
      const outline = (node) =>
        [...node.childNodes]
          .map((child) => (child instanceof Element ? `${child.localName}(${outline(child)})` : child.textContent))
          .join("");
      return Promise.all(texts.map(async (text) => outline(await markdown(text, marker))));
    },
    cases.map(([text]) => text),
  );
  assert.deepEqual(
    outlines,
    cases.map(([, outline]) => outline),
  );
});

test("highlighting follows strings across lines and pieces, and changes no text", async (t) => {
  const long = `${"x = 1\n\n".repeat(6000)}s = """😀\n# if\n""" # é`;
  const page = await visit(t, service.url);
  await page.evaluate(async (text) => {
    /** @type {typeof import("../static/drawing/highlight.js")} */
    const { highlight } = await import(`${location.origin}/static/drawing/highlight.js`);
    const lines = highlight(text, "python").slice(-3);
    document.body.replaceChildren(...lines.map((line) => line()));
  }, long);
  await page.locator(".syntax-comment").waitFor();
  assert.deepEqual(await page.locator("code").allTextContents(), long.split("\n").slice(-3));
  assert.deepEqual(await page.locator(".syntax-string").allTextContents(), ['"""😀', "# if", '"""']);
  assert.deepEqual(await page.locator(".syntax-comment").allTextContents(), ["# é"]);
});

test("events are read whole, wherever the stream is cut", async (t) => {
  const page = await visit(t, service.url);
  const events = await page.evaluate(async (text) => {
    /** @type {typeof import("../static/service/events.js")} */
    const { readEvents } = await import(`${location.origin}/static/service/events.js`);
    const body = new ReadableStream({
      start(controller) {
        for (const byte of new TextEncoder().encode(text)) controller.enqueue(Uint8Array.of(byte));
        controller.close();
      },
    });
    const read = [];
    for await (const event of readEvents(body)) read.push(event);
    return read;
  }, ": ping\n\nevent: a\r\ndata: 税\r\ndata:two\r\n\r\nevent:b\ndata: {}\n\nevent: c\ndata: cut");
  assert.deepEqual(events, [
    { name: "a", data: "税\ntwo" },
    { name: "b", data: "{}" },
  ]);
});
