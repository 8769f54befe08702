// Usage: node pack-npm.mjs BINARIES OUT. Packs the binaries, which lie in folders such as linux-x64.
// They all go into the one package, so that installing it fetches nothing. On npm, "rulebook" is somebody else's.
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const [binaries, out] = process.argv.slice(2).map((path) => resolve(path));
const manifest = readFileSync(new URL("../../Cargo.toml", import.meta.url), "utf8");

/** @param {string} key */
const fromCargo = (key) => manifest.match(new RegExp(`^${key} = "(.*)"`, "m"))?.[1];

const folder = mkdtempSync(join(tmpdir(), "rulebook-npm-"));
cpSync(binaries, join(folder, "binaries"), { recursive: true });
// An artifact of a workflow loses its permissions.
for (const path of readdirSync(join(folder, "binaries"), { recursive: true, encoding: "utf8" })) {
  chmodSync(join(folder, "binaries", path), 0o755);
}
for (const [name, path] of Object.entries({ "rulebook.mjs": ".", "README.md": "../..", LICENSE: "../.." })) {
  cpSync(new URL(`${path}/${name}`, import.meta.url), join(folder, name));
}
const fields = Object.fromEntries(["version", "description", "license"].map((key) => [key, fromCargo(key)]));
writeFileSync(join(folder, "package.json"), JSON.stringify({ name: "rulebook-bdd", ...fields, bin: { rulebook: "rulebook.mjs" } }, null, 2));
execFileSync("npm", ["pack", "--silent", "--pack-destination", out], { cwd: folder, stdio: "inherit" });
rmSync(folder, { recursive: true });
