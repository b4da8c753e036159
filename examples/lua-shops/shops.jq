module {name: "Lua shops", files: {npcs: {glob: "npcs/*.lua", as: "text"}}};

# Each comment, brace and `key = value`.
def tokens:
  "--\\[\\[[\\s\\S]*?\\]\\]|--.*" as $comment
  | "\"(?<text>[^\"]*)\"|(?<other>-?[^,{}\\n-]+)" as $value
  | capture("\($comment)|(?<brace>[{}])|(?<key>\\w+)\\s*=[ \\t]*(\($value))"; "g");

# Each table literal, as an object of its own fields.
def tables:
  foreach tokens as $token ({open: [{}]};
    if $token.brace == "{" then {open: (.open + [{}])}
    elif $token.brace == "}" then {open: .open[:-1], closed: .open[-1]}
    elif $token.key then {open} | .open[-1][$token.key] = ($token.text // $token.other)
    else {open} end;
    .closed // empty);

def price: if . then tonumber end;

$npcs[] | .name as $shop | .data | tables | select(.itemName)
| {item: .itemName, $shop, buy: (.buy | price), sell: (.sell | price), currency: "gold"}
