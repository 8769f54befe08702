// Reports a run of cucumber-js to Rulebook, and leaves out the scenarios that were not asked for.
//
// Node loads this file first in every process of the suite's command. In cucumber-js's own process
// it adds itself to the arguments, as one more formatter.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { Worker, isMainThread } = require("node:worker_threads");

/**
 * @typedef {{ uri: string, astNodeIds: string[], tags: { name: string }[] }} Pickle
 * @typedef {{ id: string, location: { line: number } }} Located
 * @typedef {Located & { examples: { tableBody: Located[] }[] }} Scenario
 * @typedef {{ children: { scenario?: Scenario, rule?: Parent }[] }} Parent
 * @typedef {object} Envelope
 * @property {object} [source]
 * @property {{ feature?: Parent }} [gherkinDocument]
 * @property {Pickle} [pickle]
 * @property {{ willBeRetried?: boolean }} [testCaseFinished]
 */

const LEFT_OUT_TAG = "@rulebook-left-out";
const MOST_MILLISECONDS_TO_WRITE = 60_000;
const SECONDS_BETWEEN_WRITES = 0.05;
// It is taken now, before a step can fake the clock.
const { uptime } = process;
const exchange = process.env.RULEBOOK_EXCHANGE ?? "";
const workingFolder = process.cwd();
const isElsewhere = workingFolder !== process.env.RULEBOOK_SUITE_FOLDER?.replace("\\\\?\\", "");

// A step can replace `fs` and its bindings, as mock-fs does, but only on its own thread.
const WRITER_SCRIPT = `
  const fs = require("node:fs");
  const { parentPort, workerData } = require("node:worker_threads");
  const results = fs.openSync(workerData.results, "a");
  const progress = fs.openSync(workerData.progress, "a");
  parentPort.on("message", ({ text, finished, isLast }) => {
    fs.appendFileSync(results, text);
    fs.appendFileSync(progress, ".".repeat(finished));
    if (isLast) {
      Atomics.store(workerData.done, 0, 1);
      Atomics.notify(workerData.done, 0);
    }
  });
`;

/**
 * @param {string} key
 * @param {unknown} value
 */
function withAbsoluteUri(key, value) {
  return key === "uri" && typeof value === "string" ? path.resolve(workingFolder, value) : value;
}

/** Writes the results from a thread of its own, however the process ends. */
class Writer {
  text = "";
  finished = 0;
  lastSent = 0;
  done = new Int32Array(new SharedArrayBuffer(4));

  constructor() {
    const workerData = {
      results: path.join(exchange, "results", `${process.pid}.ndjson`),
      progress: path.join(exchange, "progress"),
      done: this.done,
    };
    // With no options and no environment, the thread loads none of the project's transpilers.
    this.thread = new Worker(WRITER_SCRIPT, { eval: true, workerData, execArgv: [], env: {} });
    this.thread.unref();
    process.on("exit", () => {
      this.send({ isLast: true });
      Atomics.wait(this.done, 0, 0, MOST_MILLISECONDS_TO_WRITE);
    });
  }

  /** @param {Envelope} envelope */
  add(envelope) {
    const namesFeature = envelope.source ?? envelope.gherkinDocument ?? envelope.pickle;
    const replacer = namesFeature && isElsewhere ? withAbsoluteUri : undefined;
    this.text += `${JSON.stringify(envelope, replacer)}\n`;
    if (envelope.testCaseFinished && !envelope.testCaseFinished.willBeRetried) {
      this.finished += 1;
      // Waking the thread for each of many quick scenarios would slow the suite.
      if (uptime() - this.lastSent > SECONDS_BETWEEN_WRITES) {
        this.send({ isLast: false });
      }
    }
  }

  /** @param {{ isLast: boolean }} options */
  send({ isLast }) {
    this.thread.postMessage({ text: this.text, finished: this.finished, isLast });
    this.text = "";
    this.finished = 0;
    this.lastSent = uptime();
  }
}

/** Tags each scenario that Rulebook leaves out, so that cucumber-js's own filter drops it. */
class Selector {
  /** @type {Set<string>} */
  leftOut = new Set();
  /** @type {Map<string, number>} */
  lineOfNode = new Map();

  constructor() {
    const table = fs.readFileSync(path.join(exchange, "left-out.tsv"), "utf8");
    for (const row of table.split("\n").filter(Boolean)) {
      const [line, , , file] = row.split("\t");
      this.leftOut.add(`${file}:${line}`);
    }
  }

  /**
   * @param {Envelope} envelope
   * @param {string} folder
   */
  add({ gherkinDocument, pickle }, folder) {
    if (gherkinDocument?.feature) {
      this.noteLines(gherkinDocument.feature);
    }
    if (pickle) {
      const file = fs.realpathSync.native(path.resolve(folder, pickle.uri));
      const line = this.lineOfNode.get(pickle.astNodeIds[pickle.astNodeIds.length - 1]);
      if (this.leftOut.has(`${file}:${line}`)) {
        pickle.tags = [...pickle.tags, { name: LEFT_OUT_TAG }];
      }
    }
  }

  /** @param {Parent} parent */
  noteLines(parent) {
    for (const { scenario, rule } of parent.children) {
      if (rule) {
        this.noteLines(rule);
      }
      if (scenario) {
        const rows = scenario.examples.flatMap((examples) => examples.tableBody);
        for (const node of [scenario, ...rows]) {
          this.lineOfNode.set(node.id, node.location.line);
        }
      }
    }
  }
}

/** @type {Writer | undefined} */
let writer;
/** @type {Selector | undefined} */
let selector;

class Formatter {
  /** @param {{ eventBroadcaster: NodeJS.EventEmitter, cwd: string }} options */
  constructor({ eventBroadcaster, cwd }) {
    eventBroadcaster.on("envelope", (/** @type {Envelope} */ envelope) => {
      writer?.add(envelope);
      selector?.add(envelope, cwd);
    });
  }

  // The stream that cucumber-js opened for us stays open, as closing it fails under mock-fs.
  async finished() {}
}

/** The value of `--format`. It names a file to write, or it would replace the project's own output. */
function formatArgument() {
  const unused = path.join(exchange, "unused");
  const folder = path.relative(process.cwd(), exchange);
  if (path.isAbsolute(folder)) {
    // The folder is on another drive, and only a quoted path may hold a colon.
    return `"${pathToFileURL(__filename)}":"${unused}"`;
  }
  const start = `./${folder.split(path.sep).join("/")}`;
  return `${start}/${path.basename(__filename)}:${start}/${path.basename(unused)}`;
}

function joinTheRun() {
  // A step may start cucumber-js too, and that is no part of this run.
  delete process.env.RULEBOOK_EXCHANGE;
  writer = new Writer();
  const added = ["--format", formatArgument()];
  const asked = new Selector();
  if (asked.leftOut.size > 0) {
    selector = asked;
    added.push("--tags", `not ${LEFT_OUT_TAG}`);
  }
  process.argv.splice(2, 0, ...added);
}

const program = path.basename(process.argv[1] ?? "");
if (exchange && isMainThread && /^cucumber(-js|\.js)$/.test(program)) {
  joinTheRun();
}

module.exports = Formatter;
