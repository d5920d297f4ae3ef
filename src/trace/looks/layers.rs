//! The looks of the values of a layer.

use super::names::{GROUND_WORDS, WALL_WORDS, color_of_name, ends_in_word};
use crate::builtins::FOREVER;
use crate::program::{
    Body, Code, Comparison, Expr, ExprKind, LayerId, Program, TilesId, Type, Variant,
};
use crate::runtime::codes::ValueCodes;
use crate::trace::event::{Look, Role, Value, ValueLook};

/// The looks of a layer of tiles. `names` has the text of each tile.
pub(in crate::trace) fn of_tiles(
    program: &Program,
    (layer, id): (LayerId, TilesId),
    names: &[&str],
    default: &Value,
    codes: &ValueCodes,
) -> Vec<ValueLook> {
    let tiles = &program[id];
    let blocking = blocking_tiles(program, layer, id);
    let code_is = |place: u32, wanted: &str| matches!(&tiles.codes[place as usize], Some(Code::Text(code)) if code == wanted);
    let is_plain = |variant: &Variant, place: u32| {
        variant.places.start == place && ends_in_word(&variant.name, GROUND_WORDS)
            || variant.values.is_none() && code_is(place, ".")
    };
    let all = tiles.variants.iter().flat_map(|it| it.places.clone().map(move |place| (it, place)));
    let look = |(variant, place): (&Variant, u32)| {
        let (name, entries) = (names[place as usize], || program.legend.of_tile(id, place));
        let color = entries().find_map(|it| it.color).or_else(|| color_of_name(&variant.name));
        let code = tiles.codes[place as usize].as_ref();
        let is_stale = code.is_some_and(|code| program.places_piece(layer, code));
        let symbol = entries().find_map(|it| it.symbol.clone());
        let is_wall = ends_in_word(&variant.name, WALL_WORDS)
            || blocking.contains(&place)
            || color.is_none() && code_is(place, "#");
        let role = match code_is(place, " ") {
            true => Some(Role::Void),
            false => (is_wall && !is_plain(variant, place)).then_some(Role::Wall),
        };
        let symbol = symbol.or_else(|| is_stale.then(|| codes.code(name).into()));
        ValueLook { value: Some(Value::Text(name.into())), role, look: Look::new(color, symbol) }
    };
    let mut looks: Vec<_> = all.clone().map(look).collect();

    let default = looks.iter().position(|it| it.value.as_ref() == Some(default)).unwrap_or(0);
    let is_unmarked = |place: u32| {
        let ValueLook { role, look, .. } = &looks[place as usize];
        role.is_none() && look.symbol.is_none()
    };
    let is_letter = |place: u32| matches!(&tiles.codes[place as usize], Some(Code::Text(code)) if code.starts_with(char::is_alphabetic));
    let candidates = all.filter(|(_, place)| is_unmarked(*place));
    let ground = candidates.filter_map(|(variant, place)| {
        let is_default = place as usize == default;
        let is_neutral = is_default && variant.values.is_none() && !is_letter(place);
        let is_plain = is_plain(variant, place);
        (is_plain || is_neutral).then_some((!is_plain, !is_default, place as usize))
    });
    let ground = ground.min().map(|(.., place)| place);
    if let Some(ground) = ground {
        looks[ground].role = Some(Role::Ground);
    }
    // A default that has no look is the ground, and any other tile is drawn.
    let says_more = |(place, it): &(usize, ValueLook)| {
        let usual = (*place == default).then_some(Role::Ground);
        it.role != usual || it.look != Look::default()
    };
    looks.into_iter().enumerate().filter(says_more).map(|(_, look)| look).collect()
}

/// The looks of a layer that is not of tiles.
pub(in crate::trace) fn of_values(
    program: &Program,
    layer: LayerId,
    default: &Value,
) -> Vec<ValueLook> {
    let (ty, name) = (&program[layer].ty, &program[layer].name);
    let traced = |printed: &str| match (ty, printed.parse()) {
        (Type::Int, Ok(FOREVER)) => Value::Text("forever".into()),
        (Type::Int, Ok(number)) => Value::number(number),
        (Type::Text, _) => Value::Text(format!("{printed:?}").into()),
        _ => Value::Text(printed.into()),
    };
    let mut looks: Vec<ValueLook> = Vec::new();
    for (value, entry) in program.legend.of_layer(layer) {
        let (value, look) = (value.map(traced), Look::new(entry.color, entry.symbol.clone()));
        match looks.iter_mut().find(|known| known.value == value) {
            Some(known) => known.look = known.look.clone().or(look),
            None => looks.push(ValueLook { value, role: None, look }),
        }
    }
    let lacks = |looks: &[ValueLook], value| looks.iter().all(|it| it.value.as_ref() != value);
    if let Some(color) = color_of_name(name).filter(|_| *ty == Type::Bool && lacks(&looks, None)) {
        looks.push(ValueLook { value: None, role: None, look: Look::new(Some(color), None) });
    }
    // An amount or a heading is not an empty cell, although 0, -1, `forever` and `here` stand for one.
    let is_something = match default {
        Value::Number(number) => *number > 0,
        Value::Text(text) => *ty == Type::Dir && &**text != "here",
    };
    if is_something && lacks(&looks, Some(default)) {
        looks.push(ValueLook { value: Some(default.clone()), role: None, look: Look::default() });
    }
    looks
}

/// The value that is drawn as an empty cell. The twin of this is in `player/palette.js`.
pub(in crate::trace) fn ground(looks: &[ValueLook], default: &Value) -> Option<Value> {
    let stated =
        looks.iter().find(|it| it.role == Some(Role::Ground)).and_then(|it| it.value.as_ref());
    let is_drawn = looks.iter().any(|it| it.value.as_ref() == Some(default));
    stated.or(Some(default).filter(|_| !is_drawn)).cloned()
}

/// The places of the tiles that a `blocked` bars a piece from, or that a search's step avoids.
fn blocking_tiles(program: &Program, layer: LayerId, tiles: TilesId) -> Vec<u32> {
    let blocked = program.kinds.iter().flat_map(|kind| &kind.blocked).map(|(_, test)| (test, true));
    let steps = program.functions.iter().flat_map(|function| match &function.body {
        Body::Search(search) if search.steps.len() == 1 => search.steps[0].when.as_ref(),
        _ => None,
    });
    // Each test comes with the result by which it bars a cell.
    let mut tests: Vec<(&Expr, bool)> = blocked.chain(steps.map(|test| (test, false))).collect();
    let is_read = |expr: &Expr| matches!(expr.kind, ExprKind::LayerAt(own, _) if own == layer);
    let mut places = Vec::new();
    while let Some((test, bars)) = tests.pop() {
        match (&test.kind, bars) {
            (ExprKind::Or(a, b), true) | (ExprKind::And(a, b), false) => {
                tests.extend([(&**a, bars), (b, bars)])
            }
            (ExprKind::Not(inner), _) => tests.push((inner, !bars)),
            (ExprKind::Compare(Comparison::Equal, read, tile), true)
            | (ExprKind::Compare(Comparison::NotEqual, read, tile), false)
                if is_read(read) =>
            {
                places.extend(program.literal_place(tile))
            }
            (ExprKind::IsVariant(read, _, variant), true) if is_read(read) => {
                let variant = &program[tiles].variants[*variant];
                places.extend(variant.values.is_none().then_some(variant.places.start))
            }
            _ => {}
        }
    }
    places
}
