// The page's own readers of text, run in the page: Markdown, source code and the event stream.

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
    ["Intro\n- a\n  - b\n\n- c\n\nEnd", "p(Intro)ul(li(aul(li(b))))ul(li(c))p(End)"],
    ["# Title\n1. a\n2. b\n> said", "h3(Title)ol(li(a)li(b))blockquote(said)"],
    ["| a | b |\n|---|--:|\n| 1 | x \\| y |", "div(table(tr(th(a)th(b))tr(td(1)td(x | y))))"],
    ["```\n# not a title [1]\n\n- unclosed", "pre(div(# not a title [1])div()div(- unclosed))"],
  ];
  const page = await visit(t, service.url);
  const outlines = await page.evaluate(
    async (texts) => {
      /** @type {typeof import("../static/markdown.js")} */
      const { markdown } = await import(`${location.origin}/static/markdown.js`);
      const marker = (/** @type {number | null} */ number) =>
        number === 9 ? null : Object.assign(document.createElement("b"), { textContent: `${number}` });
      /** @param {Node} node @returns {string} */
      const outline = (node) =>
        [...node.childNodes]
          .map((child) => (child instanceof Element ? `${child.localName}(${outline(child)})` : child.textContent))
          .join("");
      return texts.map((text) => outline(markdown(text, marker)));
    },
    cases.map(([text]) => text),
  );
  assert.deepEqual(
    outlines,
    cases.map(([, outline]) => outline),
  );
});

test("highlighting follows strings and comments across lines, and changes no text", async (t) => {
  /** @type {[language: string, text: string, coloured: string[]][]} */
  const cases = [
    ["python", 'x = """a\n# if\n""" # b', ['string """a', "string # if", 'string """', "comment # b"]],
    ["rust", "fn f<'a>(c: &'a u8) { '\"' } // 1", ["keyword fn", "string '\"'", "comment // 1"]],
    ["js", 'a.new("//", 1.5) /* b\nc', ["call new", 'string "//"', "number 1.5", "comment /* b", "comment c"]],
    ["rst", "if it's # prose", []],
  ];
  const page = await visit(t, service.url);
  const results = await page.evaluate(async (all) => {
    /** @type {typeof import("../static/highlight.js")} */
    const { highlight } = await import(`${location.origin}/static/highlight.js`);
    return all.map(([language, text]) => {
      const lines = highlight(text, language).map((line) => line());
      const whole = lines
        .map((line) => line.map((part) => (typeof part === "string" ? part : part.textContent)).join(""))
        .join("\n");
      const spans = lines.flat().filter((part) => typeof part !== "string");
      return [language, whole, spans.map((span) => `${span.className.replace("syntax-", "")} ${span.textContent}`)];
    });
  }, cases);
  assert.deepEqual(results, cases);
});

test("events are read whole, wherever the stream is cut", async (t) => {
  const page = await visit(t, service.url);
  const events = await page.evaluate(async (text) => {
    /** @type {typeof import("../static/events.js")} */
    const { readEvents } = await import(`${location.origin}/static/events.js`);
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
