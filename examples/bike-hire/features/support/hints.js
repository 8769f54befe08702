// What Rulebook may try, and what it should look at afterwards.

/** @param {import("./world.js").HireWorld} world */
export function moves({ hire }) {
  const stations = [...hire.stations.keys()];
  return [
    ...(hire.hasPass ? [] : [{ topic: "pass", given: "I have a pass", weight: 15 }]),
    ...[99, 100, 2000].map((amount) => ({ topic: "credit", given: `I have ${amount} in credit` })),
    { topic: "topping up", when: "I top up 500", weight: 30 },
    ...[2, 30, 31, 90].map((minutes) => ({ topic: "riding", when: `${minutes} minutes pass` })),
    ...stations.map((name) => ({ topic: "docking", when: `I dock at ${name}` })),
    ...stations.map((name) => ({ topic: "unlocking", when: `I unlock a classic bike at ${name}` })),
    ...stations.map((name) => ({ topic: "unlocking", when: `I unlock an electric bike at ${name}` })),
  ];
}

/** @param {import("./world.js").HireWorld} world */
export function facts({ hire, refusal }) {
  return [
    { topic: "credit", then: `my credit is ${hire.credit}` },
    { topic: "fare", then: `the fare is ${hire.lastFare}` },
    { topic: "refusal", then: `I am told "${refusal}"` },
    ...[...hire.stations.keys()].map((name) => ({ topic: name, then: `${name} has ${hire.bikesAt(name)} bikes` })),
  ];
}
