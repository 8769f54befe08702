// Keeps the reader's place and choices, so that Back and a reload find a page as it was left.

/**
 * @typedef {object} PageState
 * @property {import("./rank.js").Request} [search]
 * @property {number} [top] how far the page was scrolled
 * @property {Record<string, number>} [pictures] where each replay stood, by its scenario's id
 * @property {Record<string, string[]>} [cases] the choices of each picker, by its section's id
 */

/** @returns {PageState} what is kept with this entry of the browser's history */
export function pageState() {
  return history.state ?? {};
}

/**
 * @param {PageState} changes
 * @param {string} [address] a new address for this entry
 */
export function savePageState(changes, address) {
  try {
    history.replaceState({ ...pageState(), ...changes }, "", address);
  } catch {
    // Browsers limit how often this may be done, and the next change makes up for it.
  }
}

/**
 * A setting holds across pages. The address may give it, and then it is remembered.
 * @param {string} name
 * @returns {string | null}
 */
export function setting(name) {
  const inAddress = new URLSearchParams(location.search).get(name);
  if (inAddress) {
    saveSetting(name, inAddress);
    return inAddress;
  }
  try {
    return localStorage.getItem("rulebook-" + name);
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {string} value
 */
export function saveSetting(name, value) {
  try {
    localStorage.setItem("rulebook-" + name, value);
  } catch {
    // Where the browser lets a page store nothing, the choice holds for this page alone.
  }
}

/**
 * @param {Record<string, string>} parameters
 * @param {string} id
 * @returns {string} an address in this page
 */
export function addressOf(parameters, id) {
  let address = location.pathname;
  const query = new URLSearchParams(parameters).toString();
  if (query) address += "?" + query;
  if (id) address += "#" + encodeURIComponent(id).replaceAll("%2F", "/");
  return address;
}
