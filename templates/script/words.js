// Text as the terms that the search compares: without case, accents, endings and spelt-out numbers.

const STOP_WORDS = new Set(
  `a an the of to in on at by for from with as and or but if then than so is are was were be been being am do does did
  done have has had i me my we us our you your he him his she her it its they them their this that these those there
  what which who whom whose when where why how can could will would shall should may might must about into just any
  some someone somebody anyone something anything happen happens happened get gets got getting please tell explain rule rules
  work works actually really ever exactly else also possible supposed versus vs like okay ok`.split(/\s+/),
);

/** Words that shape a question more than they name its subject. */
const LIGHT_WORDS = new Set(
  `after before once while during until still go goes going up out off back down over need needs want wants make makes take takes
  give gives become come comes all other others own more much many not no show see use mean means thing things way kind
  often soon only each every one play playing game player players time able let put say says know standard`.split(/\s+/),
);

const NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty".split(" ");
const ORDINALS = "- - - third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split(" ");

/** Forms that no ending shows to be one word. */
const IRREGULAR = new Map(
  `won:win winner:win winners:win paid:pay payment:pay payments:pay bought:buy sold:sell held:hold kept:keep lost:lose loser:lose
  left:leave dice:die went:go gone:go goes:go sent:send took:take taken:take gave:give given:give began:begin begun:begin drawn:draw
  drew:draw chose:choose chosen:choose choice:choose shown:show spent:spend made:make stood:stand people:person thirty:30 forty:40
  fifty:50 sixty:60 seventy:70 eighty:80 ninety:90 hundred:100 thousand:1000 twice:2 expiry:expire`
    .split(/\s+/)
    .map((pair) => /** @type {[string, string]} */ (pair.split(":")))
    .concat([NUMBERS, ORDINALS].flatMap((names) => names.map((name, number) => /** @type {[string, string]} */ ([name, String(number)])))),
);

/** Everyday words for one thing, in any project. A book's glossary adds its own. */
export const EVERYDAY = `wrong,incorrect,mistake;right,correct;start,begin,launch,set up,initial;end,finish,over,stop;buy,purchase;
  delete,remove,erase,wipe,get rid of;cost,price,how much;maximum,max,limit,most,up to,longest,cap,too many;
  minimum,min,least,fewest,shortest,too few;how many,number,count;same,duplicate,identical,equal;
  refuse,reject,decline,deny,say no,turn down;agree,accept,say yes,consent;allow,permit;skip,miss,pass,forfeit;
  log in,login,sign in;log out,sign out;error,failure;see,view,display,list,show,look,check;again,another,second,extra,twice,repeat;
  before,already;tie,draw,level;several,more than one,multiple,two;whole,full,complete,entire,all;choose,option,pick,select,decide;
  alone,on my own,by myself,solo,one;pay,afford,owe;earn,gain,receive,collect,award,win;lose,forfeit,keep;change,edit,update,modify;
  create,add,new;cancel,undo,abort;confirm,are you sure,change my mind;wait,pause,delay;at once,immediately,straight away,right away,instantly;
  return,go back,come back;higher,more,increase,rise,raise,go up;lower,less,decrease,drop,fall;last,final;later,late,after,midway,halfway;
  send,put,move;user,customer,member,player;invalid,bad,illegal,not allowed,refused;example,sample,walkthrough;game,match;
  legend,symbol,icon,how to read,mean;big,large,long;small,short,little;everyone,everybody,all;share,split,pool,common`
  .split(/;\s*/)
  .map((group) => group.split(","));

/**
 * @param {string} text
 * @returns {string} the text without case or accents
 */
export function fold(text) {
  return (/^[ -~]*$/.test(text) ? text : text.normalize("NFD").replace(/\p{M}/gu, "")).toLowerCase();
}

/**
 * Scripts that are written without spaces give a word for each sign.
 * @param {string} text
 * @returns {string[]}
 */
export function wordsOf(text) {
  const folded = fold(text).replace(/\b(?:can['’]?t|cannot|won['’]t)\b|n['’]t\b/g, " not").replace(/['’](?:s|m|d|ve|ll|re)\b/g, "");
  if (/^[ -~]*$/.test(folded)) return folded.match(/[a-z\d]+/g) ?? [];
  return folded.replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu, " $& ").match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** @param {string} word */
export function isStopWord(word) {
  return STOP_WORDS.has(word);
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
  const plain = IRREGULAR.get(word) ?? word.replace(/^(\d+)(st|nd|rd|th)$/, "$1");
  if (plain.length < 4 || !/^[a-z]+$/.test(plain)) return plain;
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
  let at = 0;
  while (at < typed.length && typed[at] === known[at]) at++;
  if (at === typed.length && at === known.length) return true;
  /** @type {(a: number, b: number) => boolean} */
  const after = (a, b) => isTypoOf(typed.slice(at + a), known.slice(at + b), most - 1);
  const isSwap = typed[at] === known[at + 1] && typed[at + 1] === known[at];
  return most > 0 && (after(1, 1) || after(1, 0) || after(0, 1) || (isSwap && after(2, 2)));
}
