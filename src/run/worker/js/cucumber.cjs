// Finds the project's own cucumber-js. Every internal part that the worker relies on is named here.
const { createRequire } = require("node:module");
const { join } = require("node:path");

/** The major versions whose internal parts have been tried. */
const OLDEST = 10;
const NEWEST = 13;

/** A reason for not starting that the user can act on. */
class Refusal extends Error {
  /**
   * @param {string} cause
   * @param {string} help
   */
  constructor(cause, help) {
    super(cause);
    this.help = help;
  }
}

function loadCucumber() {
  const requireInProject = createRequire(join(process.cwd(), "package.json"));
  /** @param {string} path */
  const part = (path) => requireInProject(`@cucumber/cucumber/${path}`);

  let version;
  try {
    version = part("package.json").version;
  } catch {
    throw new Refusal("@cucumber/cucumber is not installed in this project", "Install the project's packages, as with: npm ci");
  }
  const major = Number.parseInt(version);
  if (major < OLDEST || major > NEWEST) {
    throw new Refusal(
      `live steps need cucumber-js ${OLDEST} to ${NEWEST}, and this project has ${version}`,
      major < OLDEST ? "Upgrade cucumber-js." : "Upgrade Rulebook, or go back to one of those.",
    );
  }

  // The `world` and `context` proxies, which these scopes serve, came with 10.8.
  const hasScopes = "world" in requireInProject("@cucumber/cucumber");
  /** @type {(store: object, code: () => any) => any} */
  const withoutScope = (_store, code) => code();
  const scopes = hasScopes ? part("lib/runtime/scope/index") : {};
  return {
    api: part("api"),
    argvParser: part("lib/configuration/argv_parser").default,
    AttachmentManager: part("lib/runtime/attachment_manager/index").default,
    userCodeRunner: part("lib/user_code_runner").default,
    inScenarioScope: scopes.runInTestCaseScope ?? withoutScope,
    inRunScope: scopes.runInTestRunScope ?? withoutScope,
  };
}

/** @typedef {ReturnType<typeof loadCucumber>} Cucumber */

module.exports = { Refusal, loadCucumber };
