// What is told of a step or hook.
const { inspect } = require("node:util");

/**
 * @typedef {object} Result
 * @property {string} status
 * @property {string} [message]
 * @property {any} [error] What was thrown. Hooks are given it, and it is not sent.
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
function answer({ status, message, error }, { withTrace }) {
  if (error === undefined) return { status, message };
  return {
    status,
    message,
    trace: withTrace && typeof error?.stack === "string" ? error.stack : undefined,
    assertion: assertionOf(error),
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
  return sides && { actual: asText(sides.actual), expected: asText(sides.expected) };
}

/** @param {unknown} value */
function asText(value) {
  if (value === undefined) return undefined;
  if (typeof value === "object") return inspect(value, { depth: 4, breakLength: Infinity, sorted: true });
  return String(value);
}

module.exports = { PASSED, answer, failure, worst };
