// The form that indexes a repository, from a URL or a path.

import * as api from "./api.js";
import { lastRepository } from "./catalog.js";
import { el, fill } from "./dom.js";
import { follow } from "./jobs.js";
import { failure } from "./notices.js";

/** `scheme://…` and `user@host:…` are URLs, as git has them. So is a pasted `host.tld/owner/name`. @param {string} text */
function locate(text) {
  if (/^[a-z][a-z\d+.-]*:\/\/|^[\w.-]+@[\w.-]+:/i.test(text)) return { repo_url: text };
  if (/^[a-z\d-]+(\.[a-z\d-]+)*\.(com|org|net|io|dev|ht)\/[^/]+\/[^/]+/i.test(text))
    return { repo_url: `https://${text}` };
  return { repo_path: text };
}

/** @param {string} text */
function nameFrom(text) {
  const last =
    text
      .replace(/(\.git)?[/\\]*$/, "")
      .split(/[/\\:]/)
      .at(-1) ?? "";
  return last.replace(/[^\w.-]+/g, "-").replace(/^[.-]+|-+$/g, "");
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
  const kind = el("p", { class: "kind muted", id: "location-kind" });
  const [submit, problem] = [el("button", "button primary", "Index"), el("div", "problem")];
  const fields = [el("label", "field", "Git URL or path", place), el("label", "field", "Name", name)];
  const form = el("form", "add-repository", fields, submit, kind, problem);

  let suggested = "";
  function describe() {
    const text = place.value.trim();
    if (name.value === suggested) name.value = nameFrom(text);
    suggested = nameFrom(text);
    if (!text) fill(kind, "A URL is cloned. A path is read where it is, on the server.");
    else
      fill(
        kind,
        locate(text).repo_url ? "A git URL: the server will clone it." : "A path: the server will read it where it is.",
      );
  }
  place.oninput = describe;
  describe();

  form.onsubmit = async (event) => {
    event.preventDefault();
    fill(problem);
    submit.disabled = true;
    try {
      const job = await api.startJob({ repo_name: name.value.trim() || undefined, ...locate(place.value.trim()) });
      lastRepository.set(job.repo_name);
      follow(job);
      form.reset();
      describe();
    } catch (error) {
      fill(problem, failure("It cannot be indexed", error));
    }
    submit.disabled = false;
    place.focus();
  };
  return form;
}
