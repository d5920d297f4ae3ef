//! A failing input shrinks to the least one that is valid and still fails.

use std::sync::Arc;

use crate::input::{Size, Verdict};
use crate::platform::block_on;
use crate::puzzle::{Puzzle, Settings, on_large_stack};

/// Shrinks the first draws that fail, each of which must give the same for any size of batch.
fn least(declarations: &str, fails: fn(&[i64]) -> bool) -> Vec<String> {
    let fails = |text: &str| {
        fails(&text.split_whitespace().map(|word| word.parse().unwrap()).collect::<Vec<_>>())
    };
    let puzzle = Puzzle::compile(&format!("{declarations}\nrun {{ print 0 }}")).unwrap();
    let work = |_| {
        let [mut inputs, mut umpire] = [(); 2].map(|()| puzzle.inputs(Settings::default()));
        let drawn = (0..200).map(|seed| inputs.draw(seed, Size::Mid, &[]).unwrap());
        let failing: Vec<_> = drawn.filter(|sample| fails(sample.text())).take(2).collect();
        assert_eq!(failing.len(), 2);
        let shrunk = failing.into_iter().map(|sample| {
            let [alone, together] = [1, 5].map(|batch| {
                let mut best = sample.text().to_owned();
                block_on(inputs.shrink(sample.clone(), batch, async |texts: &[&str]| {
                    let Some(first) = texts.iter().position(|text| fails(text)) else {
                        return Verdict::AllPass;
                    };
                    best = texts[first].to_owned();
                    assert_eq!(umpire.validate(Arc::new(best.clone())).breaches, []);
                    Verdict::Fails(first)
                }));
                best
            });
            assert_eq!(alone, together);
            alone
        });
        Ok(shrunk.collect())
    };
    on_large_stack(work).unwrap()
}

#[test]
fn a_list_keeps_only_the_lines_that_matter() {
    let declarations = "input {\n K: 1..40\n lines: K lines { a: 0..99, b: -9..9 }\n}";
    let has_large = |numbers: &[i64]| numbers[1..].iter().any(|&number| number >= 50);
    assert_eq!(least(declarations, has_large), ["1\n50 0\n"; 2]);
}

#[test]
fn a_grid_is_cut_down_round_the_cells_that_matter() {
    let declarations = "input {\n R: 1..12, C: 1..12\n heat: grid of 0..3\n}\n\
                        world R x C\nlayer heat: int";
    let has_three_over_two = |numbers: &[i64]| {
        let (columns, cells) = (numbers[1] as usize, &numbers[2..]);
        cells.iter().zip(&cells[columns..]).any(|pair| pair == (&3, &2))
    };
    assert_eq!(least(declarations, has_three_over_two), ["2 1\n3\n2\n"; 2]);
}

#[test]
fn cells_that_size_the_world_shrink_toward_zero() {
    let declarations = "input { spots: lines of point }\nworld holding spots, y up";
    assert_eq!(
        least(declarations, |numbers| numbers.iter().step_by(2).any(|&x| x > 8)),
        ["9 0\n"; 2]
    );
}

#[test]
fn a_net_from_elsewhere_shrinks_to_the_least_cube() {
    let source = "input { map: packed grid }\nworld as read, fold cube\n\
                  tiles Paper { Blank = ' ', Open = 'o', Wall = '#' }\nlayer map: Paper\nrun { print 0 }";
    let rows = ["   ###", "############", "      ###"].map(|row| format!("{row}\n").repeat(3));
    let least = shrunk(source, &rows.concat(), '#').unwrap();
    assert_eq!(['#', 'o'].map(|tile| least.matches(tile).count()), [1, 5], "{least}");
}

#[test]
fn assumptions_hold_all_the_way_down() {
    let declarations = "input {\n N: 1..31\n xs: N values of 0..9\n}\n\
                        assume N % 2 == 1 and xs[0] > 0";
    assert_eq!(least(declarations, |numbers| numbers[0] > 3), ["5\n1 0 0 0 0\n"; 2]);
}

#[test]
fn the_sides_of_a_world_as_read_stay_tied() {
    let declarations = "input { lit: grid of 0..1 }\nworld as read\nlayer lit: int\n\
                        assume world.rows == world.cols and world.cols % 7 == 3";
    let least = least(declarations, |numbers| numbers.len() > 9);
    assert_eq!(least, [&*"0 0 0 0 0 0 0 0 0 0\n".repeat(10); 2]);
}

#[test]
fn with_no_assumption_a_generator_keeps_its_guarantee() {
    let declarations = "input { A: 0..999 }\ngenerate A = 7 * pick(1..100)";
    assert_eq!(least(declarations, |numbers| numbers[0] > 100), ["105\n"; 2]);
}

