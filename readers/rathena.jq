# rAthena, the Ragnarok Online server: NPC shops, crafting, boxes and the merchant skills.
module {
  name: "rAthena",
  catalogue: true,
  files: {
    item_files: {glob: "*.{yml,yaml}", has: "^[^#\\n]*Type:\\s*[\"']?ITEM_DB"},
    group_files: {glob: "*.{yml,yaml}", has: "^[^#\\n]*Type:\\s*[\"']?ITEM_GROUP_DB", optional: true},
    arrow_files: {glob: "*.{yml,yaml}", has: "^[^#\\n]*Type:\\s*[\"']?CREATE_ARROW_DB", optional: true},
    barter_files: {glob: "*.{yml,yaml}", has: "^[^#\\n]*Type:\\s*[\"']?BARTER_DB", optional: true},
    package_files: {glob: "*.{yml,yaml}", has: "^[^#\\n]*Type:\\s*[\"']?ITEM_PACKAGE_DB", optional: true},
    yield_files: {glob: "skill_changematerial_db.txt", optional: true},
    produce_files: {glob: "produce_db.txt", optional: true},
    script_files: {glob: "*.txt", has: "^(-|[^\\t\\n]+,\\s*\\d+)\\t(?i:(cash|item|point|market)?shop)\\t"},
    script_lists: {glob: "{scripts_*.conf,map_athena.conf,map_conf.txt}", optional: true}
  }
};

def merged(key; merge): group_by(key) | map(merge);
def pairs($from): range($from; length - 1; 2) as $at | .[$at:$at + 2];
def per_mille: [., 1000] | min / 1000;
def unread($id; $why; $text):
  {skipped: $why, name: .},
  {assumption: $id, name: ., text: $text, remedy: "Add what matters in a table"};

