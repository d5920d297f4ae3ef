//! Maps with blanks, and worlds that are sized by their cells: how they are read and drawn.

use std::collections::BTreeSet;

use crate::generating::draw;
use crate::support::{Scratch, assert_has};

/// Prints the edge of the cube, how many cells a search reaches, and the lengths of all the rays.
const CUBE: &str = "input { map: packed grid }
world as read, fold cube
tiles Paper { Blank = ' ', Open = '.', Wall = '#' }
layer map: Paper
let paper = [c for c in world if map[c] != Blank]
search flood() { from paper[0]; step a -> b }
run { print count(flood()), {count(ray(c, d)) for c in paper for d in sides} }
";

fn with_rules(rules: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("it.rules", rules);
    scratch
}

#[test]
fn drawn_nets_differ_and_every_ray_goes_once_round_the_cube() {
    let scratch = with_rules(CUBE);
    let mut outlines = BTreeSet::new();
    for map in draw(&scratch, "it.rules", 24, &[]) {
        let cells = map.matches(['.', '#']).count();
        let expected = format!("{cells} {}\n", 4 * (cells / 6).isqrt() - 1);
        assert_eq!(scratch.run_on(&["run", "it.rules"], map.clone()).success(), expected, "{map}");
        outlines.insert(map.replace('#', "."));
    }
    assert!(outlines.len() > 15);
}

#[test]
fn a_drawn_net_keeps_to_its_size_and_is_cut_from_what_is_painted() {
    let guarantees = "assume world.rows == 8\ngenerate map { map[world] = Wall }";
    for map in draw(&with_rules(&format!("{CUBE}{guarantees}")), "it.rules", 5, &[]) {
        assert_eq!(map.lines().count(), 8);
        assert!(!map.contains('.') && !map.contains(" \n"), "{map}");
    }
}

#[test]
fn spaces_at_the_ends_of_the_rows_of_a_map_change_nothing() {
    let scratch = with_rules(
        "input { map: packed grid; n: int }\nworld as read, wrap over blanks\n\
         tiles Paper { Open = '.', Blank = ' ' }\nlayer map: Paper\n\
         run { print world.rows, world.cols, find_all(Open), n }",
    );
    let clean = "  .\n. .\n.\n\n7\n";
    let padded = "  .\n. .\n.  \n   \n7\n".to_owned();
    for text in [clean.into(), padded, clean.replace('\n', "  \n"), clean.replace('\n', " \r\n")] {
        let printed = scratch.run_on(&["run", "it.rules"], text.clone()).success();
        assert_eq!(printed, "3 3 0 2 1 0 1 2 2 0 7\n", "{text:?}");
        scratch.write("it.in", text).run(&["validate", "it.rules", "it.in"]).success();
    }
}

#[test]
fn in_any_other_world_they_are_cells() {
    let scratch = with_rules(
        "input { room: packed grid }\nworld as read\n\
         tiles Ground { Wall = '#', Floor = ' ' }\nlayer room: Ground\n\
         run { print world.cols, count(find_all(Floor)) }",
    );
    assert_eq!(scratch.run_on(&["run", "it.rules"], "#  \n##\n").success(), "3 3\n");
}

#[test]
fn points_are_drawn_in_the_numbers_of_the_file() {
    let scratch = with_rules(
        "input { a: point split by \",\"; b: point }\nworld 1 x 3 from 5, y up\n\
         generate b = point(7, 5)\nrun { print a, b }",
    );
    let drawn = BTreeSet::from_iter(draw(&scratch, "it.rules", 20, &[]));
    assert_eq!(Vec::from_iter(drawn), ["5,5\n7 5\n", "6,5\n7 5\n", "7,5\n7 5\n"]);
}

#[test]
fn distinct_points_are_drawn_before_the_world_that_holds_them() {
    for world in ["world holding spots", "world cubic holding spots"] {
        let input = "input { spots: 60 distinct lines of point }";
        let scratch = with_rules(&format!("{input}\n{world}\nrun {{ print spots }}"));
        for spots in draw(&scratch, "it.rules", 3, &[]) {
            assert_eq!(BTreeSet::from_iter(spots.lines()).len(), 60);
        }
    }
}

#[test]
fn a_slide_goes_as_far_as_cells_can_be_named() {
    let scratch = with_rules(
        "world 1 x 1 x 1, endless
        layer ore: int
        run {
          ore[cell(-16000, 1, 9)] = 6
          slide(ore, used(ore), up, limit: 32000)
          slide(ore, used(ore), west, limit: 4000000)
          slide(ore, used(ore), east, limit: 7000000)
          print used(ore)
        }",
    );
    assert_eq!(scratch.run_on(&["run", "it.rules"], "").success(), "16000 1 3000009\n");
}

#[test]
fn a_slide_past_the_last_level_does_not_come_round() {
    let scratch = with_rules(
        "world 1 x 1 x 1, endless\nlayer rock: bool\n\
         run { rock[world.given] = true; slide(rock, used(rock), up, limit: 65536) }",
    );
    assert_has(&scratch.run_on(&["run", "it.rules"], "").failure(), "nothing stops this");
}

#[test]
fn tiles_named_point_can_fill_a_face() {
    let scratch = with_rules(
        "input { map: grid of point on top, bottom }\nworld { top: 1 x 2; bottom: 1 x 1 }\n\
         tiles point { Open = '.', Wall = '#' }\nlayer map: point\nrun { print map[world] }",
    );
    assert_eq!(scratch.run_on(&["run", "it.rules"], ". #\n#\n").success(), ". # #\n");
}
