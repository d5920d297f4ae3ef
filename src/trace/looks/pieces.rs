//! The looks of pieces, one by one and as a key to each kind.

use super::names::{color_of_name, ends_in_word};
use crate::program::{
    Attribute, Color, Condition, GlobalId, KindId, Part, PieceCode, PieceEntry, Pieces, Program,
    Shape, Spelling, SymbolPart, spell,
};
use crate::report::shortened;
use crate::runtime::Runtime;
use crate::runtime::pieces::Piece;
use crate::trace::event::{Cell, KindLook, Look, PartLook, PieceLook};

/// These tell apart the pieces of one kind that the input has different codes for.
const CODE_COLORS: [&str; 8] =
    ["blue", "orange", "green", "red", "purple", "cyan", "pink", "yellow"];
/// A symbol that holds a field is cut short after this many characters.
const LONGEST_SYMBOL: usize = 20;

/// The look of a piece as it now is. `cells` are those that it covers.
pub(in crate::trace) fn of_piece(rt: &Runtime, piece: Piece, cells: &[Cell]) -> PieceLook {
    let (program, kind) = (&*rt.schema.program, rt.kind_of(piece));
    let attribute = |attribute| rt.attribute_text(piece, attribute);
    let entries: Vec<_> = rt.entries_for(piece).collect();
    let name = program.codes_of(kind).names.iter().copied().find(|it| rt.is_named(piece, *it));
    let fitting = rt.fitting_codes(piece);
    let code = fitting.first().map(|(code, text)| (*code, text.as_str()));
    let look =
        stated(&entries, None, attribute).or(suggested(program, kind, name, code, attribute));

    let mut parts: Vec<PartLook> = Vec::new();
    let mut named: Vec<_> = entries.iter().filter_map(|entry| entry.subject.part).collect();
    named.sort_by_key(|part| *part == Part::Tail);
    for part in named {
        let at = cells[rt.part_index(piece, part)];
        if parts.iter().all(|known| known.at != at) {
            parts.push(PartLook { at, look: stated(&entries, Some(part), attribute) });
        }
    }
    PieceLook { look, parts, codes: rt.piece_codes(piece) }
}

/// The different looks that the pieces of a kind may have, for a key to them.
pub(in crate::trace) fn of_kind(program: &Program, kind: KindId) -> Vec<KindLook> {
    let (of_kind, whole) =
        (program.codes_of(kind), Pieces { kind, name: None, conditions: Vec::new(), part: None });
    let coded = telling_codes(program, kind).into_iter().filter_map(|code| {
        let Spelling::Fixed(text) = &code.spelling else { return None };
        let subject = Pieces {
            name: code.name,
            conditions: told_by(code).cloned().collect(),
            ..whole.clone()
        };
        Some((subject, Some((code, text.as_str()))))
    });
    let named = of_kind.names.iter().filter(|name| color_of_name(&program[**name].name).is_some());
    let named = named.map(|name| Pieces { name: Some(*name), ..whole.clone() });
    let listed = program.legend.of_kind(kind).map(|entry| entry.subject.clone());
    let mut samples: Vec<_> = coded.collect();
    if samples.is_empty() {
        samples.push((whole.clone(), None));
    }
    for subject in named.chain(listed) {
        if subject != whole && samples.iter().all(|(known, _)| *known != subject) {
            samples.push((subject, None));
        }
    }
    let looks = samples.iter().map(|(subject, code)| sample(program, subject, *code));
    let mut looks: Vec<_> = looks.collect();
    looks.dedup();
    if looks == [KindLook::default()] { Vec::new() } else { looks }
}

