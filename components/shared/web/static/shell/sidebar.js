// Navigation and past questions. On a small screen, and beside a repository's views, it is a drawer.

import { el, fill, link, redraw } from "../drawing/dom.js";
import { icon } from "../drawing/icons.js";
import { catalog, watchCatalog } from "../service/catalog.js";
import { token } from "../service/token.js";
import { pastQuestions } from "./conversations.js";
import { HOME, REPOSITORIES, routeTo } from "./routes.js";
import { themeButton } from "./theme.js";

const MOST_REPOSITORIES = 6;

const sidebar = el("nav", { class: "sidebar", id: "sidebar", popover: true, "aria-label": "Main" });
let current = "";

/** Marks the link to what is shown. @param {string} href */
export function markLink(href) {
  current = href;
  for (const entry of sidebar.querySelectorAll(".entry"))
    entry.ariaCurrent = entry.getAttribute("href") === href ? "page" : null;
}

/** @param {string} sessionId */
export const markConversation = (sessionId) => markLink(routeTo("conversation", sessionId));

export const logo = () => el("img", { src: "static/logo.svg", alt: "", width: 26, height: 26 });

const brand = () => link(HOME, "brand", logo(), "Inquest");

export const menuButton = () =>
  el("button", { class: "tool", popovertarget: "sidebar", "aria-label": "Menu" }, icon("menu"));

function signOut() {
  token.set("");
  location.reload();
}

/** The sidebar, and the bar that stands in for it on a small screen. */
export function navigation() {
  const [links, session] = [el("div"), el("span", "muted")];
  const past = pastQuestions(() => markLink(current));
  fill(sidebar, brand(), links, past, el("footer", "", themeButton(), session));
  watchCatalog(() => {
    const { repositories, trouble, version } = catalog;
    const amount = el("span", "value muted", repositories && `${repositories.length}`);
    redraw(
      links,
      link(HOME, "entry", icon("plus"), "New question"),
      (repositories || trouble) && link(REPOSITORIES, "entry", icon("repository"), "Repositories", amount),
      repositories
        ?.slice(0, MOST_REPOSITORIES)
        .map(({ name }) => link(routeTo("repo", name), "entry inner", el("span", "name", name))),
    );
    const forget = token.get() && el("button", { class: "button quiet", onclick: signOut }, "Forget token");
    fill(session, forget || (version && `v${version}`));
    markLink(current);
  });
  sidebar.onclick = (event) => {
    if (event.target instanceof Element && event.target.closest("a") && sidebar.matches(":popover-open"))
      sidebar.hidePopover();
  };
  const fresh = el("a", { class: "tool", href: HOME, "aria-label": "New question" }, icon("plus"));
  return [el("header", "topbar", menuButton(), brand(), fresh), sidebar];
}
