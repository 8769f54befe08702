//! Reads squares and goods as scenarios write them and players type them.

use super::engine::{Field, Goods, Square};
use crate::games::words::{join_list, number, split_list};

/// Finds a square by its name. Scenarios must use [`square`], and players may use [`square_begun`].
pub type Finder = fn(&str) -> Result<Square, String>;

pub fn square(name: &str) -> Result<Square, String> {
    Square::named(name).ok_or_else(|| {
        format!(
            "There is no square \"{name}\". The squares are {}.",
            join_list(Square::all())
        )
    })
}

/// A square by its name, or by enough of its first letters.
pub fn square_begun(text: &str) -> Result<Square, String> {
    let begins_so = |square: &Square| {
        square
            .name()
            .to_lowercase()
            .starts_with(&text.to_lowercase())
    };
    match Square::all()
        .filter(|square| square.project().is_some())
        .filter(begins_so)
        .collect::<Vec<_>>()[..]
    {
        [square] => Ok(square),
        [] => Err(format!("No square that can be held is called \"{text}\".")),
        _ => Err("Type more of the square's name.".into()),
    }
}

pub fn field(name: &str) -> Result<Field, String> {
    Field::named(name).ok_or_else(|| {
        format!(
            "There is no field \"{name}\". The fields are {}.",
            join_list(Field::ALL)
        )
    })
}

/// A list in which "all of Oceans" stands for the squares of that field.
pub fn squares(list: &str) -> Result<Vec<Square>, String> {
    let mut squares = Vec::new();
    for item in split_list(list) {
        match item.strip_prefix("all of ") {
            Some(name) => squares.extend(field(name)?.squares()),
            None => squares.push(square(item)?),
        }
    }
    Ok(squares)
}

/// "Bottle Bank and 100 points", "100", or "nothing".
pub fn goods(list: &str, find: Finder) -> Result<Goods, String> {
    let mut goods = Goods::default();
    let items = list
        .split(',')
        .flat_map(split_list)
        .map(|item| item.trim_start_matches("and "));
    for item in items.filter(|item| !item.is_empty() && !item.eq_ignore_ascii_case("nothing")) {
        if !item.starts_with(|first: char| first.is_ascii_digit() || first == '-') {
            goods.squares.push(find(item)?);
        } else if goods.points > 0 {
            return Err("Give the points as one number, with no commas in it.".into());
        } else {
            goods.points = number(
                item.trim_end_matches("points")
                    .trim_end_matches("point")
                    .trim_end(),
            )?;
        }
    }
    goods.squares.sort_unstable();
    goods.squares.dedup();
    Ok(goods)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::planet::captions;

    #[test]
    fn goods_are_read_as_players_type_them() {
        let read = |typed| goods(typed, square_begun).map(|goods| captions::goods(&goods));
        assert_eq!(
            read("wind, BOT and 1 point, bottle bank").unwrap(),
            "Bottle Bank, Wind Farm and 1 point"
        );
        assert_eq!(read("").unwrap(), "nothing");
        for unclear in [
            "co",
            "1,000",
            "-5",
            "1.5",
            "99999999999999999999999",
            "start",
        ] {
            assert!(read(unclear).is_err(), "{unclear}");
        }
    }
}
