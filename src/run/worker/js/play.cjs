// One World, from its Before hooks to its After hooks.
const { randomUUID } = require("node:crypto");

const { PASSED, answer, failure, worst } = require("./results.cjs");

/**
 * @typedef {import("./results.cjs").Result} Result
 * @typedef {{ name: string, line: number, tags: string[] }} Heading
 * @typedef {{ feature: Heading & { file: string, language: string }, scenario: Heading, shown: boolean }} Opening
 * @typedef {{ mediaType: string, content: string }} DocString
 * @typedef {{ keyword: string, text: string, table?: string[][], docString?: DocString, docStringFirst?: boolean }} Step
 */

/** @type {Record<string, string>} */
const STEP_TYPES = { Given: "Context", When: "Action", Then: "Outcome" };

class Play {
  /** @type {any} */
  #world;
  /** @type {object[]} */
  #attachments = [];
  /** @type {unknown} */
  #lastError;
  #support;
  #isShown;
  #hookArgument;

  /**
   * @param {import("./support.cjs").Support} support
   * @param {Opening} opening
   */
  constructor(support, opening) {
    this.#support = support;
    this.#isShown = opening.shown;
    this.#hookArgument = hookArgumentFor(opening);
  }

  async open() {
    try {
      this.#world = this.#newWorld();
    } catch (error) {
      return this.#answer(failure(error));
    }
    for (const hook of this.#applicable(this.#support.library.beforeTestCaseHookDefinitions)) {
      const result = await this.#invoke(hook, { hookParameter: this.#hookArgument });
      if (result !== PASSED) return this.#answer(result);
    }
    return this.#answer(PASSED);
  }

