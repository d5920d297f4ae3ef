//! The rules files of each release, frozen in `tests/released/`, still work as they did then.

use std::path::PathBuf;

use crate::support::{ENGINES, Ran, assert_has, files_under, project, rulesim};

/// Each release, and how many rules files it had.
const RELEASES: [(&str, usize); 1] = [("efd672d", 35)];

fn released_puzzles() -> impl Iterator<Item = PathBuf> {
    RELEASES.into_iter().flat_map(|(release, count)| {
        let puzzles = files_under(&project("tests/released").join(release), "rules");
        assert_eq!(puzzles.len(), count, "a rules file of {release} was added or removed");
        puzzles
    })
}

#[test]
fn every_released_puzzle_gives_its_answers() {
    let folder = project("tests/released");
    let total = format!("\n{} passed\n", files_under(&folder, "in").len());
    for engine in ENGINES {
        let mut command = rulesim();
        // From here `test` cannot find the golden files of today's puzzles, which may change.
        command.current_dir(&folder).args(["test", "--engine", engine]).args(released_puzzles());
        assert_has(&Ran::of(&mut command).success(), &total);
    }
}

#[test]
fn every_released_puzzle_validates_its_inputs_and_draws_more() {
    for puzzle in released_puzzles() {
        let mut validate = rulesim();
        validate.arg("validate").arg(&puzzle).arg("-");
        validate.args(files_under(&puzzle.with_extension(""), "in"));
        let drawn = Ran::of(rulesim().arg("gen").arg(&puzzle).args(["--seed", "1"])).success();
        assert_has(&Ran::of(validate.write_stdin(drawn)).success(), "<stdin> is valid\n");
    }
}
