// The moves that can be made next, as buttons, and the facts that hold now, as Thens to tick.
import { all, make } from "../dom.js";

/** A longer list is folded after so many. */
const MOST_UNFOLDED = 12;

/**
 * @param {HTMLElement[]} items
 * @param {string} name what its fold is remembered by
 * @returns {HTMLElement[]}
 */
function folded(items, name) {
  if (items.length <= MOST_UNFOLDED + 2) return items;
  const summary = make("summary", {}, `${items.length - MOST_UNFOLDED} more`);
  const details = make("details", {}, summary, make("div", {}, ...items.slice(MOST_UNFOLDED)));
  details.dataset.name = name;
  return [...items.slice(0, MOST_UNFOLDED), details];
}

/**
 * @param {HTMLElement} panel
 * @param {import("./server.js").Tried} tried
 * @param {string[]} ticked
 * @param {{move: (role: string, sentence: string) => void, tick: (sentence: string, isTicked: boolean) => void}} actions
 */
export function showOffers(panel, { moves, facts }, ticked, actions) {
  const hadFocus = panel.contains(document.activeElement);
  const focused = /** @type {HTMLInputElement | null} */ (document.activeElement)?.value;
  const unfolded = all(panel, "details[open]").map((details) => details.dataset.name);

  const topics = [...new Set([...moves].sort((a, b) => Number(a[1] === "Given") - Number(b[1] === "Given")).map(([topic]) => topic))];
  const groups = topics.map((topic) => {
    const own = moves.filter((move) => move[0] === topic);
    const buttons = own.map(([, role, sentence]) => make("button", { type: "button", value: sentence, onclick: () => actions.move(role, sentence) }, sentence));
    return make("div", { role: "group", ariaLabel: topic }, make("small", {}, topic), ...folded(buttons, topic));
  });
  const boxes = facts.map(([sentence, isNew]) => {
    const box = make("input", { type: "checkbox", value: sentence, checked: ticked.includes(sentence), onchange: () => actions.tick(sentence, box.checked) });
    return make("label", {}, box, isNew ? make("b", {}, sentence) : sentence);
  });
  panel.replaceChildren(
    ...(groups.length ? [make("fieldset", { className: "moves" }, make("legend", {}, "What happens next?"), ...folded(groups, "topics"))] : []),
    ...(boxes.length ? [make("fieldset", { className: "ticks" }, make("legend", {}, "What should hold now?"), ...folded(boxes, "facts"))] : []),
  );

  for (const details of all(panel, "details")) details.toggleAttribute("open", unfolded.includes(details.dataset.name));
  const controls = /** @type {HTMLInputElement[]} */ (all(panel, "button, input"));
  if (hadFocus) (controls.find((control) => control.value === focused) ?? controls[0])?.focus();
}
