// What the editor asks of `rulebook serve`.

/**
 * @typedef {object} Subject
 * @property {string} file the feature file
 * @property {string} scenario the anchor of the scenario to vary, or empty
 *
 * @typedef {[value: string, label: string]} Choice
 *
 * @typedef {object} Opened
 * @property {string} version
 * @property {string} text
 * @property {string} rule
 * @property {Choice[]} rules
 * @property {Record<string, string>} inherited the stories that come with each Rule
 * @property {Choice[]} stories
 * @property {import("./text.js").Keywords} keywords
 * @property {import("./completion.js").Completion[]} completions
 *
 * @typedef {{line: number, text: string, fails: boolean}} Remark
 *
 * @typedef {object} Trial
 * @property {"unsound" | "failed" | "passed"} verdict
 * @property {Remark[]} remarks
 * @property {string} html
 * @property {[topic: string, role: string, sentence: string][]} moves
 * @property {[sentence: string, isNew: boolean][]} facts
 */

const token = document.currentScript?.dataset.token ?? "";

/**
 * @param {"open" | "try" | "save"} action
 * @param {object} request
 * @returns {Promise<any>} the answer. If there is none, the error has words for the reader.
 */
export async function ask(action, request) {
  const headers = { "x-rulebook-token": token };
  const body = JSON.stringify(request);

  let response;
  try {
    response = await fetch("/_rulebook/editor/" + action, { method: "POST", headers, body });
  } catch {
    throw new Error("The server does not answer. Start it again, and reload the page: your text is kept.");
  }
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}
