# The shops of ShopGUI+. See docs/minecraft.md.
module {
  name: "ShopGUI+",
  files: {
    configs: {glob: "config.{yml,yaml}", has: "^shopMenuItems:", optional: true},
    modifiers: {glob: "*.{yml,yaml}", has: "^priceModifiers:", optional: true},
    messages: {glob: "lang.yml", has: "^MSG:", as: "lines", optional: true},
    shops: {
      glob: "*.{yml,yaml}",
      has: "[\\s{,]items:[\\s\\S]*([\\s{,]item:[\\s\\S]*[\\s{,](buy|sell)Price:|[\\s{,](buy|sell)Price:[\\s\\S]*[\\s{,]item:)"
    },
    other_shops: {glob: "ShopGUIPlus/shops/**/*.{yml,yaml}", optional: true}
  }
};

# ---- Fields

# The fields of `item` that make it special.
def traits: ["mob", "mobType", "potion", "enchantments", "name", "lore", "unbreakable", "model", "nbt", "color", "patterns",
  "skullOwner", "skin", "armorTrim", "musicInstrument", "fireworkPower", "fireworkEffects", "fireworkColor", "fireworkFadeColor"];

def other_item_fields: ["material", "quantity", "amount", "damage", "flags", "glow"];

def is_entry_field: test("(?x) ^( type | item | (buy|sell)Price | slots? | pages? | placeholder | special | link | closeGuiOnClick
  | compare(Meta|Model|Damage|Nbt|RepairCost) | stripItemMeta | unstack | stacked | maxStackSize | enable(Buy|Sell)\\w*GUI\\w*
  | commands(On(Click|Buy|Sell)(Console)?|Limit)? | runAsBuyer | runSingleCommand | requireInventorySpace | requiredPermissions
  | permissions? | force | enchantment(Level|StackSizeLimit)? | message(Buy|Sell|SellAll|CannotAfford) )$");

def doubt($id; $name): {assumption: $id, $name} + {
  fields: {text: "These fields are not read, and are taken to change nothing", remedy: "Correct or remove them"},
  commands: {text: "These entries run commands, which are taken to give no money and no known item",
             remedy: "Add what they give to a table of recipes"},
  variants: {text: "Special kinds of these items are not made or unpacked, and no shop takes one for another",
             remedy: "Add those that are to a table of recipes"},
  "custom-items": {text: "These entries have no `material`, and are taken for items of another plugin, which no recipe makes or uses",
                   remedy: "Correct them, or add those recipes to a table"},
  rounding: {text: "ShopGUI+ does not round prices", remedy: "Add its config.yml"},
  "price-modifiers": {text: "No player has a price modifier of ShopGUI+ that is not among the files",
                      remedy: "Add pricemodifiers.yml, with those that were given by command"}
}[$id];

def id: if isstring | not then tostring end | ascii_downcase | ltrimstr("minecraft:");
def number: if isnumber then . else tonumber? // fail(.; "this must be a number, such as 2.5") end;
def price: if . != null then number | if . < 0 then null end end;

# ---- Entries

# Each entry with the keys that lead to it, under `items` or not, so that a slip in the layout loses no price.
def entries($keys):
  if isobject and (($keys | length > 2 and .[1] == "items") or .buyPrice != null or .sellPrice != null) then {$keys, fields: .}
  else iterables | keys_unsorted[] as $key | .[$key] | entries($keys + [$key]) end;

# A type that is not known is most likely a slip for `item`.
def entry_type: .type // "item" | id | if IN("item", "command", "permission", "enchantment", "special", "dummy", "shop_link") | not then "item" end;

# The plugin buys nothing but items.
def prices: {buy: (.buyPrice | price), sell: (if entry_type == "item" then .sellPrice | price else null end)};

# Long data, such as a skin, is cut short and told apart by a checksum.
def short: if length > 60 then "\(.[:40])~\(reduce explode[] as $char (0; (. * 31 + $char) % 1000000007))" end;