/// How a piece looks of which no more is known than that it is one of `subject`.
fn sample(program: &Program, subject: &Pieces, code: Option<(&PieceCode, &str)>) -> KindLook {
    let Pieces { kind, name, conditions, part } = subject;
    let entries = program.legend.of_kind(*kind).filter(|PieceEntry { subject: own, .. }| {
        own.name.is_none_or(|own| Some(own) == *name)
            && own.conditions.iter().all(|condition| conditions.contains(condition))
    });
    let entries: Vec<_> = entries.collect();
    let attribute = |wanted| match conditions.iter().find(|it| it.0 == wanted) {
        Some((_, value)) => value.clone(),
        None if wanted == Attribute::Number => "1".into(),
        None => "n".into(),
    };
    let attribute_name = |attribute| match attribute {
        Attribute::Number => "number",
        Attribute::Facing => "facing",
        Attribute::Field(index) => &program[*kind].fields[index].name,
    };
    let mut words: Vec<String> = name.iter().map(|name| program[*name].name.clone()).collect();
    words.extend(part.map(|part| match (part, &program[*kind].shape) {
        (Part::Mark(mark), Shape::Picture(picture)) => picture.marks[mark].0.clone(),
        (Part::Tail, _) => "tail".into(),
        _ => "head".into(),
    }));
    words.extend(conditions.iter().map(|(it, value)| format!("{} = {value}", attribute_name(*it))));
    let symbol =
        entries.iter().filter(|it| it.subject.part == *part).find_map(|it| it.symbol.as_ref());
    words.extend(symbol.into_iter().flatten().filter_map(|part| match part {
        SymbolPart::Attribute(Attribute::Number) | SymbolPart::Text(_) => None,
        SymbolPart::Attribute(shown) => Some(format!("n is its {}", attribute_name(*shown))),
    }));
    let whole =
        stated(&entries, None, attribute).or(suggested(program, *kind, *name, code, attribute));
    KindLook { name: words.join(", "), look: stated(&entries, *part, attribute).or(whole) }
}

/// What the entries of a legend say of a whole piece, or of one part.
fn stated(
    entries: &[&PieceEntry],
    part: Option<Part>,
    attribute: impl Fn(Attribute) -> String,
) -> Look {
    let entries = entries.iter().filter(|entry| entry.subject.part == part);
    let symbol = entries.clone().find_map(|entry| entry.symbol.as_ref());
    let symbol = symbol.map(|symbol| shortened(spell(symbol, attribute), LONGEST_SYMBOL));
    Look::new(entries.clone().find_map(|entry| entry.color), symbol)
}

/// The look of a piece that the legend says nothing of. `code` is the input's for it, and its text.
fn suggested(
    program: &Program,
    kind: KindId,
    name: Option<GlobalId>,
    code: Option<(&PieceCode, &str)>,
    attribute: impl Fn(Attribute) -> String,
) -> Look {
    let telling = telling_codes(program, kind);
    let place = code.and_then(|(code, _)| telling.iter().position(|it| is_alike(it, code)));
    let symbol = place.zip(code).and_then(|(place, (_, text))| match &telling[place].spelling {
        Spelling::Attribute(Attribute::Number) => None,
        Spelling::Fixed(own) if name.is_none() && own.starts_with(char::is_alphabetic) => {
            Some(format!("{own}{}", attribute(Attribute::Number)))
        }
        Spelling::Fixed(own) => Some(own.clone()),
        _ => Some(text.into()),
    });
    let kind_name = &program[kind].name;
    let of_code = place.filter(|_| telling.len() > 1 && program.kinds.len() == 1);
    let color = (name.and_then(|name| color_of_name(&program[name].name)))
        .or_else(|| color_of_name(kind_name))
        .or_else(|| Color::named("grey").filter(|_| ends_in_word(kind_name, &["wall"])))
        .or_else(|| Color::named(CODE_COLORS[of_code? % CODE_COLORS.len()]));
    Look::new(color, symbol)
}

/// The input's codes for a kind, if they tell its pieces apart by more than where they stand and how
/// they face. Codes that differ only in that are given once.
fn telling_codes(program: &Program, kind: KindId) -> Vec<&PieceCode> {
    let mut codes: Vec<&PieceCode> = Vec::new();
    for code in &program.codes_of(kind).codes {
        if !codes.iter().any(|known| is_alike(known, code)) {
            codes.push(code);
        }
    }
    let is_range = |code: &&PieceCode| !matches!(code.spelling, Spelling::Fixed(_));
    if codes.len() > 1 || codes.iter().any(is_range) { codes } else { Vec::new() }
}

/// Whether two codes are one, or differ only in the way that a piece faces or in what lies under it.
fn is_alike(a: &PieceCode, b: &PieceCode) -> bool {
    let is_variation = a.conditions != b.conditions || a.tile != b.tile;
    a.span == b.span || is_variation && a.name == b.name && told_by(a).eq(told_by(b))
}

/// The fields that a code sets.
fn told_by(code: &PieceCode) -> impl Iterator<Item = &Condition> {
    code.conditions.iter().filter(|it| it.0 != Attribute::Facing)
}
