//! Expressions of any type, and numbers, tests, text, tiles, tuples, records and optionals.

pub(super) const FORMS: &str = "
T [leaf always often] => $variable T$
T [leaf always] => $local T$
T [leaf always] => $layer T$[$cell$]
T [leaf spares] => $spare T$
T [outside] => $layer T$[$spot$]
T => (if $bool$ { $T$ } else { $T$ })
T => (if let $let V$ = $maybe V$ { $T$ }$keep 0$ else { $T$ })
T => (match $int$ % 4 { 0: $T$, 1..2: $T$, _: $T$ })
T => (match ($bool$, $Ground$) { (true, Wall): $T$, (_, Key): $T$, _: $T$ })
T [risky] => (match $small$ { 0, 1: $T$, 3: $T$ })
T [often] => $call def T$
T => (if $bool$ { $computation$; $T$ }$keep 0$ else { $T$ })
T => $pair T U$[0]
T => $pair U T$[1]
T [leaf] => $variable record T$.part
V [often] => ($maybe V$ ?? $V$)

into T [always often] => $T$
into maybe V [always] => $V$
into maybe V => none
into list T => []
into list T => $items T$
into set O => {}
into map O T => {}
into V [risky] => $maybe V$

small [always] => 0
small [always] => 1
small [always] => 2
small [always] => 3
small [always] => ($int$ % 4)
size [always] => 1
size [always often] => 2
size => 3
size => ($int$ % 3 + 1)
size [risky] => $small$

int [leaf always] => 0
int [leaf always] => 1
int [leaf always] => 2
int [leaf] => 3
int [leaf] => 7
int [leaf] => (-5)
int [leaf] => 300
int [leaf risky] => forever
int [leaf risky] => 4_294_967_296
int [leaf input] => given
int [leaf input] => part
int [always] => ($int$ + $int$)
int => ($int$ - $int$)
int => ($int$ * $small$)
int => ($int$ * $int$ % 11)
int => ($int$ / $size$)
int => ($int$ / (-3))
int [often] => ($int$ % 7)
int => ($int$ % (abs($int$) + 2))
int [risky] => ($int$ / $int$)
int [risky] => ($int$ % $int$)
int => ($small$ ** $small$)
int => (-$int$)
int => abs($int$)
int => sign($int$)
int => gcd($int$, $int$)
int => lcm($small$, $int$)
int => bit_and($int$, $int$)
int => bit_or($int$, $int$)
int => bit_xor($int$, $int$)
int => int($bool$)
int => $record T$.n
int => count($text$)
int => sum(ord($fresh$) for $1$ in $text$)
int => (if let $let Ground$ = first([$Ground$]) \
  { if $1$ is Key { $1$.value } else { 0 } } else { 1 })
O => min($O$, $O$)
O => max($O$, $O$, $O$)

likely [always] => $bool$
likely [always] => ($int$ % 5 != 3)
likely => ($bool$ or $bool$)
bool [leaf] => true
bool [leaf] => false
bool [leaf always] => ($int$ < $int$)
bool [leaf always] => ($int$ % 3 != 0)
bool [leaf always] => ($variable D$ != $D$)
bool [always] => ($D$ == $D$)
bool [often] => ($D$ != $D$)
bool => ($O$ < $O$)
bool => ($O$ >= $O$)
bool => ($int$ <= $int$ < $int$)
bool => ($maybe V$ != none)
bool => (not $bool$)
bool => ($bool$ and $bool$)
bool => ($bool$ or $bool$)
bool => ($Ground$ is Key)
bool => ($Ground$ is not Wall)
bool => ($text$ in $text$)
bool => (\"a\" in chr(256 * 97) + $text$)
bool => (($text$ + \"ab\")[$size$ % 2] == $text$)
text => join([$text$, $text$] * $small$, $text$)

text [leaf always] => \"ab\"
text [leaf] => \"\"
text [leaf] => \"é 12\"
text [leaf always] => \"{$int$}\"
text => \"<{$O$}>\"
text => text($O$)
text => ($text$ + $text$)
text => ($text$ * $size$)
text => join($list O$)
text => join([$each text$])
text => join($list O$, \",\")
text => join(take($text$, $small$))
text => join(drop($text$, $small$))
text => join(reversed($text$))
text => ($text$ + \"xyzw\")[$small$]
text => chr(97 + $small$)
text => state()
list text => split($text$)
list text => split($text$, \"a\")
list text => ('a'..'c')
list int => numbers($text$)
maybe int => int($text$)

Ground [leaf always] => Open
Ground [leaf always] => Wall
Ground [leaf always] => Key($size$)

pair T U [leaf always] => ($T$, $U$)
record T [leaf always] => $type record T$($int$, $into T$)
record T => $type record T$(part: $into T$)

maybe V [leaf always] => (if $likely$ { $V$ } else { none })
maybe V [leaf always] => first($variable list V$)
maybe V => ($maybe V$ ?? $maybe V$)
maybe V => $maybe record V$.part
";
