// What a page keeps with its entry in the browser's history, so that Back and a reload find it as it was left.

/**
 * @typedef {object} Kept
 * @property {string[]} [search] the query, the tag and the result
 * @property {number} [top] how far a single file was scrolled
 * @property {Record<string, number>} [pictures] where each replay stood, by its scenario's id
 */

/** @returns {Kept} */
export function kept() {
  return history.state ?? {};
}

/**
 * @param {Kept} changes
 * @param {string} [address]
 */
export function keep(changes, address) {
  try {
    history.replaceState({ ...kept(), ...changes }, "", address);
  } catch {
    // Browsers limit how often this may be done, and the next change makes up for it.
  }
}

/**
 * @param {string} name of a setting that holds across pages, and that the address may give
 * @param {string | null} [choice]
 * @returns {string | null} what was last chosen, where the browser lets a page remember
 */
export function remembered(name, choice = new URLSearchParams(location.search).get(name)) {
  try {
    if (choice) localStorage.setItem("rulebook-" + name, choice);
    return localStorage.getItem("rulebook-" + name);
  } catch {
    return choice;
  }
}

/**
 * @param {Record<string, string>} parameters
 * @param {string} id
 * @returns {string} an address in this page. A parameter that is empty is left out.
 */
export function addressOf(parameters, id) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)).toString();
  return `${location.pathname}${query && "?" + query}${id && "#" + encodeURIComponent(id).replaceAll("%2F", "/")}`;
}
