//! The forms that random programs are made of.
//!
//! `$int$` is a hole for a form of that sort. `@` is a fresh name, which `$int:cell$` may use as a
//! `cell`; `&` is a picture's anchor.
//! Only the plain program has what lies in `‹›`, and only the disguise what lies in `«»`.
//!
//! Flags stand before a `|`. A declaration lists those that it bars: `B` calls a search, `F` a
//! def, `R` and `S` the first and the second rule; `A` has an `after`, and `P` prints. A form
//! with `Q` needs a square grid, and one in a `together` may have no `A`.

/// The errors that a program may end in, since its forms do not rule them out.
pub(super) const ERRORS: [&str; 2] = ["conflict", "division-by-zero"];

/// Each world, and whether it is a square grid.
pub(super) const WORLDS: &[(&str, bool)] = &[
    ("4 x 4", true),
    ("3 x 4 from 1, wrap", true),
    ("3 x 3, margin 1", true),
    ("3 x 4, open north", true),
    ("4 x 3, wrap east", true),
    ("{ one: 3 x 3; two: 3 x 3; join one.edge(east) to two.edge(north) }", true),
    ("hex 3 x 4, odd rows east", false),
    ("2 x 2 x 3", false),
];

/// The sorts that the disguise may pass through a call, and their types.
pub(super) const OPAQUE: [(&str, &str); 8] = [
    ("int", "int"),
    ("maybe", "int?"),
    ("ints", "[int]"),
    ("dir", "dir"),
    ("cell", "cell"),
    ("spot", "cell"),
    ("spots", "[cell]"),
    ("piece", "piece"),
];

pub(super) const DECLARATIONS: &[&str] = &[
    "| tiles Ground { Open = '.', Wall = '#', Mud = '~' }
    record Bag { n: int; items: [int] }
    layer ground: Ground, outside Open
    layer heat: int = 1, outside 0
    layer piles: [int], outside []
    piece Box { solid; blocked c when ground[c] == Wall; n: int = 0; items: [int] = [] }
    piece Fly { falls off; n: int = 0 }
    piece Worm { solid; shape chain }
    piece Blob { shape cells }
    let board = [c for c in world]
    var never = false
    var total = 0
    var best: int? = none
    var list = [1, 2]
    var rows = [[1], [2, 3]]
    var seen = {1}
    var table = {1: 2}
    var bag = Bag(0, [])
    var spare: Bag? = none
    var shelves: {int: [int]} = {}
    var word = \"a\"
    def nth(k: int) = board[k % count(board)]
    def digest() = total + sum(list) + count(seen) + sum(values(table)) + sum(bag.items) +
      sum(k * (heat[c] + sum(piles[c]) + count(neighbors(c)) + 2 * (Fly[c].number ?? 0) +
        3 * (Box[c].n ?? 5) + count(Worm.on(c)) + count(Blob.on(c))) for (k, c) in enumerate(board))
    rule show() {
      print total, best ?? -1, list, rows, seen, table, bag, word, digest()
      print spare ?? bag, shelves«; if never { print Box.all, Fly.all, Worm.all, Blob.all }»
      print ground[world], heat[world], [(c, piles[c]) for c in world if piles[c] != []]
      print [(p, p.at, p.facing, p.n, p.items) for p in Box], [(p, p.at, p.n) for p in Fly]
      print [(p, p.facing, p.cells) for p in Worm], [(p, p.facing, p.cells) for p in Blob]
    }",
    "BFRSAP| search flood(@: cell) {
      from @
      step a -> b when ground[b] != Wall or $bool:cell$ «cost 1»
      step a -> b via [$dir$] when heat[b] > 1
      within 4
    }",
    "BFRSAP| search hunt(start: cell) {
      from start
      «carry idle = [0]»
      step a -> @ when heat[@] < 9 or $bool:cell$
      goal @ when $int:cell$ % 4 == 0 by $int:cell$ + 0 * @.row
    }",
    "BFRSAP| regions rooms() { from s in world; step a -> b when ground[a] == ground[b] }",
    "FRSAP| def score(@: int): int = «if never { score(@) } else { »$int:int$« }»",
    "FRSAP| def series(@: [int]): [int] = «if never { series(@) } else { »$ints:ints$« }»",
    "RSAP| rule early(@: int) { «if never { early(@) }; »$steps:int$ }",
    "SP| priority later(@: [int]) {
      «disguise: when never; later(@)»
      one for k in take(@, 2): { total += k; $steps:ints$; ensure $bool$ }
      two for row in rows: { $steps:ints$; total += sum(row) }
    }",
    "| plan best_of_two() { step for k in 0..1: early(k); maximize digest(); within 2 }
    def peak() = ‹best_of_two().best ?? 0›«max([digest()] +
      [digest() after early(j) ?? -forever for j in 0..1] +
      [digest() after { early(j); early(k) } ?? -forever for j in 0..1 for k in 0..1]) ?? 0»",
    "| run {
      ground[nth(1)] = Wall
      try place Box at nth(4); try place Box at nth(5); try place Worm along [nth(7), nth(6)]
      place Fly at nth(2); place Fly at nth(2); place Blob along [nth(0), nth(1)]
      $play$
      $play$
      «try {»
      $play$
      print peak()
      $play$
      «ensure not never }»
      show()
    }",
];

