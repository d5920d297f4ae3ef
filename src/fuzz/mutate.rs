//! Edits rules files and inputs at random: blindly, by tokens, or with an eye to types.

use std::ops::Range;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::corpus::Case;
use crate::builtins::TABLE;
use crate::program::{Node, Type};
use crate::syntax::tokens::{TokenKind, tokenize};
use crate::{check, syntax};

const NUMBERS: &str = "0 1 2 3 -1 7 64 255 256 65536 4000000 2147483648 9223372036854775807";
const ODDITIES: &[&str] = &[
    "\n",
    "\n\n",
    "\r\n",
    "\r",
    "\t",
    " ",
    ";",
    ",",
    "\0",
    "\u{1a}",
    "\u{a0}",
    "\u{200b}",
    "\u{feff}",
    "가",
    "😀",
    "“",
    "\"",
    "'",
    "\\",
    "{",
    "}",
    "(",
    ")",
    "[",
    "]",
    "|",
    "#",
    " # a\n",
    "\n## a\n",
    "-",
    ".",
    "99999999999999999999",
];

/// In these, `@` is what is being replaced. Its own brackets are added as needed.
const STATEMENTS: &[&str] = &[
    "try { @ }",
    "try { @; ensure false }",
    "try { @; ensure false } else { @ }",
    "together { @ }",
    "try together { @; @ }",
    "repeat { @ } within 3",
    "repeat until stable { @ } within 3",
    "repeat { @ } until repeated within 3",
    "repeat { @ } times 99",
    "for all _ in 1..2 { @ }",
    "for _ in 1..3 { try { @; continue } else break }",
    "print 1 after { @ }; @",
    "@; @",
    "@; stop",
    "",
];
const ANY_VALUE: &[&str] = &[
    "first([@])",
    "[@, @][1]",
    "(@, 1)[0]",
    "max({@})",
    "{ 1: @ }[1]",
    "if @ == @ { @ } else { @ }",
];
const INTS: &[&str] = &["@ + 1", "@ - 1", "-@", "@ * @", "@ / 2", "@ % 3", "sum(1..@)", "forever"];
const CELLS: &[&str] =
    &["@ + north", "@ + east * 70", "@.next(west)", "first(world)", "last(ray(@, south))"];
const DIRS: &[&str] = &["-@", "@.left", "@ * 2", "@ + @.right", "here", "south_west", "up"];
const LISTS: &[&str] = &[
    "reversed(@)",
    "take(@, 0)",
    "drop(@, 1)",
    "@ + @",
    "@ * 2",
    "sorted(@)",
    "[x for x in set(@)]",
];

pub(super) struct Mutator {
    random: Pcg32,
    /// Every line of the corpus.
    lines: Vec<String>,
}

