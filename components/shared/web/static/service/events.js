// Reads a stream of server-sent events. `EventSource` can neither POST nor send a token.

/**
 * @param {ReadableStream<Uint8Array>} body
 * @returns {AsyncGenerator<{name: string, data: string}>}
 */
export async function* readEvents(body) {
  const [reader, decoder] = [body.getReader(), new TextDecoder()];
  let [unfinished, name] = ["", ""];
  /** @type {string[]} */
  let data = [];
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const lines = (unfinished + decoder.decode(read.value, { stream: true })).split(/\r?\n/);
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      if (line.startsWith("event:")) name = line.slice("event:".length).trim();
      else if (line.startsWith("data:")) data.push(line.slice("data:".length).replace(/^ /, ""));
      else if (line === "") {
        if (data.length > 0) yield { name, data: data.join("\n") };
        [name, data] = ["", []];
      }
    }
  }
}