pub(super) const SQUARE_DECLARATIONS: &[&str] = &["|
    piece Slab { solid; shape rect(1, 2) }
    piece Cross { solid; blocked c when ground[c] == Wall; shape { | . # . | # & # | . # . } }"];

pub(super) const FORMS: &[(&str, &str)] = &[
    (
        "int",
        "0
        1
        2
        7
        total
        bag.n
        ($int$ + $int$)
        ($int$ - $int$)
        ($int$ * $int$ % 11)
        ($int$ / (abs($int$) + 1))
        ($int$ % ($int$ + 9))
        min($int$, $int$)
        ($maybe$ ?? $int$)
        (if $bool$ { $int$ } else { $int$ })
        (if let @ = $maybe$ { $int:int$ } else { $int$ })
        (match $int$ { 0: $int$, 1..3: $int$, _: 4 })
        count($ints$)
        count($spots$)
        count($text$)
        sum($ints$)
        sum($int:int$ for @ in $ints$)
        sum($int:spot$ for @ in $spots$)
        sum(heat[$spots$])
        heat[$spot$]
        $spot$.row
        $spot$.col
        B| sum(count(@) * $int:spots$ for @ in rooms())
        sum(@[0] + $int:ints$ for @ in runs($ints$))
        sum(p.n + count(p.items) + (p.at.row ?? 0) for p in Box)
        count(c for c in world if heat[c] > 1 or Fly[c])
        F| score($int$)",
    ),
    (
        "maybe",
        "best
        first(list)
        table[$int$]
        min($ints$)
        last($ints$)
        first(sorted($ints$))
        last(sorted(@ for @ in $ints$ by $int:int$ + 0 * @))
        index($ints$, $int$)
        first(@ for @ in $ints$ if $bool:int$)
        max(@ for @ in $ints$ by $int:int$ + 0 * @)
        min($int:ints$ for @ in $lists$)
        Box[$spot$].n
        Fly[$spot$].number
        Blob[$spot$].at.row
        $spot$.next($dir$).col
        B| flood($cell$).distance($spot$)
        B| hunt($cell$).length
        A| (($int$ + total) after { total += 1; $steps$ })",
    ),
    (
        "bool",
        "(total > 2)
        (count(list) < 4)
        ($int$ < $int$)
        ($int$ != $int$)
        ($int$ <= $int$ < $int$)
        (not $bool$)
        ($bool$ and $bool$)
        ($bool$ or $bool$)
        ($maybe$ == $maybe$)
        ($ints$ < $ints$)
        ($ints$ == $ints$)
        ($int$ in $ints$)
        ($int$ in seen)
        ($spot$ in $spots$)
        ($spot$ in world)
        ($text$ < $text$)
        (ground[$spot$] == Open)
        (Worm[$spot$] == none)
        any($bool:int$ for @ in $ints$)
        all($bool:spot$ for @ in $spots$)",
    ),
    (
        "ints",
        "list
        bag.items
        (spare.items ?? list)
        (shelves[1] ?? list)
        (1..3)
        keys(table)
        sorted(seen)
        [$int$, $int$]
        [$int:int$ for @ in $ints$]
        [@ for @ in $ints$ while $bool:int$]
        [@ for @ in $ints$ by $int:int$ + 0 * @]
        [$int:spot$ for @ in take($spots$, 4)]
        ($ints$ + $ints$)
        take($ints$, $int$)
        drop($ints$, 1)
        reversed($ints$)
        sorted(set($ints$) - $ints$)
        values(tally($ints$))
        [a@ - b@ for (a@, b@) in pairwise($ints$)]
        [a@ + b@ for (a@, b@) in zip($ints$, $ints$)]
        (max($lists$) ?? $ints$)
        (last($lists$) ?? list)
        piles[$spot$]
        (Box[$spot$].items ?? list)
        (if $bool$ { $ints$ } else { $ints$ })
        F| series($ints$)
        A| (($ints$ + list) after { list += [3]; $steps$ } ?? list)",
    ),
    (
        "lists",
        "rows
        [$ints$, $ints$]
        runs($ints$)
        chunks($ints$, 2)
        combinations(take($ints$, 3), 2)
        reversed($lists$)
        piles[take($spots$, 3)]",
    ),
    ("text", "word\n\"b\"\n\"{$int$}\"\njoin($ints$)\n($text$ + $text$)"),
    (
        "dir",
        "east
        west
        Q| north
        Q| south
        south_east
        sides[$int$ % count(sides)]
        $dir$.left
        (-$dir$)
        (east * ($int$ % 3))
        (Box[$spot$].facing ?? east)",
    ),
    ("cell", "nth(2)\nnth(5)\nnth(6)\nnth(total)\nnth($int$)"),
    (
        "spot",
        "nth(4)
        nth(7)
        $cell$
        ($spot$ + $dir$)
        ($cell$ + $dir$)
        ($spot$.next($dir$) ?? nth(0))
        (first($spots$) ?? nth(0))
        (last(Fly).at ?? $spot$)",
    ),
    (
        "spots",
        "find_all(Wall)
        find_all(heat, 1)
        [p.at ?? nth(0) for p in Fly]
        [c for c in world]
        neighbors($spot$)
        neighbors($cell$, [$dir$, $dir$])
        ray($cell$, $dir$)
        (first(Worm).cells ?? board)
        [@ for @ in $spots$ if $bool:spot$]
        B| take(flood($cell$), 5)
        B| (hunt($cell$).path ?? board)
        B| (last(rooms()) ?? board)
        Q| [@ for @ in rect($cell$, 2, 2)]",
    ),
    ("counter", "total\nbag.n"),
    ("stack", "list\nbag.items\nrows[0]\nrows[1]"),
    (
        "play",
        "try { $steps$ }
        «total += 0 * peak(); »repeat { $steps$; ensure $bool$ } within 2
        try { $step$ }; «try { $steps$; ensure never }; »try { $steps$ }; show()
        for @ in 1..3 { try { $steps:int$ } }
        for @ in take(world, 5) { try { $steps:cell,spot$ } }",
    ),
    ("steps", "$step$; $step$\n$step$; $step$; $step$"),
    (
        "step",
        "total += 1
        list = drop(list, 1)
        seen += [total]
        heat[nth(total)] += 1
        $counter$ = $int$ % 50
        $counter$ += $int$ % 5
        $stack$ = take($ints$, 5)
        if count(list) < 9 { $stack$ += [$int$ % 9] }
        if count(list) > 1 { list[1] = $int$ % 9 }
        rows = take($lists$ + rows, 2)
        best = $maybe$
        bag = Bag($int$ % 9, take($ints$, 3))
        spare = if $bool$ { bag } else { none }
        if spare != none { spare.items += take($ints$, 1) }
        shelves[$int$ % 3] += take($ints$, 1)
        heat[take(world, 4)] = take([@ % 9 for @ in $ints$], 4)
        seen += take($ints$, 3)
        seen -= $ints$
        table[$int$ % 9] += $int$ % 9
        word = join(take($text$, 4))
        heat[$cell$] = $int$ % 20
        ground[$cell$] = if $bool$ { Wall } else { Mud }
        piles[$cell$] += take($ints$, 1)
        settle(heat, sides[$int$ % 4])
        settle(piles, east)
        shift(piles, world, $int$)
        fence($cell$, sides[$int$ % 4])
        Q| rotate(rect(board[0], 3, 3), if $bool$ { left } else { around })
        if count(Box) < 4 { place Box at $spot$ with items = take($ints$, 2) }
        if count(Worm) < 2 { place Worm along [$cell$] + take(neighbors($cell$), 2) }
        if count(Blob) < 3 { place Blob along [nth(total % 2), nth(2)] facing sides[$int$ % 4] }
        for @ in 1..3 { if let old = first(Fly) { remove old }; place Fly at nth(@) with n = @ }
        if $bool$ { remove every Blob }
        if count(Fly) < 4 { place Fly at $spot$ with n = $int$ % 9 }
        Q| if let @ = first(Slab) { push @ by $dir$; $act:piece$ } else { place Slab at $cell$ }
        Q| if let @ = first(Cross) { $act:piece$ } else { place Cross at $cell$ }
        for @ in Box { try { $act:piece$; @.n += 1; @.items = take([$int$] + @.items, 3) } }
        for @ in Box { try push @ by $dir$ }
        if let @ = first(Worm) { push @ by $dir$ }
        for all @ in Fly { $act:piece$ }
        if let @ = first(Worm) { $act:piece$; if $bool$ { reverse(@) } }
        if let @ = first(Worm) { grow(@, sides[$int$ % 4]); if $bool$ { shrink(@) } }
        for @ in Blob { try $act:piece$ }
        ensure $bool$ or $bool$
        if $bool$ { $steps$ } else { $step$ }
        if let @ = $maybe$ { $steps:int$ }
        try { $steps$; ensure $bool$ } else { $step$ }
        let @ = $ints$; $step:ints$; $step:ints$; total += count(@)
        var @ = $int$; $step:int,counter$; $step:int,counter$; total = @ % 50
        var @ = $ints$; $step:ints,stack$; $step:ints,stack$; list = take(@, 4)
        for all @ in take($ints$, 3) { $step:int$; if $bool:int$ { break } }
        for @ in $lists$ { try { $step:ints$; if $bool$ { continue }; $step$; ensure $bool$ } }
        for @ in $spots$ while $bool:spot$ { try { $step:spot$ } }
        B| for @ in rooms() { try { $step:spots$; total += count(@) } }
        for all @ in 1..2 { total += $int$ % 7; $steps$; total += digest() % 7 }
        let @ = repeat { $steps$ } within 3; total += @
        repeat until stable { $step$ } within 2
        together for @ in ‹world›«reversed(world)» { $share:cell,spot$; ground[@] = Mud }
        together for @ in ‹Fly›«reversed(Fly)» { try move @ by $dir$; $share$ }
        together for @ in Worm { try move @ by $dir$; turn @ left }
        together for @ in ‹Box›«reversed(Box)» { try move @ by $dir$; @.n += total }
        R| early($int$)
        S| later($ints$)
        P| print $int$, $ints$, $spot$",
    ),
    (
        "act",
        "move $piece$ by $dir$
        move $piece$ by $dir$, $dir$
        move $piece$ to $spot$
        turn $piece$ left
        if $bool$ { remove $piece$ }",
    ),
    (
        "share",
        "heat[$cell$] += $int$ % 3
        $counter$ += $int$ % 3
        table[$int$ % 4] -= 1
        seen += [$int$ % 9]
        for @ in neighbors($cell$) if @ in world { heat[@] -= 1 }
        try { $share$; $share$; ensure $bool$ }",
    ),
];
