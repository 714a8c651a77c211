// What comments, strings and keywords look like in each family of languages.

/** @typedef {{comment: RegExp[], string: RegExp[], keywords: string}} Family */

const [SLASHES, BLOCK, HASH, DASHES] = [/\/\/.*/, /\/\*[^]*?(?:\*\/|$)/, /(?<!\S)#.*/, /--.*/];
const [DOUBLE, SINGLE] = [/"(?:\\[^]|[^"\\\n])*"/, /'(?:\\.|[^'\\\n])*'/];
const [TRIPLE, BACKTICK] = [/"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)/, /`(?:\\[^]|[^`\\])*`/];
const RUST_STRINGS = [/r#+"[^]*?"#+/, /"(?:\\[^]|[^"\\])*"/, /'(?:\\.[^'\n]{0,8}|[^'\\\n])'/];

const FLOW = "if else for while return break continue true false";
const CLASSES = `${FLOW} class new this null try catch finally throw switch case default do import static const enum`;
const braces = { comment: [SLASHES, BLOCK], string: [TRIPLE, DOUBLE, SINGLE] };
const hashes = { comment: [HASH], string: [TRIPLE, DOUBLE, SINGLE] };

/** Each family under the names that the index and Markdown fences give it. @type {Record<string, Family>} */
const FAMILIES = {
  "python py": {
    ...hashes,
    keywords: `${FLOW} and as assert async await class def del elif except finally from global import in is lambda
      nonlocal not or pass raise try with yield None True False self`,
  },
  "rust rs wit": {
    comment: braces.comment,
    string: RUST_STRINGS,
    keywords: `${FLOW} as async await const crate dyn enum extern fn impl in let loop match mod move mut pub ref self
      static struct super trait type unsafe use where`,
  },
  "javascript typescript tsx js ts jsx": {
    comment: braces.comment,
    string: [BACKTICK, DOUBLE, SINGLE],
    keywords: `${CLASSES} as async await delete export extends from function implements in instanceof interface let of
      private protected public readonly super type typeof undefined var void yield`,
  },
  go: {
    comment: braces.comment,
    string: [/`[^`]*`/, DOUBLE, SINGLE],
    keywords: `${FLOW} case chan const default defer func go goto import interface map nil package range select struct
      switch type var`,
  },
  "c cpp objc java csharp kotlin swift scala php dart groovy gradle zig solidity protobuf": {
    ...braces,
    keywords: `${CLASSES} abstract async auto await bool boolean char def define double extends extension extern final
      float fun func function goto guard implements include int interface let long namespace nil nullptr object override
      package private protected protocol public sizeof struct super template throws trait typedef typename unsigned use
      using val var virtual void when`,
  },
  "ruby rb elixir crystal perl julia r": {
    ...hashes,
    keywords: `${FLOW} and begin case class def defmodule defp do elsif end ensure function module my nil not or raise
      require rescue self sub then unless until use when yield`,
  },
  "bash sh shell fish make cmake dockerfile powershell nix terraform": {
    ...hashes,
    keywords: `${FLOW} case do done elif esac export fi function in local then`,
  },
  "sql lua haskell elm": {
    comment: [DASHES, BLOCK],
    string: [DOUBLE, SINGLE],
    keywords: `${FLOW} and end function import in let local module nil not or then where AND AS BY CREATE DELETE FROM
      INDEX INSERT INTO JOIN KEY NOT NULL ON OR ORDER PRIMARY SELECT SET TABLE UPDATE VALUES WHERE`,
  },
  "toml yaml yml ini": { ...hashes, keywords: "true false null" },
  "json css": { comment: [BLOCK], string: [DOUBLE, SINGLE], keywords: "true false null" },
  "html xml": { comment: [/<!--[^]*?(?:-->|$)/], string: [DOUBLE], keywords: "" },
};

/** @param {string} language @returns {Family | undefined} Nothing for prose and for unknown languages. */
export function familyOf(language) {
  return Object.entries(FAMILIES).find(([names]) => names.split(" ").includes(language.toLowerCase()))?.[1];
}
