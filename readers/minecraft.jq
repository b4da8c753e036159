# Recipes and item tags of Minecraft: Java Edition 1.13 and later. See docs/minecraft.md.
module {
  name: "Minecraft data pack",
  catalogue: true,
  files: {
    recipes: {
      glob: "*.json",
      has: "\\A(\\s|//.*)*\\{[\\s\\S]*\"type\"\\s*:\\s*\"(minecraft:)?(crafting_(shaped|shapeless|transmute|special_\\w+)|smelting|blasting|smoking|campfire_cooking|stonecutting|smithing(_transform)?)\""
    },
    other_recipes: {glob: "data/*/{recipe,recipes}/**/*.json", has: "\\A(\\s|//.*)*\\{", optional: true},
    tag_files: {glob: "tags/{item,items}/**/*.json", has: "\"(values|remove)\"", optional: true}
  }
};

# ---- What the game keeps in its code, and not in a pack

# "a {b,c}_d" gives a, b_d and c_d.
def words:
  def expand:
    (capture("^(?<before>[^{]*)[{](?<choices>[^}]*)[}](?<after>.*)") // null) as $word
    | if $word then $word.before + ($word.choices | split(","))[] + $word.after | expand end;
  scan("\\S+") | expand;

def colors:
  "white orange magenta light_blue yellow lime pink gray light_gray cyan purple blue brown green red black" | words;

def potions:
  "{,long_,strong_}{leaping,poison,regeneration,slowness,strength,swiftness,turtle_master} {,strong_}{harming,healing}
   {,long_}{fire_resistance,invisibility,night_vision,slow_falling,water_breathing,weakness}
   infested luck oozing weaving wind_charged" | words;

def burn_ticks: {
  "20000": "lava_bucket", "16000": "coal_block", "4001": "dried_kelp_block", "2400": "blaze_rod",
  "1600": "coal charcoal", "1200": "#boats", "800": "#hanging_signs",
  "300": "#{logs,bamboo_blocks,planks,fence_gates,banners} #wooden_{stairs,trapdoors,pressure_plates,shelves,fences}
          bamboo_mosaic{,_stairs} {,chiseled_}bookshelf {,trapped_}chest {crafting,cartography,fletching,smithing}_table
          note_block lectern jukebox daylight_detector {,cross}bow fishing_rod ladder loom barrel composter mangrove_roots",
  "200": "#signs #wooden_doors wooden_{shovel,sword,spear,hoe,axe,pickaxe}",
  "150": "#wooden_slabs bamboo_mosaic_slab",
  "100": "#wool #wooden_buttons #saplings stick bowl dead_bush {short,tall}_dry_grass leaf_litter",
  "67": "#wool_carpets #carpets", "50": "bamboo scaffolding"
};

# What an ingredient leaves in the crafting grid, if anything.
def container:
  if . == "honey_bottle" or . == "dragon_breath" then "glass_bottle"
  elif endswith("_bucket") and test("^(milk|water|lava)_|:") then "bucket"
  else empty end;

# Items that some version has in no recipe or tag, so that only a name which the game lacks is unmatched.
def uncrafted:
  "\(colors)_concrete",
  ("{,dead_}{tube,brain,bubble,fire,horn}_coral{,_block,_fan} {crimson,warped}_{nylium,roots} {weeping,twisting}_vines
    infested_{stone,cobblestone,deepslate} infested_{,mossy_,cracked_,chiseled_}stone_bricks {brown,red}_mushroom_block
    {small,medium,large}_amethyst_bud amethyst_cluster budding_amethyst {big,small}_dripleaf {short,tall}_grass {,large_}fern
    sculk{,_vein,_catalyst,_shrieker} {ochre,verdant,pearlescent}_froglight {dragon,turtle,sniffer}_egg {,trial_}spawner
    {water,powder_snow,pufferfish,salmon,cod,axolotl,tadpole}_bucket {,splash_,lingering_}potion {experience,ominous}_bottle
    music_disc_{creator,creator_music_box,otherside,relic,pigstep,precipice} {globe,piglin,flow,guster}_banner_pattern
    {,ominous_}trial_key bedrock bee_nest calcite chorus_plant cobweb diamond_horse_armor dirt_path dragon_breath
    end_portal_frame farmland frogspawn glow_lichen goat_horn hanging_roots lily_pad mushroom_stem name_tag nether_sprouts
    phantom_membrane poisonous_potato rabbit_foot reinforced_deepslate saddle shroomlight suspicious_gravel totem_of_undying
    {beetroot,wheat}_seeds {dragon,player,zombie}_head chorus_flower crimson_fungus grass_block mycelium podzol rotten_flesh
    seagrass skeleton_skull spore_blossom sweet_berries tuff warped_wart_block" | words);

# ---- Files

def id: ltrimstr("minecraft:") | if startswith("#minecraft:") then "#" + .[11:] end;

# A file, with the pack that it is in and the id that its path gives it. Pack and recipe may have any name, even `recipes`.
def located:
  (.path | first(scan("^(.*/|)data/([^/]+)/(recipes?|tags/items?)/(.+)\\.[^.]+$"),
                 scan("^(.*/|)([^/]+)/(recipes?|tags/items?)/(.+)\\.[^.]+$"),
                 scan("^()()(recipes?|tags/items?)/(.+)\\.[^.]+$"), ["", ""])) as [$pack, $space, $folder, $name]
  | (if $space == "" then "minecraft" else $space end) as $space
  | {data, $space, $pack, $folder, id: (if $space == "minecraft" then "" else $space + ":" end + ($name // .name))};

def index_by(key; value): group_by(key) | map({key: (.[0] | key), value: value}) | from_entries;

# Guide books name recipe types too, but only inside their pages.
[($recipes[] | located | select(.folder or .data.type)), ($other_recipes[] | located)] as $files

# The files do not tell the order of the packs. A namespace's own pack, which has most of its recipes, comes first.
# Any of the others may come last, so all of those count. Every version of the game has over 500 recipes.
| ($files | index_by(.space; index_by(.pack; [length, 500] | min))) as $sizes
| def is_original: ($sizes[.space] // {}) as $packs | $packs[.pack] == ([$packs[], 1] | max);
  def overridden(overrides):
    group_by([.id, .folder])[]
    | if length > 1 and any(.[]; overrides and (is_original | not)) then .[] | select(is_original | not) else .[] end;

# ---- Tags

  def entries: .[]? | (.id? // .) | strings | id;

  ([$tag_files | map(located) | overridden(.data.replace == true)]
   | index_by("#" + .id; {values: [.[].data.values | entries], remove: [.[].data.remove | entries]})) as $tags
| def items($within):
    if startswith("#") | not then .
    elif IN($within[]) then empty
    else ($within + [.]) as $within | $tags[.] | ([.values[]? | items($within)] | unique) - [.remove[]? | items($within)] | .[]
    end;

  # The shared tags of mods come with the loader. Without it, their names tell the game's own member.
  def is_shared: test("^#(c|forge):");
  def by_convention:
    capture("^#(c|forge):(?<kind>\\w+)/(?<name>\\w+)$")
    | if .kind | IN("ingots", "nuggets", "ores", "dyes", "rods", "seeds") then "\(.name)_\(.kind[:-1])"
      elif .kind == "storage_blocks" then "\(.name)_block"
      elif .kind == "raw_materials" then "raw_\(.name)"
      elif .kind == "gems" or .kind == "crops" or [.kind, .name] == ["dusts", "redstone"] then .name
      else empty end
    | if . == "wooden_rod" then "stick" end;

  any("#c:ingots/iron", "#c:iron_ingots", "#forge:ingots/iron" | items([]); . == "iron_ingot") as $has_loader
| def members: [items([]), (select($has_loader | not) | by_convention)] | unique;

# ---- Recipes

  # The items and tags that an ingredient allows. A loader's narrower ingredient allows all that it is made from.
  def choices:
    if type == "string" then id
    elif type == "array" then .[] | choices
    elif .tag then "#" + (.tag | ltrimstr("#")) | id
    else .item // .items // .base // .children // .ingredients // error | choices end;

  def slots: group_by(.) | map({choices: ([.[0] | choices] | if length > 1 then unique elif . == [] then error end), count: length});
  def times($count): range($count) as $_ | .;

  # An item with components is an item of its own, named as the shops' readers name it where it is a potion.
  def product:
    if type == "string" then {item: id, count: 1}
    else {item: (.id // .item | id), count: (.count // 1 | tonumber), traits: (.components // .nbt | select(. != {}) // null)} end
    | if .count | . < 1 or . != floor then error end
    | .traits |= if . then (.["minecraft:potion_contents"]? | .potion? // strings | id) // "custom" end;

  def crafted(ingredients; result): {slots: ([ingredients] | slots), product: (result | product), grid: true};
  def worked(ingredients; result): crafted(ingredients; result) | .grid = false;
  def cooked($ticks): worked(.ingredient; .result) + {fuel: ((.cookingtime // $ticks) * 200 / $ticks)};

  # Each way to use a recipe. Up to 1.21.11 the special ones have no fields, so the game's are the defaults.
  def ways:
    (.type | id | ltrimstr("crafting_") | ltrimstr("special_")) as $type
    | if $type == "shaped" then crafted(.key[(.pattern | add | split("") - [" "])[]]; .result)
      elif $type == "shapeless" then crafted(.ingredients[]; .result)
      elif $type == "smelting" then cooked(200)
      elif $type == "blasting" or $type == "smoking" then cooked(100)
      elif $type == "campfire_cooking" then worked(.ingredient; .result)
      elif $type == "stonecutting" then worked(.ingredient; if .count then {id: .result, count} else .result end)
      elif $type == "smithing" or $type == "smithing_transform" then
        worked(.template, .base, .addition | select(length > 0); .result)
      elif $type == "transmute" then
        (.material_count // 1 | [numbers // (.min // 1, .max // 8)] | unique[]) as $count
        | (if .add_material_count_to_result then $count else 0 end) as $more
        | crafted(.input, (.material | times($count)); .result) | if $more > 0 then .product.count += $more end
      elif $type == "decorated_pot" then
        crafted(.["back", "left", "right", "front"] | . // "#decorated_pot_ingredients"; .result // "decorated_pot")
      elif $type == "firework_rocket" then
        crafted(.shell // "paper", .fuel // "gunpowder"; .result // {id: "firework_rocket", count: 3})
      elif $type == "firework_star" then crafted(.fuel // "gunpowder", .dye // ["\(colors)_dye"]; .result // "firework_star")
      elif $type == "bookcloning" then crafted(.material // "writable_book"; .result // "written_book")
      elif $type == "mapcloning" then crafted("map"; "filled_map")
      elif $type == "suspiciousstew" then crafted("bowl", "red_mushroom", "brown_mushroom", "#small_flowers"; "suspicious_stew")
      elif $type == "shulkerboxcoloring" then
        colors as $color | crafted(["shulker_box", "\(colors)_shulker_box"], "\($color)_dye"; "\($color)_shulker_box")
      elif $type == "tippedarrow" or $type == "imbue" then
        (.source // "lingering_potion" | [choices]) as $source
        | (null, (select($source == ["lingering_potion"]) | potions)) as $potion
        | crafted(if $potion then "lingering_potion[\($potion)]" else $source end, (.material // "arrow" | times(8));
                  .result // {id: "tipped_arrow", count: 8})
        | if $potion then .product.traits = $potion end
      elif $type | test("^(smithing_trim|(armor)?dye|banner\\w+|shielddecoration|firework_star_fade|mapextending|repairitem)$") then
        {skipped: "only decorates or repairs an item"}
      else {skipped: "a type of recipe that is not known", unknown: .type} end;

  # Other conditions depend on the server's mods and settings, so they are taken to hold.
  def is_off:
    (.conditions // .["neoforge:conditions"]) | . and any(.[]?; .type? | IN("forge:false", "neoforge:false", "neoforge:never"));

  [[$files | overridden(true)] | unique_by([.id, .data])[] | .id as $id | .data
   | try (
       if .type == "forge:conditional" then .recipes[] | select(is_off | not) | .recipe end
       | if . == {} or is_off then {skipped: "switched off"} else ways end)
     catch {skipped: "a recipe that could not be read", unknown: $id}
   | if .product.item == "air" then {skipped: "switched off"} end
   | .id = $id] as $ways
| ([$ways[].slots[]?.choices[] | select(startswith("#"))] | index_by(.; .[0] | members)) as $sets
| def usable: .choices | map(select($sets[.] != []));

# ---- Rows

  ($ways[]
   | if .skipped then {skipped, name: .id}
     elif any(.slots[]; usable == []) then {skipped: "takes a tag that has no item", name: .id}
     else
       .grid as $grid
       | def returned: [select($grid) | container];
         (.product | if .traits then "\(.item)[\(.traits)]" else .item end) as $made
       | {recipe: .id,
          inputs: [(.slots[] | {count} + (usable | if length == 1 then {item: .[0]}
                                                   else {any: map({item: ., returns: (returned | select(. != []) // null)})} end)),
                   (.fuel | select(. > 0) | {item: "#fuel", count: .})],
          outputs: [{item: $made, count: .product.count},
                    (.slots[] | {count, item: (usable | select(length == 1)[0] | returned[])})]}
     end),

  ([$ways[].product | select(.traits) | {item, traits}] | unique[] | "\(.item)[\(.traits)]" as $special
   | {recipe: "as_plain(\($special))", inputs: [$special], outputs: [.item]}),

  ($sets | to_entries[] | {set: .key, item: .value[]} | .returns = [.item | container]),

  (select(any($ways[]; .fuel)) | ("#non_flammable_wood" | members) as $fireproof
   | burn_ticks | to_entries[] | (.key | tonumber) as $ticks | ([.value | words | members[]] | unique) - $fireproof | .[]
   | {set: "#fuel", item: ., gives: $ticks, returns: [container], gathered: true}),

  {item: ([($tags[].values[] | select(startswith("#") | not)), uncrafted] | unique[])},

  {assumption: "recipes", name: ([$ways[].unknown | values] | unique[]),
   text: "These recipes, or types of recipe, were not understood, and are taken to open no loop",
   remedy: "Add those that touch a priced item to a table of recipes"},

  {assumption: "tags", name: ($sets | keys[] | select($tags[.] == null or (is_shared and ($has_loader | not)))),
   text: "These tags hold no more items than the files give them, or than their names tell",
   remedy: "Add the pack or jar that defines them, such as that of the mod loader"},

  (select(all($sizes.minecraft[]?; . < 500))
   | {assumption: "vanilla",
      text: "The game's own recipes are not among the files, and are taken to open no loop",
      remedy: "Add the game's jar, which a server keeps in its folder `versions`"}),

  {assumption: "world",
   text: "Items change only by the recipes of the packs, and not by brewing, enchanting, decorating, villagers, drops, farming, filling a bucket, stripping a log or wetting concrete",
   remedy: "Add those that touch a priced item to a table of recipes"}
