# Cataclysm: Dark Days Ahead: crafting and disassembly, from data/json and from mods.
module {
  name: "Cataclysm",
  files: {
    recipe_files: {
      glob: "*.json",
      has: "(?s)\\A\\s*\\[.*(\"type\"\\s*:\\s*\"(recipe|uncraft)\".*\"(components|using)\"|\"components\".*\"type\"\\s*:\\s*\"(recipe|uncraft)\")"
    },
    other_files: {
      glob: "*.json",
      has: "(?s)\\A\\s*\\[.*\"type\"\\s*:\\s*\"(recipe|uncraft|practice|requirement|MIGRATION|ITEM|GENERIC|AMMO|COMESTIBLE|BOOK|(TOOL|GUN)(MOD)?|MAGAZINE|BATTERY|ENGINE|WHEEL|BIONIC_ITEM|(TOOL_|PET_)?ARMOR)\"",
      optional: true
    }
  }
};

def grouped(key): reduce .[] as $each ({}; .[$each | key] += [$each]);
def listed: if isarray then .[] else values end;
def holds($word): . and indices($word) != [];
def assume($id; $text):
  {assumption: $id, name: ., text: $text, remedy: "Add what matters in a recipe table"};

# ---- Definitions

def kind:
  { recipe: "recipe", practice: "recipe", uncraft: "uncraft", requirement: "requirement", MIGRATION: "migration" }[.]
  // if test("^(ITEM|GENERIC|AMMO|COMESTIBLE|BOOK|TOOL|GUN|MAGAZINE|BATTERY|ENGINE|WHEEL|BIONIC_ITEM)(MOD)?$|ARMOR$")
     then "item" else "other" end;

# The last definition of each id, laid `over` the one that it copies from, as [parent, own].
# That is the latest which was loaded before it, or else the first to come.
def inherited(id; over):
  (to_entries | grouped(.value | id)) as $all
  | def resolve($depth):
      . as {key: $at, value: $own} | $own["copy-from"] as $from
      | if $from == null then {}
        elif $depth > 50 then fail($from; "`copy-from` goes round in a ring")
        else $all[$from] // []
             | map(select(.key < $at))[-1] // (select($from != ($own | id)) | .[0]) // null
             | if . then resolve($depth + 1) else {missing: $from} end
        end
      | [., $own] | over;
    $all | map_values(.[-1] | resolve(0));

