//! Loops over the whole world that are plain enough to be vectorised.
//!
//! A `lane` is an int that depends on the layers around a cell, and a `daub` gives a layer values
//! that differ from cell to cell.

pub(super) const FORMS: &str = "
compound [acts prints sequence finite often] => $daub$; $sweep$; print state()
statements [acts prints sequence finite often] => $daub$; $daub$; $sweep$; $sweep$; print state()
compound [acts prints sequence finite always] => \
  for $fresh$ in world { $layer int$[$1$] = ($1$.row * 7 + $1$.col * 3) % 5 * 5 ** $small$ - 9 }; \
  together for $1$ in world for $fresh$ in neighbors($1$) if $2$[$4$] > $small$ \
    { $2$[$4$] += $2$[$1$] / ($size$ + 2); $2$[$1$] -= $2$[$4$] % 3 }; \
  for $1$ in world if $2$[$1$] % 3 == 0 { $2$[$1$] = $2$[$1$] * $size$ + 1 }; print state()
compound [acts prints sequence finite always] => \
  together $ban sequence jumps$for $fresh$ in world if $1$.row != $small$ { $layer T$[$1$] = $T$ }; print state()
compound [acts prints sequence finite always] => \
  print $call relief cell$; for $fresh$ in world { $layer int$[$2$] += 1 }; print $1$
compound [acts prints sequence finite often] => \
  for $new int$ in [0, 1, 2, 1, 0, 2] for $new cell$ in world { print $call recurrence cell int$ }

daub [always often] => for $fresh$ in world { $layer int$[$1$] = ($1$.row * 7 + $1$.col * $size$) % 5 }
daub [always] => for $fresh$ in world { $layer int$[$1$] = ($1$.row * 3 - $1$.col * 5) % 7 * 90 - 200 }
daub [always] => for $fresh$ in world { $layer int$[$1$] = ($1$.row + $1$.col) % 3 * 9 ** (4 * $size$) }
daub [always] => for $fresh$ in world if ($1$.row + 2 * $1$.col) % 3 == 0 { $layer T$[$1$] = $T$ }

sweep [always] => for $new cell$ in world { $layer int$[$1$] = $lane$ }
sweep [always] => for $new cell$ in world if $lanes$ { $layer int$[$1$] += $lane$ }
sweep [always] => for $new cell$ in used($layer T$) { $layer int$[$1$] -= $lane$ }
sweep [always] => for $new cell$ in world { $layer bool$[$1$] = $lanes$ }
sweep [always] => for $new cell$ in world for $fresh$ in neighbors($1$) { $layer int$[$2$] += $lane$ }
sweep [always] => together $ban sequence jumps$for $new cell$ in world if $lanes$ { $layer int$[$1$] = $lane$ }
sweep [always often] => together $ban sequence jumps$for $new cell$ in world for $new cell$ in neighbors($1$) if $lanes$ \
  { $layer int$[$2$] += $lane$; $4$[$1$] -= $lane$ }
sweep [always] => together $ban sequence jumps$for $new cell$ in world if $lanes$ for $fresh$ in neighbors($1$) \
  { $layer T$[$3$] = $T$ }
sweep [always] => together $ban sequence jumps$for $new cell$ in world if $lanes$ for $fresh$ in neighbors($1$) \
  { $layer record T$[$3$].n += $lane$ }
sweep [always] => together $ban sequence jumps$for $new cell$ in world if $lanes$ { $layer maybe int$[$1$] = $lane$ }
sweep [always] => together $ban sequence jumps$for $new cell$ in world { if $lanes$ { $layer record T$[$1$].n = 1 }; \
  if $lanes$ { $3$[$1$] = $record T$ } }
sweep [always rectangle] => for _ in 1..2 for $new cell$ in $some rectangle$ { $layer int$[$1$] += $lane$ }
sweep [always often] => print sum($fresh$ for $new cell$ in world let $1$ = $lane$)
sweep [always] => print count($new cell$ for $1$ in world if $lanes$)
sweep [always] => print count($new cell$ for $1$ in world if $layer int$[$1$] == $small$ and $lanes$)
sweep [always] => print [$new cell$ for $1$ in world if $layer bool$[$1$]]
sweep [always] => print max($fresh$ for $new cell$ in world let $1$ = $lane$) ?? 0
sweep [always] => print any($fresh$ > 2 for $new cell$ in world let $1$ = $lane$)
sweep [always rectangle] => print sum(sum($layer int$[$fresh$]) for $2$ in placements($shape$))

lane [leaf always often] => $layer int$[$local cell$]
lane [leaf always] => $small$
lane [leaf always] => $variable int$
lane [leaf always] => int($layer bool$[$local cell$])
lane [leaf always] => $layer record T$[$local cell$].n
lane [leaf always] => ($layer maybe int$[$local cell$] ?? 4)
lane [leaf always] => $layer int$[$some cell$]
lane [leaf always] => sum($layer int$[neighbors($local cell$, touching)])
lane [leaf always] => count($fresh$ for $1$ in neighbors($local cell$) if $layer int$[$1$] > 1)
lane [leaf always] => (first($layer int$[$fresh$] for $2$ in ray($local cell$, $side$) if $1$[$2$] > 2) ?? 0)
lane [always] => ($lane$ + $lane$)
lane [always] => ($lane$ - $lane$)
lane [always] => ($lane$ * $lane$)
lane [always] => ($lane$ / ($size$ + 1))
lane [always] => ($lane$ % ($size$ + 2))
lane [always] => min($lane$, abs($lane$))
lane [always] => bit_xor($lane$, bit_and($lane$, $lane$))
lane [always] => (if $lanes$ { $lane$ } else { $lane$ })

lanes [leaf always] => $layer int$[$local cell$] > $small$
lanes [leaf always] => $layer D$[$local cell$] == $D$
lanes [leaf always pieces] => $kind K$[$local cell$] == none
lanes [always] => $lane$ <= $lane$
lanes [always] => ($lanes$ or $lane$ == $lane$)
";
