# Factorio's recipes, as the data files of Kirk McDonald's calculator give them.
module {
  name: "Factorio",
  files: {games: {glob: "*.{json,txt}", has: "(?s)\"recipes\".*\"ingredients\".*\"results\"|\"recipes\".*\"results\".*\"ingredients\""}}
};

def need($key): .[$key] // fail(.; "missing field `\($key)`");
def expect(test; $what): if isnumber and test then . else fail(.; "expected \($what)") end;
def amount: expect(. >= 0; "a number of 0 or more");
def whole: amount | expect(. == floor; "a whole number");
def chance: expect(. >= 0 and . <= 1; "a chance from 0 to 1");
def few($ways): if $ways > 10000 then fail(.; "the products can fall in so many ways that they cannot be listed") end;

# Each number that a product may come in, with its weight. 1.25 is 1, and one more a quarter of the time.
def counts:
  def by_chance($chance; hit; miss): (.weight *= $chance | .count |= hit), (.weight *= 1 - $chance | .count |= miss);
  (.extra_count_fraction // 0 | chance) as $extra
  | (.probability // 1 | chance) as $probability
  | if .amount == null and .amount_min then
      (.amount_min | whole) as $least
      | ([$least, (need("amount_max") | whole)] | max) as $most
      | few($most - $least) | {count: range($least; $most + 1), weight: 1, $extra}
    else
      # Recycling recipes state the fraction in both fields, and the game counts it once.
      need("amount") | amount | {count: floor, weight: 1, extra: (if $extra > 0 then $extra else . - floor end)}
    end
  | by_chance(.extra; . + 1; .) | by_chance($probability; .; 0) | select(.weight > 0);

# Every way in which some products can fall together.
def ways:
  reduce .[] as $product ([{goods: {}, weight: 1}];
    (length * ([$product | counts] | length)) as $ways
    | [.[] as $way | $product | few($ways) | need("name") as $item | counts as {$count, $weight}
      | $way | .weight *= $weight | if $count > 0 then .goods[$item] += $count end]
    | group_by([.goods | keys[] as $item | [$item, .[$item]]]) | map({goods: .[0].goods, weight: (map(.weight) | add)}));

def stacks: [to_entries[] | select(.value > 0) | {item: .key, count: .value}];

# What comes in any case is no part of the draw.
def recipe($name; $inputs):
  need("results") | ways as $ways
  | ($ways[0].goods | with_entries(.key as $item | .value = ([$ways[] | .goods[$item] // 0] | min))) as $sure
  | [$ways[] | select($ways | length > 1)
      | {loot: $name, weight, outputs: (.goods | with_entries(.value -= ($sure[.key] // 0)) | stacks)}] as $loot
  | {recipe: $name, $inputs, outputs: (($sure | stacks) + [$loot[:1][] | {loot}])}, $loot[];

def unread($known):
  {item: .name},
  ((keys - $known - ["name", "amount", "type", "temperature", "minimum_temperature", "maximum_temperature",
    "fluidbox_index", "ignored_by_stats", "ignored_by_productivity", "catalyst_amount", "percent_spoiled"])[]
  | {assumption: "fields", name: ., text: "These fields are not read, and are taken to change no price or item",
     remedy: "Correct or remove each"});

$games[].data
| (need("recipes")[] | recipe(need("key"); [need("ingredients")[] | {item: need("name"), count: (need("amount") | whole)}])),
  (.plants[]? | recipe("grow(\(need("key")))"; [need("seed")])),
  (.spoilage[]? | {recipe: "spoil(\(need("from_item")))", inputs: [.from_item], outputs: [need("to_item")]}),
  (.recipes[].ingredients[] | unread([])),
  ((.recipes[], .plants[]?).results[] | unread(["amount_min", "amount_max", "probability", "extra_count_fraction"])),
  {assumption: "machines", remedy: "Add what matters in a .econ file",
   text: ("Recipes, plants and spoilage are taken to need no machine, power, time or planet, and to have no "
     + "productivity bonus and no quality. Mining, pumping, asteroids and burning fuel are taken not to exist")}
