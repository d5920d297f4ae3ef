//! Assignments, loops, failure, `together`, `after`, and the rules, priorities and defs.
//!
//! A `store` is a variable, a layer's cell or a field, and a `place` may also be a part of one.

pub(super) const FORMS: &str = "
statements [always] => $statement$
statements [always] => $statement$; $statement$
statements [always] => $statement$; $statement$; $statement$
statements [always] => $statement$; $report$
statements [always often] => $change$; $report$
statements [always] => $change$; $statement$; $report$
statements [always] => $report$; $change$
statements [acts prints always] => print $shown T$; $change$
statements [often] => $binding$; $statement$; $statement$
statements => $binding$; $statement$; $statement$; $report$
statement [leaf always] => $simple$
statement [always] => $compound$

binding [binds always] => let $let T$ = $T$
binding [binds always] => var $mutable T$: $type T$ = $into T$
binding [binds] => let $let T$: $type T$ = $into T$
binding [binds] => var $mutable T$ = $variable T$
statements [acts prints] => let $fresh$ = [$T$, $T$]; $change$; print count($1$); \
  for $let T$ in $1$ { $pass$ }
statements [acts prints] => let $fresh$ = [$cell$, $cell$, $cell$]; $change$; print $cell$ in $1$; \
  print count(it for it in $1$ if $layer int$[it] > $small$); for $let cell$ in $1$ { $report$ }
binding [binds] => let ($let T$, $let U$) = $pair T U$
binding [binds] => let ($let int$, $let T$) = $record T$

report [acts prints always often] => print $shown locals$
report [acts prints always] => print $shown T$
report [acts prints] => print state()
report [acts prints] => print $layer int$
report [acts prints ground] => print ground
report [acts prints] => print board($layer int$)
report [acts prints pieces] => print board()
report [acts always] => tally += $int$ % 5 + 1

store T [always] => $var T$
store T [acts always often] => $global T$
store T [acts always] => $layer T$[$cell$]
place T [always often] => $store T$
place T [always] => $store record T$.part
place T [always] => $store pair T U$[0]
place T [always] => $store pair U T$[1]
place int => $store record T$.n

change-store [always often] => $assignment$
change-store => $simple$
change-piece => $actions$
change-kind [acts sequence places fails] => $placement K$
change-kind [always] => $subject$ { $actions$ }

simple [always] => $report$
simple [always often] => $assignment$
simple [always often] => $assignment$
simple [fails] => ensure $likely$
simple [acts risky] => assume $likely$, \"it is likely\"
simple [acts] => assume ($bool$) or true
simple [acts] => usually ($bool$)
simple [jumps] => if $bool$ { break }
simple [jumps] => if $bool$ { continue }
simple [acts stops sequence risky] => if $bool$ { print state(); stop }

assignment [always often overwrites] => $place T$ = $into T$
assignment [always overwrites] => $place T$ = $T$
assignment [overwrites] => ($place T$, $place T$) = ($2$, $1$)
assignment [overwrites] => ($place T$, $place U$) = ($T$, $U$)
assignment [always] => $place int$ += $int$ % 9
assignment => $place int$ -= $int$ % 9
assignment [overwrites] => $place int$ *= $small$
assignment [overwrites] => $place int$ /= $size$
assignment [overwrites] => $place int$ %= 5
assignment => $place text$ += join(take($text$, 2))
assignment [always] => $place list T$ += [$T$]
assignment => $place list T$ += take($items T$, 2)
assignment [overwrites] => $place list T$ = drop($1$, $size$)
assignment [overwrites] => $place list T$ = [$T$] + take($1$, $small$)
assignment [overwrites] => $place list T$ = take($1$, count($1$) - $small$)
assignment [overwrites] => $place list T$ = $1$ + $list T$
assignment [overwrites] => $place list T$ = $list T$ + $1$
assignment [overwrites] => $place list T$ = [$T$] + $1$
assignment [overwrites] => $place set O$ = $1$ - $items O$
assignment [overwrites] => $place set O$ = $1$ + $items O$
compound [acts sequence fails] => together { $ban sequence jumps$$place list T$ = $1$ + [$T$]; \
  if $bool$ { $1$ = $1$ + [$2$] }; if $bool$ { $1$ = [$2$] + $1$ } }
