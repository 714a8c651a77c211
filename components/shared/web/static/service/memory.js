// Keeps small settings in the browser. Where storage is blocked, they last until the page is closed.

/**
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} name
 */
export function remembered(storage, name) {
  const key = `inquest.${name}`;
  let value = "";
  try {
    value = window[storage].getItem(key) ?? "";
  } catch {
    // Storage is blocked.
  }
  return {
    get: () => value,
    /** @param {string} next */
    set(next) {
      value = next;
      try {
        if (next) window[storage].setItem(key, next);
        else window[storage].removeItem(key);
      } catch {
        // Storage is blocked or full.
      }
    },
  };
}