# A name such as diamond_sword[sharpness:5], from those fields of an item that it has.
def special($plain; $fields):
  [($fields - ($fields - keys_unsorted))[] as $field
   | [.[$field] | .. | scalars | select(. and . != "") | strings // "\($field):\(.)" | id | rtrimstr(":1")] | sort[]]
  | if . == [] then $plain else "\($plain)[\(join(" ") | short)]" end;

# An item of another plugin has no material, but a field with that plugin's name.
def unknown_item_fields: keys_unsorted - other_item_fields - traits;
def provider: select(.material == null) | unknown_item_fields[0] | values;

# Before 1.13, `damage` told the kinds of a material apart, except on what wears out.
def material:
  if .material == null then (provider // fail(.; "this item has no `material`")) as $plugin | special($plugin | id; [$plugin])
  elif (.damage // 0) == 0 or (.material | id | test("(sword|axe|shovel|spade|hoe|helmet|chestplate|leggings|boots|bow)$")) then
    .material | id
  else "\(.material | id):\(.damage)" end;

# The game's name for a potion, such as strong_swiftness.
def potion:
  (if .extended then "long_" elif (.level // 1) > 1 then "strong_" else "" end)
  + (.type | id | {speed: "swiftness", jump: "leaping", regen: "regeneration", instant_heal: "healing", instant_damage: "harming"}[.] // .);

# What the player gets, and what the shop takes. Without `compareMeta`, it takes any item of the same kind.
def wares($at; $defaults):
  entry_type as $type
  | if $type != "item" then "\($type)[\($at)]" | {plain: ., kind: ., bought: ., sold: .}
    else
      ($defaults + .) as $rules
      | (.item | objects) // fail(.buyPrice // .sellPrice; "this price has no `item`")
      | material as $plain
      | if .potion | type == "object" then .potion |= potion end
      | special($plain; traits) as $exact
      | special($plain; ["mob", "mobType", "potion", (select($plain == "enchanted_book") | "enchantments"),
                         (select($rules.compareModel != false) | "model"), (select($rules.compareNbt) | "nbt")]) as $kind
      | {$plain, $kind, bought: (if $rules.stripItemMeta then $kind else $exact end), sold: (if $rules.compareMeta then $exact else $kind end)}
    end;

# The plugin trades any part of a stack. Where it rounds the total, the player picks the amount that rounds best.
def best_lot($side; $rounding):
  . as $row
  | [range(1; 65) as $quantity
     | $row + {$quantity, ($side): ($row[$side] * $quantity / $row.quantity
                                    | if $rounding == "up" then ceil elif $rounding == "down" then floor else round end)}]
  | min_by([.[$side] / .quantity * (if $side == "buy" then 1 else -1 end), .quantity != $row.quantity]);

def trades:
  . as {$shop, $currency, $rounding, $bought, $sold, $buy, $sell}
  | {$shop, $currency, quantity: (.fields.item | .quantity // .amount // 1 | number), stock: "unlimited"} as $row
  | if $bought == $sold and $rounding == "none" then $row + {item: $sold, $buy, $sell}
    else (select($buy) | $row + {item: $bought, $buy}), (select($sell) | $row + {item: $sold, $sell}) end
  | if $rounding != "none" then best_lot(if .buy then "buy" else "sell" end; $rounding) end;

def doubts:
  . as {$at, $buy} | .fields
  | (keys_unsorted - ["type", "item", "buyPrice", "sellPrice", "slot"]) as $others
  | (($others[] | select(is_entry_field | not)),
     (select(.buyPrice, .sellPrice | isstring) | to_entries[] | select((.key | endswith("Price")) and (.value | isstring)).key),
     (select(.type and (.type | id) != entry_type) | keys_unsorted[] | select(. == "type")),
     (.item | objects | unknown_item_fields - [provider] | .[])
     | {skipped: "a field that is not known, or a price in quotes", name: .}, doubt("fields"; "\(.) of \($at)")),
    (select(entry_type != "item" and (.sellPrice | price) > ($buy // 0))
     | {skipped: "a selling price, though only an item can be sold", name: .sellPrice}, doubt("fields"; "sellPrice of \($at)")),
    (select(.commands and $buy or any($others[]; test("^commandsOn(Buy|Sell|ClickConsole)"))) | doubt("commands"; $at));

# ---- Files

# The plugin's folder, which keeps the servers of a network apart.
def home: (select(.name | IN("config", "shops") | not).path | scan("^(.*/|)shops/")[0]) // (.path | sub("[^/]*$"; ""));

($shops + $other_shops | map(.home = home)) as $files
| ($configs | INDEX(home)) as $config_at
| [$files[] | . as $file | $config_at[.home].data as $config
   | (.data | objects | if .shops and .shops.items? == null then .shops end) as $by_id
   | $by_id | entries([]) | (.keys[0] // $file.name) as $shop | ([$shop] + .keys[1:] - ["items"] | join("/")) as $at
   | {$shop, $at, $config, fields,
      # A shops.yml is left over once its shops have files of their own.
      is_stale: ($file.name == "shops" and any($files[]; .name == $shop and .path != $file.path and .home == $file.home)),
      rounding: ($config.roundPrices // "none" | id),
      currency: (($by_id[$shop] | objects.economy) // $config.economyTypes[0]? // $config.economyType // "vault"
                 | id | if . == "vault" then "money" end)}] as $all
| ($all | map(select(.is_stale | not) | . + (.fields | prices))) as $entries
| [$entries[] | select(.buy or .sell) | . as {$at, $config} | . + (.fields | wares($at; $config.defaultItemSettings))] as $traded

# ---- Rows

| ($all[] | select(.is_stale) | {skipped: "its shop has a file of its own", name: (.fields.item.material? // .at)}),
  ($traded[] | trades),
  ($entries[] | doubts),
  ($traded[] | select(.fields | entry_type == "item" and .item.material == null) | doubt("custom-items"; .at)),

  # The game's files name none of these, and yet they are no slips.
  {item: ([$traded[] | .bought, .sold | select(endswith("]") or endswith("_spawn_egg"))] | unique[])},
  ($traded[] | select(.bought != .plain or .sold != .plain or .fields.enchantment) | doubt("variants"; .plain | sub("\\[.*"; ""))),

  # Recipes take a special item for the plain one, and a grindstone takes enchantments off.
  ([$traded[] | [.bought, .kind], (select(.fields.item | .mob or .potion | not) | [.kind, .plain]),
                (select(.plain == "enchanted_book") | [.kind, "book"]) | select(.[0] != .[1])]
   | unique[] | {recipe: "as_plain(\(.[0]))", inputs: .[:1], outputs: .[1:]}),

  # A player gets the best modifier that applies.
  ($modifiers[].data.priceModifiers | objects | to_entries[] | .key as $name | .value
   | (.type // "both" | id) as $side | (.scope // "global" | id) as $scope | (.value | number) as $factor
   | {modifier: $name, group: "price modifier", buy: (if $side != "sell" then $factor else null end), sell: (if $side != "buy" then $factor else null end)}
     + ([(.shop | id) as $shop | "\($shop)/\(.shopItem | id)" as $at
         | if $scope == "shop" then $traded[] | select((.shop | id) == $shop) | {shop}
           elif $scope == "item" then $traded[] | select((.at | id) == $at) | {shop, item: (.bought, .sold)}
           else {} end] | unique[])),

  (select(any($entries[]; .config == null)) | doubt("rounding"; null)),
  (select($modifiers == [] or any($entries[]; (.config.priceModifiersType | id) != "permission")) | doubt("price-modifiers"; null))
