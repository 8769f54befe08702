// Adds search, the animated version and copying to pages that are complete without them.
import { all, around, makeButton, target } from "./dom.js";
import { addressOf, pageState, savePageState, saveSetting, setting } from "./place.js";
import { Player } from "./player.js";
import { SearchBox } from "./search.js";

/** @type {Map<Element, Player | undefined>} each scenario's replay, once it has been needed */
const players = new Map();
const pages = all(document, ".page");
const isSingleFile = Boolean(pages[0].id);
let isAnimated = setting("view") === "animated";

/** Shows the page that the address points into, in the chosen version. */
function showPage() {
  const page = target()?.closest(".page") ?? pages[0];
  for (const other of pages) other.hidden = other !== page;
  document.title = page.getAttribute("data-title") ?? document.title;
  document.body.classList.toggle("animated", isAnimated);
  all(page, "[data-same]").forEach(copyData);

  for (const choices of all(page, ".versions")) {
    choices.hidden = !page.querySelector(".board");
    for (const button of choices.querySelectorAll("button")) {
      button.ariaPressed = String((button.value === "animated") === isAnimated);
      button.onclick = () => switchVersion(button.value);
    }
  }

  if (!isAnimated) return;
  for (const scenario of all(page, "article")) {
    if (!players.has(scenario)) players.set(scenario, Player.addTo(scenario));
  }
}

/**
 * The single file holds a large file's data only at its first use.
 * @param {HTMLElement} laterUse
 */
function copyData(laterUse) {
  const [firstUse] = all(document, `[data-file="${laterUse.dataset.same}"]`);
  const data = firstUse.getAttribute("src") ?? firstUse.getAttribute("href") ?? "";
  laterUse.setAttribute(laterUse.matches("a") ? "href" : "src", data);
  delete laterUse.dataset.same;
}

/** @param {string} version */
function switchVersion(version) {
  isAnimated = version === "animated";
  saveSetting("view", version);
  savePageState({}, addressOf({}, target()?.id ?? ""));
  showPage();
  if (target()?.closest("article")) goToTarget();
}

/** @returns {HTMLElement | undefined} the replay that the address points into, opened at that turn */
function openPlayer() {
  const place = target();
  const scenario = place?.closest("article");
  if (!isAnimated || !place || !scenario || place === scenario) return undefined;
  return players.get(scenario)?.openAt(place);
}

/** The browser scrolled before the replays took the pictures' place, and so to somewhere else. */
function goToTarget() {
  const player = openPlayer();
  const isWholePage = target() ? target()?.matches(".page") : isSingleFile;
  if (player) {
    player.scrollIntoView({ block: "nearest" });
    player.focus({ preventScroll: true });
  } else if (isWholePage) {
    scrollTo(0, 0);
  } else {
    target()?.scrollIntoView();
  }
}

function followAddress() {
  showPage();
  const { top } = pageState();
  if (top === undefined) {
    goToTarget();
  } else {
    openPlayer();
    scrollTo(0, top);
  }
}

function saveScrollPosition() {
  savePageState({ top: scrollY });
}

/** @param {Event} event */
function leaveByLink(event) {
  const link = around(event, "a");
  if (!(link instanceof HTMLAnchorElement)) return;
  for (const menu of all(document, ".side:popover-open")) menu.hidePopover();

  // A link to where the reader already is makes no new entry in the history.
  if (link.href === location.href) savePageState({ top: undefined });
  else saveScrollPosition();
}

/**
 * A scenario's Gherkin gets its button when it is first unfolded.
 * @param {Event} event
 */
function addCopyButton(event) {
  const details = around(event, ".gherkin:not(:has(button))");
  if (!details) return;
  const [code] = all(details, "pre");
  const button = makeButton("Copy", () => copy(code, button), { ariaLive: "polite" });
  details.append(button);
}

/**
 * @param {HTMLElement} code
 * @param {HTMLElement} button
 */
async function copy(code, button) {
  getSelection()?.selectAllChildren(code);
  try {
    await navigator.clipboard.writeText(code.textContent ?? "");
    button.textContent = "Copied";
  } catch {
    button.textContent = "Selected: press Ctrl+C";
  }
}

/** An exploration's tables are folded on screen, but paper cannot be unfolded. */
function unfoldForPrinting() {
  const folded = all(document, ":is(.cases details, details.line):not([open])");
  for (const details of folded) details.setAttribute("open", "");
  addEventListener("afterprint", () => folded.forEach((details) => details.removeAttribute("open")), { once: true });
}

for (const form of all(document, "form")) new SearchBox(form).listen();
addEventListener("hashchange", followAddress);
// Until the page has loaded, the browser keeps scrolling to the address in its own way.
addEventListener("load", followAddress);
addEventListener("toggle", addCopyButton, true);
addEventListener("click", leaveByLink, true);
addEventListener("beforeunload", saveScrollPosition);
addEventListener("beforeprint", unfoldForPrinting);
if (isSingleFile) {
  history.scrollRestoration = "manual";
  document.querySelector("main")?.classList.add("scripted");
  addEventListener("scrollend", saveScrollPosition);
}
showPage();
