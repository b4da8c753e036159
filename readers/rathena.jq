# rAthena, the Ragnarok Online server: NPC shops, crafting, boxes and the merchant skills.
module {
  name: "rAthena",
  files: {
    item_files: {glob: "*.{yml,yaml}", has: "^[^#\\n]*\\bType:\\s*[\"']?ITEM_DB\\b"},
    group_files: {glob: "*.{yml,yaml}", has: "^[^#\\n]*\\bType:\\s*[\"']?ITEM_GROUP_DB\\b", optional: true},
    arrow_files: {glob: "*.{yml,yaml}", has: "^[^#\\n]*\\bType:\\s*[\"']?CREATE_ARROW_DB\\b", optional: true},
    barter_files: {glob: "*.{yml,yaml}", has: "^[^#\\n]*\\bType:\\s*[\"']?BARTER_DB\\b", optional: true},
    produce_files: {glob: "produce_db.txt", optional: true},
    script_files: {glob: "*.txt", has: "^(-|[^\\t\\n]+,\\s*\\d+)\\t(cash|item|point|market)?shop\\t"},
    script_lists: {glob: "{scripts_*.conf,map_athena.conf,map_conf.txt}", optional: true}
  }
};

def index(key): map({(key | tostring): .}) | add // {};
def merged(key; merge): group_by(key) | map(merge);
def unread($id; $why; $text):
  {skipped: $why, name: .},
  {assumption: $id, name: ., text: $text, remedy: "Add what matters in a table, then accept this"};