#[test]
fn a_shuffled_list_goes_back_toward_its_own_order() {
    let declarations = "input { xs: 5 values of 1..5 }\ngenerate xs = shuffled(1..5)";
    assert_eq!(least(declarations, |numbers| numbers[0] > 2), ["3 2 1 4 5\n"; 2]);
}

#[test]
fn a_case_stays_if_it_spoils_the_next() {
    let falls = |numbers: &[i64]| numbers[1..].windows(2).any(|pair| pair[0] > pair[1]);
    assert_eq!(least("cases T: 1..9\ninput { A: 0..99 }", falls), ["2\n1\n0\n"; 2]);
}

#[test]
fn cases_are_dropped_from_before_a_sentinel_and_numbered_again() {
    let declarations = "cases until \"0 0\"\ninput { number: case..case, A: 0..99 }";
    assert_eq!(least(declarations, |numbers| numbers.contains(&99)), ["1 99\n0 0\n"; 2]);
}

#[test]
fn of_a_fixed_number_of_cases_the_one_that_fails_comes_first() {
    let declarations = "cases 3\ninput { _: case..case, N: 1..9, xs: N values of 1..99 }";
    let has_large = |numbers: &[i64]| numbers.iter().any(|&number| number >= 90);
    assert_eq!(least(declarations, has_large), ["1 1 90\n2 1 1\n3 1 1\n"; 2]);
}

#[test]
fn distinct_values_stay_apart_and_get_small() {
    let falls_twice =
        |numbers: &[i64]| numbers[1..].windows(3).any(|it| it[0] > it[1] && it[1] > it[2]);
    for values in ["1..N", "1..1000"] {
        let declarations = format!("input {{ N: 1..300; xs: N distinct values of {values} }}");
        assert_eq!(least(&declarations, falls_twice), ["3\n3 2 1\n"; 2]);
    }
    let grid = "input { N: 1..30; room: grid of distinct 1..N * N }\nworld N x N\nlayer room: int";
    for text in least(grid, |numbers| numbers[0] > 2 && numbers[1] > numbers[2]) {
        assert!(text.starts_with("3\n"), "{text}");
    }
}

#[test]
fn an_input_from_elsewhere_is_shrunk_only_if_it_is_valid() {
    let source = "input {\n N: 1..9\n xs: N values of 1..9\n}\nrun { print xs }";
    assert_eq!(shrunk(source, "2\n1 10\n", '1'), None);
    assert_eq!(shrunk(source, "4  2 8 5 3\r\n", '8').unwrap(), "1\n8\n");
}

/// Shrinks an input that was not drawn, and that fails for as long as it holds the `culprit`.
fn shrunk(source: &str, input: &str, culprit: char) -> Option<String> {
    let puzzle = Puzzle::compile(source).unwrap();
    let work =
        |_| {
            let mut inputs = puzzle.inputs(Settings::default());
            let Some(sample) = inputs.sample_of(Arc::new(input.into())) else { return Ok(None) };
            let mut best = String::new();
            block_on(inputs.shrink(sample, 1, async |texts: &[&str]| {
                match texts[0].contains(culprit) {
                    true => {
                        best = texts[0].into();
                        Verdict::Fails(0)
                    }
                    false => Verdict::AllPass,
                }
            }));
            Ok(Some(best))
        };
    on_large_stack(work).unwrap()
}

#[test]
fn what_is_left_of_a_permutation_keeps_its_order() {
    let source = "input { N: 1..99; xs: N distinct values of 1..N }\nrun { print xs }";
    let puzzle = Puzzle::compile(source).unwrap();
    // Few permutations rise and fall like this one, so a fresh draw is no way to find it.
    let pattern = [3, 7, 1, 5, 8, 2, 6, 4];
    let has_pattern = |text: &str| {
        let xs: Vec<i64> = text.split_whitespace().skip(1).map(|it| it.parse().unwrap()).collect();
        let rank = |part: &[i64], x| part.iter().filter(|&&other| other <= x).count();
        xs.windows(8).any(|part| part.iter().map(|&x| rank(part, x)).eq(pattern))
    };
    let work = |_| {
        let mut inputs = puzzle.inputs(Settings::default());
        let text = "14\n13 2 8 5 12 1 9 14 4 11 7 3 10 6\n";
        let (sample, mut best) = (inputs.sample_of(Arc::new(text.into())).unwrap(), String::new());
        block_on(inputs.shrink(sample, 1, async |texts: &[&str]| match has_pattern(texts[0]) {
            true => {
                best = texts[0].into();
                Verdict::Fails(0)
            }
            false => Verdict::AllPass,
        }));
        Ok(best)
    };
    assert_eq!(on_large_stack(work).unwrap(), "8\n3 7 1 5 8 2 6 4\n");
}
