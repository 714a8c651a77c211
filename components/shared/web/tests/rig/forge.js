// A git server on loopback, which serves the shop under any name and can hang, fail or redirect.

/** @import {IncomingMessage, ServerResponse} from "node:http" */
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { makeShop } from "./shop.js";

/** @param {import("node:test").TestContext} t @param {{key: Buffer, cert: Buffer}} [certificate] */
export async function startForge(t, certificate) {
  const folder = mkdtempSync(join(tmpdir(), "inquest-forge-"));
  makeShop(folder);

  /** @param {IncomingMessage} request @param {ServerResponse} response */
  async function serve(request, response) {
    const path = request.url ?? "";
    if (path.startsWith("/hangs/")) return;
    if (forge.isDown) return response.writeHead(500).end();
    if (path.startsWith("/moved/")) return response.writeHead(301, { location: path.replace("moved", "team") }).end();
    const isFirst = request.method === "GET";
    const options = ["upload-pack", "--stateless-rpc", ...(isFirst ? ["--advertise-refs"] : []), folder];
    const output = execFileSync("git", options, { input: await buffer(request), env: { PATH: process.env.PATH } });
    response.setHeader("Content-Type", `application/x-git-upload-pack-${isFirst ? "advertisement" : "result"}`);
    response.end(Buffer.concat([Buffer.from(isFirst ? "001e# service=git-upload-pack\n0000" : ""), output]));
  }
  const server = certificate ? https.createServer(certificate, serve) : http.createServer(serve);
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.close().closeAllConnections();
    rmSync(folder, { recursive: true, force: true });
  });
  const host = `127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
  const scheme = certificate ? "https" : "http";
  const forge = {
    url: `${scheme}://${host}`,
    isDown: false,
    settings: { INQUEST_GIT_HOSTS: host, INQUEST_GIT_SCHEMES: scheme },
  };
  return forge;
}
