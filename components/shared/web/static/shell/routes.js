// The page's addresses. They are all in the fragment, so it works under any path.

/**
 * @typedef {"ask" | "answer" | "conversation" | "repo" | "code" | "search" | "commit" | "review"} View
 * @typedef {{view: string, key: string, query: URLSearchParams}} Route
 * @typedef {Record<string, string | number | string[] | false | null | undefined>} Parameters
 */

export const HOME = "#/";
export const REPOSITORIES = "#/repositories";

/** Parameters that are empty are left out. @param {View} view @param {string} key @param {Parameters} [parameters] */
export function routeTo(view, key, parameters = {}) {
  const pairs = Object.entries(parameters).flatMap(([name, values]) =>
    [values].flat().flatMap((value) => (value ? `${name}=${encodeURIComponent(value).replaceAll("%2F", "/")}` : [])),
  );
  return `#/${view}/${encodeURIComponent(key)}${pairs.length > 0 ? "?" : ""}${pairs.join("&")}`;
}

/** @param {string} repository @param {string} path @param {number} [start] @param {number} [end] */
export const codeRoute = (repository, path, start, end = start) =>
  routeTo("code", repository, { path, lines: start && (start === end ? start : `${start}-${end}`) });

/** @param {string} repository @param {string} hash */
export const commitRoute = (repository, hash) => routeTo("commit", repository, { rev: hash });

/** @param {string[]} repositories */
export const askRoute = ([first, ...others]) => routeTo("ask", first, { with: others });

/** @returns {Route} */
export function currentRoute() {
  const [path, ...rest] = location.hash.split("?");
  const [, view = "", key = ""] = path.split("/");
  const query = new URLSearchParams(rest.join("?"));
  try {
    return { view, key: decodeURIComponent(key), query };
  } catch {
    return { view, key, query };
  }
}

/** @type {((route: Route) => boolean) | undefined} */
let follower;

/**
 * Lets a view follow a change of address without being drawn again.
 * @param {AbortSignal} signal @param {(route: Route) => boolean} follow Says whether it did.
 */
export function followRoutes(signal, follow) {
  follower = (route) => !signal.aborted && follow(route);
}

export const isFollowedInPlace = () => follower?.(currentRoute()) ?? false;

/** @param {string} [subject] */
export function setTitle(subject) {
  document.title = subject ? `${subject.slice(0, 120)} · Inquest` : "Inquest";
}