# An item may have several ids. With none, it replaces the one that it copies from.
def with_one_id:
  if .id | isarray then .id = .id[]
  elif .id or .abstract then .
  else .id = (.["copy-from"] // fail(.; "this item has no `id`")) end;

# What matters of an item: whether it `stacks`, with how many `charges`, its container,
# and whether disassembly has it `lost`.
def item_over:
  . as [$parent, $own] | $own
  | def size: .charges // .count;
    def lost: .flags | holds("UNRECOVERABLE");
    (.subtypes // [.type]) as $kinds
  | ($parent.food or ($kinds | holds("COMESTIBLE"))) as $food
  | (.phase // $parent.phase // "solid") as $phase
  | { id, $food, $phase,
      missing: $parent.missing,
      name: (.name // $parent.name),
      container: (.container // $parent.container),
      # Solid food had ceased to stack when the one type ITEM came in.
      stacks: ($parent.stacks or .stackable or .ammo_data or ($kinds | holds("AMMO"))
               or ($food and (.type != "ITEM" or $phase != "solid"))),
      charges: (size // .ammo_data.count
                // if .proportional or .relative
                   then ($parent.charges // 1) * (.proportional | size // 1) + (.relative | size // 0) | floor
                   else $parent.charges end),
      lost: ((if .flags then lost else $parent.lost end or (.extend | lost)) and (.delete | lost | not)) };

# A recipe inherits `using`, but never `components`.
def suffix: if . then "_" + . else "" end;
def recipe_id: (.abstract // .result // .id // .["copy-from"]) + (.variant | suffix) + (.id_suffix | suffix);
def multiples: if isstring then [[., 1]] else . // [] end;
def recipe_over:
  . as [$parent, $own]
  | $parent + {components: null, tools: null, abstract: null} + $own
  | . + {id: ($own | recipe_id), using: ((.using | multiples) + ($own.extend.using | multiples))};

# A mod may `extend` each choice of a requirement with more alternatives.
def requirement:
  reduce .[] as $next ([]; [$next.components // ., $next.extend.components // []] | transpose | map(add));

# Mods contradict each other, so of several only those are read that `--set mods=…` names.
($recipe_files + $other_files | map(.mod = (.path | capture("(^|/)mods/(?<name>[^/]+)/").name // "dda")))
  as $files
| ([$files[].mod] - ["dda"] | unique) as $mods
| (setting("mods"; null) | if . then tostring | split(",") else null end) as $named
| ["dda", ($named // (if $mods[1] then [] else $mods end) | . - ["dda"])[]] as $chosen
| (setting("swaps"; "off") | if . == "on" or . == "off" then . == "on" else error("swaps must be on or off") end)
  as $swaps

| ( [$chosen[] as $mod | $files | sort_by(.path)[] | select(.mod == $mod) | .data[] | select(isobject and .type)]
    | (INDEX(.type) | map_values(.type | kind)) as $kinds | grouped($kinds[.type]) ) as $all
| ([$all.item[]? | with_one_id] | inherited(.id // .abstract; item_over)) as $items
| ([$all.migration[]? | select(.from_variant | not) | {(.id | listed): .replace}] | add // {}) as $migrated
| ($all.requirement // [] | grouped(.id) | map_values(requirement)) as $requirements
| def live:
    [ inherited(recipe_id; recipe_over)[]
      | select(.abstract or .obsolete or .construction_blueprint or $migrated[.result // ""] | not) ];
  ($all.recipe // [] | live) as $recipes

# An item with no `uncraft` of its own comes apart by its first reversible recipe.
| ($recipes | map(select(.reversible and .result)) | grouped(.result)) as $reversible
| (($reversible | map_values(min_by(.id))) + ($all.uncraft // [] | live | INDEX(.result // .id))) as $uncrafts

# ---- Components. Each is [id, count, flags…], and a list of them is a choice.

| def current: $migrated[.] // .;
  def is_list: .[2] == "LIST" or .[3] == "LIST";
  def good: {item: (if is_list then "#" + .[0] else .[0] | current end), count: .[1]};
  # A product keeps the place of its first factor, so a fix changes the recipe and no shared requirement.
  # Below 0, the game takes one of each.
  def times($times): [.[0], if $times < 0 then 1 else $times * .[1] end] + .[2:];
  def using: .using[], (.steps[]?.using | multiples[]);
  def choices: [.components[]?, (using as [$id, $times] | $requirements[$id][]? | map(times($times)))];
  def missing($choices):
    .missing // (using[0], ($choices[][] | select(is_list)[0]) | select($requirements[.] | not));

# ---- Crafting

  # What a reversible recipe makes remembers its parts and comes apart into just those, which
  # gains nothing. Only an item from elsewhere, called ITEM[found], comes apart by the book.
  def remembers: $reversible[.] and ($items[.].stacks | not);
  def found: if remembers then . + "[found]" else . end;

  def charges: $items[.] | if .stacks then .charges // 1 else 1 end;
  def made: (.charges // (.result | charges)) * (.result_mult // 1);
  def most: [listed] | max;
  def is_plain: isobject and .item;
  def byproducts:
    (.byproducts[]? | {item: .[0], count: ((.[1] // 1) * (.[0] | charges))}),
    (.byproduct_group // empty | listed | select(is_plain)
     | {item, count: ((.count // 1 | most) * (.charges // (.item | charges) | most))}),
    (.container // if .contained then $items[.result].container else null end | select(. and . != "null") | {item: .});

  def craft($choices):
    [$choices[] | if length == 1 then .[0] | good else {any: map(good)} end] as $inputs
    | { recipe: "craft_\(.id)",
        $inputs,
        outputs: [ (select(.result) | {item: (if .reversible then .result else .result | found end), count: made}),
                   (byproducts | . + {item: (.item | current | found)}) ],
        # With no components, it draws on a tool's charges.
        intended: ($inputs == [] and (.tools or .using != [])) },
      ( select(.byproduct_group and any(.byproduct_group | listed; is_plain | not)).id
        | assume("byproduct-groups"; "These recipes give nothing from their item groups") );

# ---- Disassembly

  # Of each choice, it gives the first that can be recovered.
  def recovered($depth):
    if $depth > 50 then fail(.[0]; "this `LIST` holds itself")
    elif is_list then .[1] as $times | $requirements[.[0]][0][]? | times($times) | recovered($depth + 1)
    else select((.[2:] | holds("NO_RECOVER")) or $items[.[0] | current].lost | not) end;

  def uncraft($choices):
    $items[.result].stacks as $stacks
    # A stack cannot remember its parts, so reversing its recipe swaps any choice for the first.
    | ($stacks and .type == "recipe" and ($swaps | not)) as $no_swaps
    | def is_swap: $no_swaps and (length > 1 or (.[0] | is_list));
      { recipe: "uncraft_\(.result)",
        inputs: [{item: (.result | found), count: (if $stacks and (.flags | holds("UNCRAFT_SINGLE_CHARGE") | not) then made else 1 end)}],
        outputs: [ $choices[] | select(is_swap | not) | first(.[] | recovered(0))
                   | {item: (.[0] | current | found), count: .[1]} ] },
      ( select($no_swaps and any($choices[]; is_swap))
        | { assumption: "swaps", name: .result,
            text: "Nobody turns one component into another by making these and taking them apart, though the game gives back the first of each choice",
            remedy: "See those loops with `--set swaps=on`" } );

# ---- Rows

  def unknown:
    { assumption: "missing", name: .,
      text: "No file defines these, so a recipe that builds on one is left out, and such an item comes one at a time",
      remedy: "Audit the whole of data/json, with any mods" };
  def checked($choices; rows):
    [missing($choices)] as $missing
    | if $missing == [] then
        (rows | select(.outputs != [])),
        (.result, .components[]?[][0] | select(. and ($items[.] // $requirements[.] // $migrated[.]) == null) | unknown)
      else {skipped: "a recipe that builds on a missing definition", name: (.result // .id)}, ($missing[] | unknown) end;
  def name: .name | if isobject then .str // .str_sp else . end;

  (($chosen - $mods - ["dda"])[] | error("there is no folder mods/\(.) with items or recipes")),
  ($items[] | (select(.id and $migrated[.id] == null) | {item: .id, label: name}), (.missing // empty | unknown)),
  ($requirements | to_entries[] | {set: "#\(.key)"} + (.value[0][]? | good)),
  ( $recipes[]
    | if .never_learn then {skipped: "a recipe that no player can learn", name: (.result // .id)}
      else choices as $choices | checked($choices; craft($choices)) end ),
  ($uncrafts[] | choices as $choices | checked($choices; uncraft($choices))),
  ( $reversible[][0].result | select(remembers)
    | {item: found, label: "\(($items[.] | name) // .) (found)"},
      {recipe: "use_found_\(.)", inputs: [found], outputs: [.]} ),

  ( ($mods - $chosen)[]
    | {skipped: "a mod that is not chosen", name: .},
      ( select($named | not)
        | { assumption: "mods", name: ., text: "These mods are off",
            remedy: "Name those in use, as in `--set mods=Magiclysm,DinoMod`, or none with `--set mods=dda`" } ) ),
  ( $all.other[]? | select(.result and .components).result
    | assume("types"; "The entries for these are no recipes, as their `type` is unknown") ),
  ( null
    | assume("crafting-only"; "Crafting and disassembly never fail, and need no skill, tool or fuel. Nothing is cut up, butchered, unloaded, fermented, farmed or built, and no book is torn into paper") )
