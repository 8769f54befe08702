// The changes that the editor's buttons make to a scenario's text.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const source = readFileSync(new URL("../../templates/script/editor/text.js", import.meta.url), "utf8");
const { withoutPendingTags, withoutThen } = await import("data:text/javascript," + encodeURIComponent(source));
const KEYWORDS = ["Given", "When", "Then", "And"].map((role) => [`${role} `, role]);

test("making a scenario real takes off its tag, and leaves a doc string alone", () => {
  const steps = 'Scenario: S\n  Given a note:\n    """\n    @pending orders go first\n    @pending\n    """\n';
  assert.equal(withoutPendingTags(`@pending\t@pending-review\n${steps}`), `@pending-review\n${steps}`);
});

test("an And becomes the Then that is unticked above it, past a comment", () => {
  const text = "Scenario: S\n  When a\n  Then b\n  # Why\n  And c\n";
  assert.equal(withoutThen(text, "b", KEYWORDS), "Scenario: S\n  When a\n  # Why\n  Then c\n");
});