compound [acts sequence often] => var $fresh$ = [$small$] * 3; try { $global list int$ += [$small$]; \
  ($1$, $3$) = ($3$, $1$); $1$ += [$int$]; $3$ = drop($3$, 1); ($3$, $1$) = ($1$, $3$); \
  $3$ = take($3$, $small$); $report$; ensure $bool$ }; tally += sum($1$) % 7
compound [acts sequence] => try { var $fresh$ = [$small$] * 2; \
  try { ($global list int$, $1$) = ($1$, $3$); ensure $bool$ }; $1$ += [$int$]; ensure $bool$ }
compound [acts sequence often] => var $fresh$ = [$small$] * 3; var $fresh$ = $1$ + [$int$]; \
  try { let $fresh$ = $3$; for _ in 1..$size$ { ($1$, $3$) = ($3$, $1$); $1$[0] += 1; $3$ += [$small$] }; \
  tally += sum($5$) % 7; ensure $bool$ }; tally += (sum($1$) + 2 * sum($3$)) % 7
assignment [sequence] => try { $place list T$ += [$T$] * 70; \
  try { $1$[60] = $into T$; $1$ += [$T$]; ensure $bool$ }; $1$ = take($1$, $size$); ensure $bool$ }
assignment [sequence] => $place list T$ += [$T$] * 7; try { $1$ = drop($1$, $size$); \
  $1$ = [$T$] + $1$; $1$ += [$T$]; $1$[0] = $into T$; $1$ = take($1$, 6); $report$; ensure $bool$ }
assignment [sequence] => $place list T$ += [$T$] * 7; let $fresh$ = drop($1$, 1) + [$T$]; \
  $1$ = ([$T$] + $3$) + [$T$]; $place list T$ = [$T$] + take($3$, 6) + $3$
assignment [sequence] => $place set int$ += [7 * it % 13 for it in 1..11]; \
  try { $1$ -= [min($1$) ?? 0]; $1$ += [$int$]; $1$ -= [$small$]; $place int$ = first($1$) ?? 0; \
  $1$ -= [max($1$) ?? 0]; $report$; ensure $bool$ }
statements [acts prints sequence] => var $fresh$ = {7 * it % 13 for it in 1..9}; \
  for _ in 1..6 { print min($1$) ?? 0; $1$ -= [min($1$) ?? 0]; $1$ += [$int$] }
statements [acts prints sequence often] => var $fresh$ = {$cell$, $cell$}; for it in world { \
  if $bool$ or it.row != $small$ { $1$ += [it + $side$ * $size$] }; try { $1$ -= [$cell$]; $1$ += [it]; ensure $bool$ }; \
  print count(d for d in touching if it + d in $1$) }; print $1$
statements [acts prints sequence often] => var $fresh$ = {7 * it % 13 for it in 1..7}; \
  for it in 1..12 { $1$ += [$int$ % 40 - it * it]; if $bool$ { $1$ -= [it] }; print [n in $1$ for n in -4..14] }; print $1$
statements [acts prints sequence] => $global list int$ += [$small$] * 5; \
  print [($fresh$ + sum($1$)) after { $1$[4] = 77; $1$ += [$small$] * 9 } for $3$ in $1$]
statements [acts prints sequence] => var $fresh$ = {7 * it % 13 for it in 1..9}; \
  for _ in 1..4 { $1$ += [$int$ % 20]; print first(it for it in $1$ if it > 4 * $small$) ?? 0 }
