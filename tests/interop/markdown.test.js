// What GitHub's own renderer makes of the pages and the summary.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { Project } from "../browser/project.js";

const ADDRESS = "https://example.test/my_page?a=1&b[]=2#top";
const TITLE = `Fix GH-12 by @octo for #34 :tada: see ${ADDRESS}, or mail ann_lee@example.test at 10:100:20`;
const feature = (title) => `Feature: Links\n  Scenario: ${title}\n    Given a new trivia game\n    Then nobody has won\n`;
const project = new Project({ "a.feature": feature(TITLE) }).run(["approve"]);
project.write("a.feature", feature(`${TITLE} again`));
project.run(["check"], 1);

for (const file of ["markdown/a.md", "summary.md"]) {
  test(`${file}: addresses survive, and no mention, issue or emoji code fires`, () => {
    const extensions = ["autolink", "table", "strikethrough"].flatMap((name) => ["-e", name]);
    const html = execFileSync("cmark-gfm", [...extensions, join(project.root, "target/rulebook", file)], { encoding: "utf8" });
    const decoded = (text) => text.replaceAll("&amp;", "&");
    const targets = [...html.matchAll(/href="([^"]*)"/g)].map(([, href]) => decodeURI(decoded(href)));
    assert.deepEqual([...new Set(targets)].sort(), [ADDRESS, "mailto:ann_lee@example.test"]);
    assert.ok(decoded(html.replace(/<[^>]*>/g, "")).includes(TITLE), html);
    // GitHub acts on what stands outside code and links.
    assert.doesNotMatch(html.replace(/<(code|a)\b.*?<\/\1>/g, " "), /@\w|#\d|GH-\d|:(tada|100):/);
  });
}
