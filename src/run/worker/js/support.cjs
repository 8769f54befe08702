// The project's step definitions, its hooks around the whole run, and its hints.
const { relative, resolve } = require("node:path");
const { fileURLToPath, pathToFileURL } = require("node:url");

const { Refusal } = require("./cucumber.cjs");
const { PASSED, failure } = require("./results.cjs");

const MOST_REMEMBERED_STEPS = 50_000;

class Support {
  /** @type {Map<string, any[]>} */
  #definitionsByText = new Map();
  #hasStarted = false;

  /**
   * @param {import("./cucumber.cjs").Cucumber} cucumber
   * @param {any} library What cucumber-js has loaded.
   * @param {object} worldParameters
   * @param {Record<string, (world: object) => unknown> | undefined} hints
   */
  constructor(cucumber, library, worldParameters, hints) {
    this.cucumber = cucumber;
    this.library = library;
    this.worldParameters = worldParameters;
    this.hints = hints;
  }

  /**
   * Loads what cucumber-js would, if it had this process's arguments.
   * @param {import("./cucumber.cjs").Cucumber} cucumber
   * @param {string | undefined} hintsFile
   */
  static async load(cucumber, hintsFile) {
    const { options, configuration } = cucumber.argvParser.parse(process.argv);
    const { runConfiguration } = await cucumber.api.loadConfiguration({
      file: options.config,
      profiles: options.profile,
      provided: configuration,
    });
    const library = await cucumber.api.loadSupport(runConfiguration);
    const hints = hintsFile ? await loadHints(hintsFile, runConfiguration.support) : undefined;
    return new Support(cucumber, library, runConfiguration.runtime.worldParameters, hints);
  }

  definitions() {
    return this.library.stepDefinitions.map((/** @type {any} */ definition) => ({
      keyword: definition.keyword,
      pattern: definition.expression.source,
      isRegex: definition.pattern instanceof RegExp,
      file: pathOf(definition.uri),
      line: definition.line,
    }));
  }

  /** The most milliseconds that the project allows any step or hook. */
  longestTimeout() {
    const { stepDefinitions, beforeTestCaseHookDefinitions, afterTestCaseHookDefinitions } = this.library;
    const definitions = [...stepDefinitions, ...beforeTestCaseHookDefinitions, ...afterTestCaseHookDefinitions];
    return Math.ceil(Math.max(0, ...definitions.map((definition) => this.timeoutOf(definition))));
  }

  /** @param {any} definition */
  timeoutOf(definition) {
    return definition.options.timeout ?? this.library.defaultTimeout;
  }

  /** @param {string} text */
  definitionsFor(text) {
    let definitions = this.#definitionsByText.get(text);
    if (!definitions) {
      /** @type {any[]} */
      const all = this.library.stepDefinitions;
      definitions = all.filter((definition) => definition.matchesStepName(text));
      if (this.#definitionsByText.size < MOST_REMEMBERED_STEPS) this.#definitionsByText.set(text, definitions);
    }
    return definitions;
  }

  /** @param {string} text */
  matches(text) {
    return this.definitionsFor(text).map((definition) => ({
      definition: this.library.stepDefinitions.indexOf(definition),
      arguments: definition.expression.match(text).map((/** @type {any} */ { group }) => placeOf(group, text)),
    }));
  }

  async start() {
    this.#hasStarted = true;
    for (const hook of this.library.beforeTestRunHookDefinitions) {
      const result = await this.#runAroundAll(hook);
      if (result !== PASSED) return result;
    }
    return PASSED;
  }

  async stop() {
    if (!this.#hasStarted) return PASSED;
    const results = [];
    for (const hook of [...this.library.afterTestRunHookDefinitions].reverse()) {
      results.push(await this.#runAroundAll(hook));
    }
    return results.find((result) => result !== PASSED) ?? PASSED;
  }

  /** @param {any} hook */
  async #runAroundAll(hook) {
    const context = { parameters: this.worldParameters };
    const call = { fn: hook.code, thisArg: context, argsArray: [], timeoutInMilliseconds: this.timeoutOf(hook) };
    const { error } = await this.cucumber.inRunScope({ context }, () => this.cucumber.userCodeRunner.run(call));
    return error === undefined ? PASSED : failure(error);
  }
}

/**
 * Before version 12, cucumber-js names an ES module by its URL.
 * @param {string} uri
 */
function pathOf(uri) {
  return uri.startsWith("file:") ? relative(".", fileURLToPath(uri)) : uri;
}

/**
 * Where an argument starts and ends, in bytes of UTF-8.
 * @param {{ value?: string, start?: number, end?: number }} group
 * @param {string} text
 */
function placeOf({ value, start, end }, text) {
  if (value === undefined || value === null || start === undefined) return null;
  return [Buffer.byteLength(text.slice(0, start)), Buffer.byteLength(text.slice(0, end))];
}

/**
 * The hints are loaded as the steps were, or they would get second copies of the project's modules.
 * @param {string} file
 * @param {{ requireModules?: string[], requirePaths?: string[] }} support
 */
async function loadHints(file, { requireModules = [], requirePaths = [] }) {
  const path = resolve(file);
  const isCommonJs = requireModules.length + requirePaths.length > 0 && !/\.m[jt]s$/.test(path);
  const loaded = isCommonJs ? require(path) : await import(pathToFileURL(path).href);
  const hints = loaded.default?.moves ? loaded.default : loaded;
  if (typeof hints?.moves !== "function" || typeof hints.facts !== "function") {
    throw new Refusal(`${file} does not export both moves and facts`, "Export the functions moves(world) and facts(world).");
  }
  return hints;
}

module.exports = { Support };