assignment [sequence] => $place map int list T$ += {it * 5 % 12: [$T$] for it in 1..9}; \
  try { $1$[$small$] += [$T$]; $1$ -= [last(keys($1$)) ?? 0]; $1$[$int$] = [$T$]; $report$; \
  ensure $bool$ }
assignment [overwrites often] => if count($place list T$) > 0 { $1$[$int$ % count($1$)] = $into T$ }
assignment [fails sequence] => take from $place list T$
assignment [fails sequence] => $place T$ = take from $place list T$
assignment [fails sequence] => $place list T$ += [$T$] * 6; let $fresh$ = take from $1$; $1$ += [$3$]
assignment [fails sequence] => $place T$ = take from $place map O list T$[$O$]
assignment => if count($place list int$) > 1 { $1$[1] += $small$ }
assignment => if count($place list list T$) > 0 { $1$[0] += [$T$] }
assignment [overwrites risky] => $place list T$[$small$] = $T$
assignment [always] => $place set O$ += take($items O$, 3)
assignment [often] => $place set O$ -= $items O$
assignment [always overwrites] => $place map O T$[$O$] = $into T$
assignment [always] => $place map O int$[$O$] += $small$
assignment [always] => $place map O list T$[$O$] += [$T$]
assignment => $place map O T$ += $map O T$
assignment => $place map O T$ -= $list O$
assignment [overwrites] => if $place maybe record T$ != none { $1$.part = $into T$ }
assignment => if $place maybe list T$ != none { $1$ += [$T$] }

attempt [always often] => $fallible$
attempt => $allow fails$when $likely$; $statements$
attempt => $allow fails$when let $let V$ = $maybe V$; $statements$
fallible [always often] => $allow fails$$statements$
fallible [always] => $allow fails$$statements$; ensure $bool$
fallible [always] => $allow fails$$change$; $report$
fallible => $allow fails$$statement$; ensure let $let V$ = $maybe V$; $statement$
pass [always] => $allow jumps$$ban fails$$statements$
pass [always] => $allow jumps$$ban fails$$statements$; $report$
pass [acts prints always] => $allow jumps$$ban fails$tally += 1; print state(); $statement$
round [always] => $allow jumps$$fallible$

compound [always often] => $clauses$ { $pass$ }
compound [fails] => for all $let T$ in $items T$ { $round$ }
compound [fails] => for all $let T$ in $items T$ $clause$ by $key$ { $round$ }
compound => if $likely$ { $statements$ }
compound => if $bool$ { $statements$ } else { $statements$ }
compound => if let $let V$ = $maybe V$ { $statements$ }
compound => match $int$ % 4 { 0: { $statements$ }; 1, 2: { $statements$ } }
compound [always] => try { $attempt$ }
compound => try { $attempt$ } else { $statements$ }
compound => try { $attempt$; ensure false }
compound => $repetition$
compound [always] => let $let maybe int$: int? = $repetition$; $observe 1$
compound [acts sequence fails often] => together { $ban sequence jumps overwrites$$fallible$ }
compound [acts sequence fails] => together { $ban sequence jumps$$fallible$ }
compound [acts sequence fails] => together $ban sequence jumps overwrites$$clauses$ { $pass$ }
compound [acts sequence fails often] => together { $ban sequence jumps$$layer int$[$cell$] += 1; \
  try { $1$[$cell$] += $small$; ensure $bool$ }; $layer T$[$cell$] = $T$; $1$[$2$] -= $small$ }
compound [acts fails always] => $call rule$
compound [acts fails always often] => $call priority$
simple [acts fails] => $call rule$

repetition [always] => repeat { $allow jumps$$attempt$ } within $size$ + 1
repetition => repeat { $round$ } until $bool$ within 3
repetition [sequence always often] => repeat until stable { $upheaval$ } within 3
repetition [always often] => repeat { $upheaval$ } times 20 + 9 * $size$
repetition [sequence always often] => repeat { $upheaval$ } until repeated within 6
compound [acts sequence] => var $fresh$ = 0; repeat { $1$ += 1; $upheaval$ } until repeated \
  alike $1$ % 2, $int$ within 5; tally += $1$
