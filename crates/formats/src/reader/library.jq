# The part of jq's library that jaq leaves to the type of its values, and what readers add to it.

def in(xs): . as $x | xs | has($x);
def inside(xs): . as $x | xs | contains($x);
def IN(s): any(s == .; .);
def IN(xs; s): any(xs == s; .);
def INDEX(xs; f): reduce xs as $x ({}; .[$x | f | tostring] = $x);
def INDEX(f): INDEX(.[]; f);
def index($part): indices($part)[0];
def rindex($part): indices($part)[-1];
def join($mark): reduce (.[] | if . == null then "" else tostring end) as $x
  (null; if . == null then $x else . + $mark + $x end) // "";
def leaf_paths: paths(scalars);
def toarray: if isarray then . else [.] end;
def transpose: [range([.[] | length] | max // 0) as $at | [.[][$at]]];
def trimstr($mark): ltrimstr($mark) | rtrimstr($mark);
def pow($base; $power): reduce range($power | abs) as $_ (1; . * $base) | if $power < 0 then 1 / . end;
def trunc: if . < 0 then ceil else floor end;
def @json: tojson;
