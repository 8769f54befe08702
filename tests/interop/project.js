// A temporary project, in which any program can be run.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const tests = resolve(dirname(fileURLToPath(import.meta.url)), "..");
export const modules = join(tests, "node_modules");
export const binary = process.env.RULEBOOK ?? join(tests, "../target/debug/rulebook");

// Maven, Gradle and Go keep what they download under the home folder. Nothing of the CI system gets through.
const env = { PATH: process.env.PATH, HOME: process.env.HOME, JAVA_HOME: process.env.JAVA_HOME, LC_ALL: "C.UTF-8" };

export function project(context, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "rulebook-"));
  context.after(() => rmSync(folder, { recursive: true }));
  const write = (path, text) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  };
  Object.entries(files).forEach(([path, text]) => write(path, text));
  const run = (status, program, ...args) => {
    const ran = spawnSync(program, args, { cwd: folder, encoding: "utf8", timeout: 180_000, env });
    assert.equal(ran.status, status, `${args.join(" ")}\n${ran.stdout}${ran.stderr}`);
    return ran.stdout + ran.stderr;
  };
  return { folder, write, run, read: (path) => readFileSync(join(folder, path), "utf8") };
}