compound [acts sequence] => var $fresh$ = 0; repeat { $1$ += 1; $upheaval$ } until repeated \
  adding $1$ within 5; tally += $1$
compound [acts often] => var $fresh$ = 0; repeat { $1$ += $int$ % 9; $upheaval$ } times 60; \
  tally += $1$
compound [acts] => var $fresh$ = 0; repeat $1$ += $1$ % 3 + 1 times 99 alike $1$ % 3 adding $1$; \
  tally += $1$
upheaval [always] => $round$
upheaval [acts always] => $layer T$[$cell$] = $T$
upheaval [acts always] => $allow jumps fails$$layer int$[$cell$] += 1; $statement$; $1$[$2$] -= int($bool$)
upheaval [acts always] => for $let K$ in $kind K$ { $1$.$field K T$ = $T$ }
upheaval [always] => $allow fails$$subject$ { $actions$ }
compound => var $fresh$ = 0; repeat { when $1$ < 3; $1$ += 1; $round$ }
compound => var $fresh$ = 0; repeat { $1$ += 1; $round$ } until $1$ > 2 or $bool$

supposition [always] => { $allow acts$$ban stops jumps$$attempt$ }
supposition => $allow acts$$ban stops jumps$$call rule$
supposition => $allow acts$$ban stops jumps$$call priority$
supposition [often] => { $allow acts$$layer T$[$cell$] = $into T$ }
supposition => { $allow acts$$layer int$[$cell$] += $small$; $global int$ -= $1$[$2$] % 3; $1$[$cell$] = $3$ }
int [sequence finite] => sum(($layer int$[$fresh$] % 9 + $1$[$cell$] % 5 after { $1$[$2$] += 1 }) ?? 0 for $2$ in world)
maybe N [sequence often] => (($N$, 0)[0] after $supposition$)
maybe V [sequence] => (($V$, 0)[0] after $ban places$$supposition$)
maybe V [sequence] => ($global V$ after $ban places$$supposition$)
maybe list T [sequence] => ($layer T$[world] after $ban places$$supposition$)
maybe text [sequence] => (state() after $supposition$)
bool [sequence] => (if true after $supposition$ { true } else { false })
report [acts prints sequence] => print (state() after $supposition$) ?? \"fails\"

computation [binds] => $pure$var $mutable T$: $type T$ = $into T$; $statement$; $statement$
def T [always often] => def $signature$): $type T$ = ($into T$)
def T => def $signature$): $type T$ { $computation$; $T$ }
def T => def $signature$depth: int = 2): $type T$ = \
  if depth == 0 { $T$ } else { let $let T$ = $recursion$depth - 1); $T$ }
def T [always often] => memo def $signature$): $type T$ = ($into T$)
recurrence [always] => memo def $signature$): int = ($int$) % 99 + $local int$ * 3 - $local cell$.col
relief [always] => memo def $signature$): int = $layer int$[$local cell$] + $lane$
rule [always often] => rule $signature$) { $allow acts$$attempt$ }
rule => rule $signature$depth: int = 1) { $allow acts fails$$statement$; \
  if depth > 0 { $recursion$depth - 1) }; $statement$ }
priority [always] => priority $signature$) { $allow acts$one$alternative$ }
priority [always] => priority $signature$) { $allow acts$one$alternative$; two$alternative$ }
priority => priority $signature$) { $allow acts$one$alternative$; rest: {} }
priority => priority $signature$depth: int = 2) { $allow acts fails$\
  deeper: { when depth > 0; $statement$; $recursion$depth - 1) }; last$alternative$ }
alternative [always] => : { $attempt$ }
alternative [always often] => $space$$clauses$: { $attempt$ }
";
