//! Takes a compound value apart into the plain ones that another program might keep in its place.

use serde_json::{Map, Value};

use super::table::Datum;

/// The items of a list are columns by themselves only up to this many.
const MOST_ITEMS: usize = 9;

/// A part of a value, named by the code that gives it. `{}` there stands for the value.
pub(super) type Column = (String, Datum);

/// The name of the column that is the value itself.
pub(super) const WHOLE: &str = "{}";

/// The name of the column that is the sum of a list of numbers.
pub(super) const SUM: &str = "sum({})";

/// Whether some code is that of the least positive item of a list, which only a search may mirror.
pub(super) fn is_least(code: &str) -> bool {
    code.starts_with("min(")
}

/// A plain value itself; else its fields, its items, its length and its sums.
pub(super) fn columns(value: &Value) -> Vec<Column> {
    let mut found = parts(value);
    let items: Option<Vec<&Value>> = match value {
        Value::Array(items) => Some(items.iter().collect()),
        Value::Object(fields) => Some(fields.values().collect()),
        _ => None,
    };
    if let Some(items) = items {
        found.push(("len({})".into(), Datum::Number(items.len() as i64)));
        // A search that carries something may keep a distance for each value of it.
        let least = items.iter().filter_map(|it| it.as_i64()).filter(|it| *it > 0).min();
        found.extend(least.map(|it| ("min(x for x in {} if x > 0)".into(), Datum::Number(it))));
        let mut sums: Vec<(String, i64)> = Vec::new();
        for (name, datum) in items.into_iter().flat_map(parts) {
            let Some(number) = datum.number() else { continue };
            match sums.iter_mut().find(|(known, _)| *known == name) {
                Some((_, sum)) => *sum = sum.wrapping_add(number),
                None => sums.push((name, number)),
            }
        }
        found.extend(sums.into_iter().map(|(name, sum)| match name.as_str() {
            WHOLE => (SUM.into(), Datum::Number(sum)),
            _ => (format!("sum({} for x in {{}})", name.replace(WHOLE, "x")), Datum::Number(sum)),
        }));
    }
    found
}

/// The plain values that are reached by fields and indices.
pub(super) fn parts(value: &Value) -> Vec<Column> {
    let mut found = Vec::new();
    add_parts(value, WHOLE.into(), 2, &mut found);
    found
}

fn add_parts(value: &Value, name: String, depth: usize, found: &mut Vec<Column>) {
    match value {
        Value::Array(items) if depth > 0 && items.len() <= MOST_ITEMS => {
            for (index, item) in items.iter().enumerate() {
                add_parts(item, format!("{name}[{index}]"), depth - 1, found);
            }
        }
        Value::Object(fields) if depth > 0 => {
            for (field, item) in fields {
                add_parts(item, format!("{name}.{field}"), depth - 1, found);
            }
        }
        _ => found.extend(plain(value).map(|datum| (name, datum))),
    }
}

pub(super) fn plain(value: &Value) -> Option<Datum> {
    match value {
        Value::Null => Some(Datum::of_text("None")),
        Value::Bool(truth) => Some(Datum::of_text(if *truth { "True" } else { "False" })),
        Value::Number(number) => {
            Some(number.as_i64().map_or_else(|| Datum::of_text(&number.to_string()), Datum::Number))
        }
        Value::String(text) => Some(Datum::of_text(text)),
        Value::Array(_) | Value::Object(_) => None,
    }
}

/// Reads a value as a trace writes it: `3`, `Wall`, `Ice(2)`, `(1, 2)`, `(size: 3)`, `[1, 2]`,
/// `{up: 1}`.
pub(super) fn parse(text: &str) -> Value {
    let text = text.trim();
    let brackets = text.find(['(', '[', '{']).filter(|_| text.ends_with([')', ']', '}']));
    let Some(open) = brackets.filter(|_| !text.starts_with('"')) else { return text.into() };
    let items = split_outside_brackets(&text[open + 1..text.len() - 1], ',');
    let labelled = items.iter().map(|item| match split_outside_brackets(item, ':')[..] {
        [label, value] => Some((label.trim().to_owned(), parse(value))),
        _ => None,
    });
    match labelled.collect::<Option<Map<_, _>>>() {
        Some(fields) if !fields.is_empty() => Value::Object(fields),
        _ => items.into_iter().map(parse).collect(),
    }
}

fn split_outside_brackets(text: &str, separator: char) -> Vec<&str> {
    let mut depth = 0;
    let is_split = |character: char| {
        depth += i32::from("([{".contains(character)) - i32::from(")]}".contains(character));
        character == separator && depth == 0
    };
    text.split_terminator(is_split).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_trace_value_is_read_as_a_tree() {
        assert_eq!(parse("Wall"), json!("Wall"));
        assert_eq!(parse("[]"), json!([]));
        assert_eq!(parse("[(1, 2), Ice(3)]"), json!([["1", "2"], ["3"]]));
        assert_eq!(parse("(at: (1, 2), way: east)"), json!({ "at": ["1", "2"], "way": "east" }));
        assert_eq!(parse("\"a (b)\""), json!("\"a (b)\""));
    }

    #[test]
    fn a_list_of_records_has_a_length_and_a_sum_for_each_field() {
        let found = columns(&json!([{ "mass": 2 }, { "mass": 5 }]));
        let named: Vec<_> = found.iter().map(|(name, datum)| format!("{name} = {datum}")).collect();
        let expected =
            ["{}[0].mass = 2", "{}[1].mass = 5", "len({}) = 2", "sum(x.mass for x in {}) = 7"];
        assert_eq!(named, expected);
    }
}
