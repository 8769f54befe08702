// Holds every worker to the protocol of docs/worker-protocol.md.
import assert from "node:assert/strict";
import { test } from "node:test";

import { RUNNERS, step, suite, worker } from "./workers/suites.js";

const statuses = (answers) => answers.map((answer) => answer.status);

for (const runner of RUNNERS) {
  test(`the worker for ${runner.name}`, { timeout: 600_000 }, async (context) => {
    const { folder, read, takeNotes } = suite(context, runner);
    const { greeting, ask, open, play, close } = await worker(context, folder, runner.workerCommand(folder), runner.hints);

    /** A test in a World of its own. */
    function inWorld(title, tags, check) {
      return context.test(title, async () => {
        assert.equal((await open(title, tags)).status, "passed");
        try {
          await check();
        } finally {
          assert.equal((await close()).status, "passed");
        }
      });
    }

    await context.test("lists its definitions with their places, and runs no hook for that", () => {
      assert.equal(greeting.protocol, 1);
      assert.equal(greeting.definitions.length, 19);
      const adding = greeting.definitions.find(({ pattern }) => pattern.startsWith("I add"));
      assert.deepEqual([adding.keyword, adding.file], ["When", runner.steps]);
      assert.match(read(adding.file).split("\n")[adding.line - 1], /I add/);
      assert.deepEqual(takeNotes(), []);
    });

    await context.test("gives the place of each argument in bytes", async () => {
      const steps = ["When I add 42", 'Given the label "é😀"', "When I put in a dozen", "* I throw", "When I fly"].map(step);
      const { matches } = await ask({ do: "match", steps });
      const found = matches.map((ofStep, index) =>
        ofStep.map((match) => match.arguments.map(([start, end]) => `${Buffer.from(steps[index].text).subarray(start, end)}`.replaceAll('"', ""))),
      );
      assert.deepEqual(found, [[["42"]], [["é😀"]], [["a dozen"]], [[]], []]);
      assert.match(greeting.definitions[matches[0][0].definition].pattern, /^I add/);
    });

    assert.equal((await ask({ do: "start" })).status, "passed");
    assert.deepEqual(takeNotes(), ["before all"]);

    await inWorld("converts tables, doc strings and parameter types", [], async () => {
      const answers = await play([
        { keyword: "Given", text: "these amounts", table: [["amount"], ["3"], ["4"]] },
        { keyword: "Given", text: "this label", docString: { mediaType: "", content: "é\t\u0001😀" } },
        "When I put in a dozen",
        "Then the tally is 19",
        'Then the label is "x"',
      ]);
      assert.deepEqual(statuses(answers), ["passed", "passed", "passed", "passed", "failed"]);
      assert.equal(answers[4].assertion.actual, "é\t\u0001😀");
    });

    await inWorld("runs a tagged hook", ["@bonus"], async () => {
      assert.deepEqual(statuses(await play(["Then the tally is 100"])), ["passed"]);
    });

    await inWorld("starts afresh, and stops at a step that does not pass", [], async () => {
      assert.deepEqual(statuses(await play(["Then the tally is 0", "When I fly", "When I add 1"])), ["passed", "undefined"]);
      assert.deepEqual(statuses(await play(["Then the tally is 0"])), ["passed"]);
    });

    await inWorld("goes on when told to, and gives the sides of each assertion", [], async () => {
      const steps = ["When I add 5", "Then the tally is 4", "When I throw", "Then the tally is 5"];
      const answers = await play(steps, true);
      assert.deepEqual(statuses(answers), ["passed", "failed", "failed", "passed"]);
      assert.deepEqual(answers[1].assertion, { actual: "5", expected: "4" });
      assert.equal(answers[2].assertion, undefined);
      assert.match(answers[2].message, /out of order/);
      assert.match(answers[2].trace, /steps\.(js|py|java)/i);
    });

    for (const shown of [true, false]) {
      await context.test(`gives the sides of each usual assertion, in a play that is ${shown ? "shown" : "not shown"}`, async () => {
        await open("Checks", [], shown);
        await play(["When I add 5"]);
        for (const name of [...runner.checks, "reversed"]) {
          const [wrong, right] = await play([`Then the check "${name}" finds 6`, `Then the check "${name}" finds 5`], true);
          const sides = name === "reversed" ? { actual: "6", expected: "5" } : { actual: "5", expected: "6" };
          assert.deepEqual(wrong.assertion, sides, `${name}: ${wrong.message}`);
          assert.deepEqual(wrong.arguments, [name, "6"]);
          assert.equal("trace" in wrong, shown);
          assert.equal(right.status, "passed");
        }
        await close();
      });
    }

    await context.test("plays the same when nobody will see it, and attaches nothing", async () => {
      await open("Unseen", ["@noted"], false);
      const amounts = { keyword: "Given", text: "these amounts", table: [["amount"], ["3"]] };
      const answers = await play([amounts, "When I put in a pair", "When I attach the tally", "When I throw", "When I fly", "Then the tally is 5"], true);
      await close();
      assert.deepEqual(statuses(answers), ["passed", "passed", "passed", "failed", "undefined", "passed"]);
      assert.equal(answers[2].attachments, undefined);
      assert.deepEqual(takeNotes().slice(-3), ["step I throw", "step the tally is 5", "after Unseen passed"]);
    });

    await inWorld("repeats no side effect to find a value, and knows an assertion that has none", [], async () => {
      const [bare, ticket, after] = await play(["Then the tally is positive", "Then the next ticket is 9", "Then the tally is 1"], true);
      assert.ok(bare.assertion);
      assert.equal(ticket.assertion.actual, "1");
      assert.equal(after.status, "passed");
    });

    await inWorld("passes on attachments, whatever a step prints", [], async () => {
      const answers = await play(["When I print a lot", "When I attach the tally"]);
      assert.deepEqual(statuses(answers), ["passed", "passed"]);
      if (runner.cannotAttach) return;
      const [{ mediaType, body, base64 }] = answers[1].attachments;
      assert.deepEqual([mediaType, base64 ? atob(body) : body], ["text/plain", "tally 0"]);
    });

    await inWorld("gives the team's moves and facts", [], async () => {
      await play(["When I add 3"]);
      assert.deepEqual((await ask({ do: "moves" })).list[1], { topic: "adding", when: "I add 7" });
      assert.deepEqual((await ask({ do: "facts" })).list, [{ topic: "tally", then: "the tally is 3" }]);
    });

    await context.test("tells hooks of each step, and of how the scenario ended", async () => {
      await open("Bad", ["@noted"]);
      await play(["Then the tally is 1"]);
      await close("failed");
      await open("Good", ["@noted"]);
      await play(["Then the tally is 2"], true);
      await close("passed");
      assert.deepEqual(takeNotes(), ["step the tally is 1", "after Bad failed", "step the tally is 2", "after Good passed"]);
    });

    await context.test("fails to open when a hook does, and can still be closed", async () => {
      const opened = await open("Broken", ["@broken"]);
      assert.equal(opened.status, "failed");
      assert.match(opened.message, /the hook is broken/);
      assert.equal((await close("failed")).status, "passed");
    });

    assert.equal((await ask({ do: "stop" })).status, "passed");
    assert.deepEqual(takeNotes(), ["after all"]);
  });
}
