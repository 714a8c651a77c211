// The page's addresses. They are all in the fragment, so it works under any path.

export const HOME = "#/";
export const REPOSITORIES = "#/repositories";

/** @param {"ask" | "answer" | "conversation"} view @param {string} key */
export const routeTo = (view, key) => `#/${view}/${encodeURIComponent(key)}`;

export function currentRoute() {
  const [, view = "", key = ""] = location.hash.split("/");
  try {
    return { view, key: decodeURIComponent(key) };
  } catch {
    return { view, key };
  }
}

/** @param {string} [subject] */
export function setTitle(subject) {
  document.title = subject ? `${subject} · Inquest` : "Inquest";
}
