// Adds search, the animated version and copying to pages that are complete without them.
import { all, make, target } from "./dom.js";
import { addressOf, keep, kept, remembered } from "./place.js";
import { addPlayer } from "./player.js";
import { setUpSearch } from "./search.js";

/** @type {Map<Element, ReturnType<typeof addPlayer>>} */
const players = new Map();
const pages = all(document, ".page");
const isSingleFile = Boolean(pages[0].id);
let version = remembered("view");

/** Shows the page that the address points into, in the chosen version. */
function showPage() {
  const page = target()?.closest(".page") ?? pages[0];
  const isAnimated = version === "animated";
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
  for (const scenario of isAnimated ? all(page, "article") : []) {
    if (!players.has(scenario)) players.set(scenario, addPlayer(scenario));
  }
}

/** @param {HTMLElement} element a later use of a large file, whose data the single file holds only at its first */
function copyData(element) {
  const [first] = all(document, `[data-file="${element.dataset.same}"]`);
  element.setAttribute(element.matches("a") ? "href" : "src", first.getAttribute("src") ?? first.getAttribute("href") ?? "");
  delete element.dataset.same;
}

/** @param {string} chosen */
function switchVersion(chosen) {
  remembered("view", (version = chosen));
  keep({}, addressOf({}, target()?.id ?? ""));
  showPage();
  if (target()?.closest("article")) goToTarget();
}

/** @returns {HTMLElement | undefined} the replay that the address points into, at that turn */
function openPlayer() {
  const place = target();
  const scenario = place?.closest("article");
  return place && scenario && place !== scenario && version === "animated" ? players.get(scenario)?.(place) : undefined;
}

/** The browser has scrolled before the replays took the pictures' place, and so to somewhere else. */
function goToTarget() {
  const player = openPlayer();
  if (player) {
    player.scrollIntoView({ block: "nearest" });
    player.focus({ preventScroll: true });
  } else if (target()?.matches(".page") || (isSingleFile && !target())) {
    scrollTo(0, 0);
  } else {
    target()?.scrollIntoView();
  }
}

function followAddress() {
  showPage();
  const { top } = kept();
  if (top === undefined) return goToTarget();
  openPlayer();
  scrollTo(0, top);
}

/** @param {Event} event */
function offerCopy({ target: details }) {
  if (!(details instanceof HTMLElement) || !details.matches(".gherkin:not(:has(button))")) return;
  const [code] = all(details, "pre");
  const button = make("button", { type: "button", ariaLive: "polite" }, "Copy");
  button.onclick = async () => {
    getSelection()?.selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(code.textContent ?? "");
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected: press Ctrl+C";
    }
  };
  details.append(button);
}

all(document, "form").forEach(setUpSearch);
addEventListener("hashchange", followAddress);
addEventListener("toggle", offerCopy, true);
// Until the page has loaded, the browser keeps scrolling to the address in its own way.
addEventListener("load", followAddress);
addEventListener("click", ({ target: clicked }) => {
  const link = clicked instanceof Element ? clicked.closest("a") : null;
  if (link) all(document, ".side:popover-open").forEach((menu) => menu.hidePopover());
  // A link to where the reader already is makes no new entry in the history.
  if (link) keep({ top: link.href === location.href ? undefined : scrollY });
}, true);
addEventListener("beforeunload", () => keep({ top: scrollY }));
if (isSingleFile) {
  history.scrollRestoration = "manual";
  document.querySelector("main")?.classList.add("scripted");
  addEventListener("scrollend", () => keep({ top: scrollY }));
}
showPage();
