// Puts off the page's reload while a dialog is open, and goes to what was saved once it is built.

let holds = 0;
let isPageOutdated = false;
let buildsSeen = 0;
/** The address, from the site's root, to go to in the place of the next reload. */
let destination = "";

/** @param {Event} event `reload.js` reloads the page unless it is cancelled */
function noteBuild(event) {
  buildsSeen++;
  if (holds === 0 && !destination) return;
  event.preventDefault();
  isPageOutdated = true;
  catchUp();
}

function catchUp() {
  if (holds > 0 || !isPageOutdated) return;
  if (!destination) {
    location.reload();
    return;
  }

  // A new query makes the browser load the page, where a new anchor alone would not.
  const address = new URL("/" + destination, location.href);
  address.searchParams.set("saved", String(Date.now()));
  location.assign(address);
}

export function holdReloads() {
  holds++;
}

export function releaseReloads() {
  holds--;
  catchUp();
}

/**
 * @template {{at?: string}} Answer
 * @param {Promise<Answer>} writing a request that may write a file, and then names the place in the books
 * @returns {Promise<Answer>}
 */
export async function goOnceBuilt(writing) {
  const buildsBefore = buildsSeen;
  const answer = await writing;
  if (answer.at) {
    destination = answer.at;
    isPageOutdated = buildsSeen > buildsBefore;
  }
  return answer;
}

/**
 * Shows a modal dialog, which is removed when it closes.
 * @param {HTMLDialogElement} dialog its first child is its heading
 */
export function showDialog(dialog) {
  const [heading] = dialog.children;
  heading.id = dialog.className + "-title";
  dialog.setAttribute("aria-labelledby", heading.id);

  holdReloads();
  dialog.addEventListener("close", () => {
    dialog.remove();
    releaseReloads();
  });
  document.body.append(dialog);
  dialog.showModal();
}

addEventListener("rulebook-built", noteBuild);
