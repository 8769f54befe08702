// Live steps as a team meets them: the same commands and the same editor, with each runner.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";

import { binary } from "./project.js";
import { RUNNERS, serve, suite, until } from "./workers/suites.js";

const EXPLORATION = `Feature: Any tally
  @exploration
  Scenario: Adding at random
    When I attach the tally
    Then 10 random walks of 4 moves are taken
`;
const ONLY_UNDER_THE_RUNNER = "Feature: Apart\n  Scenario: Picky\n    Then no worker plays this\n";

/** A change that the one written scenario does not show. */
const withPlant = (source) => source.replace("amount * STEP", "amount * STEP + amount % 7 - amount % 8");
const remarks = (tried) => tried.remarks.map(({ line, text }) => `${line}: ${text}`).join("\n");
/** A process that has ended may still be listed, until its new parent reaps it. */
const isRunning = (id) => /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", id], { encoding: "utf8" }).stdout.trim());

for (const runner of RUNNERS) {
  test(`a ${runner.name} suite is listed, explored and gated`, (context) => {
    const { run, read, write, takeNotes } = suite(context, runner, "whole = true\n");
    assert.match(run(0, binary, "steps"), /When I add \{.*\}\n\s+When I add 2\n/);
    const unused = run(0, binary, "steps", "--unused");
    assert.match(unused, /^\S+: When I start a process$/m);
    assert.doesNotMatch(unused, /When I add \{/);
    assert.deepEqual(takeNotes(), []);

    write("features/walks.feature", EXPLORATION);
    assert.doesNotMatch(run(0, binary, "approve"), /not run|partial/);
    assert.deepEqual(takeNotes(), ["before all", "after all", "before all", "after all"], "once for the suite, and once for the worker");
    if (!runner.cannotAttach) assert.match(read("docs/rules/tally.md"), /tally 2/);
    assert.doesNotMatch(read("docs/rules/walks.md"), /tally 0/);

    const source = read(runner.steps);
    write(runner.steps, withPlant(source));
    assert.match(run(1, binary, "check"), /changed +docs\/rules\/walks\.md/);

    write(runner.steps, source);
    write("features/apart.feature", ONLY_UNDER_THE_RUNNER);
    const output = run(1, binary, "check");
    assert.match(output, /apart\.feature:3: "Picky" passes under the suite's own runner, but not in a worker/);
    assert.doesNotMatch(output, /changed +docs\/rules\/walks\.md/);
  });

  test(`a ${runner.name} suite has the editor`, async (context) => {
    const { folder, read, write, takeNotes } = suite(context, runner, "timeout = 2\n");
    const { page, ask, trial, stop } = await serve(context, folder);

    await context.test("which completes, draws and offers", async () => {
      assert.match(await page("_rulebook/steps.html"), /I print a lot/);
      const { completions } = await ask("open", {});
      assert.ok(completions.some(({ kind, text }) => kind === "When" && text === "I start a process"));

      const tried = await trial("When I add 3", "And I print a lot", "And I attach the tally", "And I attach a picture", "Then the tally is 3");
      assert.equal(tried.verdict, "passed", remarks(tried));
      if (!runner.cannotAttach) assert.match(tried.html, /tally 3[^]*data:image\/svg\+xml/);
      assert.match(JSON.stringify([tried.moves, tried.facts]), /I add 7.*the tally is 3/);
      assert.match(remarks(await trial("When I ad 3")), /^2: This step is undefined[^]*I add/);
    });

    for (const [fault, reason] of [
      ["hang", /^3: This did not finish within the timeout of 2s/],
      ["exit", /^3: This ended the process that played it \(exit status: 3\)/],
      ["crash", /^3: This ended the process that played it/],
    ]) {
      await context.test(`which names a step that makes its worker ${fault}, and goes on`, async () => {
        const tried = await trial("When I add 1", `And I ${fault}`, "Then the tally is 1");
        assert.match(remarks(tried), reason);
        assert.equal(tried.html.includes("last words"), fault === "exit");
        assert.equal((await trial("Then the tally is 0")).verdict, "passed");
      });
    }

    await context.test("which takes up a change to the code", async () => {
      write(runner.steps, withPlant(read(runner.steps)));
      await until(async () => (await trial("When I add 7", "Then the tally is 0")).verdict === "passed");
    });

    await context.test("whose worker closes the run, and leaves no process behind", async () => {
      takeNotes();
      await trial("When I start a process");
      await stop("SIGINT");
      const notes = takeNotes();
      assert.equal(notes.at(-1), "after all");
      await allEnded(notes);
    });
  });
}

// No worker takes part in this, so one runner stands for all.
test("no process of a worker outlives a Rulebook that is killed", async (context) => {
  const { folder, takeNotes } = suite(context, RUNNERS[0], "timeout = 600\n");
  const { trial, stop } = await serve(context, folder);
  const hanging = trial("When I start a process", "And I hang").catch(() => "cut off");
  const notes = [];
  await until(() => notes.push(...takeNotes()) && notes.at(-1).startsWith("processes"));
  await stop("SIGKILL");
  assert.equal(await hanging, "cut off");
  await allEnded(notes);
});

/** Waits for the end of the worker and of its child, which a step has noted. */
async function allEnded(notes) {
  const ids = notes.flatMap((note) => note.match(/^processes (\d+) (\d+)/)?.slice(1) ?? []);
  assert.ok(ids.length > 0);
  await until(() => !ids.some(isRunning));
}
