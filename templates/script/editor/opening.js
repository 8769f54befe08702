// Starts a draft, or finds its place again in specs that may have changed since.
import { hasChanges } from "./drafts.js";
import { ask } from "./server.js";

/**
 * @typedef {import("./drafts.js").Draft} Draft
 * @typedef {import("./server.js").Opened} Opened
 * @typedef {import("./server.js").Subject} Subject
 *
 * @typedef {object} PlacedDraft
 * @property {Draft} draft
 * @property {Opened} opened
 * @property {string[]} notes what its author should know of its place
 */

const SCENARIO_IS_GONE = "The file no longer has the scenario that you were editing. Your text would be saved as a new one.";

/**
 * @param {Subject} subject
 * @returns {Promise<PlacedDraft>}
 */
export async function newDraft(subject) {
  /** @type {Opened} */
  const opened = await ask("open", subject);
  const { file, feature, scenario, rule, text } = opened;
  const draft = {
    id: crypto.randomUUID(),
    subject: { ...subject, file, feature, scenario, rule },
    original: text,
    text,
    rule,
    ruleTitle: ruleTitleIn(opened, rule) ?? "",
    time: Date.now(),
  };
  return { draft, opened, notes: [] };
}

/**
 * Follows a renamed file, a retitled scenario and a reworded Rule, and notes each.
 * @param {Draft} draft it is changed to fit
 * @returns {Promise<PlacedDraft>}
 */
export async function placeAgain(draft) {
  const notes = [];
  let opened;
  try {
    opened = await ask("open", { ...draft.subject, original: draft.original });
  } catch (error) {
    if (draft.subject.kind !== "edit") throw error;
    opened = await ask("open", { ...draft.subject, kind: "add", scenario: "" });
    draft.subject.kind = "add";
    draft.original = opened.text;
    notes.push(SCENARIO_IS_GONE);
  }

  if (opened.file !== draft.subject.file) notes.push(`The file is now ${opened.file}.`);
  if (followsItsScenario(draft, opened)) {
    const title = ruleTitleIn(opened, opened.rule);
    const place = title === undefined ? "under no Rule" : `under the Rule “${title}”`;
    notes.push(`The scenario now stands ${place}, and your text is played there.`);
    draft.rule = opened.rule;
    draft.subject.rule = opened.rule;
  }
  Object.assign(draft.subject, { file: opened.file, feature: opened.feature, scenario: opened.scenario });
  return { draft, opened, notes };
}

/**
 * A draft changes its Rule only with the scenario that it began from. Otherwise its author chooses.
 * @param {Draft} draft
 * @param {Opened} opened
 */
function followsItsScenario(draft, opened) {
  const hasFirstRule = draft.rule === draft.subject.rule;
  if (!opened.scenario || !hasFirstRule || draft.rule === opened.rule) return false;
  const isRuleGone = draft.rule !== "" && ruleTitleIn(opened, draft.rule) === undefined;
  return draft.subject.kind === "edit" || isRuleGone;
}

/**
 * @param {Opened} opened
 * @param {string} anchor
 */
export function ruleTitleIn(opened, anchor) {
  return opened.rules.find(([own]) => own === anchor)?.[1];
}

/**
 * @param {Draft} draft
 * @param {Opened} opened
 * @returns {boolean} whether someone else has changed the very text that it would replace
 */
export function wouldReplaceNewerText(draft, opened) {
  const replaces = draft.subject.kind === "edit" || draft.subject.kind === "introduction";
  return replaces && hasChanges(draft) && opened.text !== draft.original;
}
