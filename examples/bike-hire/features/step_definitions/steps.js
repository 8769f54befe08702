import assert from "node:assert/strict";

import { Given, Then, When } from "@cucumber/cucumber";

Given("these stations:", function (table) {
  for (const { name, docks, classic, electric } of table.hashes()) {
    this.hire.stations.set(name, { docks: Number(docks), classic: Number(classic), electric: Number(electric) });
  }
});

Given("I have {int} in credit", function (amount) {
  this.hire.credit = amount;
});

Given("I have a pass", function () {
  this.hire.hasPass = true;
});

When("I top up {int}", function (amount) {
  this.attempt(() => this.hire.topUp(amount));
});

When("I unlock a(n) {kind} bike at {word}", function (kind, station) {
  this.attempt(() => this.hire.unlock(kind, station));
});

When("{int} minutes pass", function (minutes) {
  this.attempt(() => this.hire.pass(minutes));
});

When("I dock at {word}", function (station) {
  this.attempt(() => this.hire.dock(station));
  if (!this.refusal) {
    const receipt = JSON.stringify({ station, fare: this.hire.lastFare });
    this.attach(receipt, { mediaType: "application/json", fileName: "receipt" });
  }
});

Then("the fare is {int}", function (amount) {
  assert.equal(this.hire.lastFare, amount);
});

Then("my credit is {int}", function (amount) {
  assert.equal(this.hire.credit, amount);
});

Then("{word} has {int} bike(s)", function (station, count) {
  assert.equal(this.hire.bikesAt(station), count);
});

Then("I am told {string}", function (refusal) {
  assert.equal(this.refusal, refusal);
});
