// Starts the real `inquest serve` in a throwaway folder that holds the shop.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { closePages } from "./browser.js";
import { makeShop } from "./shop.js";

const TARGET = fileURLToPath(new URL("../../../../../target", import.meta.url));
const BINARY = resolve(process.env.INQUEST_BIN ?? join(TARGET, "debug/inquest"));
/** Compiling the components is slow, so this outlives a test. */
const CACHE = resolve(process.env.INQUEST_CACHE ?? join(TARGET, "tmp/cache"));

/** @param {Record<string, string>} [settings] */
export async function startService(settings = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "inquest-page-")));
  const [root, shop] = [join(folder, "root"), join(folder, "root/shop")];
  makeShop(shop);
  const home = { HOME: join(folder, "home"), INQUEST_HOME: join(folder, "data"), INQUEST_CACHE: CACHE };
  const env = { PATH: process.env.PATH, ...home, INQUEST_EMBEDDINGS: "off", ...settings };
  const child = spawn(BINARY, ["serve", "--listen", "127.0.0.1:0"], {
    cwd: root,
    env,
    stdio: ["ignore", "ignore", "pipe"],
  });

  let log = "";
  /** @type {string} */
  const url = await new Promise((listening, failed) => {
    child.stderr.setEncoding("utf8").on("data", (text) => {
      const [address] = /http:\/\/127\.0\.0\.1:\d+(?=\D)/.exec((log += text)) ?? [];
      if (address) listening(address);
    });
    child.on("error", (error) => failed(new Error(`Build Inquest, or set INQUEST_BIN: ${error.message}`)));
    child.on("exit", () => failed(new Error(`${BINARY} stopped before it listened:\n${log}`)));
  });
  const exited = once(child, "exit");

  /** @param {string} path @param {object} body @returns {Promise<any>} */
  async function post(path, body) {
    const token = settings.INQUEST_TOKEN;
    const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
    const response = await fetch(url + path, { method: "POST", headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}\n${log}`);
    return response.json();
  }

  return {
    url,
    root,
    shop,
    data: home.INQUEST_HOME,
    post,
    index: (name = "shop", path = shop) => post("/api/index", { repo_name: name, repo_path: path }),
    /** The route of its answer. @param {string} question */
    answered: async (question) => `#/answer/${(await post("/api/query", { question, repo_name: "shop" })).trace_id}`,
    async stop() {
      child.kill("SIGKILL");
      await exited;
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

/** One that ends with the test. @param {import("node:test").TestContext} t @param {Record<string, string>} [settings] */
export async function serviceFor(t, settings) {
  const service = await startService(settings);
  t.after(() => closePages().then(service.stop));
  return service;
}
