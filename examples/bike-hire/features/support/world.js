import { World, defineParameterType, setWorldConstructor } from "@cucumber/cucumber";

import { Hire, Refusal } from "../../src/hire.js";

export class HireWorld extends World {
  hire = new Hire();
  refusal = "";

  /** @param {() => void} action */
  attempt(action) {
    this.refusal = "";
    try {
      action();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.refusal = error.message;
    }
  }
}

setWorldConstructor(HireWorld);
defineParameterType({ name: "kind", regexp: /classic|electric/ });
