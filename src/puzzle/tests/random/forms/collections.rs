//! Lists, sets and maps, and the clauses that go through them.
//!
//! `items T` is whatever may stand where a list is wanted, and `each T` a comprehension.

pub(super) const FORMS: &str = "
items T [always often] => $list T$
items T [always often] => $variable list T$
items T [always spares] => $spare list T$
items O [always] => $set O$
items pair O T [always] => $map O T$

clauses [binds always often] => $source$
clauses [binds always] => $source$ $clause$
clauses [binds] => $source$ $clause$ $clause$
clauses [binds] => $source$ by $key$
clauses [binds always] => $source$ $clause$ by $key$
clauses [binds] => $source$ $clause$ $clause$ by $key$, $key$

source [binds always often] => for $let T$ in $items T$
source [binds] => for $let int$ in 1..$size$
source [binds] => for $let text$ in $text$
source [binds] => for ($let T$, $let U$) in $items pair T U$
source [binds] => for (_, $let U$) in $items pair T U$
source [binds] => for ($let int$, $let T$) in enumerate($items T$)
source [binds] => for [$let T$, $let T$] in combinations(take($items T$, 3), 2)
source [binds always] => for $let list T$ in chunks($items T$, 2)
source [binds] => for $let list D$ in runs($items D$)
source [binds risky] => for [$let T$, $let T$] in $list list T$

clause [binds always] => if $likely$
clause [binds] => while $likely$
clause [binds always] => let $let T$ = $T$
clause [binds] => let ($let T$, $let U$) = $pair T U$
clause [binds] => if let $let V$ = $maybe V$
clause [binds] => $source$

each T => $clauses$$front T$
factors => $clauses$$front size$
entries O T => $clauses$$front entry O T$
entry O T => $O$: $T$

list T [leaf always] => [$T$, $T$]
list T [leaf] => [$T$]
list T [leaf always spares] => $spare list T$
list T [leaf] => [$T$, $T$, $T$]
list T [leaf always] => $layer T$[world]
list T => $layer T$[$items cell$]
list T [outside] => $layer T$[$items spot$]
list T [always] => [$each T$]
list T [always often] => [$let T$ for $1$ in $items T$ if $likely$]
list T => (if $bool$ { [$T$] } else if $bool$ { [$T$, $T$] } else { [] })
list T => (if $bool$ { [$each T$] } else { $list T$ })
list T => ($list T$ + $list T$)
list T [often] => ($list T$ + [$variable T$] + $variable list T$)
list cell => ([$cell$] + neighbors($local cell$))
list T => ($list T$ * $size$)
list T => ([$T$] * $small$ + [$each T$] + [$T$, $T$] * $size$)
list T => take($items T$, $small$)
list T => drop($items T$, $small$)
list T => take(drop($variable list T$, $small$), $small$)
list T => reversed($items T$)
list T => without($list T$ + [$T$], 0)
list T [risky] => without($list T$, $small$)
list T => values($map O T$)
list O => keys($map O T$)
list O => sorted($items O$)
list O => sorted($each O$)
list int [leaf always] => (0..$small$)
list int => ($small$..<$small$)
list int => ($int$ % 3 - 1..2)
list pair int T => enumerate($items T$)
list pair int T => enumerate($items T$, from: $int$)
list pair T U => zip($items T$, $items U$)
list pair T T => pairwise($items T$)
list list D [often] => runs($items D$)
list list T [often] => chunks($items T$, $size$)
list list T => transposed([$list T$, reversed($1$)])
list list T [risky] => transposed($list list T$)
list list T => combinations(take($items T$, 4), $small$)
list list T => subsets(take($items T$, 2))
list list T => permutations(take($items T$, 3))
list list T => permutations(take($items T$, 3), $small$)
list list T => product([take($items T$, 2), take($items T$, 3)])

set O [leaf always] => ({$O$, $O$})
set O [leaf always spares] => $spare set O$
set O => set($items O$)
list T => take([$T$] + [$T$] * (99 * $size$), 3)
maybe int => max(count($let set int$) for $1$ in take($items set int$, 3) if any($each bool$))
maybe int => min(it[0] for it in zip($items int$, 1..3) if any(it[1] > $each int$))
set int => ({it * 5 % 7 * 9 ** (3 * $size$) - $small$ for it in 1..9})
set O => set($each O$)
set O => ({$each O$})
set O => ($set O$ + $items O$)
set O => ($set O$ - $items O$)
set O => ($set O$ - [$O$] + [$O$, $O$])
set O => intersection($set O$, $items O$)

map O T [leaf always] => ({$entry O T$})
map O T [leaf always spares] => $spare map O T$
map O T => ({$entries O T$})
map O T => ($map O T$ + $map O T$)
map O T => ($map O T$ - $list O$)
map O int => tally($items O$)

T => (if count($variable list T$) > 0 { $1$[$int$ % count($1$)] } else { $T$ })
T => ($list T$ + [$T$])[0]
T [risky] => $variable list T$[$small$]
maybe V => $map O V$[$O$]
maybe V [always] => first($items V$)
maybe V => last($items V$)
maybe V => first($each V$)
maybe V => last($each V$)
maybe O => min($items O$)
maybe O => max($items O$)
maybe O => min($variable set O$)
maybe O => last(keys($variable map O T$))
maybe O => min($each O$)
maybe O => max($each O$)
maybe int => max($let int$ for $1$ in $items int$ if any($each bool$))
maybe int => min(count($let list T$) for $1$ in subsets(take($items T$, 3)) if sum($each int$) > 0)
maybe int [often] => max(count($fresh$) for $1$ in [[it] * $small$ + [n * $int$ for n in 1..it] \
  for raw in take($items int$, 3) let it = raw % 5] if sum($1$) % 3 != $small$)
maybe list T => min($fresh$ for $1$ in [reversed([$T$] * (3 - it)) + $variable list T$ for it in [1, 4, 2, 3, 0]] by count($1$), $int$)
maybe cell => min($let cell$ for $1$ in $items cell$ if all($each bool$) by $1$.col, $1$.row)
maybe int => index($items D$, $D$)
int [always] => count($items T$)
int => count($each int$)
int => count($each spot$)
int => sum($items int$)
int [often] => sum($each int$)
dir => sum($each dir$)
int => product(take($items int$, 2))
int => product($factors$)
bool => (count(set($items O$)) == 1)
bool => (count({$each O$}) > 1)
int => count(intersection($set O$, $set O$))
bool => any($each bool$)
bool => all($each bool$)
bool => any($list bool$)
bool => all($list bool$)
bool => ($D$ in $list D$)
list bool [often] => [it % 3 in $variable list int$ for it in 0..4]
list bool => [$fresh$ in $variable list D$ for $1$ in $list D$ * 3]
list int [often] => [sum(take($variable list int$, it * 3 % 5 - 1)) for it in 0..5]
list dir => [sum(take($variable list dir$, it)) for it in 0..3]
list int [often] => [count($fresh$ for $1$ in $variable list int$ if $1$ * $small$ < it) for it in -2..5]
list int => [count($fresh$ for $1$ in $variable list int$ if it * 99 <= $1$ * 9 ** $size$) for it in -2..5]
list int => [count($fresh$ for $1$ in $variable set int$ if $likely$ if $1$ != it) for it in 0..4]
list int => [count($let T$ for $1$ in $variable list T$ if $int$ > it + $int$) for it in 0..4]
list int [finite] => [count(find_all($layer int$, it)) for it in -1..3]
bool => ($O$ not in $set O$)
bool => ($O$ in $map O T$)
";
