// How hits are ranked, in books that are no game and that the ranking was not tuned on.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inView, open, search } from "./browser.js";
import { Project } from "./project.js";
import { serve } from "./serving.js";

const scenarios = (...titles) => titles.map((title) => `    Scenario: ${title}\n      Given something\n`).join("");

const SPECS = {
  "lending/README.md": `# Lending

| Story | Rule |
|---|---|
| L1 | A loan lasts three weeks. |
| L2 | A late return is fined. |

| Term | Also called |
|---|---|
| renew | hold on to |
`,
  "lending/loans.feature": `@pending
Feature: Loans

  @story-L1
  Rule: A loan lasts three weeks
${scenarios("A child borrows an atlas", "The holiday is not counted", "A reader may renew once")}
  @story-L2
  Rule: A late return is fined
${scenarios("A child pays half", "The desk holds the card until the fine is paid")}`,
  "lending/shelves.feature": `@pending\nFeature: Shelves\n${scenarios("An atlas lies flat", "A holiday closes the stacks")}`,
  "lending/study.feature": `@pending\nFeature: Study\n${scenarios("An atlas may be taken to the rooms upstairs")}`,
  "rooms/README.md": "# Meeting rooms\n",
  "rooms/booking.feature": `@pending\nFeature: Booking\n\n  Rule: A late cancellation is fined\n${scenarios("The fine is ten euros")}`,
};

const SITES = {
  "from disk": async () => new Project(SPECS).run(["build"]).url(),
  served: async (t) => (await serve(t, SPECS)).address,
};
const titles = (page) => page.locator(".results a > b").allTextContents();
const places = (page) => page.locator(".results a > small:first-of-type").allTextContents();

for (const [kind, start] of Object.entries(SITES)) {
  test(`a question finds its rule: ${kind}`, async (t) => {
    const page = await open(t, await start(t));

    await t.test("a question that names a book stays in it, until all books are asked for", async () => {
      await search(page, "Is there a late fine for meeting rooms?");
      assert.equal((await titles(page))[0], "A late cancellation is fined");
      assert.deepEqual((await places(page)).filter((place) => place.includes("Lending")), []);
      assert.match(await page.getByRole("status").textContent(), /names Meeting rooms/);
      await page.getByRole("button", { name: "Search all books" }).click();
      await page.locator(".results a", { hasText: "A late return is fined" }).first().waitFor();
    });

    await t.test("another book's rule is still found if it speaks of the book that is named", async () => {
      await search(page, "an atlas in the rooms");
      assert.equal((await titles(page))[0], "An atlas may be taken to the rooms upstairs");
      assert.ok(!(await titles(page)).includes("An atlas lies flat"));
    });

    await t.test("an everyday word finds the book's own, with no glossary", async () => {
      await search(page, "kid");
      assert.match(await page.locator(".results mark").first().textContent(), /^child$/);
    });

    await t.test("a slip is mended only to a word of the books", async () => {
      await search(page, "yuongster");
      assert.deepEqual(await titles(page), []);
      await search(page, "hollyday");
      assert.match(await page.locator(".results mark").first().textContent(), /^holiday$/);
    });

    await t.test("a scenario's hit names its rule", async () => {
      await search(page, "desk card");
      assert.equal((await titles(page))[0], "The desk holds the card until the fine is paid");
      assert.match((await places(page))[0], /Loans › Story L2: A late return is fined/);
    });

    await t.test("a glossary's phrase outranks its words taken apart", async () => {
      const hits = await search(page, "May I hold on to it?");
      assert.match(await hits.first().textContent(), /A reader may renew once/);
    });

    await t.test("matches in several examples add up, and the hit is the rule's own sentence", async () => {
      const hits = await search(page, "How many weeks does a child have an atlas in the holiday?");
      assert.equal((await titles(page))[0], "A loan lasts three weeks");
      assert.match(await hits.first().textContent(), /A child borrows an atlas$/);
      await hits.first().click();
      await inView(page.locator("h2.rule:target"));
    });
  });
}
