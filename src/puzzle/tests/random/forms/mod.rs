//! The forms that random programs are made of, one to a line: `SORT [FLAGS] => TEXT`.
//!
//! Each form is one feature of the language, and knows nothing of what fills its holes. `$SORT$` is
//! a hole for a form of that sort, or for a name if the sort is one of `variable`, `local`, `var`,
//! `global`, `layer`, `field` or `kind`. `holes.rs` lists the other things that `$` may enclose.
//!
//! | Flag | The form |
//! | --- | --- |
//! | `leaf` | may end the growth of an expression |
//! | `always` | is switched on for every seed |
//! | `often` | is four times as likely as others |
//! | `binds` | leaves its names in scope for the form that holds it |
//! | `fails` | is put in a `try` where nothing else would catch a failure |
//!
//! Any other flag rules the form out wherever that flag is banned.
//!
//! | Flag | The form | Banned |
//! | --- | --- | --- |
//! | `acts` | changes more than locals | in expressions and defs |
//! | `jumps` | leaves a pass | outside loops |
//! | `sequence` | depends on the order of changes, so that `together` refuses it | in `together` and `blocked` |
//! | `overwrites` | may disagree with another write | in most `together`s |
//! | `prints`, `stops`, `places`, `plans` | does that | wherever the checker refuses it |
//! | `fences` | puts up a fence, which the state must then show | nowhere |
//! | `named` | uses the top-level `shape`, which must then be declared | nowhere |
//! | `board` | reads the fences | in declarations and the set-up |
//! | `spares` | declares a new global for its own use | in declarations and the set-up |
//! | `risky` | often ends in an error | for most seeds |
//! | `squares`, `flat`, `planar`, `levels`, `faces`, `rectangle` | needs such a world | in others |
//! | `finite`, `endless`, `plane`, `floor` | needs a world with all its edges, without some, without any, or endless but for the south | in others |
//! | `outside`, `ground`, `pieces`, `input` | needs such a declaration | without it |

mod collections;
mod geometry;
mod pieces;
mod queries;
mod statements;
mod sweeps;
mod values;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use super::sorts::{self, Sort, Word};

pub(super) struct Form {
    pub sort: Sort,
    pub flags: Vec<Word>,
    pub text: &'static str,
}

pub(super) static FORMS: LazyLock<Vec<Form>> = LazyLock::new(|| {
    let tables = [
        values::FORMS,
        collections::FORMS,
        geometry::FORMS,
        pieces::FORMS,
        statements::FORMS,
        queries::FORMS,
        sweeps::FORMS,
    ];
    let lines = tables.into_iter().flat_map(str::lines).filter(|line| !line.is_empty());
    lines.map(Form::parse).collect()
});

/// The positions of the forms that may suit a sort which starts with this word. For a letter, they
/// are those of all the expressions that have a type of their own.
pub(super) fn starting_with(head: Word) -> &'static [usize] {
    static INDEX: LazyLock<BTreeMap<Word, Vec<usize>>> = LazyLock::new(|| {
        let may_suit = |head: Word, form: &Form| match head {
            "T" => sorts::is_type(form.sort[0]),
            _ => form.sort[0] == head || sorts::is_type(head) && sorts::is_variable(form.sort[0]),
        };
        let suiting = |head| (0..FORMS.len()).filter(|it| may_suit(head, &FORMS[*it])).collect();
        let heads = FORMS.iter().map(|form| form.sort[0]).chain(sorts::KINDS).chain(["route"]);
        heads.collect::<BTreeSet<_>>().into_iter().map(|head| (head, suiting(head))).collect()
    });
    &INDEX[if sorts::is_variable(head) { "T" } else { head }]
}

impl Form {
    fn parse(line: &'static str) -> Self {
        let (head, text) = line.split_once(" =>").unwrap_or_else(|| panic!("no `=>` in {line}"));
        let (sort, flags) = head.trim_end_matches(']').split_once('[').unwrap_or((head, ""));
        let [sort, flags] = [sort, flags].map(|words| words.split_whitespace().collect());
        Self { sort, flags, text: text.trim_start() }
    }

    pub fn is(&self, flag: Word) -> bool {
        self.flags.contains(&flag)
    }
}

#[test]
fn every_built_in_and_statement_has_a_form() {
    let texts = FORMS.iter().map(|form| form.text.split('$').step_by(2));
    let words = texts.flatten().flat_map(|text| text.split(|it: char| !is_in_name(it)));
    // A random program has no generators, and does not ask which case it is in.
    let covered: BTreeSet<_> = words.chain(["pick", "sized", "shuffled", "case"]).collect();
    let mut missing: Vec<_> = crate::builtins::TABLE.iter().map(|entry| entry.name).collect();
    missing.extend(crate::syntax::keywords::STATEMENTS);
    missing.retain(|name| name.chars().all(is_in_name) && !covered.contains(name));
    assert_eq!(missing, [""; 0]);

    fn is_in_name(character: char) -> bool {
        character.is_alphanumeric() || character == '_'
    }
}
