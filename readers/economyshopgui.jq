# The shops of EconomyShopGUI, free or premium. See docs/minecraft.md.
module {
  name: "EconomyShopGUI",
  files: {
    configs: {glob: "config.{yml,yaml}", has: "^enable-(discounts|sell-multipliers):", optional: true},
    old_sections: {glob: "sections.{yml,yaml}", has: "^ShopSections:", optional: true},
    sections: {glob: "sections/**/*.{yml,yaml}", has: "^(enable|slot|sub-section|economy):", optional: true},
    examples: {glob: "{ExampleSection.yml,Example items.txt}", as: "lines", optional: true},
    old_shops: {glob: "shops.{yml,yaml}", has: "[\\s{,]material:[\\s\\S]*[\\s{,](buy|sell):\\s*[\"']?-?[\\d.]"},
    # Other plugins use some of these words too, so it takes the layout, a material and a price.
    shops: {
      glob: "*.{yml,yaml}",
      has: "(?xs) (^|\\{) (pages|items): .* ( [\\s{,]material: .* ( [\\s{,](buy|sell):\\s*[\"']?-?[\\d.] | -prices: .* \\w::[\\d.] )
                                          | [\\s{,](buy|sell):\\s*-?[\\d.] .* [\\s{,]material: )"
    },
    other_shops: {glob: "EconomyShopGUI*/shops/**/*.{yml,yaml}", optional: true}
  }
};

# ---- Fields

# The fields of most entries.
def basics: ["material", "buy", "sell"];

# The fields that make an item special. The plugin buys only the very same item.
def traits: ["spawnertype", "potiontypes", "enchantments", "instrument", "stew-effect", "ominous-strength", "spawn-potentials",
  "skullowner", "skull-texture", "armorcolor", "armor-trim", "recipe", "recipes", "colors", "fade-colors",
  "shape", "flicker", "trail", "autosell", "CustomModelData", "NBTData", "components"];

# Limits and requirements are known but not read, since they only hold a player back.
def is_known: test("(?x) ^( (buy|sell)-(prices|commands) | click-commands | stack-size | economy
  | matchMeta | duration | giveItem | (display-?)?(name|lore) | slot | section | action | close-menu | item-flags | prior-lore
  | hidden | hide(PricingLore|UtilLore|DefaultLore|-tooltip) | enchantment-glint | potion-glow | dynamic-pricing
  | (min|max)-(buy|sell|stock) | (stock|sell)-limit(-global|-player)? | auto-restock[a-z-]* | refill-stock
  | permission | requirements | level-requirement )$");

def doubt($id; $name): {assumption: $id, $name} + {
  fields: {text: "These fields are not read, and are taken to change nothing", remedy: "Correct or remove them"},
  commands: {text: "These entries run commands, which are taken to give no money and no known item",
             remedy: "Add what they give to a table of recipes"},
  variants: {text: "Special kinds of these items are not made or unpacked, and no shop takes one for another",
             remedy: "Add those that are to a table of recipes"},
  "shop-config": {text: "EconomyShopGUI has no discounts, sell multipliers, seasons or dynamic prices",
                  remedy: "Add its config.yml"},
  "dynamic-prices": {text: "Prices stay as they are written, though dynamic pricing is on",
                     remedy: "Leave a margin of buyPriceScaling and sellPriceScaling between them"}
}[$id];

def id: if isstring | not then tostring end | ascii_downcase | ltrimstr("minecraft:");
def number: if isnumber then . else tonumber? // fail(.; "this must be a number, such as 2.5") end;
def price: if . != null then number | if . < 0 then null end end;
def currency: id | if . == "vault" then "money" else capture("^item:.*material:(?<item>\\w+)").item // . end;

# ---- Entries

# Each entry with the keys that lead to it, on a page or not, so that a slip in the layout loses no price.
def entries($keys):
  if isobject and $keys != [] and (.material // .buy // .sell // .["buy-prices"] // .["sell-prices"]) then {$keys, fields: .}
  else iterables | keys_unsorted[] as $key | .[$key] | entries($keys + [$key]) end;

# The plugin's own shops still use the name from before 1.13.
def material:
  .material // fail(.buy // .sell // .; "this entry has no `material`") | id | if . == "firework" then "firework_rocket" end;

# Long data, such as a skin, is cut short and told apart by a checksum.
def short: if length > 60 then "\(.[:40])~\(reduce explode[] as $char (0; (. * 31 + $char) % 1000000007))" end;

# A name such as diamond_sword[sharpness:5]. A player can rename an item, and by default the plugin overlooks lore too.
def special($plain; $config):
  (traits + if $config["allow-lore-items"] == false then ["lore"] else [] end) as $traits
  | [($traits - ($traits - keys_unsorted))[] as $field
     | [.[$field] | .. | scalars | select(. and . != "") | strings // "\($field):\(.)" | id | rtrimstr(":1")] | sort[]]
  | if . == [] then $plain else "\($plain)[\(join(" ") | short)]" end;

# Prices in several currencies, such as "EXP::40".
def amounts: [.prices[]? | (capture("^(?<economy>.+)::(?<amount>.+)$")? // fail(.; "this must be like VAULT::2.5"))
  | {item: (.economy | currency), count: (.amount | number)} | select(.count >= 0)];

def trades:
  . as {$shop, $at, $plain, $item} | .shop.config as $config | .fields
  | (.["stack-size"] // 1 | number) as $quantity
  | (if .["buy-commands"] and .giveItem != true then "command[\($at)]" else $item end) as $bought
  | (if .matchMeta == false or $config["match-item-meta"] == false then $plain else $item end) as $sold
  | {shop: $shop.name, $quantity, currency: (if .economy then .economy | currency else $shop.currency end), stock: "unlimited"} as $row
  | (if $bought == $sold then $row + {item: $sold, buy: (.buy | price), sell: (.sell | price)}
     else $row + ({item: $bought, buy: (.buy | price)}, {item: $sold, sell: (.sell | price)}) end
     | select(.buy or .sell)),
    (.["buy-prices"] | objects
     | if .["require-all"] then {recipe: "buy_\($bought)", inputs: amounts, outputs: [{item: $bought, count: $quantity}]}
       else amounts[] | $row + {item: $bought, currency: .item, buy: .count} end),
    (.["sell-prices"] | objects
     | if .["give-all"] != false then {recipe: "sell_\($sold)", inputs: [{item: $sold, count: $quantity}], outputs: amounts}
       else amounts[] | $row + {item: $sold, currency: .item, sell: .count} end),
    # The game's files name none of these, and yet they are no slips.
    {item: ($bought, $sold | select(. != $plain or endswith("_spawn_egg")))};

def doubts:
  . as {$at} | .fields
  | ((keys_unsorted - basics | select(. != []) | . - traits | .[] | select(is_known | not)),
     (select(.buy, .sell | isstring) | to_entries[] | select((.key | IN("buy", "sell")) and (.value | isstring)).key)
     | {skipped: "a field that is not known, or a price in quotes", name: .}, doubt("fields"; "\(.) of \($at)")),
    (["buy-prices", "sell-prices"][] as $side | .[$side] | values | select(isobject and (.prices | isarray) | not)
     | fail(.; "this needs `prices`, a list such as [\"VAULT::2.5\"]")),
    (select(.["buy-commands"] or .["sell-commands"] or .["click-commands"]) | doubt("commands"; $at));

# ---- Modifiers

# Percentages by section, or for all, and then by permission. A player gets the best one.
def ranks($kind; factor):
  objects | to_entries[] | (.key | select(IN("all", "*") | not) // null) as $shop | .value | objects | to_entries[]
  | {modifier: "\(.key) \($kind)", group: $kind, $shop} + (.value | number / 100 | factor);

# Percentages by season, then by section, and then for all or for one entry.
def seasons($entries):
  objects | to_entries[] | .key as $season | .value | objects | to_entries[] | .key as $shop | .value | objects | to_entries[]
  | .key as $key | (1 + (.value | (strings | ltrimstr("+") | rtrimstr("%")) // . | number) / 100) as $factor
  | {modifier: $season, group: "season", $shop, buy: $factor, sell: $factor}
  | if $key != "all" then "\($shop)/\($key | sub(":items:"; "/"))" as $at | . + ($entries[] | select(.at == $at) | {item}) end;

# ---- Files

# A file with its `home`: the plugin's folder, which keeps the servers of a network apart.
def located:
  . + ((select(.name | IN("config", "shops", "sections", "ExampleShop") | not).path | capture("^(?<home>(.*/)?)(?<folder>shops|sections)/"))
       // (.path | capture("^(?<home>(.*/)?)")));

($old_shops + $shops + $other_shops | map(located)) as $files
| ($configs | map(located) | INDEX(.home)) as $config_at
| ($sections | map(located) | INDEX(.home + .name)) as $section_at
| ($old_sections | map(located) | INDEX(.home)) as $old_sections_at

# Beside the folder `shops`, the plugin loads neither its example, nor the shops.yml that it has split up. Nor does it load backups.
| def is_loaded:
    . as $file
    | any($files[]; .home as $home
          | ($file.path | startswith($home + "backups/")) or .folder and $file.home == $home and ($file.name | IN("shops", "ExampleShop")))
    | not;

  # Each shop of a file, with its settings. The older shops.yml has a key for each.
  def shops:
    . as {$home, $name} | $config_at[$home].data as $config
    | if $name == "shops" and (.data | isobject and .pages == null) then
        .data | to_entries[] | {name: .key, data: .value, section: $old_sections_at[$home].data.ShopSections[.key]}
      else {$name, data, section: $section_at[$home + $name].data} end
    | .config = $config
    | .currency = (.section.economy // $config["economy-provider"] // "vault" | currency);

  [$files[] | select(is_loaded) | shops] as $all

# /sellall reaches hidden sections and sub-sections, so only `enable` takes a section out.
| ($all | map(select(.section.enable != false))) as $open
| [$open[] | del(.data) as $shop | .data | entries([]) | (.fields | material) as $plain
   | {$shop, fields, $plain, at: ([$shop.name] + .keys - ["pages", "items"] | join("/")),
      item: (.fields | if keys_unsorted - basics == [] then $plain else special($plain; $shop.config) end)}] as $entries
| [$entries[] | select(.fields.matchMeta == false).plain] as $loosely_matched

# ---- Rows

| ($examples[], ($files[] | select(is_loaded | not)) | {skipped: "a file that the plugin does not load", name}),
  ($all[] | select(.section.enable == false) | {skipped: "a shop whose section has `enable: false`", name}),

  ($entries[] | trades, doubts),
  ($open[] | select(.section["click-commands"] | length > 0) | doubt("commands"; .name)),

  # Recipes take a special item for the plain one, and a grindstone takes enchantments off.
  ($entries | map(select(.item != .plain))
   | (unique_by(.plain)[] | doubt("variants"; .plain)),
     (unique_by(.item)[]
      | select((.fields | .spawnertype or .potiontypes | not) or .shop.config["match-item-meta"] == false or (.plain | IN($loosely_matched[])))
      | {recipe: "as_plain(\(.item))", inputs: [.item], outputs: [.plain]},
        (select(.plain == "enchanted_book") | {recipe: "grind(\(.item))", inputs: [.item], outputs: ["book"]}))),

  ($open | map(.config) | unique[]
   | (select(. == null) | doubt("shop-config"; null)),
     (select(.["enable-discounts"]).discounts | ranks("discount"; {buy: ([1 - ., 0] | max)})),
     (select(.["enable-sell-multipliers"])["sell-multipliers"] | ranks("multiplier"; {sell: ([1 + ., 0] | max)})),
     (select(.["enable-seasonal-pricing"])["season-price-modifiers"] | seasons($entries)),
     (select(.["dynamic-pricing"].enabled?) | doubt("dynamic-prices"; null)))
