export const moves = async () => [1, 7].map((amount) => ({ topic: "adding", when: `I add ${amount}` }));
export const facts = (world) => [{ topic: "tally", then: `the tally is ${world.tally}` }];
