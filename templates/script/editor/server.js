// What the editor asks of `rulebook serve`.

/**
 * @typedef {"add" | "edit" | "remove" | "introduction" | "rule" | "feature"} Kind
 *
 * @typedef {object} Subject
 * @property {Kind} kind
 * @property {string} file the feature file
 * @property {string} [feature] its title, by which a renamed file is found again
 * @property {string} [folder] a folder of pages, which a new feature may name in the place of a file
 * @property {string} scenario the anchor of the scenario to vary, edit or remove, or empty
 * @property {string} rule the anchor of a Rule, or empty
 *
 * @typedef {[value: string, label: string]} Choice
 *
 * @typedef {object} Opened
 * @property {string} file
 * @property {string} feature
 * @property {string} scenario
 * @property {number} rows how many the scenario's Outline has
 * @property {string} version
 * @property {string} text
 * @property {string} rule
 * @property {Choice[]} rules
 * @property {Record<string, string>} inherited the stories that come with each Rule
 * @property {Choice[]} stories
 * @property {import("./text.js").Keywords} keywords
 * @property {string} background the keyword of a Background
 * @property {import("./completion.js").Completion[]} completions
 *
 * @typedef {{line: number, text: string, fails: boolean}} Remark
 *
 * @typedef {object} Trial
 * @property {"unsound" | "failed" | "unfinished" | "unchecked" | "passed"} verdict
 * @property {string} summary
 * @property {boolean} breaks whether it fails, and is not pending
 * @property {boolean} built whether it passes, and is still pending
 * @property {Remark[]} remarks
 * @property {string} html
 * @property {[topic: string, role: string, sentence: string][]} moves
 * @property {[sentence: string, isNew: boolean][]} facts
 *
 * @typedef {object} Preview
 * @property {string} file
 * @property {boolean} created
 * @property {[sign: string, text: string][][]} passages
 * @property {boolean} pending whether the scenario would be tagged as that
 * @property {string[]} cautions
 * @property {Remark[]} remarks
 * @property {{feature: string, title: string, reason: string}[]} failing the other scenarios that would now fail
 * @property {number} played how many others were played
 * @property {number} unplayed how many there was no time for
 *
 * @typedef {{at: string, title: string, change: number}} Saved
 */

/** This is new at each start of the server. */
export const token = document.currentScript?.dataset.token ?? "";
export const projectId = document.currentScript?.dataset.project ?? "";

/**
 * @param {"open" | "try" | "preview" | "save" | "undo"} action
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

/**
 * @param {object} answer
 * @returns {boolean} whether nothing was done, because the file has changed
 */
export function isOutdated(answer) {
  return "outdated" in answer;
}

/** @param {unknown} error */
export function wordsOf(error) {
  return /** @type {Error} */ (error).message;
}
