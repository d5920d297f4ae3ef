//! Runs every example in the README and in `docs/`, and follows every link.
//!
//! Each page runs in a folder of its own, which starts with copies of `rules/`, `tests/golden/`
//! and `examples/`.
//! `ONLY=TEXT` keeps to the pages whose path contains the text. A fence says what its block is:
//!
//! | Fence | The block |
//! | --- | --- |
//! | `rules`, with a `run` | passes `check` without a word, and is as `fmt` leaves it |
//! | `rules`, without | parses, as declarations or as the inside of one |
//! | `rules broken` | is a program with a mistake, which a later block shows |
//! | `rules from=PATH` | is an excerpt of that file of the project |
//! | `rules update=NAME` | replaces or adds paragraphs of that saved file |
//! | `input` | is the input of the latest program |
//! | `output`, `error` | is what that run prints |
//! | `LANGUAGE file=NAME` | is saved under that name |
//! | `console` | is a session, whose commands print what it shows; `needs=PROGRAM` may skip it, and `in=FOLDER` starts it there |
//! | `sh` | is not run, but names only commands and flags that exist |

mod examples;
mod links;
mod page;
mod session;

use std::env;

use self::page::Page;
use crate::support::{files_under, project};

fn hold_each_page(faults_of: fn(&Page) -> Vec<String>) {
    let only = env::var("ONLY").unwrap_or_default();
    let mut paths = files_under(&project("docs"), "md");
    paths.extend(Some(project("README.md")).filter(|readme| readme.exists()));
    paths.retain(|path| path.strip_prefix(project("")).unwrap().to_string_lossy().contains(&only));
    assert!(!paths.is_empty(), "no page's path contains {only:?}");
    let faults: Vec<_> = paths.iter().flat_map(|path| faults_of(&Page::read(path))).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_example_does_what_it_shows() {
    hold_each_page(examples::faults);
}

#[test]
fn every_link_leads_somewhere() {
    hold_each_page(links::faults);
}
