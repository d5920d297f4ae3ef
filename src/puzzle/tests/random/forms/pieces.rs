//! Finding pieces, reading them, and acting on them.

pub(super) const FORMS: &str = "
list K [leaf always often] => $kind K$
list K => $kind K$.all
list K => $kind K$.on($spot$)
maybe K [leaf always] => first($kind K$)
maybe K [leaf always] => last($kind K$)
maybe K => $kind K$[$spot$]
K => $kind K$.all[0]
int => count($kind K$.on($spot$))
int => count($kind K$.all)
piece [leaf always pieces] => upcast($K$)
into piece [always] => $K$
list piece [leaf always pieces] => everyone()
maybe piece [leaf always pieces] => last(everyone())

T [leaf always] => $local K$.$field K T$
maybe V [always] => $maybe K$.$field K V$
maybe spot [often] => $P$.at
maybe spot => $maybe P$.at
maybe spot [always] => $local Glyph$.tip
spot => (first($kind Glyph$).tip ?? $cell$)
cell => (if ($P$.at ?? $cell$) in world { $1$.at ?? $2$ } else { $2$ })
list spot [often] => $P$.cells
dir [often] => $P$.facing
int => $P$.number
bool => $P$.placed
bool => ($spot$ in $K$.cells)
maybe int => index($local Worm$.cells, $spot$)
list int [often] => [index($local Worm$.cells, link) ?? -1 for link in $1$.cells]
bool => ($piece$ is $kind K$)
bool => (if $kind K$[$spot$] { true } else { false })

store T [acts always] => $local K$.$field K T$

action [always often] => move $local P$ by $side$
action => move $local P$ by $dir$
action => move $local P$ by $1$.facing
action => move $local P$ by $side$, $dir$
action [often] => move [$local P$, $P$] by $side$
action [often] => move $kind K$ by $side$
action => move {$local piece$, $local piece$} by $dir$, $side$
action [overwrites] => move $local P$ to $spot$
action [always] => turn $local P$ $turn$
action [overwrites] => turn $local P$ $heading$
action [sequence often] => push $pusher$ by $side$
action [sequence] => push $pusher$ by $dir$
action [sequence] => if true { let $let list piece$: [piece] = $shove$; $report$ }
action [sequence always] => remove $local P$
action [sequence often] => grow($local Worm$, $side$)
action [sequence often] => shrink($local Worm$)
action [sequence often] => reverse($local Worm$)
shove => push $pusher$ by $side$
pusher [always] => $require solid K$$local K$
pusher [always] => $local piece$
pusher => upcast($local K$)
heading [always] => $planar-side$
heading [risky] => $dir$

actions [acts fails always often] => $action$
actions [acts fails always] => $action$; $action$
actions [acts fails] => $action$; $action$; $action$
actions [acts fails] => $action$; $statement$
actions [acts fails always] => move $local P$ by $side$; ensure ($1$.at ?? $cell$) != $cell$ and $likely$
compound [acts pieces] => for $fresh$ in $kind Dot$ { try { when $likely$; move $1$ by $side$; \
  ensure $1$.at.row != $small$; turn $1$ $side$; tally += 1 } }
actions [acts fails] => move $local P$ by $side$; ensure $kind Dot$[$1$.at] == none
actions [acts fails] => move $local P$ to $spot$; ensure $1$.at in world and $layer int$[$1$.at] <= $small$
compound [acts sequence often] => for $let Dot$ in $kind Dot$ \
  { try { move $1$ by $side$; ensure $1$.at.row != $small$ and $likely$; $statement$ } }
subject [binds always] => if let $let P$ = $maybe P$
subject [binds always] => for all $let P$ in $list P$

simple [always often pieces] => $actions$
simple [always pieces] => $subject$ { $actions$ }
simple [acts sequence places fails] => $placement K$
simple [acts sequence] => remove every $kind K$
simple [acts sequence] => remove $kind K$.on($spot$)
simple [acts sequence fails] => let $let list P$ = $list P$; remove $1$
compound [always pieces] => $subject$ { $statements$ }
compound [pieces] => for $let P$ in $list P$ { $pass$ }
compound [acts sequence places fails] => let $let K$ = $placement K$; $statements$
compound [acts sequence fails often] => together $ban sequence jumps$for $let K$ in $list K$ { try { $actions$ } }
compound [acts sequence fails often] => together $ban sequence jumps$for $let K$ in reversed($kind K$) { try move $1$ to $some cell$ }
compound [acts sequence fails squares often] => if let $let K$ = first($kind K$) { rotate(bounds($1$.cells), around) }
compound [acts sequence always] => for $let Glyph$ in $kind Glyph$ { try move $1$ by $side$ }
compound [acts sequence fails often] => for $let Worm$ in $kind Worm$ { try grow($1$, $side$); try move $1$ by $side$ }
compound [always] => if $local piece$ is $kind K$ { let $new K$: $2$ = $1$; $statements$ }
compound [always] => match $local piece$ { $kind K$: { $statements$ }; _: { $statements$ } }

placement K [always often] => place $kind K$ $position K$
placement K [always] => place $kind K$ $position K$ facing $planar-side$
placement K => place $kind K$ $position K$ with $field K T$ = $into T$
position Dot => at $spot$
position Pawn => at $cell$
position Slab => at $cell$
position Glyph => at $cell$
position Blob => along $links$
position Worm => along $links$
links [always] => [$cell$, $1$ + $side$]
links [always] => [$cell$, $1$ + $side$, $1$ + $2$ + $2$.left]
links => [$cell$]
links => ([$cell$] + take(ray($1$, $side$), $size$))
links => [$cell$, $1$ + $dir$]
links [risky] => take($list spot$, 4)
";
