//! Among many changes of one value, whatever is unlike the rest leads, and the rest show a range.

use serde_json::{Value, json};

use crate::{
    project::{holds, lacks},
    staged::Reviewed,
};

const COUNT: usize = 120;
const ODD_ONE: usize = 77;

/// How an order shows its total, which is given as text.
type Showing = fn(usize, &str) -> Value;

fn as_json(_: usize, total: &str) -> Value {
    let total = serde_json::from_str(total).unwrap_or(Value::Null);
    json!({"figure": {"type": "json", "value": {"total": total}}})
}

fn as_table(_: usize, total: &str) -> Value {
    json!({"figure": {"type": "table", "rows": [["Item", "Total"], ["All", total]]}})
}

fn as_text(order: usize, total: &str) -> Value {
    let text = format!("Order {order} of 2026-03-04\nTo pay: {total} EUR");
    json!({"figure": {"type": "transcript", "text": text}})
}

/// Each customer has three orders, so a name is neither rare nor common.
fn as_caption(order: usize, total: &str) -> Value {
    let letter = |index: usize| char::from(b'a' + index as u8);
    let name = format!("M{}{}", letter(order / 3 % 26), letter(order / 78));
    json!({"caption": format!("{name} pays {total}")})
}

fn orders(showing: Showing, total: impl Fn(usize) -> String) -> String {
    let mut text = String::from("Feature: Orders\n");
    for order in 0..COUNT {
        let frame = showing(order, &total(order));
        text += &format!("Scenario: Order {order}.\nWhen it is placed\n# shows: {frame}\n");
    }
    text
}

fn old_total(order: usize) -> f64 {
    (100 + 10 * order) as f64
}

/// From 0.8% to 1.2% more.
fn about_one_percent_more(order: usize) -> f64 {
    old_total(order) * (1.008 + (order % 5) as f64 / 1000.0)
}

fn reviewed(showing: Showing, usual: fn(usize) -> f64, odd_total: &str) -> Reviewed {
    let old = orders(showing, |order| format!("{:.2}", old_total(order)));
    let new = orders(showing, |order| match order {
        ODD_ONE => odd_total.into(),
        _ => format!("{:.2}", usual(order)),
    });
    Reviewed::of_feature(&old, &new)
}

#[track_caller]
fn the_odd_one_leads(reviewed: &Reviewed, remark: &str) {
    for account in reviewed.accounts() {
        let (_, first_named) = account.split_once("› Order ").expect(&account);
        assert!(first_named.starts_with("77."), "{account}");
        holds(&account, remark);
    }
}

#[test]
fn one_that_doubles_leads_in_any_figure() {
    for showing in [as_json, as_table, as_text, as_caption] {
        the_odd_one_leads(
            &reviewed(showing, about_one_percent_more, "1740.00"),
            " rose by 100%, while 119 others rose by 0.8% to 1.2%.",
        );
    }
}

#[test]
fn one_that_falls_or_is_zero_or_empty_leads() {
    for (showing, odd_total, remark) in [
        (as_json as Showing, "861.30", "“total” fell by 1%, while"),
        (as_text, "-870.00", "changed sign, while"),
        (as_table, "0.00", "“Total” came to zero, while"),
        (as_table, "", "“Total” came out empty, while"),
        (as_json, "null", "“total” came out empty, while"),
    ] {
        let reviewed = reviewed(showing, about_one_percent_more, odd_total);
        the_odd_one_leads(&reviewed, remark);
    }
}

#[test]
fn one_that_barely_moves_leads_where_the_others_double() {
    the_odd_one_leads(
        &reviewed(as_json, |order| 2.0 * old_total(order), "878.70"),
        "rose by 1%, while 119 others rose by 100%.",
    );
}

#[test]
fn a_fee_is_measured_as_an_amount() {
    the_odd_one_leads(
        &reviewed(as_table, |order| old_total(order) + 5.0, "880.00"),
        "“Total” rose by 10.00, while 119 others rose by 5.00.",
    );
}

#[test]
fn a_group_shows_its_range_and_nothing_stands_out_from_an_even_spread() {
    let odd_total = format!("{:.2}", about_one_percent_more(ODD_ONE));
    for account in reviewed(as_table, about_one_percent_more, &odd_total).accounts() {
        holds(
            &account,
            "In 120 places, “Total” rose by 0.8% to 1.2%, and is now 100.80 to 1305.48.",
        );
        lacks(&account, "stands out");
    }
}

fn one_table(rows: impl Iterator<Item = (usize, f64)>) -> Value {
    let mut cells = vec![json!(["Order", "Total"])];
    cells.extend(rows.map(|(order, total)| json!([format!("No. {order}"), format!("{total:.2}")])));
    json!({"figure": {"type": "table", "rows": cells}})
}

#[test]
fn the_odd_row_of_one_long_table_leads() {
    let report = |total: &dyn Fn(usize) -> f64| {
        let frame = one_table((0..COUNT).map(|order| (order, total(order))));
        format!("Feature: Report\nScenario: The month\nWhen it ends\n# shows: {frame}\n")
    };
    let new = report(&|order| match order {
        ODD_ONE => 1740.0,
        _ => about_one_percent_more(order),
    });
    for account in Reviewed::of_feature(&report(&old_total), &new).accounts() {
        let (_, first_row) = account.split_once("“Total” of ").unwrap();
        assert!(first_row.starts_with("“No. 77”"), "{account}");
        holds(&account, "In 119 places, “Total” rose by 0.8% to 1.2%");
    }
}

#[test]
fn a_list_that_loses_every_item_leads_those_that_lose_one() {
    let as_list: Showing = |order, count| {
        let items: Vec<usize> = (0..count.parse().unwrap())
            .map(|item| order + item)
            .collect();
        json!({"figure": {"type": "json", "value": {"items": items}}})
    };
    for (left, remark) in [("0", "is now empty."), ("1", "is gone; was 78.")] {
        let new = orders(as_list, |order| {
            if order == ODD_ONE { left } else { "8" }.into()
        });
        let reviewed = Reviewed::of_feature(&orders(as_list, |_| "9".into()), &new);
        the_odd_one_leads(&reviewed, remark);
    }
}
