//! Searches, regions and plans, and what is asked of their results.

pub(super) const FORMS: &str = "
reach [leaf always] => $call flood cell$
reach [leaf] => $call flood$
maybe route [leaf always often] => $call hunt cell$
maybe route [leaf] => $call hunt$
maybe route [leaf often] => $call longest cell$
int [leaf] => $call tally cell$
report [acts prints often] => print $call tally$
report [acts prints often] => print $call longest$.path ?? [], $1$.cost ?? -1
items cell [often] => $reach$
list list cell [always often] => $groups$
source [binds always] => for $let list cell$ in $groups$
groups => $call regions$
bool => ($spot$ in $reach$)
int => $reach$.depth
report [acts prints often] => print [(count(kept), kept.depth, [(kept.distance(near) ?? -1, \
  kept.path(near) ?? []) for near in kept], $spot$ in kept) for kept in [$reach$, $reach$, $reach$]]
report [acts prints] => print [(near, count($reach$)) for near in $reach$]
maybe int => $reach$.distance($spot$)
maybe list cell => $reach$.path($cell$)
maybe int => $maybe route$.length
maybe int => $maybe route$.cost
maybe cell => $maybe route$.end
maybe list cell => $maybe route$.path
maybe list cell => $maybe route$.cells
list cell => ($maybe route$.path ?? [])
list cell [always] => $variable route$.cells
int [always] => $variable route$.cost

flood => search $signature$) { from $starts$; $steps$$keep 0$$bound$ }
hunt => search $signature$) { from $starts$; $steps$; $goal$$keep 0$$bound$ }
report [acts prints finite often] => print $call late$.cost ?? -1
late [always] => search $signature$) { from $some cell$; carry parity in 0..3; \
  step here_now -> next_one; goal last_one at turns when turns > $size$ + 1 and parity > 0 }
late [always] => search $signature$) { from $some cell$; step here_now -> next_one cost 2; \
  step here_now -> next_one cost 1; goal last_one at turns when turns > $size$ + 1 }
tally => search $signature$) { from $starts$; $way-steps$$end$$distinct$$keep 0$$bound$; count ways }
tally [finite] => search $signature$) { count ways modulo $size$ + 1; from $starts$; $way-steps$$keep 0$ }
longest => search $signature$) { from $starts$; $way-steps$$end$$distinct$$keep 0$$bound$; \
  longest way }
longest [finite] => search $signature$) { longest way; from $starts$; $way-steps$; $goal$$keep 0$ }
way-steps [always] => step $new cell$ -> $new cell$ when $2$ > $1$ or $bool$
way-steps [always] => step $new cell$ -> $new cell$ when ($1$.row * $2$.col + $small$) % 3 > 0
way-steps [always] => step $way$ when $bool$ cost $small$; $keep 0$step $way$ when $bool$
way-steps [always binds] => carry $let int$ = $small$; step $way$ when $bool$ { $1$ += $small$ }$keep 1$
way-steps [always binds] => carry $new int$ in 0..1; step $way$ $test$ { $1$ = ($1$ + $int$) % 3 }$keep 1$
way-steps => $step$
end [always] =>
end [always often] => ; goal $new cell$ when $1$ == $some cell$
end [always] => ; goal $new cell$ when $bool$
end => ; goal $new cell$ at $new int$ when $2$ == $size$
distinct [always often] =>
distinct => ; distinct $new cell$ at $new int$ by $2$, $1$
distinct [always] => ; distinct $new cell$ by $key$
distinct [always] => ; distinct $new cell$ by $1$.row, $1$.col % 2
distinct => ; distinct $new cell$ at $new int$ by $1$, min($2$, 2)
starts [always often] => $local cell$
starts [always] => $cell$
starts [always] => $items cell$
bound [always finite] =>
bound [always] => ; within $small$
goal [always] => goal $new cell$ when $bool$
goal [always] => goal $new cell$ when $1$ == $cell$
goal => goal $new cell$ at $new int$ when $2$ >= $small$ by $key$
goal => goal $new cell$ when $bool$ by $key$, $key$

