//! Cells, directions, areas and shapes, and the actions on layers and fences.

pub(super) const FORMS: &str = "
cell [leaf always often] => $some cell$
cell => (if $spot$ in world { $1$ } else { $cell$ })
cell => (first(neighbors($cell$, [$dir$])) ?? $cell$)
cell [risky] => $spot$
cell [risky] => find($layer D$, $D$)
cell [risky ground] => find(Wall)
cell => $square$.corner
spot [leaf always often] => $cell$
spot [leaf always] => ($cell$ + $side$)
spot => ($spot$ + $dir$)
spot => ($spot$ - $dir$)
spot [planar] => cell($small$, $int$ % 7 - 1)
spot [levels] => cell($small$, $small$, $small$)
spot [faces] => cell(two, $small$, $small$)
spot => $area$.corner
maybe cell [often] => $cell$.next($side$)
maybe cell => $spot$.next($dir$)
int => $spot$.row
int => $spot$.col
int [levels] => ($spot$.level + $dir$.level)
int => ($dir$.row - $dir$.col)
int [flat] => distance($spot$, $spot$)
int [levels] => distance($spot$, $spot$)
int [squares flat] => distance2($spot$, $spot$)
bool => ($spot$ in world)
bool => ($spot$ in $area$)

side [leaf always] => east
side [leaf always] => west
side [leaf always squares] => north
side [leaf always squares] => south
side [leaf always] => sides[$int$ % count(sides)]
side => $side$.left
side => $side$.right
side => (-$side$)
side => turned($side$, $turn$)
dir [leaf always often] => $side$
dir [leaf] => south_east
dir [leaf] => north_west
dir [leaf] => north_east
dir [leaf] => south_west
dir [leaf] => here
dir [leaf levels] => up
dir [leaf levels] => down
dir => ($side$ * $small$)
dir => ($dir$ + $dir$)
dir => ($dir$ - $dir$)
dir => turned($dir$, $turn$)
dir [squares planar] => dir($small$ - 1, $small$ - 2)
dir [levels] => dir(1, $small$ - 1, 0)
dir [rectangle] => ($spot$ - $spot$)
dir [squares rectangle] => toward($spot$, $spot$)
list side [leaf always often] => sides
list dir [leaf always] => $list side$
list dir [squares] => diagonals
list dir [squares planar] => compass
turn [leaf always] => left
turn [leaf always] => right
turn [leaf] => around
turn [leaf] => straight

items cell [always] => world
items cell [always often] => [$new cell$ for $1$ in world if ($1$.row + $1$.col) % 2 == 0]
items cell [always] => find_all($layer D$, $1$[$some cell$])
items cell => $square$
items spot => $area$
list spot [leaf always] => $list cell$
list cell [leaf always board] => neighbors($cell$)
list cell => neighbors($cell$, $list dir$)
list cell [often] => ray($cell$, $side$)
list cell => ray($cell$, $dir$)
list cell [squares] => spiral($cell$, $planar-side$, $quarter$)
list cell => ring($square$)
list cell => find_all($layer D$, $D$)
list cell [leaf always] => find_all($layer D$, $1$[$some cell$])
list cell [ground often] => find_all(Wall)
list cell [ground] => find_all(Key)
list cell [ground] => [$fresh$ for $1$ in world if ground[$1$] == Open]
list spot => ring($area$)
list spot [squares] => stamp($shape$, $spot$)
list list cell => lanes($side$)
list list cell [squares planar] => lanes(south_east)
list list cell [squares planar] => placements($shape$)
list square [planar] => squares($size$)
list square [planar] => blocks($size$)
planar-side [always] => east
planar-side [always] => west
planar-side [always squares] => north
planar-side [always squares] => south
quarter [always] => left
quarter [always] => right

square [leaf always often] => $some square$
area [leaf always] => $square$
area [leaf always] => $some rectangle$
area [leaf rectangle] => world
area [leaf faces] => two
area => rect($spot$, $small$, $size$)
area [flat] => bounds([$spot$] + $list spot$)
area => intersection($area$, $area$)
area => $area$.edge($planar-side$)
area => $area$.beyond($planar-side$)
int => ($area$.rows * 5 + $area$.cols)

shape [leaf always squares] => shape([$cell$, $1$ + east, $1$ + $planar-side$])
shape [leaf squares named] => Ell
shape [squares flat] => shape([$spot$] + $list spot$)
shape [squares] => turned($shape$, $turn$)
shape [squares] => mirrored($shape$)
list shape [squares] => rotations($shape$)
list shape [squares] => symmetries($shape$)
int [squares] => ($shape$.rows * 5 + $shape$.cols)

simple [acts overwrites] => $layer V$[$items cell$] = $V$
simple [acts overwrites] => $layer T$[world] = $layer T$[world]
simple [acts overwrites] => $layer T$[$list cell$] = take($list T$, count($2$))
simple [acts sequence] => settle($layer D$, $side$)
simple [acts sequence] => settle($layer D$, $side$, fixed: [$D$])
simple [acts sequence] => shift($layer T$, set($items cell$), $int$)
simple [acts sequence] => shift($layer T$, ring($square$))
simple [acts sequence squares] => rotate($layer T$, $square$, $turn$)
simple [acts sequence squares] => flip($layer T$, $some rectangle$, $planar-side$)
simple [acts sequence squares fails] => $rotation$
simple [acts sequence fences] => fence($cell$, $side$)
simple [acts sequence] => unfence($cell$, $side$)
rotation [always often] => rotate($square$, $turn$)
rotation => rotate($some rectangle$, around)
rotation [risky] => rotate($area$, $turn$)
";
