// The same small suite for each runner, and the ways in which a test can reach its worker.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readFileSync, readdirSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { binary, modules, project, tests } from "../project.js";

const SOURCES = join(tests, "../src/run/worker");

const FEATURE = `Feature: Tallies
  Scenario: Adding
    When I add 2
    And I attach the tally
    Then the tally is 2
`;

/** To try other versions, name their `node_modules`, their virtual environment, or Maven's -D options. */
const { WORKERS_NODE_MODULES = modules, WORKERS_VENV = join(tests, "../target/python"), WORKERS_MAVEN = "" } = process.env;
const MAVEN_OPTIONS = WORKERS_MAVEN.split(" ").filter(Boolean);

const ALL_RUNNERS = [
  {
    name: "cucumber-js",
    hints: "hints.js",
    steps: "features/steps.js",
    checks: ["node:assert", "node:assert, as text", "chai", "chai, a length", "expect", "expect, a length", "expect, nearly"],
    install: ({ folder }) => symlinkSync(WORKERS_NODE_MODULES, join(folder, "node_modules")),
    workerCommand: () => [process.execPath, join(SOURCES, "js/main.cjs")],
  },
  {
    name: "behave",
    hints: "hints.py",
    steps: "features/steps/steps.py",
    cannotAttach: isOldBehave(),
    checks: [
      ...["assert, in a helper", "assert, with the context last", "another step"],
      ...["Hamcrest", "Hamcrest, a length", "Hamcrest, nearly", "unittest", "unittest, nearly"],
    ],
    install: ({ folder }) => symlinkSync(WORKERS_VENV, join(folder, ".venv")),
    workerCommand: () => [join(WORKERS_VENV, "bin/python"), "-B", join(SOURCES, "python/main.py")],
  },
  {
    name: "cucumber-jvm",
    hints: "tally.Hints",
    steps: "src/test/java/tally/Steps.java",
    checks: [
      ...["JUnit 4", "JUnit 4, as text", "JUnit 5, among others", "Hamcrest", "Hamcrest, a length", "Hamcrest, nearly"],
      ...["AssertJ", "AssertJ, a decimal", "AssertJ, a length", "AssertJ, nearly", "AssertJ, softly"],
    ],
    install: configureMaven,
    workerCommand: compileJavaWorker,
  },
];

/** WORKERS_ONLY may name one of them. */
export const RUNNERS = ALL_RUNNERS.filter(({ name }) => name === (process.env.WORKERS_ONLY ?? name));
export const [CUCUMBER_JS] = ALL_RUNNERS;

/** Each JVM here runs for a second or two, and optimising its code would double the cost. */
function configureMaven({ write }) {
  const unoptimised = "-XX:TieredStopAtLevel=1";
  write(".mvn/jvm.config", unoptimised);
  write(".mvn/maven.config", [`-DargLine=${unoptimised}`, ...MAVEN_OPTIONS].join("\n"));
}

/** Version 1.2.6 has no attachments. */
function isOldBehave() {
  const version = execFileSync(join(WORKERS_VENV, "bin/python"), ["-c", "from importlib.metadata import version; print(version('behave'))"]);
  return String(version).startsWith("1.2.6");
}

function compileJavaWorker(folder) {
  const inProject = { cwd: folder, encoding: "utf8" };
  execFileSync("mvn", ["-B", "-q", "test-compile", "dependency:build-classpath", "-Dmdep.outputFile=class-path"], inProject);
  const classPath = `target/test-classes:${readFileSync(join(folder, "class-path"), "utf8")}:worker`;
  const sources = join(SOURCES, "java/rulebook/worker");
  const files = readdirSync(sources).map((name) => join(sources, name));
  execFileSync("javac", ["-proc:none", "-cp", classPath, "-d", "worker", ...files], inProject);
  return ["java", "-cp", classPath, "rulebook.worker.Main"];
}

