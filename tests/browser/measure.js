// What a page looks like, measured inside it. Each function is sent to the browser, so it uses nothing from outside.

/** The texts that reach past the window, or past something that hides or scrolls what does not fit. */
export function clippedTexts() {
  const found = [];
  const walker = document.createTreeWalker(document.querySelector("main") ?? document.body, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  while (walker.nextNode()) {
    const text = walker.currentNode;
    // A sign keeps its character hidden under a drawing.
    if (!text.data.trim() || text.parentElement.closest("svg, .die, .coin, .yes, .no") || !text.parentElement.checkVisibility()) continue;
    range.selectNodeContents(text);
    const { left, right } = range.getBoundingClientRect();
    let [least, most] = [0, document.documentElement.clientWidth];
    for (let outer = text.parentElement; outer; outer = outer.parentElement) {
      if (getComputedStyle(outer).overflowX === "visible") continue;
      const box = outer.getBoundingClientRect();
      [least, most] = [Math.max(least, box.left), Math.min(most, box.right)];
    }
    // Spaces may hang at the end of a line.
    if (left < least - 1 || right > most + 9) found.push(text.data.slice(0, 40));
  }
  for (const picture of document.querySelectorAll("figure svg, figure img")) {
    if (picture.getBoundingClientRect().right > document.documentElement.clientWidth + 1) found.push(picture.outerHTML.slice(0, 60));
  }
  return [...new Set(found)];
}

/** The texts that are drawn smaller than `least` pixels, on boards too. */
export function smallTexts(least) {
  const found = new Set();
  const check = (element, scale) => {
    const size = parseFloat(getComputedStyle(element).fontSize) * scale;
    if (size < least) found.add(`${size.toFixed(1)} px: ${element.textContent.slice(0, 30)}`);
  };
  const hasText = (element) => [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  for (const element of document.querySelectorAll("body *:not(svg *, script, style)")) {
    if (hasText(element) && element.checkVisibility()) check(element, 1);
  }
  const seen = new Set();
  for (const board of document.querySelectorAll("figure svg")) {
    const box = board.getBoundingClientRect();
    const scale = Math.min(box.width / board.viewBox.baseVal.width, box.height / board.viewBox.baseVal.height);
    for (const use of box.width ? board.querySelectorAll("use") : []) {
      if (seen.has(use.href.baseVal + scale)) continue;
      seen.add(use.href.baseVal + scale);
      for (const text of document.getElementById(use.href.baseVal.slice(1)).querySelectorAll("text")) check(text, scale);
    }
  }
  return [...found];
}
