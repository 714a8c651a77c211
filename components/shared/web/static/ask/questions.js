// Lets any view start a conversation, and keeps the text of a question until it has been answered.

/** @import {Query} from "../service/types.js" */
import { remembered } from "../service/memory.js";

/** @type {(query: Query) => void} */
let start;

/** @param {(query: Query) => void} handler */
export function handleQuestions(handler) {
  start = handler;
}

/** @param {Query} query */
export const startConversation = (query) => start(query);

/** What is typed for a conversation, or else for a first question. It outlives a reload. @param {string} [sessionId] */
export const draftOf = (sessionId = "") => remembered("sessionStorage", `draft.${sessionId}`);