  /** @param {Step} step */
  async step(step) {
    const definitions = this.#support.definitionsFor(step.text);
    if (definitions.length !== 1) return { status: definitions.length === 0 ? "undefined" : "ambiguous" };

    const { beforeTestStepHookDefinitions, afterTestStepHookDefinitions } = this.#support.library;
    const pickleStep = pickleStepFor(step);
    this.#hookArgument.pickle.steps.push(pickleStep);
    const beforeStep = { ...this.#hookArgument, pickleStep, testStepId: pickleStep.id };

    const results = await this.#invokeEach(this.#applicable(beforeTestStepHookDefinitions), beforeStep);
    let afterStep = beforeStep;
    if (worst(results).status !== "failed") {
      const result = await this.#invokeStep(definitions[0], pickleStep);
      this.#lastError = result.error;
      results.push(result);
      afterStep = { ...beforeStep, ...asHooksSeeIt(result) };
    }
    results.push(...(await this.#invokeEach(this.#applicable(afterTestStepHookDefinitions).reverse(), afterStep)));
    return this.#answer(worst(results));
  }

  /** @param {"moves" | "facts"} name */
  async list(name) {
    const world = this.#world;
    try {
      const list = await this.#support.cucumber.inScenarioScope({ world }, () => this.#support.hints?.[name].call(world, world));
      // A value that JSON cannot hold must fail here, and not when it is sent.
      return { list: JSON.parse(JSON.stringify(list ?? null)) };
    } catch (error) {
      return { error: failure(error).message };
    }
  }

  /** @param {Result} ending */
  async close(ending) {
    if (!this.#world) return PASSED;
    let soFar = { ...ending, error: ending.status === "failed" ? this.#lastError : undefined };
    const results = [];
    for (const hook of this.#applicable(this.#support.library.afterTestCaseHookDefinitions).reverse()) {
      const hookParameter = { ...this.#hookArgument, ...asHooksSeeIt(soFar), willBeRetried: false };
      const result = await this.#invoke(hook, { hookParameter });
      results.push(result);
      soFar = { ...soFar, ...worst([soFar, result]) };
    }
    return this.#answer(worst(results));
  }

  #newWorld() {
    const { cucumber, library, worldParameters } = this.#support;
    const manager = new cucumber.AttachmentManager((/** @type {any} */ { data, media, fileName }) => {
      if (!this.#isShown) return;
      this.#attachments.push({ mediaType: media.contentType, name: fileName, body: data, base64: media.encoding === "BASE64" });
    });
    return new library.World({
      attach: manager.create.bind(manager),
      log: manager.log.bind(manager),
      link: manager.link?.bind(manager),
      parameters: structuredClone(worldParameters),
    });
  }

  /** @param {any[]} hooks */
  #applicable(hooks) {
    return hooks.filter((hook) => hook.appliesToTestCase(this.#hookArgument.pickle));
  }

  /**
   * @param {any[]} hooks
   * @param {object} hookParameter
   */
  async #invokeEach(hooks, hookParameter) {
    const results = [];
    for (const hook of hooks) results.push(await this.#invoke(hook, { hookParameter }));
    return results;
  }

  /**
   * An explorer tries many Thens that fail, and a stack trace is most of what such a failure costs.
   * @param {any} definition
   * @param {{ type: string }} step
   */
  async #invokeStep(definition, step) {
    if (this.#isShown || step.type !== STEP_TYPES.Then) return this.#invoke(definition, { step });
    const usualLimit = Error.stackTraceLimit;
    Error.stackTraceLimit = 0;
    const result = await this.#invoke(definition, { step });
    Error.stackTraceLimit = usualLimit;
    return result;
  }

  /**
   * Runs a step definition or a hook. cucumber-js itself sees to callbacks, promises and timeouts.
   * @param {any} definition
   * @param {{ step?: object, hookParameter?: object }} input
   * @returns {Promise<Result>}
   */
  #invoke(definition, input) {
    const world = this.#world;
    const { inScenarioScope, userCodeRunner } = this.#support.cucumber;
    const run = async () => {
      const invocation = await definition.getInvocationParameters({ ...input, world });
      if (!invocation.validCodeLengths.includes(definition.code.length)) return failure(invocation.getInvalidCodeLengthMessage());

      const { error, result } = await userCodeRunner.run({
        fn: definition.code,
        thisArg: world,
        argsArray: invocation.parameters,
        timeoutInMilliseconds: this.#support.timeoutOf(definition),
      });
      if (result === "skipped" || result === "pending") return { status: result };
      return error === undefined ? PASSED : { ...failure(error), values: invocation.parameters };
    };
    return inScenarioScope({ world }, run).catch(failure);
  }

  /** @param {Result} result */
  #answer(result) {
    const told = answer(result, { withTrace: this.#isShown });
    return this.#attachments.length === 0 ? told : { ...told, attachments: this.#attachments.splice(0) };
  }
}

/**
 * The pickle's steps are added as they are played, and the document has only the feature's heading.
 * @param {Opening} opening
 */
function hookArgumentFor({ feature, scenario }) {
  const { file: uri, language } = feature;
  const location = { line: feature.line };
  const heading = { name: feature.name, description: "", language, location, tags: feature.tags.map(tagNamed), children: [] };
  /** @type {object[]} */
  const steps = [];
  return {
    gherkinDocument: { uri, feature: heading, comments: [] },
    pickle: { id: randomUUID(), uri, language, name: scenario.name, tags: scenario.tags.map(tagNamed), steps, astNodeIds: [] },
    testCaseStartedId: randomUUID(),
  };
}

/** @param {string} name */
function tagNamed(name) {
  return { name };
}

/** @param {Step} step */
function pickleStepFor({ keyword, text, table, docString, docStringFirst }) {
  const dataTable = table && { rows: table.map((row) => ({ cells: row.map((value) => ({ value })) })), argumentIndex: docStringFirst ? 2 : 0 };
  const argument = (dataTable || docString) && { dataTable, docString: docString && { ...docString, argumentIndex: 1 } };
  return { id: randomUUID(), type: STEP_TYPES[keyword] ?? "Unknown", text, argument, astNodeIds: [] };
}

/** @param {Result} result */
function asHooksSeeIt({ status, message, error }) {
  return { result: { status: status.toUpperCase(), message: message || undefined, duration: { seconds: 0, nanos: 0 } }, error };
}

module.exports = { Play };
