#!/usr/bin/env node
// The npm package's command: it runs the binary for this platform.
import { spawn } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const binaries = fileURLToPath(new URL("binaries", import.meta.url));
const platform = `${process.platform}-${process.arch}`;
const binary = join(binaries, platform, process.platform === "win32" ? "rulebook.exe" : "rulebook");

/** @param {string} cause */
function fail(cause) {
  console.error(`error: ${cause}`);
  process.exit(2);
}

if (!existsSync(binary)) {
  fail(`this package has Rulebook for ${readdirSync(binaries).join(", ")}, and not for ${platform}. Build it with cargo.`);
}
const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`cannot run ${binary}: ${error.message}`));
// A run that was killed must not look like one that passed.
child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal ?? "SIGKILL"]));
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
  process.on(signal, () => child.kill(signal));
}
