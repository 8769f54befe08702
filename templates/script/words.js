// Text as the terms that the search compares: without case, accents, endings and spelt-out numbers.

const STOP_WORDS = new Set(
  `a an the of to in on at by for from with as and or but if then than so is are was were be been being am do does did
  done have has had i me my we us our you your he him his she her it its they them their this that these those there
  what which who whom whose when where why how can could will would shall should may might must about into just any
  some someone somebody anyone something anything happen happens happened get gets got getting please tell explain rule rules
  work works actually really ever exactly else also possible supposed versus vs like okay ok somewhere anywhere whatever whether
  too very yet now here such need needs want wants`.split(/\s+/),
);

/** Words that shape a question more than they name its subject. */
const LIGHT_WORDS = new Set(
  `after before once while during until still go goes going up out off back down over make makes take takes
  give gives become come comes all other others own more much many not no show see use mean means thing things way kind
  often soon only each every one play playing game player players time able let put say says know standard
  nobody everything nothing always never already instead rather find think`.split(/\s+/),
);

/** Words that a phrase is the same without. */
const FILLERS = new Set("a an the for of my our your their his her".split(" "));

const NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty".split(" ");
const ORDINALS = "- - - third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split(" ");

/** Each of these is a form, and the word that no ending shows it to be. */
const IRREGULAR = `won:win winner:win winners:win paid:pay payment:pay payments:pay bought:buy sold:sell held:hold kept:keep
  lost:lose loser:lose left:leave dice:die went:go gone:go goes:go sent:send took:take taken:take gave:give given:give began:begin
  begun:begin drawn:draw drew:draw chose:choose chosen:choose choice:choose shown:show spent:spend made:make stood:stand told:tell
  people:person thirty:30 forty:40 fifty:50 sixty:60 seventy:70 eighty:80 ninety:90 hundred:100 thousand:1000 twice:2 expiry:expire`;

/** @type {Map<string, string>} */
const BASE_FORMS = new Map();
for (const pair of IRREGULAR.split(/\s+/)) {
  const [form, base] = pair.split(":");
  BASE_FORMS.set(form, base);
}
for (const [number, name] of [...NUMBERS.entries(), ...ORDINALS.entries()]) BASE_FORMS.set(name, String(number));

const ONLY_ASCII = /^[ -~]*$/;
const NEGATION = /\b(?:can['’]?t|cannot|won['’]t)\b|n['’]t\b/g;
const CONTRACTION = /['’](?:s|m|d|ve|ll|re)\b/g;
const UNSPACED_SIGN = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;

/** @type {Map<string, string>} an index repeats the same few thousand words */
const STEMS = new Map();

/**
 * @param {string} text
 * @returns {string} the text without case or accents
 */
export function fold(text) {
  if (ONLY_ASCII.test(text)) return text.toLowerCase();
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

/**
 * Scripts that are written without spaces give a word for each sign.
 * @param {string} text
 * @returns {string[]}
 */
export function wordsOf(text) {
  const folded = fold(text).replace(NEGATION, " not").replace(CONTRACTION, "");
  // A large index is read much faster without the classes of Unicode.
  if (ONLY_ASCII.test(folded)) return folded.match(/[a-z\d]+/g) ?? [];
  return folded.replace(UNSPACED_SIGN, " $& ").match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** @param {string} word */
export function isStopWord(word) {
  return STOP_WORDS.has(word);
}

/** @param {string} word */
export function isFiller(word) {
  return FILLERS.has(word);
}

/** @param {string} word */
export function isLightWord(word) {
  return LIGHT_WORDS.has(word);
}

/**
 * @param {string} word folded
 * @returns {string} what its English forms have in common, such as "mov" for moves, moved and moving
 */
export function stem(word) {
  let term = STEMS.get(word);
  if (term === undefined) {
    term = withoutEnding(word);
    STEMS.set(word, term);
  }
  return term;
}

/** @param {string} word */
function withoutEnding(word) {
  const plain = BASE_FORMS.get(word) ?? word.replace(/^(\d+)(st|nd|rd|th)$/, "$1");
  if (plain.length < 4 || !/^[a-z]+$/.test(plain)) return plain;

  // These take off, in turn: "ies" and "ied", "s", "ing" and "ed", "ly" and "ment", and a last "e".
  return plain
    .replace(/(..)ie[sd]$/, "$1y")
    .replace(/([^su])s$/, "$1")
    .replace(/^(.*[aeiouy].*?)(?:ing|(?<!e)ed)$/, (_, root) => root.replace(/([^aeiouls])\1$/, "$1"))
    .replace(/(.{4})(?:ly|ment)$/, "$1")
    .replace(/(..)e$/, "$1");
}

/**
 * @param {string} typed
 * @param {string} known
 * @param {number} most
 * @returns {boolean} whether so many letters added, dropped, changed or swapped make one of the other
 */
export function isTypoOf(typed, known, most) {
  if (Math.abs(typed.length - known.length) > most) return false;
  if (typed === known) return true;
  if (most === 0) return false;

  let same = 0;
  while (typed[same] === known[same]) same++;
  // Each slip skips this many letters of the typed word, and this many of the known one.
  const slips = [[1, 1], [1, 0], [0, 1]];
  if (typed[same] === known[same + 1] && typed[same + 1] === known[same]) slips.push([2, 2]);
  return slips.some(([inTyped, inKnown]) => isTypoOf(typed.slice(same + inTyped), known.slice(same + inKnown), most - 1));
}

/**
 * Small words inside a phrase are left out, so that "close an account" is also "close my account".
 * @param {string[]} words
 * @returns {string} their terms, with spaces between them
 */
export function phraseOf(words) {
  const kept = words.filter((word, index) => !isFiller(word) || index === 0 || index === words.length - 1);
  return kept.map(stem).join(" ");
}