impl Mutator {
    pub fn new(seed: u64, corpus: &[Case]) -> Self {
        let lines = corpus.iter().flat_map(|case| case.rules.split_inclusive('\n'));
        Self { random: Pcg32::new(seed, 0), lines: lines.map(String::from).collect() }
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.random.next_u32() as usize % limit
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    /// An edit that is likely to break the syntax.
    pub fn roughly(&mut self, case: &mut Case) {
        for _ in 0..=self.below(3) {
            let text = &mut case.rules;
            let [here, there] = [(); 2].map(|()| {
                let start = text.floor_char_boundary(self.below(text.len() + 1));
                start..text.floor_char_boundary(start + self.below(12))
            });
            match self.below(6) {
                0 => text.truncate(here.start),
                1 => text.replace_range(here, ""),
                2 => text.insert_str(here.start, self.pick::<&str>(ODDITIES)),
                3 => text.insert_str(here.start, &text[there].repeat(*self.pick(&[1, 2, 300]))),
                _ => self.token(text),
            }
        }
    }

    /// An edit of the spaces, line breaks and comments between tokens.
    pub fn spacing(&mut self, case: &mut Case) {
        const GAPS: &[&str] = &[
            "",
            "",
            " ",
            "  ",
            "\t",
            "\n",
            "\r\n",
            "\n\n\n",
            ";",
            " # 가\n",
            "\n## a\n",
            "\n# a\n\n",
        ];
        if self.one_in(4) {
            return self.token(&mut case.rules);
        }
        let tokens = tokenize(&case.rules);
        if tokens.len() > 1 {
            let at = self.below(tokens.len() - 1);
            let gap = tokens[at].span.end as usize..tokens[at + 1].span.start as usize;
            case.rules.replace_range(gap, self.pick::<&str>(GAPS));
        }
    }

    /// An edit that is likely to keep the syntax, and may keep the types.
    pub fn plausibly(&mut self, case: &mut Case) {
        if self.one_in(2) { self.token(&mut case.rules) } else { self.typed(case) }
    }

    /// An edit that is likely to keep the types.
    pub fn typed(&mut self, case: &mut Case) {
        let text = &mut case.rules;
        let parts = typed_parts(text);
        if parts.is_empty() || self.one_in(8) {
            return self.token(text);
        }
        let (range, ty) = self.pick(&parts).clone();
        let alike: Vec<_> = parts.iter().filter(|(_, other)| *other == ty).collect();
        let (old, other) = (&text[range.clone()], &text[self.pick(&alike).0.clone()]);
        let new = match ty {
            None if self.one_in(4) => format!("{other}; {old}"),
            None => self.pick(STATEMENTS).replace('@', old),
            Some(_) if self.one_in(3) => format!("({other})"),
            Some(ty) => {
                let forms = match ty {
                    _ if self.one_in(3) => ANY_VALUE,
                    Type::Int => INTS,
                    Type::Cell => CELLS,
                    Type::Dir => DIRS,
                    Type::List(_) => LISTS,
                    Type::Bool => &["not @", "true", "false"],
                    _ => ANY_VALUE,
                };
                format!("({})", self.pick(forms).replace('@', &format!("({old})")))
            }
        };
        text.replace_range(range, &new);
    }

    pub fn input(&mut self, case: &mut Case) {
        for _ in 0..=self.below(3) {
            let input = &mut case.input;
            let [here, there] = [(); 2].map(|()| {
                let start = self.below(input.len() + 1);
                start..input.len().min(start + *self.pick(&[0, 1, 1, 2, 20]))
            });
            let new = match self.below(8) {
                0 => Vec::new(),
                1 => vec![self.below(256) as u8],
                2 => self.pick(ODDITIES).as_bytes().to_vec(),
                3 => self.number().into(),
                4 => self.below(10).to_string().into(),
                5 => return input.truncate(here.start),
                _ => input[there].to_vec(),
            };
            input.splice(here, new);
        }
    }

    fn number(&mut self) -> &'static str {
        self.pick::<&str>(&NUMBERS.split(' ').collect::<Vec<_>>())
    }

    /// Replaces a token with another of its kind, or adds or drops a line.
    fn token(&mut self, text: &mut String) {
        let tokens = tokenize(text);
        if tokens.is_empty() {
            return;
        }
        let token = *self.pick(&tokens);
        let alike: Vec<_> = tokens.iter().filter(|other| other.kind == token.kind).collect();
        let range = token.span.range();
        let (range, new) = match token.kind {
            TokenKind::Number => (range, self.number().to_owned()),
            TokenKind::Word if self.one_in(3) => (range, self.pick(&TABLE).name.to_owned()),
            TokenKind::Newline if self.one_in(2) => {
                let line = self.below(self.lines.len());
                (range.end..range.end, self.lines[line].clone())
            }
            TokenKind::Newline => {
                (text[..range.start].rfind('\n').unwrap_or(0)..range.start, String::new())
            }
            _ => (range, self.pick(&alike).text(text).to_owned()),
        };
        text.replace_range(range, &new);
    }
}

/// A few programs that must give the same answer as this one: each does one of its statements
/// twice, and undoes the first.
pub(super) fn rehearsals(text: &str) -> Vec<String> {
    const COUNT: usize = 3;
    let mut mutator = Mutator::new(text.len() as u64, &[]);
    let can_be_undone =
        |code: &str| !["break", "continue", "stop"].iter().any(|it| code.contains(it));
    let mut statements = typed_parts(text);
    // One that does not open its line may be the whole body of a `try` or a `repeat`.
    statements.retain(|(range, ty)| {
        let before = text[..range.start].trim_end_matches(' ');
        ty.is_none() && before.ends_with(['\n', '{', ';']) && can_be_undone(&text[range.clone()])
    });
    let rehearse = |_| {
        let (range, _) = mutator.pick(&statements);
        let (before, code) = (&text[..range.start], &text[range.clone()]);
        format!("{before}try {{ {code}; ensure false }}; {}", &text[range.start..])
    };
    (0..COUNT.min(statements.len())).map(rehearse).collect()
}

/// Where each expression is, with its type, and each statement, with none.
fn typed_parts(text: &str) -> Vec<(Range<usize>, Option<Type>)> {
    let program = check::check(&syntax::parse(text).file).program;
    let mut parts = Vec::new();
    let mut note = |root: Node| {
        root.walk(&mut |node| {
            let ty = if let Node::Expr(expr) = node { Some(expr.ty.clone()) } else { None };
            parts.push((node.span().range(), ty));
        });
    };
    program.functions.iter().for_each(|function| function.body.children(&mut note));
    program.run.iter().for_each(|statement| note(Node::Stmt(statement)));
    parts
}
