// The form that indexes a repository, from a URL or a path.

import { el, fill } from "../drawing/dom.js";
import { failure, notice } from "../drawing/notices.js";
import * as api from "../service/api.js";
import { lastRepository } from "../service/catalog.js";
import { follow } from "./jobs.js";

/** `scheme://…` and `user@host:…` are URLs, as git has them. So is a pasted `host.tld/owner/name`. @param {string} text */
function locate(text) {
  if (/^[a-z][a-z\d+.-]*:\/\/|^[\w.-]+@[\w.-]+:/i.test(text)) return { repo_url: text };
  if (/^[a-z\d-]+(\.[a-z\d-]+)*\.(com|org|net|io|dev|ht)\/[^/]+\/[^/]+/i.test(text))
    return { repo_url: `https://${text}` };
  return { repo_path: text };
}

/** Only a suggestion: unless it is edited, the server chooses the name. @param {string} text */
function nameFrom(text) {
  const url = locate(text).repo_url;
  const project = url
    ?.replace(/[?#].*/, "")
    .replace(/^(.+:\/\/[^/]+(?:\/[^/]+){2,}?|.+\.git)(\/-)?\/(tree|blob)\/.+/, "$1");
  const parts = (project ?? text).replace(/[/\\]+$/, "").split(/[/\\:]/);
  return (parts.at(-1) ?? "").replace(url ? /\.git$/ : /^\.+$/, "");
}

/** @param {string} text */
function whatHappensTo(text) {
  if (!text) return "A URL is cloned. A path is read where it is, on the server.";
  if (!locate(text).repo_url) return "A path: the server will read it where it is.";
  if (!/^https?:\/\/[^/]*@/i.test(text)) return "A git URL: the server will clone it.";
  const warning =
    "The password in this URL is used once and is not stored, so refreshing will fail. " +
    "To refresh, enter this URL again, or give the server's git a credential helper.";
  return notice("warn", "", el("p", "", warning));
}

export function addRepository() {
  const plain = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
  const place = el("input", {
    ...plain,
    required: true,
    placeholder: "https://github.com/pallets/flask",
    "aria-describedby": "location-kind",
  });
  const name = el("input", { ...plain, placeholder: "flask" });
  const kind = el("div", { class: "kind muted", id: "location-kind" });
  const [submit, problem] = [el("button", "button primary", "Index"), el("div", "problem")];
  const fields = [el("label", "field", "Git URL or path", place), el("label", "field", "Name", name)];
  const form = el("form", "add-repository", fields, submit, kind, problem);

  let suggested = "";
  /** The text that is being indexed. The name that went with it is not meant for the next. */
  let submitted = "";
  function describe() {
    const text = place.value.trim();
    if (name.value === suggested || submitted) name.value = nameFrom(text);
    [suggested, submitted] = [nameFrom(text), ""];
    fill(kind, whatHappensTo(text));
    form.toggleAttribute("data-typing", text !== "");
  }
  place.oninput = describe;
  form.oninput = () => fill(problem);
  describe();

  /** @param {string} text */
  async function start(text) {
    if (!text) throw new Error("Enter a git URL, or the path of a folder on the server.");
    const chosen = name.value === suggested ? "" : name.value.trim();
    const job = await api.startJob({ repo_name: chosen || undefined, ...locate(text) });
    submitted = text;
    form.removeAttribute("data-typing");
    lastRepository.set(job.repo_name);
    // If it fails, the form still holds what has to be corrected.
    follow(job).then(({ state }) => {
      if (submitted !== text) return;
      submitted = "";
      if (state !== "done") return;
      form.reset();
      describe();
    });
  }
  form.onsubmit = async (event) => {
    event.preventDefault();
    const text = place.value.trim();
    if (text && text === submitted) return;
    fill(problem);
    submit.disabled = true;
    await start(text).catch((error) => fill(problem, failure("It was not added", error)));
    submit.disabled = false;
    place.select();
  };
  return form;
}
