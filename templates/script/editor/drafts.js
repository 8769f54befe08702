// Keeps what is typed in the browser, until it is saved.

/**
 * @typedef {import("./server.js").Subject} Subject
 * @typedef {{text: string, rule: string}} Draft
 * @typedef {"localStorage" | "sessionStorage"} StorageName
 */

const KEY_PREFIX = "rulebook-editor:";

/**
 * @param {StorageName} storage
 * @param {string} name
 */
function readStored(storage, name) {
  try {
    return JSON.parse(self[storage].getItem(KEY_PREFIX + name) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {StorageName} storage
 * @param {string} name
 * @param {object | null} value null forgets it
 */
function writeStored(storage, name, value) {
  try {
    if (value) self[storage].setItem(KEY_PREFIX + name, JSON.stringify(value));
    else self[storage].removeItem(KEY_PREFIX + name);
  } catch {
    // A browser may let a page store nothing. The editor then works without drafts.
  }
}

/** @returns {Subject | null} what this tab's editor was open on before a reload */
export function openSubject() {
  return readStored("sessionStorage", "open");
}

/** @param {Subject | null} subject */
export function saveOpenSubject(subject) {
  writeStored("sessionStorage", "open", subject);
}

/**
 * @param {Subject} subject
 * @returns {Draft | null}
 */
export function draftOf({ file, scenario }) {
  const name = `${file}#${scenario}`;
  return readStored("sessionStorage", name) ?? readStored("localStorage", name);
}

/**
 * Each tab keeps its own draft. The last one is also kept for when the tab is gone.
 * @param {Subject} subject
 * @param {Draft | null} draft
 */
export function saveDraft({ file, scenario }, draft) {
  const name = `${file}#${scenario}`;
  const isOurs = readStored("localStorage", name)?.text === readStored("sessionStorage", name)?.text;
  if (draft || isOurs) writeStored("localStorage", name, draft);
  writeStored("sessionStorage", name, draft);
}