/** A project with the runner's steps and one scenario. */
export function suite(context, runner, settings = "") {
  const made = project(context, {
    "features/tally.feature": FEATURE,
    "rulebook.toml": `runner = "${runner.name}"\nhints = "${runner.hints}"\n${settings}`,
  });
  cpSync(join(tests, "interop/workers", runner.name), made.folder, { recursive: true });
  runner.install(made);

  let taken = 0;
  /** The lines that hooks and steps have noted since this was last called. */
  function takeNotes() {
    const path = join(made.folder, "notes.log");
    const lines = existsSync(path) ? made.read("notes.log").split("\n").slice(0, -1) : [];
    const fresh = lines.slice(taken);
    taken = lines.length;
    return fresh;
  }
  return { ...made, takeNotes };
}

/** Starts a worker, and speaks the protocol to it as Rulebook does. */
export async function worker(context, folder, [program, ...args], hints = "") {
  const path = join(folder, "channel");
  const server = createServer().listen(path);
  const env = { PATH: process.env.PATH, RULEBOOK_CHANNEL: path, ...(hints && { RULEBOOK_HINTS: hints }) };
  const child = spawn(program, args, { cwd: folder, env, stdio: ["ignore", "ignore", "inherit"] });
  context.after(() => child.kill("SIGKILL"));
  const [socket] = await once(server, "connection");
  server.close();

  const lines = createInterface({ input: socket })[Symbol.asyncIterator]();
  const receive = async () => JSON.parse((await lines.next()).value);
  function ask(request) {
    socket.write(`${JSON.stringify(request)}\n`);
    return receive();
  }

  function open(name, tags = [], shown = true) {
    const feature = { file: "features/tally.feature", language: "en", name: "Tallies", line: 1, tags: [] };
    return ask({ do: "open", feature, rule: null, scenario: { name, line: 2, tags }, shown });
  }

  async function play(steps, goOn = false) {
    const answers = [await ask({ do: "play", steps: steps.map(step), goOn })];
    while (answers.length < steps.length && (goOn || answers.at(-1).status === "passed")) answers.push(await receive());
    return answers;
  }
  const close = (status = "passed") => ask({ do: "close", status, message: "" });
  return { greeting: await receive(), ask, open, play, close };
}

/** A step of the protocol, from its line or from its fields. */
export function step(written) {
  if (typeof written !== "string") return { line: 3, ...written };
  const [, keyword, text] = written.match(/^(\S+) (.*)$/);
  return { keyword, text, line: 3 };
}

/** Runs `rulebook serve` until the test ends, and asks as the editor does. */
export async function serve(context, folder) {
  const server = spawn(binary, ["serve", "--port", "0"], { cwd: folder, env: { PATH: process.env.PATH } });
  const closed = once(server, "close");
  context.after(() => server.kill() && closed);
  let output = "";
  server.stderr.on("data", (chunk) => (output += chunk));
  server.stdout.on("data", (chunk) => (output += chunk));
  await until(() => output.includes("Press Ctrl-C") || server.exitCode !== null);
  const origin = output.match(/http:\/\/127\.0\.0\.1:\d+/)?.[0];
  if (!origin) throw new Error(output);

  const page = async (path) => (await fetch(`${origin}/${path}`)).text();
  async function ask(action, request) {
    const token = (await page("")).match(/data-token="(\w+)"/)?.[1] ?? "";
    const headers = { origin, "x-rulebook-token": token };
    const body = JSON.stringify({ file: "tally.feature", ...request });
    const response = await fetch(`${origin}/_rulebook/editor/${action}`, { method: "POST", headers, body });
    return response.ok ? response.json() : { refusal: await response.text() };
  }
  const trial = (...steps) => ask("try", { text: `Scenario: A trial\n${steps.join("\n")}\n` });
  const stop = (signal) => server.kill(signal) && closed;
  return { page, ask, trial, stop, output: () => output };
}

export async function until(condition) {
  const deadline = Date.now() + 180_000;
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`This never came to hold: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}
