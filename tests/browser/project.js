// Temporary projects, and the binary run in them.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const repository = fileURLToPath(new URL("../..", import.meta.url));
export const BINARY = resolve(process.env.RULEBOOK ?? join(repository, "target/debug/rulebook"));
export const PATIENCE = Number(process.env.PATIENCE_MS ?? 60_000);
export const SHIPPED_SPECS = join(repository, "features");

/** Keeps a test's run out of the summary and the links of the CI job that runs the test. */
export const ENVIRONMENT = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(GITHUB|RULEBOOK)_/.test(name)));

const scratch = mkdtempSync(join(tmpdir(), "rulebook-browser-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** The first of these programs that is installed. */
export function onPath(...names) {
  const found = names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name))).find(existsSync);
  assert.ok(found, `These tests need ${names[0]} on PATH.`);
  return found;
}

export class Project {
  root = mkdtempSync(join(scratch, "project-"));
  html = join(this.root, "target/rulebook/html");

  /** `specs` maps paths under `features/` to their text. */
  constructor(specs = {}) {
    Object.entries(specs).forEach(([path, text]) => this.write(path, text));
  }

  spec(path) {
    return join(this.root, "features", path);
  }

  write(path, text) {
    mkdirSync(dirname(this.spec(path)), { recursive: true });
    writeFileSync(this.spec(path), text);
  }

  settings(text) {
    writeFileSync(join(this.root, "rulebook.toml"), text);
    return this;
  }

  run(args, exitCode = 0) {
    const run = spawnSync(BINARY, args, { cwd: this.root, env: ENVIRONMENT, encoding: "utf8", timeout: 180_000 });
    assert.ifError(run.error);
    assert.equal(run.status, exitCode, run.stdout + run.stderr);
    return this;
  }

  commit(subject) {
    const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
    for (const args of [["init", "-q"], ["add", "features", "docs"], ["commit", "-qm", subject]]) {
      execFileSync("git", [...identity, ...args], { cwd: this.root, stdio: "pipe" });
    }
    return this;
  }

  url(page = "index.html") {
    return new URL(page, pathToFileURL(this.html + "/")).href;
  }

  files() {
    return readdirSync(this.html, { recursive: true }).filter((path) => statSync(join(this.html, path)).isFile());
  }
}

/** Building them takes a while, so the test files share one copy for each binary. None may change it. */
export function shippedBooks(...args) {
  const name = ["books", ...args].join("");
  const [shelf, project] = [join(repository, "target/browser", name), new Project()];
  const built = join(shelf, String(statSync(BINARY).mtimeMs));
  if (!existsSync(built)) {
    const staged = `${shelf}-${process.pid}`;
    project.run(["build", "--features", SHIPPED_SPECS, "--out", staged, ...args]);
    mkdirSync(shelf, { recursive: true });
    const outdated = readdirSync(shelf).map((other) => join(shelf, other)).filter((other) => other !== built);
    if (!existsSync(built)) renameSync(join(staged, "html"), built);
    [staged, ...outdated].forEach((folder) => rmSync(folder, { recursive: true, force: true }));
  }
  return Object.assign(project, { html: built });
}
