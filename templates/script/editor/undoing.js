// Says what this tab saved last, and offers to take it back.
import { make, makeButton } from "../dom.js";
import { keepDraft, readStored, writeStored } from "./drafts.js";
import { goOnceBuilt, holdReloads, releaseReloads } from "./reloading.js";
import { ask, isOutdated, token, wordsOf } from "./server.js";

/**
 * @typedef {object} Change
 * @property {number} number the server's own
 * @property {string} words such as `removed “A four”`
 * @property {import("./drafts.js").Draft} [draft] the text that it saved
 *
 * @typedef {object} ChangeLog
 * @property {string} token a server can undo only what it saved itself
 * @property {Change[]} changes the last one last
 * @property {string} undone the words of the change that has just been taken back, or empty
 */

const MOST_CHANGES = 20;
const IS_BUILDING = "The books are being built again…";
const CANNOT_UNDO = "Nothing was undone: the file has changed since.";

/** @returns {ChangeLog} */
function changeLog() {
  const log = readStored("sessionStorage", "changes");
  return log?.token === token ? log : { token, changes: [], undone: "" };
}

/** @param {Change} change */
export function recordChange(change) {
  const log = { token, changes: [...changeLog().changes, change].slice(-MOST_CHANGES), undone: "" };
  writeStored("sessionStorage", "changes", log);
  showChangeBar(log, IS_BUILDING);
}

export function showLastChange() {
  const bar = showChangeBar(changeLog(), "");
  // After a save, the next Tab reaches Undo.
  const isAfterSave = new URLSearchParams(location.search).has("saved");
  if (isAfterSave) addEventListener("load", () => bar?.focus({ preventScroll: true }));
}

/**
 * @param {ChangeLog} log
 * @param {string} progress
 * @returns {HTMLElement | undefined}
 */
function showChangeBar(log, progress) {
  document.querySelector(".last-change")?.remove();
  const last = log.changes.at(-1);
  const sentences = [];
  if (log.undone) sentences.push(`Undone: you had ${log.undone}.`);
  if (last) sentences.push(`${log.undone ? "Before that, you" : "You"} ${last.words}.`);
  if (sentences.length === 0) return undefined;

  const alert = make("p", { className: "alert", role: "alert" });
  const status = make("p", { role: "status" }, [...sentences, progress].join(" ").trim());
  const bar = make("section", { className: "last-change actions", ariaLabel: "Last change", tabIndex: -1 }, alert, status);
  if (last) {
    const button = makeButton("Undo", () => undo(log, button, alert), { className: "save" });
    bar.append(button);
  }
  bar.append(makeButton("Dismiss", () => dismissChanges(bar)));
  document.body.append(bar);
  return bar;
}

/** @param {HTMLElement} bar */
function dismissChanges(bar) {
  writeStored("sessionStorage", "changes", null);
  bar.remove();
}

/**
 * @param {ChangeLog} log
 * @param {HTMLElement} button
 * @param {HTMLElement} alert
 */
async function undo(log, button, alert) {
  if (button.ariaDisabled) return;
  button.ariaDisabled = "true";
  const change = log.changes[log.changes.length - 1];

  holdReloads();
  try {
    const answer = await goOnceBuilt(ask("undo", { change: change.number }));
    if (isOutdated(answer)) throw new Error(CANNOT_UNDO);
    if (change.draft) keepDraft({ ...change.draft, isUndone: true });

    const rest = { token, changes: log.changes.slice(0, -1), undone: change.words };
    writeStored("sessionStorage", "changes", rest);
    showChangeBar(rest, IS_BUILDING);
  } catch (error) {
    alert.textContent = wordsOf(error);
    button.ariaDisabled = null;
  }
  releaseReloads();
}
