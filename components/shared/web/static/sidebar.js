// Navigation and past questions. On a small screen it is a drawer.

/** @import {Conversation} from "./types.js" */
import { catalog, watchCatalog } from "./catalog.js";
import { el, fill } from "./dom.js";
import { ago, count } from "./format.js";
import { icon } from "./icons.js";
import { HOME, REPOSITORIES, routeTo } from "./routes.js";
import { themeButton } from "./theme.js";
import { token } from "./token.js";

const sidebar = el("nav", { class: "sidebar", id: "sidebar", popover: true, "aria-label": "Main" });
let current = "";

/** Marks the link to what is shown. @param {string} href */
export function markLink(href) {
  current = href;
  for (const link of sidebar.querySelectorAll(".entry"))
    link.ariaCurrent = link.getAttribute("href") === href ? "page" : null;
}

/** @param {string} sessionId */
export const markConversation = (sessionId) => markLink(routeTo("conversation", sessionId));

const brand = () =>
  el(
    "a",
    { class: "brand", href: HOME },
    el("img", { src: "static/logo.svg", alt: "", width: 26, height: 26 }),
    "Inquest",
  );

/** @param {Conversation} conversation */
function entry({ session_id: id, question, repo_name: repository, turns, timestamp }) {
  const facts = [repository, turns > 1 && count(turns - 1, "follow-up"), ago(timestamp)].filter(Boolean).join(" · ");
  const attributes = { class: "entry past", href: routeTo("conversation", id), title: question };
  return el("li", "", el("a", attributes, el("span", "name", question), el("small", "name muted", facts)));
}

function signOut() {
  token.set("");
  location.reload();
}

/** The sidebar, and the bar that stands in for it on a small screen. */
export function navigation() {
  const [links, past, session] = [el("div"), el("div", "history"), el("span", "muted")];
  fill(sidebar, brand(), links, past, el("footer", "", themeButton(), session));
  watchCatalog(() => {
    const { repositories, conversations, version } = catalog;
    fill(
      links,
      el("a", { class: "entry", href: HOME }, icon("plus"), "New question"),
      repositories &&
        el(
          "a",
          { class: "entry", href: REPOSITORIES },
          icon("repository"),
          "Repositories",
          el("span", "value muted", `${repositories.length}`),
        ),
    );
    const none = el("p", "muted", "None yet.");
    fill(
      past,
      conversations && [
        el("h2", "label", "Past questions"),
        conversations.length > 0 ? el("ul", "", conversations.map(entry)) : none,
      ],
    );
    fill(
      session,
      token.get()
        ? el("button", { class: "button quiet", onclick: signOut }, "Forget token")
        : version && `v${version}`,
    );
    markLink(current);
  });
  sidebar.onclick = (event) => {
    if (event.target instanceof Element && event.target.closest("a") && sidebar.matches(":popover-open"))
      sidebar.hidePopover();
  };
  const menu = el("button", { class: "tool", popovertarget: "sidebar", "aria-label": "Menu" }, icon("menu"));
  return [
    el(
      "header",
      "topbar",
      menu,
      brand(),
      el("a", { class: "tool", href: HOME, "aria-label": "New question" }, icon("plus")),
    ),
    sidebar,
  ];
}
