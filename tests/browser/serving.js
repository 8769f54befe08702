// `rulebook serve`, started by a test.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { BINARY, ENVIRONMENT, Project } from "./project.js";
import { THREE_TURNS } from "./specs.js";

/** Serves a new project until the test `t` ends. */
export function serve(t, specs = { "game.feature": THREE_TURNS }, port = 0) {
  return serveProject(t, new Project(specs), port);
}

export async function serveProject(t, project, port = 0) {
  const server = spawn(BINARY, ["serve", "--port", String(port)], { cwd: project.root, env: ENVIRONMENT });
  const closed = once(server, "close");
  const stop = () => {
    server.kill();
    return closed;
  };
  t.after(stop);
  let output = "";
  const address = await new Promise((resolve, reject) => {
    server.stderr.on("data", (chunk) => (output += chunk));
    server.stdout.on("data", (chunk) => {
      const printed = (output += chunk).match(/http:\/\/127\.0\.0\.1:\d+\//);
      if (printed) resolve(printed[0]);
    });
    closed.then(() => reject(new Error(output)), reject);
  });
  return { project, address, stop, output: () => output };
}