steps [always often] => $step$
steps => $step$; $step$
steps => $step$ cost 2; step $way$ cost $small$
steps [often] => step $way$ $test$ cost $small$
steps [risky] => step $way$ cost $int$
steps [binds] => carry $let int$ = $small$; step $way$ $test$ { $1$ = ($1$ + $int$) % 3 }$keep 1$
steps [binds] => carry $new int$ in 0..1; $step$; step stay cost $small$: $1$ = 1 - $1$$keep 1$
steps [binds] => carry $new side$ in sides; step $new cell$ -> $new cell$ via [$1$, $1$.left] \
  by $new side$ $test$ { $1$ = $4$ }$keep 1$
steps [binds] => carry $new set int$ = {0}; step $way$ { $1$ += [$int$ % 3]; ensure $bool$ }$keep 1$
step => step $way$ $test$
step => step $way$ at $new int$ $test$
way [binds always often] => $new cell$ -> $new cell$
way [binds] => $new cell$ -> $new cell$ by $new dir$
way [binds] => $new cell$ -> $let cell$ via $list dir$
way [binds] => $new cell$ -> $let cell$ in $items spot$
test [always] =>
test [always often] => when $likely$

regions [always] => regions $signature$) { from $let cell$ in $items cell$; $region-step$ }
regions [always] => regions $signature$) { from $let cell$ in $items cell$ if $likely$; \
  $region-step$ }
regions => regions $signature$) { from $let cell$ in $items cell$; $region-step$; $region-step$ }
region-step [always endless] => step $new cell$ -> $let cell$ via $list dir$ \
  when distance($2$, $some cell$) < 3 and $likely$
region-step [always finite] => step $way$ when $bool$
region-step [always finite] => step $new cell$ -> $new cell$ when $layer D$[$1$] == $3$[$2$]
region-step [always finite] => step $new cell$ -> $let cell$ via [$side$]

maybe int [sequence plans] => $call plan$.length
maybe int [sequence plans] => $call plan$.cost
maybe int [sequence plans] => $call optimum$.best
report [acts prints sequence plans] => print $call plan$.cost ?? -1
report [acts prints sequence plans] => print $call optimum$.best ?? -1
report [acts prints sequence plans] => print $call survey$.best ?? \"none\", $1$.length ?? -1
report [acts prints sequence plans] => print join($call labelled$.moves ?? [\"none\"], \",\")
labelled => $ban prints stops plans$plan $signature$) { $named-move$; $named-move$; $aim$; within 3 }
labelled => $ban prints stops plans$plan $signature$) { each _ in 1..3; $named-move$; \
  $named-move$; $aim$ }
named-move [always] => step as \"$fresh$\" { $allow acts$$attempt$ }
named-move [always] => step for $new int$ in 0..1 as text(($1$, $int$)) { $allow acts$$attempt$ }
named-move => step for $new int$ in 0..1 as text($1$) cost $size$ { $allow acts$$attempt$ }
aim [always] => goal when $bool$
aim [always] => maximize $int$
aim => goal when $bool$; bound $int$ % 2
aim => maximize $int$ % 4; bound at $new int$: 3 + $2$ % 2
aim => goal when $bool$; minimize $int$ % 4; bound $int$ % 2
plan => $ban prints stops plans$plan $signature$) { $moves$; goal when $bool$; within $size$ }
optimum => $ban prints stops plans$plan $signature$) { $moves$; maximize $int$; within 2 }
optimum => $ban prints stops plans$plan $signature$) { $moves$; goal when $bool$; \
  minimize $int$; within 2 }
optimum => $ban prints stops plans$plan $signature$) { each $let T$ in take($items T$, 3); \
  $moves$$keep 0$; maximize $int$ }
survey => $ban prints stops plans$plan $signature$) { $moves$; maximize state(); within 2 }
survey => $ban prints stops plans$plan $signature$) { $moves$; minimize state(); within $size$ }
moves [always] => $move$
moves [always] => $move$; $move$
move [always] => step { $allow acts$$attempt$ }
move => step cost $size$ { $allow acts$$attempt$ }
move [always] => step $clauses$ { $allow acts$$attempt$ }
move => step $clauses$ cost $size$ { $allow acts$$attempt$ }
";
