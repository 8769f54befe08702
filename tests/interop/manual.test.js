// Follows the manual's ways in, command by command, and holds them to the output that they show.
import assert from "node:assert/strict";
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { binary, modules, project, tests } from "./project.js";

const isOwnFile = (path) => !/\/(target|node_modules|rules|rulebook\.toml)$/.test(path);

function blocksOf(page) {
  const markdown = readFileSync(join(tests, "..", page), "utf8");
  return [...markdown.matchAll(/^```(\w+)\n(.*?)^```$/gms)].map(([, kind, text]) => ({ kind, text }));
}

// A "…" stands for any text.
function assertShows(output, shown) {
  let rest = output;
  for (const part of shown.split(/…|\n/)) {
    const at = rest.indexOf(part);
    assert.ok(at >= 0, `The manual shows "${part}", and the output is:\n${output}`);
    rest = rest.slice(at + part.length);
  }
}

function shell(run, script) {
  const isGateMeantToFail = script.trim() === "rulebook check";
  return run(isGateMeantToFail ? 1 : 0, "sh", "-ec", `PATH="$0:$PATH"
exec 2>&1
${script}`, dirname(binary));
}

test("the developer's and the reviewer's ways in go as they say", (context) => {
  const { folder, read, run, write } = project(context);
  cpSync(join(tests, "../examples/bike-hire"), folder, { recursive: true, filter: isOwnFile });
  symlinkSync(modules, join(folder, "node_modules"));
  const commit = "git init -q -b main && git add docs rulebook.toml && git -c user.name=A -c user.email=a@example.com commit -qm A";

  let output = "";
  function follow({ kind, text }) {
    if (kind === "sh") output = shell(run, text);
    if (kind === "text") assertShows(output, text);
    if (kind === "diff") {
      shell(run, commit);
      const [before, after] = text.split("\n").map((line) => line.slice(1));
      write("src/hire.js", read("src/hire.js").replace(before, after));
    }
  }

  // Its first block installs and copies, as was done above.
  blocksOf("docs/for-developers.md").slice(1).forEach(follow);
  assertShows(output, blocksOf("README.md").find(({ kind }) => kind === "text").text);
  shell(run, "rulebook approve");
  blocksOf("docs/for-reviewers.md").forEach(follow);
});
