// What is told of a step or hook.
const { inspect, stripVTControlCharacters } = require("node:util");

/**
 * @typedef {object} Result
 * @property {string} status
 * @property {string} [message]
 * @property {any} [error] What was thrown. Hooks are given it, and it is not sent.
 * @property {unknown[]} [values] What the step's definition was given.
 */

/** @type {Result} */
const PASSED = { status: "passed" };
const FROM_BEST_TO_WORST = ["passed", "skipped", "pending", "failed"];

/**
 * @param {any} error
 * @returns {Result}
 */
function failure(error) {
  return { status: "failed", message: String(error?.message || error), error };
}

/**
 * The earliest of the worst.
 * @param {Result[]} results
 */
function worst(results) {
  let found = PASSED;
  for (const result of results) {
    if (FROM_BEST_TO_WORST.indexOf(result.status) > FROM_BEST_TO_WORST.indexOf(found.status)) found = result;
  }
  return found;
}

/**
 * A result as the protocol has it.
 * @param {Result} result
 * @param {{ withTrace: boolean }} options
 */
function answer({ status, message, error, values }, { withTrace }) {
  if (error === undefined) return { status, message };
  const assertion = assertionOf(error);
  return {
    status,
    message,
    trace: withTrace && typeof error?.stack === "string" ? error.stack : undefined,
    assertion,
    arguments: assertion && values?.filter(isPlain).map(String),
    // The code that timed out is still running, and would disturb later plays.
    replace: message?.startsWith("function timed out"),
  };
}

/**
 * node:assert and chai put the two sides on the error, and `expect` under its `matcherResult`.
 * @param {any} error
 */
function assertionOf(error) {
  const sides = error?.matcherResult ?? (error?.name === "AssertionError" ? error : undefined);
  if (!sides) return undefined;
  if (error.matcherResult && !("actual" in sides)) return sidesInMessage(error.message);
  return { actual: asText(sides.actual), expected: asText(sides.expected) };
}

/**
 * Most of `expect`'s matchers, such as toHaveLength and toBeCloseTo, only print their sides.
 * @param {string} message
 */
function sidesInMessage(message) {
  const plain = stripVTControlCharacters(message);
  return {
    actual: unquoted(plain.match(/^Received(?: length| string)?: +(.*)$/m)?.[1]),
    expected: unquoted(plain.match(/^Expected(?: length| substring)?: +(.*)$/m)?.[1]),
  };
}

/** @param {string | undefined} printed */
function unquoted(printed) {
  return printed?.match(/^"(.*)"$/)?.[1].replace(/\\(["\\])/g, "$1") ?? printed;
}

/** @param {unknown} value */
function isPlain(value) {
  return ["string", "number", "bigint", "boolean"].includes(typeof value);
}

/** @param {unknown} value */
function asText(value) {
  if (value === undefined) return undefined;
  if (isPlain(value)) return String(value);
  return inspect(value, { depth: 4, breakLength: Infinity, sorted: true });
}

module.exports = { PASSED, answer, failure, worst };
