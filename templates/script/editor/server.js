// What the editor asks of `rulebook serve`.

/**
 * @typedef {{file: string, scenario: string}} Subject the feature file, and the anchor of the scenario to vary
 * @typedef {object} Opened
 * @property {string} version
 * @property {string} text
 * @property {string} rule
 * @property {[string, string][]} rules
 * @property {Record<string, string>} inherited
 * @property {[string, string][]} stories
 * @property {import("./text.js").Keywords} keywords
 * @property {import("./completion.js").Completion[]} completions
 * @typedef {object} Tried
 * @property {"unsound" | "failed" | "passed"} verdict
 * @property {{line: number, text: string, fails: boolean}[]} remarks
 * @property {string} html
 * @property {[string, string, string][]} moves each with its topic, role and sentence
 * @property {[string, boolean][]} facts each with whether the last step brought it about
 */

const token = document.currentScript?.dataset.token ?? "";

/**
 * @param {"open" | "try" | "save"} action
 * @param {object} request
 * @returns {Promise<any>} it is rejected with words for the reader
 */
export async function ask(action, request) {
  const sent = fetch("/_rulebook/editor/" + action, { method: "POST", headers: { "x-rulebook-token": token }, body: JSON.stringify(request) });
  const response = await sent.catch(() => Promise.reject(new Error("The server does not answer. Start it again, and reload the page: your text is kept.")));
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/**
 * Keeps a value in the browser, where it allows that.
 * @param {"localStorage" | "sessionStorage"} place
 * @param {string} name
 * @param {object | null} [value] with none, it is only read; with null, it is forgotten
 * @returns {any}
 */
export function stored(place, name, value) {
  try {
    const key = "rulebook-editor:" + name;
    if (value === null) self[place].removeItem(key);
    else if (value) self[place].setItem(key, JSON.stringify(value));
    return JSON.parse(self[place].getItem(key) ?? "null");
  } catch {
    return null;
  }
}
