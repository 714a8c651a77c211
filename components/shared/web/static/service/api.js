// The service's routes, one function each.

/** @import {Conversation, Job, Lines, Preset, Progress, Query, Reply, Repository, Trace, Turn} from "./types.js" */
/** @import {Activity, Change, Diff, Folder, FrontPage, Hit, MapReply, Matches, Review} from "./types.js" */
/** @import {Colours, Layout, MarkdownNode} from "./types.js" */
import { readEvents } from "./events.js";
import { askForToken, token } from "./token.js";

const PROGRESS = ["stage_started", "stage_finished", "evidence", "indexing", "look_up", "answer_text", "retry"];
export const CONVERSATIONS_IN_PAGE = 50;
const segment = encodeURIComponent;

class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** The HTTP status behind an error, or 0 if there is none. @param {unknown} error */
export const statusOf = (error) => (error instanceof Refusal ? error.status : 0);

/**
 * Sends a request, asking for a token until one is accepted.
 * @param {string} method @param {string} path @param {object} [body] @param {AbortSignal} [signal]
 * @returns {Promise<Response>}
 */
async function send(method, path, body, signal) {
  const sent = token.get();
  const headers = {
    ...(sent && { Authorization: `Bearer ${sent}` }),
    ...(body && { "Content-Type": "application/json" }),
  };
  const response = await fetch(`api/${path}`, { method, headers, body: JSON.stringify(body), signal }).catch(() => {
    throw new Error("The service cannot be reached. Check that it is running, then try again.");
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => null);
  if (response.status !== 401) {
    throw new Refusal(
      response.status,
      refusal?.detail?.error ?? `The service answered with status ${response.status}.`,
    );
  }
  if (token.get() === sent || !token.get()) await askForToken();
  return send(method, path, body, signal);
}

/** @param {string} path */
const get = async (path) => (await send("GET", path)).json();

/** @param {string} path @param {object} body @param {AbortSignal} [signal] */
const post = async (path, body, signal) => (await send("POST", path, body, signal)).json();

/** Gives null for a 404: a smaller host has only the routes that ask and trace. @param {unknown} error */
function absent(error) {
  if (statusOf(error) === 404) return null;
  throw error;
}

/** @returns {Promise<{access: "full" | "ask", version: string} | null>} */
export const access = () => get("access").catch(absent);

/** @returns {Promise<{default: string, presets: Preset[]} | null>} */
export const presets = () => get("presets").catch(absent);

/** @returns {Promise<Repository[] | null>} */
export const repositories = () => get("repositories").then((body) => body.repositories, absent);

/** @param {string} name @returns {Promise<Job>} */
export const refresh = (name) => post(`repositories/${segment(name)}/refresh`, {});

/** @param {string} name */
export const remove = async (name) => void (await (await send("DELETE", `repositories/${segment(name)}`)).text());

/** @param {string} name @param {string} path @returns {Promise<Lines>} */
export const file = (name, path) => get(`repositories/${segment(name)}/file?path=${segment(path)}`);

/** @param {{repo_name?: string, repo_url?: string, repo_path?: string}} request @returns {Promise<Job>} */
export const startJob = (request) => post("jobs", { ...request, only_if_new: true });

/** @param {string} id @returns {Promise<Job>} */
export const cancelJob = async (id) => (await send("DELETE", `jobs/${segment(id)}`)).json();

/** @param {string} id @returns {Promise<Job>} */
export const job = (id) => get(`jobs/${segment(id)}`);

/** @returns {Promise<Job[] | null>} */
export const jobs = () => get("jobs").then((body) => body.jobs, absent);

/** @param {string} words @param {number} offset @returns {Promise<Conversation[] | null>} */
export const conversations = (words, offset) =>
  get(`conversations?limit=${CONVERSATIONS_IN_PAGE}&offset=${offset}&search=${segment(words)}`).then(
    (body) => body.conversations,
    absent,
  );

/** @param {string} sessionId @returns {Promise<Turn[] | null>} */
export const turns = (sessionId) => get(`conversations/${segment(sessionId)}`).then((body) => body.turns, absent);

/** @param {string} id @returns {Promise<Trace>} */
export const trace = (id) => get(`trace/${segment(id)}`);

/** @param {string} name @param {string} path @returns {Promise<FrontPage>} */
export const frontPage = (name, path) => post("front-page", { repo_name: name, path });

/** @param {string} name @param {string} path @param {string[]} parts @returns {Promise<Activity>} */
export const activity = (name, path, parts) => post("activity", { repo_name: name, path, parts });

/** @param {string} name @param {{path?: string, matching?: string, offset?: number}} wanted @returns {Promise<Folder>} */
export const tree = (name, wanted) => post("tree", { repo_name: name, ...wanted });

/** @param {string} name @param {string} query @param {string} target @returns {Promise<MapReply | null>} */
export const map = (name, query, target, limit = 100) =>
  post("map", { repo_name: name, query, target, limit }).catch(absent);

/** @param {string} name @param {string} query @returns {Promise<{results: Hit[]}>} */
export const search = (name, query) => post("search", { repo_name: name, query, limit: 30 });

/** @param {string} name @param {string} pattern @returns {Promise<Matches>} */
export const grep = (name, pattern) => post("grep", { repo_name: name, pattern, fixed: true, limit: 200 });

/** @param {string} name @param {Change & {paths?: string[]}} change @param {AbortSignal} [signal] @returns {Promise<Diff>} */
export const diff = (name, change, signal) => post("diff", { repo_name: name, ...change }, signal);

/**
 * Null if the commit, its repository or the route is not here.
 * @param {import("./types.js").Commit} commit @param {string[]} [paths]
 */
export const diffOfCommit = (commit, paths) => diff(commit.repo_name, { rev: commit.hash, paths }).catch(absent);

/** @param {string} name @param {Change} change @param {string} preset @param {AbortSignal} signal @returns {Promise<Review>} */
export const review = (name, change, preset, signal) => post("review", { repo_name: name, ...change, preset }, signal);

/** @param {string} text @returns {Promise<MarkdownNode[]>} */
export const markdown = async (text) => (await post("markdown", { texts: [text] })).documents[0];

/** @param {{language: string, text: string}[]} snippets @returns {Promise<Colours[]>} */
export const highlight = async (snippets) => (await post("highlight", { snippets })).snippets;

/** @param {number[][]} boxes @param {number[][]} arrows @returns {Promise<Layout>} */
export const layout = (boxes, arrows) => post("layout", { boxes, arrows });

/**
 * Asks a question, and reports its progress. Aborting cancels the work on the server.
 * @param {Query} query @param {AbortSignal} signal @param {(progress: Progress) => void} report
 * @returns {Promise<Reply>}
 */
export async function ask(query, signal, report) {
  const response = await send("POST", "query/stream", query, signal).catch(absent);
  if (!response?.body) return post("query", query, signal);
  let outcome = null;
  try {
    for await (const { name, data } of readEvents(response.body)) {
      if (name === "answer" || name === "error") outcome = JSON.parse(data);
      else if (PROGRESS.includes(name)) report(/** @type {Progress} */ ({ name, data: JSON.parse(data) }));
    }
  } catch {
    // A broken stream matters only if it broke before the outcome.
  }
  if (!outcome) throw new Error("The connection was lost before the answer arrived. Try again.");
  if (outcome.detail) throw new Error(outcome.detail.error);
  return outcome;
}
