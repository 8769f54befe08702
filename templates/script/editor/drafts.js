// Keeps what is typed in the browser until it is saved, apart for each project and each open editor.
import { projectId } from "./server.js";

/**
 * @typedef {import("./server.js").Subject} Subject
 * @typedef {"localStorage" | "sessionStorage"} StorageName
 *
 * @typedef {object} Draft
 * @property {string} id
 * @property {Subject} subject its `rule` is the one that was chosen at first
 * @property {string} original the text that it began with
 * @property {string} text
 * @property {string} rule the anchor of the Rule that is chosen now
 * @property {string} ruleTitle
 * @property {number} time when it was last changed
 * @property {boolean} [isUndone] whether it was saved, and then taken back
 */

const KEY_PREFIX = `rulebook-editor:${projectId}:`;
const DRAFT_PREFIX = "draft:";
/** After a reload, the page that is gone may hold its lock for some more milliseconds. */
const LONGEST_WAIT_FOR_LOCK = 1000;

/**
 * @param {StorageName} storage
 * @param {string} name
 */
export function readStored(storage, name) {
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
 * @returns {boolean} whether the browser allowed it
 */
export function writeStored(storage, name, value) {
  try {
    if (value) self[storage].setItem(KEY_PREFIX + name, JSON.stringify(value));
    else self[storage].removeItem(KEY_PREFIX + name);
    return true;
  } catch {
    return false;
  }
}

/** @returns {Draft[]} the newest first */
export function allDrafts() {
  const drafts = [];
  for (const key of storedKeys()) {
    if (!key.startsWith(KEY_PREFIX + DRAFT_PREFIX)) continue;
    const draft = readStored("localStorage", key.slice(KEY_PREFIX.length));
    if (draft) drafts.push(draft);
  }
  return drafts.sort((first, second) => second.time - first.time);
}

function storedKeys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

/**
 * @param {Draft} draft
 * @returns {boolean} whether the browser allowed it
 */
export function keepDraft(draft) {
  const isKept = writeStored("localStorage", DRAFT_PREFIX + draft.id, draft);
  dispatchEvent(new Event("rulebook-drafts"));
  return isKept;
}

/** @param {Draft} draft */
export function forgetDraft(draft) {
  writeStored("localStorage", DRAFT_PREFIX + draft.id, null);
  dispatchEvent(new Event("rulebook-drafts"));
}

/**
 * @param {Draft} draft
 * @returns {Draft} the same as it is stored, since another tab may have gone on with it
 */
export function latestOf(draft) {
  return readStored("localStorage", DRAFT_PREFIX + draft.id) ?? draft;
}

/** @param {Draft} draft */
export function hasChanges(draft) {
  const isMoved = draft.subject.kind === "edit" && draft.rule !== draft.subject.rule;
  return isMoved || draft.text !== draft.original;
}

/** @returns {Draft | null} what this tab's editor held on this page before a reload */
export function openDraft() {
  const open = readStored("sessionStorage", "open");
  return open?.page === location.pathname ? open.draft : null;
}

/** @param {Draft | null} draft */
export function rememberOpenDraft(draft) {
  writeStored("sessionStorage", "open", draft && { page: location.pathname, draft });
}

/**
 * @param {Subject} subject
 * @returns {Promise<Draft | undefined>} its newest draft that no tab has open
 */
export async function draftToResume(subject) {
  const heldLocks = await navigator.locks.query().then(({ held }) => held ?? [], () => []);
  const openIds = heldLocks.map((lock) => lock.name);
  const drafts = allDrafts().filter((draft) => !draft.isUndone && !openIds.includes(draft.id));
  return drafts.find((draft) => isDraftOf(draft, subject));
}

/**
 * @param {Draft} draft
 * @param {Subject} subject
 */
function isDraftOf({ subject: own, rule }, subject) {
  const isSameFile = subject.file ? own.file === subject.file : own.folder === subject.folder;
  const mayHaveAnyRule = subject.kind !== "introduction" && !subject.rule;
  const isSameRule = mayHaveAnyRule || rule === subject.rule;
  return own.kind === subject.kind && own.scenario === subject.scenario && isSameFile && isSameRule;
}

/**
 * Keeps other tabs from writing over the draft. If one of them has it open, this one gets a copy.
 * @param {Draft} draft
 * @returns {Promise<() => void>} the function that lets it go
 */
export async function claimDraft(draft) {
  const release = await lockNamed(draft.id);
  if (release) return release;
  draft.id = crypto.randomUUID();
  return (await lockNamed(draft.id)) ?? (() => {});
}

/**
 * @param {string} name
 * @returns {Promise<(() => void) | null>} the function that releases it, if it could be had
 */
function lockNamed(name) {
  return new Promise((resolve) => {
    const options = { signal: AbortSignal.timeout(LONGEST_WAIT_FOR_LOCK) };
    // A lock is held until the promise of its callback is settled.
    const held = navigator.locks.request(name, options, () => new Promise((release) => resolve(() => release(null))));
    held.catch(() => resolve(null));
  });
}