# A server runs in one mode, and db/import overrides the rest.
def in_folder($name): .path | test("(^|/)\($name)/");
[("re", "pre-re") | select(. as $mode | any($item_files[]; in_folder($mode)))] as $modes
| setting("mode"; null) as $chosen
| ($chosen // $modes[0]) as $mode
| def in_use:
    map(select(.path | test("(^|/)(import-tmpl/|doc/sample/|doc/[^/]*$)") | not))
    | map(select($mode and in_folder(if $mode == "re" then "pre-re" else "re" end) | not))
    | sort_by(in_folder("import"));
  def entries: [in_use[].data.Body[]?];
  # The lines of numbers in a .txt database, of which the last with each ID counts.
  def records:
    [ in_use[].data[] | (split("//")[0] // "" | trim) as $line | select($line != "")
      | try ($line | split(",") | map(select(trim != "") | tonumber))
        catch fail($line; "a line of this file holds only numbers and commas") ]
    | INDEX(.[0])[];

  if $item_files == [] then fail($script_files[0].data[0]; "rAthena's shops need its item_db: give the db folder too")
  elif $chosen | . != null and . != "re" and . != "pre-re" then error("mode must be re or pre-re")
  else . end

# The last entry with a price sets both: the other one is its half, or its double.
| def prices:
    if .Buy then {Buy: (.Buy | tonumber), Sell: (.Sell // (.Buy | tonumber / 2 | floor) | tonumber)}
    elif .Sell then .Sell | tonumber | {Buy: (. * 2), Sell: .}
    else {} end;
  ($item_files | entries | merged(.Id;
    reduce .[] as $entry ({}; . * $entry + ($entry | prices))
    | {AegisName: "\(.Id)", Buy: 0, Sell: 0} + .)) as $items
| ($items | INDEX("\(.AegisName)" | ascii_downcase) + INDEX(.Id)) as $by_name
| def item: $by_name[tostring | ascii_downcase];
  def id: item.AegisName // .;
  def good: {item: (.Item | id), count: (.Amount // 1)};

# ---- Shops

  def script_name: "/" + . | split("/npc/")[-1] | ltrimstr("/");
  [$script_lists | in_use[].data[] | capture("^\\s*(?<off>//\\s*|del)?npc:\\s*(?<path>\\S+)")] as $mentions
| ($mentions | group_by(.path | script_name) | INDEX(.[0].path | script_name)) as $listed
| any($script_lists | in_use[]; .name == "scripts_main") as $has_list

| def uncommented:
    foreach (.[] | select(test("(?i)shop\\t|/\\*|\\*/"))) as $line ({};
      (.open or ($line | test("^\\s*/\\*"))) as $inside
      | {$inside, open: ($inside and ($line | contains("*/") | not))};
      select((.inside or ($line | test("^\\s*//"))) | not) | $line);

  def offers:
    capture("(?i)^[^\\t]+\\t(?<kind>\\w*)shop\\t(?<name>[^\\t]+)\\t[^,]*(?<rest>.*?)(//.*|/\\*.*)?$")
    | .name as $shop | (.kind | ascii_downcase) as $kind
    | (.rest | split(",")[1:] | map(split(":") | map(trim)) | map(select(.[0]))) as $fields
    | $fields[0] as [$first, $flag]
    | ($first | tostring | ascii_downcase) as $word
    | ( if $kind == "item" then {currency: ($first | id), discount: ($flag == "1"), from: 1}
        elif $kind == "point" then {currency: $first, discount: ($flag == "1"), from: 1}
        else { currency: (if $kind == "cash" then "#CASHPOINTS" else "zeny" end),
               discount: ($kind == "" and $word != "no"),
               from: (if $word == "yes" or $word == "no" then 1 else 0 end) }
        end ) as {$currency, $discount, $from}
    | $fields[$from:][] | select(. != [""])
    | (.[0] | item) as $item | (.[1] | tonumber? // null) as $price
    | if $item and $price and $price <= 0 and $currency != "zeny" then
        {skipped: "an offer for no points or items, which the server refuses", name: .[0]}
      elif $item and $price then
        (if $price >= 0 then $price else $item.Buy end) as $buy
        # No discount takes a price below 1. Where the item sells for more zeny, that changes no verdict.
        | { item: $item.AegisName, $shop, $currency, $buy,
            fixed: (($discount | not) or ($buy <= 1 and ($currency != "zeny" or $item.Sell <= 1))) }
      else .[0] | unread("offers"; "an offer with an unknown item or no price"; "No shop sells these, as their item or price is unknown")
      end;

  def shops:
    ($listed[.path | script_name] // []) as $lines
    | if $has_list and $lines == [] then
        .name | unread("unlisted"; "a script that no .conf file lists"; "The server does not load these scripts, as no .conf file lists them")
      elif $has_list and (all($lines[]; .off) or any($lines[]; .off == "del")) then
        {skipped: "a script that is switched off", name}
      else .data | uncommented | offers end;

  def skill($name; $most):
    setting($name; if $name == "compulsion" then 0 else $most end)
    | if type == "number" and . == floor and 0 <= . and . <= $most then select(. > 0)
      else error("\($name) must be a level from 0 to \($most)") end;
  def merchant_bonus: [5 + 2 * ., 24] | min / 100;

# ---- Boxes

  # Before `Algorithm` came in, subgroup 0 was the one that is given whole.
  ( $group_files | entries
    | merged(.Group | ascii_upcase; {
        name: (.[0].Group | ascii_upcase),
        parts: ([.[].SubGroups[]?] | merged(.Clear // .SubGroup // 1;
          reduce .[] as $part ({}; if $part.Clear then {} else . + $part + {List: (.List + $part.List)} end)
          | { number: (.SubGroup // 1),
              whole: (.Algorithm // (if .SubGroup == 0 then "All" else "" end) | ascii_downcase == "all"),
              list: (.List // [] | merged(.Index // .Item; select(.[-1].Clear | not) | add)) }
          | select(.list != [])))})
    | INDEX("IG_" + .name)) as $groups

| def group: $groups[ascii_upcase] // error;
  def draw($group; $amount):
    "\($group.name)/\(.number)\(if $amount then " x\($amount)" else "" end)" as $loot
    | .whole as $evenly
    | { $loot,
        table: [.list[] | {$loot, item: (.Item | id), count: ($amount // .Amount // 1),
                           weight: (if $evenly then 1 else .Rate // 0 end)} | select(.weight > 0)] }
    | select(.table != []);
  def draw_from($name; $number; $amount):
    ($name | group) as $group
    | $group.parts[] | select(.number == ($number // 1 | tonumber))
    | draw($group; $amount // 0 | tonumber | select(. > 0) // null);

  # What one statement of an item's script gives. Any that is not understood is an error.
  def gives:
    [scan("[\\w.@$#']+|[^\\s,()\"]")] as [$command, $a, $b, $c, $d]
    | if $command == "getgroupitem" then
        ($a | group) as $group | $group.parts[]
        | if .whole then .list[] | good else draw($group; null) end
      elif $command == "getrandgroupitem" then draw_from($a; $c; $b)
      elif $a == "groupranditem" then if $d then draw_from($b; $c; $d) else draw_from($b; 1; $c) end
      elif $command == "getitem" and $c == null or $command == "getitembound" then
        {item: ($a | item.AegisName // error), count: ($b | tonumber)}
      elif $command == "rentitem" then {item: ($a | item.AegisName // error)}
      elif $command == "Zeny" and $a == "+" and $d == null then {item: "zeny", count: ($c | tonumber)}
      else error end;

  def gift: "\\b(get(rand)?(group)?item(bound)?\\d?|rentitem\\d?|Zeny|callfunc)\\b";
  def box:
    select(.Script and (.Type // "" | ascii_downcase | IN("healing", "usable", "delayconsume", "cash")))
    | (.Script | select(test(gift)) | gsub("(?s)/\\*.*?\\*/|//[^\\n]*"; "")) as $script
    | . as $box
    | try ( if $script | test(gift) and test("[{}]") then error else . end
            | [$script | split(";")[] | select(test(gift)) | gives] | select(. != [])
            | { recipe: "open_\($box.AegisName)",
                (if $box.Flags.NoConsume then "tools" else "inputs" end): [$box.AegisName],
                outputs: map(del(.table)) },
              {table: (.[].table | values)} )
      catch ($box.AegisName | unread("item-scripts"; "an item whose script is not simple"; "Using these items gives nothing, as their scripts are not read"));
  [$items[] | box] as $boxes

# ---- Rows

| ( $items[]
    | {item: .AegisName, label: .Name},
      (select(.Sell > 0 and (.Trade.NoSell | not)) | {item: .AegisName, sell: .Sell, currency: "zeny"}),
      ( select(.Buy * 75 < .Sell * 124)
        | { assumption: "sell-guard", name: .AegisName,
            text: "These items sell as written, though the server finds their Sell too near their Buy, and pays 1 zeny",
            remedy: "Lower Sell to 60% of Buy or less" } ) ),
  ($script_files | in_use[] | shops),

  (skill("discount"; 10) | {modifier: "Discount", group: "discount", buy: (1 - merchant_bonus), round: "down"}),
  (skill("compulsion"; 5) | {modifier: "Compulsion Discount", group: "discount", buy: (0.95 - 0.04 * .), round: "down"}),
  (skill("overcharge"; 10) | {modifier: "Overcharge", sell: (1 + merchant_bonus), round: "down"}),

  # ID,Product,ItemLevel,Skill,SkillLevel,Material,Amount,… A product of 0 removes the recipe.
  ( INDEX($yield_files | records; .[1]) as $yields
    | $produce_files | records | select(.[1] > 0)
    | (.[1] | id) as $product
    | [pairs(5) | select(.[0] > 0) | {item: (.[0] | id), count: .[1]}] as $materials
    | { recipe: "produce_\($product)",
        inputs: ($materials | map(select(.count > 0))),
        tools: ($materials | map(select(.count == 0).item)),
        outputs: [$product],
        intended: all($materials[]; .count == 0) }
      # The skill Change Material has its own yields: ID,Product,Rate,Amount,Rate,…
      + ((select(.[3] == 2494) | $yields["\(.[1])"] | values
         | { chance: (.[2] | per_mille),
             outputs: [pairs(3) | select(min > 0) | {item: $product, count: .[0], chance: (.[1] | per_mille)}] })
         // {}) ),

  ( $package_files | entries[] | (.Item | id) as $package | .Groups[]?
    | {recipe: "open_\($package)", inputs: [$package], outputs: [.Items[]? | good]}
    | select(.outputs != []) ),

  ( $arrow_files | entries | merged(.Source | id; .)[]
    | { recipe: "arrows_from_\(.[0].Source | id)",
        inputs: [.[0].Source | id],
        outputs: ([.[].Make[]? | {item: (.Item | id), count: .Amount}] | merged(.item; .[-1] | select(.count > 0))) }
    | select(.outputs != []) ),

  ( $barter_files | entries[].Items[]?
    | { recipe: "barter_\(.Item | id)",
        inputs: [(.RequiredItems[]? | good), {item: "zeny", count: .Zeny} | select(.count > 0)],
        outputs: [.Item | id] } ),

  ($boxes[] | select(.table | not)),
  ([$boxes[].table | values] | INDEX(.[0].loot)[][]),

  ( select($modes[1] and $chosen == null)
    | {assumption: "mode", text: "The server runs in renewal mode", remedy: "Say `--set mode=re` or `--set mode=pre-re`"} ),
  ( select($script_files | in_use == [])
    | {assumption: "shops", text: "No shop sells anything, as no script with a shop was read", remedy: "Give the npc folder too"} ),
  { assumption: "scripts",
    text: "Crafting needs no kit, and but for Change Material never fails and makes one item. No quest, monster or NPC script gives anything or changes a shop, and a rogue's Compulsion Discount counts only if it is set",
    remedy: "Add what matters in a table, and try `--set compulsion=5`" }
