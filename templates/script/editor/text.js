// Changes to the text of a scenario, in the language of its file.

/** @typedef {[string, string][]} Keywords each with its role: Given, When, Then or And */

/**
 * @param {string} line
 * @param {Keywords} keywords
 * @returns {{keyword: string, role: string, sentence: string} | undefined}
 */
export function stepOf(line, keywords) {
  const text = line.trimStart();
  const [found] = keywords.filter(([keyword]) => text.startsWith(keyword)).sort(([a], [b]) => b.length - a.length);
  return found && { keyword: found[0], role: found[1], sentence: text.slice(found[0].length) };
}

/**
 * @param {string[]} lines
 * @param {Keywords} keywords
 * @returns {{start: number, role: string}} where the last run of steps with one role starts, and that role
 */
export function lastRun(lines, keywords) {
  let run = { start: lines.length, role: "" };
  lines.forEach((line, start) => {
    const role = stepOf(line, keywords)?.role;
    if (role && role !== "And" && role !== run.role) run = { start, role };
  });
  return run;
}

/**
 * @param {string} role
 * @param {string[]} before the lines above it
 * @param {Keywords} keywords
 */
export function keywordFor(role, before, keywords) {
  const wanted = lastRun(before, keywords).role === role ? "And" : role;
  return (keywords.find(([, own]) => own === wanted) ?? ["* "])[0];
}

/** @param {string} text */
function linesOf(text) {
  return text.replace(/\s*\n\s*$/, "").split("\n");
}

/**
 * @param {string} text
 * @param {string} role
 * @param {string} sentence
 * @param {Keywords} keywords
 */
export function withStep(text, role, sentence, keywords) {
  const lines = linesOf(text);
  return [...lines, `  ${keywordFor(role, lines, keywords)}${sentence}`, ""].join("\n");
}

/**
 * @param {string} text
 * @param {Keywords} keywords
 * @returns {string[]} the sentences of the Thens that end it
 */
export function closingThens(text, keywords) {
  const lines = linesOf(text);
  const { start, role } = lastRun(lines, keywords);
  return role === "Then" ? lines.slice(start).flatMap((line) => stepOf(line, keywords)?.sentence.trim() ?? []) : [];
}

/**
 * @param {string} text
 * @param {string} sentence of one of its closing Thens
 * @param {Keywords} keywords
 */
export function withoutThen(text, sentence, keywords) {
  const lines = linesOf(text);
  const at = lines.findLastIndex((line) => stepOf(line, keywords)?.sentence.trim() === sentence);
  if (at < 0) return text;
  const next = stepOf(lines[at + 1] ?? "", keywords);
  if (next) lines[at + 1] = `  ${keywordFor("Then", lines.slice(0, at), keywords)}${next.sentence}`;
  return [...lines.toSpliced(at, 1), ""].join("\n");
}

/**
 * @param {string} text
 * @param {string} id of its story from now on, or empty for none
 */
export function withStory(text, id) {
  const lines = text.split("\n");
  const count = [...lines, ""].findIndex((line) => !line.trimStart().startsWith("@"));
  const others = lines.slice(0, count).join(" ").split(/\s+/).filter((tag) => tag && !tag.startsWith("@story-"));
  const tags = [...(id ? ["@story-" + id] : []), ...others].join(" ");
  return [...(tags ? [tags] : []), ...lines.slice(count)].join("\n");
}
