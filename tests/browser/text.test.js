import assert from "node:assert/strict";
import { test } from "node:test";
import { open, search } from "./browser.js";
import { Project } from "./project.js";
import { CROWD, LONG_NAMES } from "./specs.js";

const MARKUP = `</script><img src=x onerror="self.hasRun=1"><!--<script>`;
const PROSE = `A <square> stays. [Click](javascript:self.hasRun=1) ![Far away](https://example.com/a.png) ${MARKUP}`;
const HOSTILE = {
  "README.md": `# Book <square>\n\n${PROSE}\n\n| Story | Rule |\n|---|---|\n| 1 | ${PROSE} |\n`,
  "a.feature": `Feature: Feature ${MARKUP}
    ${PROSE}

    @story-1 @<square>
    Scenario: Scenario ${MARKUP}
      Given a trivia game with <square> and "><u>Pat
      When <square> rolls a 2
      And <square> answers correctly
      Then ${MARKUP}
        | ${MARKUP} |`,
};

for (const args of [[], ["--single-file"]]) {
  test(`markup in specs stays text: ${["build", ...args].join(" ")}`, async (t) => {
    const project = new Project(HOSTILE).run(["build", ...args], 1);
    const page = await open(t, project.url("index.html?view=animated"));
    const assertInert = async () => {
      assert.equal(await page.locator("square, u, img, [onerror], [href^=javascript]").count(), 0);
      assert.equal(await page.evaluate(() => self.hasRun), undefined);
    };
    assert.equal((await page.locator(".lead:visible").innerText()).trim(), PROSE.replace(/!\[Far away\]\S+/, "Far away"));
    const found = await search(page, "scenario </script>");
    assert.equal(await found.first().locator("b").textContent(), `Scenario ${MARKUP}`);
    await assertInert();

    await found.first().click();
    await page.getByRole("slider").fill("0");
    await page.getByRole("button", { name: "Step" }).click();
    assert.match(await page.locator(".screen figcaption").textContent(), /<square> rolls a 2/);
    assert.equal(await page.locator("h1:visible").textContent(), `Feature ${MARKUP}`);
    await assertInert();

    await page.getByRole("link", { name: "Coverage" }).click();
    await page.getByRole("cell", { name: /A <square> stays/ }).waitFor();
    await assertInert();
  });
}

test("six long or non-Latin names on one place neither overlap nor get lost", async (t) => {
  const page = await open(t, new Project({ "a.feature": CROWD }).run(["build"]).url("a.html"));
  const board = page.locator(".board").first();
  const boxes = await board.locator("use[data-t]").evaluateAll((tokens) => tokens.map((token) => token.getBoundingClientRect().toJSON()));
  assert.equal(boxes.length, 6);
  const overlap = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
  boxes.forEach((box, seat) => assert.ok(!boxes.slice(0, seat).some((other) => overlap(box, other)), LONG_NAMES[seat]));
  assert.deepEqual(await board.locator(".key bdi").allTextContents(), LONG_NAMES);
  const labels = await board.locator("use[data-t]").evaluateAll((tokens) => tokens.map((token) => document.querySelector(`${token.href.baseVal} text`).textContent));
  assert.deepEqual(labels, [..."ABCDE", "Zoë"]);
  assert.deepEqual(await board.locator(".key .seat").allTextContents(), [..."ABCDEF"]);
});

test("dice, coins and marks are drawn with no help from a font", async (t) => {
  const project = new Project({ "a.feature": "Feature: Signs\n  ⚀ ⚁ ⚂ ⚃ ⚄ ⚅ ➀ ➅ ✔ ✘\n\n  Scenario: One\n    Given a new trivia game" });
  const page = await open(t, project.run(["build"]).url("a.html"));
  const signs = await page.locator(".prose i").evaluateAll((signs) =>
    signs.map((sign) => {
      const { content, boxShadow, backgroundColor, clipPath } = getComputedStyle(sign, "::after");
      return { ink: getComputedStyle(sign).color, drawing: [content, boxShadow, backgroundColor, clipPath].join() };
    }),
  );
  assert.deepEqual([...new Set(signs.map((sign) => sign.ink))], ["rgba(0, 0, 0, 0)"]);
  assert.equal(new Set(signs.map((sign) => sign.drawing)).size, 10);
});