# A server runs in one mode, and db/import overrides the rest.
def in_folder($name): .path | test("(^|/)\($name)/");
[("re", "pre-re") | select(. as $mode | any($item_files[]; in_folder($mode)))] as $modes
| setting("mode"; null) as $chosen
| ($chosen // $modes[0]) as $mode
| def in_use:
    map(select(in_folder({re: "pre-re", "pre-re": "re"}[$mode // ""] // "doc") or in_folder("(doc|import-tmpl)") | not))
    | sort_by(in_folder("import"));
  def entries: [in_use[].data.Body[]?];

  if $item_files == [] then fail($script_files[0].data[0]; "rAthena's shops need its item_db: give the db folder too")
  elif $chosen | . != null and . != "re" and . != "pre-re" then error("mode must be re or pre-re")
  else . end

# The last entry with a price sets both: the other one is its half, or its double.
| ($item_files | entries | merged(.Id;
    (map(select(.Buy or .Sell))[-1] // {Buy: 0}) as $priced
    | reduce .[] as $entry ({}; . * $entry)
    | .AegisName //= (.Id | tostring)
    | .Buy = ($priced.Buy // $priced.Sell * 2)
    | .Sell = ($priced.Sell // ($priced.Buy / 2 | floor)))) as $items
| (($items | index(.AegisName | tostring | ascii_downcase)) + ($items | index(.Id))) as $by_name
| def item: $by_name[tostring | ascii_downcase];
  def id: item.AegisName // .;

# ---- Shops

  def script_name: sub("^(.*/)?npc/"; "");
  [$script_lists | in_use[].data[] | capture("^\\s*(?<off>//\\s*|del)?npc:\\s*(?<path>\\S+)")] as $mentions
| ($mentions | merged(.path | script_name; .) | index(.[0].path | script_name)) as $listed
| any($script_lists | in_use[]; .name == "scripts_main") as $has_list

| def uncommented:
    foreach (.[] | select(contains("shop") or contains("/*") or contains("*/"))) as $line ({};
      (.open or ($line | test("^\\s*/\\*"))) as $inside
      | {$inside, open: ($inside and ($line | contains("*/") | not))};
      select((.inside or ($line | test("^\\s*//"))) | not) | $line);

  def offers:
    capture("^[^\\t]+\\t(?<kind>\\w*)shop\\t(?<name>[^\\t]+)\\t[^,]*(?<rest>.*?)(//.*|/\\*.*)?$")
    | .name as $shop | .kind as $kind
    | (.rest | split(",")[1:] | map(split(":") | map(trim)) | map(select(.[0]))) as $fields
    | $fields[0] as [$first, $flag]
    | ($first | tostring | ascii_downcase) as $word
    | ( if $kind == "item" then {currency: ($first | id), discount: ($flag == "1"), from: 1}
        elif $kind == "point" then {currency: $first, discount: ($flag == "1"), from: 1}
        else { currency: (if $kind == "cash" then "#CASHPOINTS" else "zeny" end),
               discount: ($kind != "market" and $word != "no"),
               from: (if $word == "yes" or $word == "no" then 1 else 0 end) }
        end ) as {$currency, $discount, $from}
    | $fields[$from:][] | select(. != [""])
    | (.[0] | item) as $item | (.[1] | tonumber? // null) as $price
    | if $item and $price then
        (if $price >= 0 then $price elif $currency == "zeny" then $item.Buy else 0 end) as $buy
        # No discount takes a price below 1. Where the item sells for more, that changes no verdict.
        | { item: $item.AegisName, $shop, $currency, $buy,
            fixed: (($discount | not) or ($buy <= 1 and $item.Sell <= 1)) }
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
    | index("IG_" + .name)) as $groups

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
        | if .whole then .list[] | {item: (.Item | id), count: (.Amount // 1)} else draw($group; null) end
      elif $command == "getrandgroupitem" then draw_from($a; $c; $b)
      elif $a == "groupranditem" then if $d then draw_from($b; $c; $d) else draw_from($b; 1; $c) end
      elif $command == "getitem" and $c == null or $command == "getitembound" then
        {item: ($a | item.AegisName // error), count: ($b | tonumber)}
      elif $command == "rentitem" then {item: ($a | item.AegisName // error)}
      elif $command == "Zeny" and $a == "+" and $d == null then {item: "zeny", count: ($c | tonumber)}
      else error end;

  def gift: "\\b(get(rand)?(group)?item(bound)?\\d?|rentitem\\d?|Zeny|callfunc)\\b";
  def box:
    select(.Script and (.Type // "" | test("^(healing|usable|delayconsume|cash)$"; "i")))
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
    | { item: .AegisName, label: .Name, currency: "zeny",
        sell: (if .Sell > 0 and (.Trade.NoSell | not) then .Sell else null end) },
      ( select(.Buy * 75 < .Sell * 124)
        | { assumption: "sell-guard", name: .AegisName,
            text: "These items sell as written, though the server finds their Sell too near their Buy, and pays 1 zeny",
            remedy: "Lower Sell to 60% of Buy or less" } ) ),
  ($script_files | in_use[] | shops),

  (skill("discount"; 10) | {modifier: "Discount", group: "discount", buy: (1 - merchant_bonus), round: "down"}),
  (skill("compulsion"; 5) | {modifier: "Compulsion Discount", group: "discount", buy: (0.95 - 0.04 * .), round: "down"}),
  (skill("overcharge"; 10) | {modifier: "Overcharge", sell: (1 + merchant_bonus), round: "down"}),

  # ID,Product,ItemLevel,Skill,SkillLevel,Material,Amount,… A product of 0 removes the recipe.
  ( [$produce_files | in_use[].data[] | split("//")[0] | values | select(test("\\S"))
     | . as $line | try (split(",") | map(trim | select(. != "") | tonumber))
                    catch fail($line; "a recipe of produce_db holds only numbers and commas")]
    | merged(.[0]; .[-1])[] | select(.[1] > 0)
    | [range(5; length - 1; 2) as $at | select(.[$at] > 0) | {item: (.[$at] | id), count: .[$at + 1]}] as $materials
    | { recipe: "produce_\(.[1] | id)",
        inputs: ($materials | map(select(.count > 0))),
        tools: ($materials | map(select(.count == 0).item)),
        outputs: [.[1] | id],
        intended: all($materials[]; .count == 0) } ),

  ( $arrow_files | entries | merged(.Source | id; .)[]
    | { recipe: "arrows_from_\(.[0].Source | id)",
        inputs: [.[0].Source | id],
        outputs: ([.[].Make[]? | {item: (.Item | id), count: .Amount}] | merged(.item; .[-1] | select(.count > 0))) }
    | select(.outputs != []) ),

  ( $barter_files | entries[].Items[]?
    | { recipe: "barter_\(.Item | id)",
        inputs: [(.RequiredItems[]? | {item: (.Item | id), count: (.Amount // 1)}), {item: "zeny", count: .Zeny}
                 | select(.count > 0)],
        outputs: [.Item | id] } ),

  ($boxes[] | select(.table | not)),
  ([$boxes[].table | values] | index(.[0].loot)[][]),

  ( select($modes[1] and $chosen == null)
    | {assumption: "mode", text: "The server runs in renewal mode", remedy: "Say `--set mode=re` or `--set mode=pre-re`"} ),
  ( select($script_files | in_use == [])
    | {assumption: "shops", text: "No shop sells anything, as no script with a shop was read", remedy: "Give the npc folder too"} ),
  { assumption: "scripts",
    text: "Crafting never fails, needs no kit, and makes one item. No quest, monster or NPC script gives anything or changes a shop, and a rogue's Compulsion Discount counts only if it is set",
    remedy: "Add what matters in a table, try `--set compulsion=5`, then accept this" }
