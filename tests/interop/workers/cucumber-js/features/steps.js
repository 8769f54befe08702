// The steps that every worker is tested with. The other runners' folders define the same ones.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

import { After, AfterAll, AfterStep, Before, BeforeAll, Given, Then, When, defineParameterType } from "@cucumber/cucumber";
import { expect as chai } from "chai";
import { expect } from "expect";

const STEP = 1;
const note = (line) => appendFileSync("notes.log", `${line}\n`);

const CHECKS = {
  "node:assert": (found, wanted) => assert.deepEqual(found, wanted, "in the team's own words"),
  "node:assert, as text": (found, wanted) => assert.equal(String(found), String(wanted)),
  chai: (found, wanted) => chai(found).to.equal(wanted),
  "chai, a length": (found, wanted) => chai(Array(found)).to.have.lengthOf(wanted),
  expect: (found, wanted) => expect(found).toEqual(wanted),
  "expect, a length": (found, wanted) => expect(Array(found)).toHaveLength(wanted),
  "expect, nearly": (found, wanted) => expect(found).toBeCloseTo(wanted),
  reversed: (found, wanted) => assert.equal(wanted, found),
};

defineParameterType({ name: "amount", regexp: /a (?:pair|dozen)/, transformer: (words) => (words === "a pair" ? 2 : 12) });

BeforeAll(() => note("before all"));
AfterAll(() => note("after all"));
Before(function () {
  this.tally = 0;
});
Before("@bonus", function () {
  this.tally += 100;
});
Before("@broken", () => assert.fail("the hook is broken"));
AfterStep("@noted", ({ pickleStep }) => note(`step ${pickleStep.text}`));
After("@noted", ({ pickle, result }) => note(`after ${pickle.name} ${result.status.toLowerCase()}`));

Given("the label {string}", function (label) {
  this.label = label;
});
Given("these amounts", function (table) {
  for (const row of table.hashes()) this.tally += Number(row.amount);
});
Given("this label", function (text) {
  this.label = text;
});

When("I add {int}", async function (amount) {
  this.tally += amount * STEP;
});
When("I put in {amount}", function (amount, done) {
  this.tally += amount;
  setImmediate(done);
});
When("I attach the tally", function () {
  this.attach(`tally ${this.tally}`, "text/plain");
});
When("I attach a picture", function () {
  this.attach(Buffer.from('<svg xmlns="http://www.w3.org/2000/svg"/>'), "image/svg+xml");
});
When("I print a lot", () => console.log('{"status":"failed"}\n'.repeat(20_000)));
When("I throw", () => {
  throw new Error("out of order");
});
When("I hang", () => {
  for (;;);
});
When("I exit", () => {
  console.error("last words");
  process.exit(3);
});
When("I crash", async () => {
  process.kill(process.pid, "SIGKILL");
  await sleep(1000);
});
When("I start a process", () => note(`processes ${process.pid} ${spawn("sleep", ["600"]).pid}`));

Then("the tally is {int}", function (tally) {
  assert.equal(this.tally, tally);
});
Then("the next ticket is {int}", function (ticket) {
  assert.equal(++this.tally, ticket);
});
Then("the check {string} finds {int}", function (name, tally) {
  CHECKS[name](this.tally, tally);
});
Then("the label is {string}", function (label) {
  expect(this.label).toBe(label);
});
Then("the tally is positive", function () {
  assert.ok(this.tally > 0);
});
Then("no worker plays this", () => assert.equal(process.env.RULEBOOK_CHANNEL, undefined));
