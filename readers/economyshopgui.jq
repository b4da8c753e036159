# The shops of EconomyShopGUI, free or premium. See docs/minecraft.md.
module {
  name: "EconomyShopGUI",
  files: {
    configs: {glob: "config.{yml,yaml}", has: "^enable-(discounts|sell-multipliers):", optional: true},
    old_sections: {glob: "sections.{yml,yaml}", has: "^ShopSections:", optional: true},
    sections: {glob: "sections/**/*.{yml,yaml}", has: "^(enable|slot|sub-section|economy):", optional: true},
    shops: {
      glob: "*.{yml,yaml}",
      has: "[\\s{,]material:[\\s\\S]*[\\s{,](buy|sell)(:\\s*[\"']?-?[\\d.]|-prices:)|[\\s{,](buy|sell):\\s*-?[\\d.][\\s\\S]*[\\s{,]material:"
    },
    other_shops: {glob: "EconomyShopGUI*/shops/**/*.{yml,yaml}", optional: true}
  }
};

# The fields that make an item special. The plugin buys only the very same item.
def traits: "spawnertype", "potiontypes", "enchantments", "instrument", "stew-effect", "ominous-strength", "spawn-potentials",
  "skullowner", "skull-texture", "armorcolor", "armor-trim", "recipe", "recipes", "colors", "fade-colors",
  "shape", "flicker", "trail", "autosell", "CustomModelData", "NBTData", "components";

