// The worker's end of the channel: one JSON value on each line. docs/worker-protocol.md has the protocol.
const net = require("node:net");

class Channel {
  /** @type {string[]} */
  #lines = [];
  #partLine = "";
  #wake = () => {};
  #socket;

  /** @param {string} path */
  constructor(path) {
    this.#socket = net.connect(path).setEncoding("utf8");
    this.#socket.on("data", (text) => this.#take(String(text)));
    // However Rulebook ends, the closing hooks get their chance.
    const stop = () => this.#take('{"do":"stop"}\n');
    this.#socket.on("close", stop).on("error", stop);
    process.on("SIGINT", stop).on("SIGTERM", stop);
  }

  /** @param {string} text */
  #take(text) {
    const lines = text.split("\n");
    lines[0] = this.#partLine + lines[0];
    this.#partLine = lines.pop() ?? "";
    this.#lines.push(...lines);
    this.#wake();
  }

  /** @returns {Promise<any>} */
  async receive() {
    while (this.#lines.length === 0) {
      await new Promise((resolve) => (this.#wake = () => resolve(undefined)));
    }
    return JSON.parse(this.#lines.shift() ?? "");
  }

  /**
   * This ends once the message has left, so that a step that crashes next cannot lose it.
   * @param {object} message
   */
  async send(message) {
    const written = new Promise((resolve) => this.#socket.write(`${JSON.stringify(message, wellFormed)}\n`, resolve));
    // The callback would never come while a step's fake timers hold back the next tick.
    if (this.#socket.writableLength > 0) await written;
  }
}

/**
 * Half of a surrogate pair has no form in UTF-8.
 * @param {string} _key
 * @param {unknown} value
 */
function wellFormed(_key, value) {
  return typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\uFFFD") : value;
}

module.exports = { Channel };
