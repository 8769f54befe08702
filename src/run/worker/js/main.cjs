// Rulebook's worker for cucumber-js. Its arguments are those of the project's own cucumber-js command.
const { Channel } = require("./channel.cjs");
const { Refusal, loadCucumber } = require("./cucumber.cjs");
const { Play } = require("./play.cjs");
const { answer } = require("./results.cjs");
const { Support } = require("./support.cjs");

const PROTOCOL = 1;

async function main() {
  const channel = new Channel(process.env.RULEBOOK_CHANNEL ?? "");
  let support;
  try {
    support = await Support.load(loadCucumber(), process.env.RULEBOOK_HINTS);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return channel.send({ protocol: PROTOCOL, refusal: { cause: error.message, help: error.help } });
  }
  await channel.send({ protocol: PROTOCOL, definitions: support.definitions(), longestTimeout: support.longestTimeout() });
  await serve(channel, support);
}

/**
 * @param {Channel} channel
 * @param {Support} support
 */
async function serve(channel, support) {
  /** @type {Play} Rulebook opens a play before it asks anything of one. */
  let play = /** @type {any} */ (undefined);
  for (;;) {
    const request = await channel.receive();
    switch (request.do) {
      case "match":
        await channel.send({ matches: request.steps.map((/** @type {any} */ step) => support.matches(step.text)) });
        break;
      case "start":
        await channel.send(answer(await support.start(), { withTrace: true }));
        break;
      case "open":
        play = new Play(support, request);
        await channel.send(await play.open());
        break;
      case "play":
        for (const step of request.steps) {
          const result = await play.step(step);
          await channel.send(result);
          if (result.status !== "passed" && !request.goOn) break;
        }
        break;
      case "moves":
      case "facts":
        await channel.send(await play.list(request.do));
        break;
      case "close":
        await channel.send(await play.close(request));
        break;
      case "stop":
        return channel.send(answer(await support.stop(), { withTrace: true }));
      default:
        throw new Error(`The request "${request.do}" is unknown.`);
    }
  }
}

main().then(
  () => process.exit(0),
  (error) => {
    console.error(error);
    process.exit(1);
  },
);