# Limits and requirements are known but not read, since they only hold a player back.
def is_known: IN(traits) or test("(?x) ^( material | (buy|sell)(-prices|-commands)? | click-commands | stack-size | economy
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

def id: tostring | ascii_downcase | ltrimstr("minecraft:");
def number: numbers // (strings | tonumber?) // fail(.; "this must be a number, such as 2.5");
def price: if . != null then number | if . < 0 then null end end;
def currency: id | if . == "vault" then "money" else capture("^item:.*material:(?<item>\\w+)").item // . end;

# The plugin's folder, which keeps the servers of a network apart.
def home: .path | sub("(^|/)(shops|sections)/.*|/?[^/]*$"; "");

# Each entry, on a page or not, so that a slip in the layout loses no price.
def entries($keys):
  objects
  | if $keys != [] and any(.["material", "buy", "sell", "buy-prices", "sell-prices"]; . != null) then {$keys, fields: .}
    else to_entries[] | .key as $key | .value | entries($keys + [$key]) end;

# Long data, such as a skin, is cut short and told apart by a checksum.
def short: if length > 60 then "\(.[:40])~\(reduce explode[] as $char (0; (. * 31 + $char) % 1000000007))" end;

# A player can rename an item, and by default the plugin overlooks lore too.
def item($config):
  (.material | id) as $material
  | [(traits, (select($config["allow-lore-items"] == false) | "lore")) as $field
     | [.[$field] | .. | scalars | select(. and . != "") | strings // "\($field):\(.)" | id | rtrimstr(":1")] | sort[]]
  | if . == [] then $material else "\($material)[\(join(" ") | short)]" end;

# Prices in several currencies, such as "EXP::40".
def amounts: [.prices[]? | (capture("^(?<economy>.+)::(?<amount>.+)$")? // fail(.; "this must be like VAULT::2.5"))
  | {item: (.economy | currency), count: (.amount | number)} | select(.count >= 0)];

def trades:
  . as {$shop, $at, $config, $section, $item} | .fields
  | (.material | id) as $plain
  | (.["stack-size"] // 1 | number) as $quantity
  | (.economy // $section.economy // $config["economy-provider"] // "vault" | currency) as $currency
  | (if .["buy-commands"] and .giveItem != true then "command[\($at)]" else $item end) as $bought
  | (if .matchMeta == false or $config["match-item-meta"] == false then $plain else $item end) as $sold
  | {$shop, $quantity, $currency} as $row
  | (if $bought == $sold then $row + {item: $sold, buy: (.buy | price), sell: (.sell | price)}
     else $row + ({item: $bought, buy: (.buy | price)}, {item: $sold, sell: (.sell | price)}) end
     | select(.buy or .sell)),
    (.["buy-prices"] | objects
     | if .["require-all"] then {recipe: "buy_\($bought)", inputs: amounts, outputs: [{item: $bought, count: $quantity}]}
       else amounts[] | $row + {item: $bought, currency: .item, buy: .count} end),
    (.["sell-prices"] | objects
     | if .["give-all"] != false then {recipe: "sell_\($sold)", inputs: [{item: $sold, count: $quantity}], outputs: amounts}
       else amounts[] | $row + {item: $sold, currency: .item, sell: .count} end),
    ($bought, $sold | select(. != $plain or endswith("_spawn_egg")) | {item: .});

def doubts:
  . as {$at, $item} | .fields
  | (to_entries[] | select((.key | is_known | not) or (.key | IN("buy", "sell")) and (.value | type == "string"))
     | {skipped: "a field that is not known, or a price in quotes", name: .key}, doubt("fields"; "\(.key) of \($at)")),
    (select(.["buy-commands"] or .["sell-commands"] or .["click-commands"]) | doubt("commands"; $at)),
    (.material | id | select(. != $item) | doubt("variants"; .));

# Percentages by section, or for all, and then by permission. A player gets the best one.
def ranks($kind; factor):
  objects | to_entries[] | (.key | select(IN("all", "*") | not) // null) as $shop | .value | objects | to_entries[]
  | {modifier: "\(.key) \($kind)", group: $kind, $shop} + (.value | number / 100 | factor);

def seasons($entries):
  objects | to_entries[] | .key as $season | .value | objects | to_entries[] | .key as $shop | .value | objects | to_entries[]
  | .key as $key | (1 + (.value | (strings | ltrimstr("+") | rtrimstr("%")) // . | number) / 100) as $factor
  | {modifier: $season, group: "season", $shop, buy: $factor, sell: $factor}
  | if $key != "all" then . + ($entries[] | select(.at == "\($shop)/\($key | sub(":items:"; "/"))") | {item}) end;

($shops + $other_shops) as $files

# The plugin loads neither its example, nor backups, nor the shops.yml that it has split into a folder.
| def is_loaded:
    home as $home
    | .name != "ExampleShop" and (.path | test("(^|/)backups/") | not)
      and (.name != "shops" or all($files[]; home != $home or (.path | test("(^|/)shops/") | not)));

  [$files[] | select(is_loaded) | . as $file | home as $home
   | (first($configs[] | select(home == $home).data) // null) as $config
   | ([$old_sections[] | select(home == $home and $file.name == "shops").data.ShopSections | objects] | add) as $old
   | ([$sections[] | select(home == $home) | {(.name): (.data | objects)}] | add) as $new
   | .data | entries([])
   | (if .keys | length == 2 and (.[0] | IN("pages", "items") | not) then .keys else [$file.name] + .keys - ["pages", "items"] end) as $keys
   | {fields, $config, shop: $keys[0], at: ($keys | join("/")), section: (($old // $new)[$keys[0]] // {})}
   | .item = (.fields | item($config))] as $all

# /sellall reaches hidden sections and sub-sections, so only `enable` takes a section out.
| ($all | map(select(.section.enable != false))) as $entries
| ($entries | map(.config) | unique) as $used_configs

| ($files[] | select(is_loaded | not) | {skipped: "a file that the plugin does not load", name}),
  ($all[] | select(.section.enable == false) | {skipped: "its section has `enable: false`", name: (.fields.material // .at)}),

  ($entries[]
   | if .fields.material == null then fail(first(.fields.buy, .fields.sell, .fields | values); "this entry has no `material`")
     else trades, doubts end),
  ($entries | map(select(.section["click-commands"] | length > 0).shop) | unique[] | doubt("commands"; .)),

  # Recipes take a special item for the plain one, and a grindstone takes enchantments off.
  ($entries | unique_by(.item)[] | .item as $item | (.fields.material | id | select(. != $item)) as $plain
   | select((.fields | .spawnertype or .potiontypes | not) or .config["match-item-meta"] == false
            or any($entries[].fields; .matchMeta == false and (.material | id) == $plain))
   | {recipe: "as_plain(\($item))", inputs: [$item], outputs: [$plain]},
     (select($plain == "enchanted_book") | {recipe: "grind(\($item))", inputs: [$item], outputs: ["book"]})),

  ($used_configs[]
   | (select(. == null) | doubt("shop-config"; null)),
     (select(.["enable-discounts"]).discounts | ranks("discount"; {buy: ([1 - ., 0] | max)})),
     (select(.["enable-sell-multipliers"])["sell-multipliers"] | ranks("multiplier"; {sell: ([1 + ., 0] | max)})),
     (select(.["enable-seasonal-pricing"])["season-price-modifiers"] | seasons($entries)),
     (select(.["dynamic-pricing"].enabled?) | doubt("dynamic-prices"; null)))
