//! Changes a sample at random: to damage it, or in ways that must make no difference.

use serde_json::{Map, Value, json};

/// A seeded source of random numbers.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = xxhash_rust::xxh3::xxh3_64(&self.0.to_le_bytes());
        self.0 as usize % limit.max(1)
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        for index in 1..items.len() {
            items.swap(index, self.below(index + 1));
        }
    }

    /// Picks a few neighbours among `length` items.
    fn stretch(&mut self, length: usize) -> std::ops::Range<usize> {
        let start = self.below(length);
        start..length.min(start + 1 + self.below(4))
    }
}

const ODD_TEXTS: [&str; 16] = [
    "",
    " ",
    "\n",
    "\n\n## ",
    "|",
    "\\",
    "`",
    "```",
    "<!--",
    "é\u{301}",
    "\u{2028}",
    "**",
    "../",
    "<br>",
    "- ",
    "99999999999",
];

/// Cuts, replaces, repeats or inserts a few characters or lines.
pub fn damage_text(text: &str, dice: &mut Dice) -> String {
    let mut pieces: Vec<&str> = if dice.one_in(2) {
        text.split_inclusive('\n').collect()
    } else {
        text.split("").collect()
    };
    let mut target = dice.stretch(pieces.len());
    let copy = pieces[dice.stretch(pieces.len())].to_vec();

    let replacement = match dice.below(3) {
        0 => Vec::new(),
        1 => copy,
        _ => vec![*dice.pick(&ODD_TEXTS)],
    };
    if !replacement.is_empty() && dice.one_in(2) {
        target.end = target.start;
    }
    pieces.splice(target, replacement);
    pieces.concat()
}

/// Reads one JSON value, or one for each line.
fn values_of(text: &str) -> Option<Vec<Value>> {
    let values = serde_json::Deserializer::from_str(text).into_iter();
    values.collect::<Result<_, _>>().ok()
}

/// Mostly keeps the text JSON, so that the damage gets past the parser.
pub fn damage_json(text: &str, dice: &mut Dice) -> String {
    let mut all = match values_of(text) {
        Some(values) if !dice.one_in(10) => Value::from(values),
        _ => return damage_text(text, dice),
    };
    let other = somewhere_in(&mut all, dice).clone();
    damage_value(somewhere_in(&mut all, dice), other, dice);

    let mut damaged = String::new();
    for value in all.as_array().into_iter().flatten() {
        damaged += &format!("{value}\n");
    }
    damaged
}

/// `other` is a value from elsewhere in the sample.
fn damage_value(value: &mut Value, other: Value, dice: &mut Dice) {
    match value {
        Value::Array(items) if !items.is_empty() => {
            let item = items.remove(dice.below(items.len()));
            let place = dice.below(items.len() + 1);
            items.splice(place..place, vec![item; dice.below(3)]);
        }
        Value::Object(fields) if !fields.is_empty() => {
            let keys: Vec<String> = fields.keys().cloned().collect();
            fields.remove(dice.pick(&keys));
        }
        Value::String(text) if dice.one_in(2) => *text = damage_text(text, dice),
        Value::String(text) => {
            let word = dice.pick(&["failed", "skipped", "FAILED", "background"]);
            *text = other.as_str().unwrap_or(word).into();
        }
        _ => {
            let odd_values = json!([null, 0, -1, u64::MAX, 1e300, [], {}, true, other]);
            *value = dice.pick(odd_values.as_array().unwrap()).clone();
        }
    }
}

fn somewhere_in<'v>(value: &'v mut Value, dice: &mut Dice) -> &'v mut Value {
    let count = match value {
        Value::Array(items) => items.len(),
        Value::Object(fields) => fields.len(),
        _ => 0,
    };
    if count == 0 || dice.one_in(8) {
        return value;
    }
    let index = dice.below(count);
    let inner = match value {
        Value::Array(items) => &mut items[index],
        Value::Object(fields) => fields.values_mut().nth(index).unwrap(),
        _ => unreachable!("only arrays and objects have parts"),
    };
    somewhere_in(inner, dice)
}

/// Writes the same results differently: with other line ends, spaces, escapes and order, and unknown fields.
pub fn respell_json(text: &str, dice: &mut Dice) -> String {
    let mut values = values_of(text).expect("a sample is JSON");
    // Messages may come in any order, but attachments with no time of their own keep theirs.
    if dice.one_in(2) {
        let (attachments, mut others): (Vec<_>, Vec<_>) = values
            .into_iter()
            .partition(|value| value.get("attachment").is_some());
        dice.shuffle(&mut others);
        values = [others, attachments].concat();
    }

    let mut respelt = dice.pick(&["", "\u{feff}", "\n"]).to_string();
    let line_end = dice.pick(&["\n", "\r\n", " \n\n"]);
    for value in values {
        respelt += &respell_value(&value, dice);
        respelt += line_end;
    }
    respelt
}

fn respell_value(value: &Value, dice: &mut Dice) -> String {
    match value {
        Value::Object(fields) => respell_object(fields, dice),
        Value::Array(items) => {
            let items: Vec<String> = items.iter().map(|item| respell_value(item, dice)).collect();
            format!("[{}]", items.join(*dice.pick(&[",", " ,\t"])))
        }
        Value::String(text) if dice.one_in(4) => {
            let escapes = text.encode_utf16().map(|unit| format!("\\u{unit:04x}"));
            format!("\"{}\"", escapes.collect::<String>())
        }
        _ => value.to_string(),
    }
}

fn respell_object(fields: &Map<String, Value>, dice: &mut Dice) -> String {
    let mut pairs = Vec::new();
    for (key, value) in fields {
        pairs.push(format!("{}: {}", json!(key), respell_value(value, dice)));
    }
    if dice.one_in(3) {
        pairs.push(r#""unknown": [{"text": "]}\" \\"}, null]"#.into());
    }
    dice.shuffle(&mut pairs);
    format!("{{{}}}", pairs.join(","))
}
