# Factorio's own data-raw-dump.json, which `factorio --dump-data` writes with any mods.
module {
  name: "Factorio",
  files: {
    dumps: {glob: "*.json", has: "(?s)\"recipe\"\\s*:\\s*\\{.*\"type\"\\s*:\\s*\"recipe\""}
  }
};

if $dumps[1] then fail($dumps[1].data; "this is a second dump of Factorio: audit one at a time")
else $dumps[0].data end
| . as $raw
| [.[][]? | objects | select(.stack_size)] as $items
| ($items | INDEX(.name)) as $is_item
| (setting("difficulty"; "normal")
   | if . == "normal" or . == "expensive" then .
     else error("difficulty must be normal or expensive") end) as $difficulty

# The dump writes 0.68 as 0.680000000000000071…, and some mods write a number as a text.
| def number: (tonumber * 1000000000 | round) / 1000000000;

  # Before 2.0, ["wood", 2] is short for {name: "wood", amount: 2}.
  def long: if type == "array" then {name: .[0], amount: .[1]} else . end;

  # An item and a fluid may have the same name.
  def id: if .type == "fluid" and $is_item[.name] then .name + "[fluid]" else .name end;

  def ingredient: long | {item: id, count: (.amount | number)};

  def product:
    long
    | ((.probability // .independent_probability // 1 | number)
       * (.shared_probability // {min: 0, max: 1} | .max - .min | number)
       | [., 1] | min) as $chance
    | (.amount // .amount_min | number) as $least
    | (if .amount then $least else [$least, (.amount_max | number)] | max end) as $most
    # Recycling states its fraction in both fields, and the game counts it once.
    | ((.extra_count_fraction | select(. != 0)) // $least - ($least | floor) | number) as $extra
    | {item: id, chance: $chance}
      + if .type == "fluid" or $most - $least > 20 then {count: (($least + $most) / 2)}
        elif $most > $least then {min: ($least | floor), max: ($most | floor)}
        else {count: ($least | floor)} end,
      (select(.type != "fluid") | {item: id, count: 1, chance: ($chance * $extra)})
    | select(.count != 0 and .chance > 0);

  def products:
    [.results // [select(.result) | [.result, .result_count // .count // 1]] | .[] | product];

  # Before 2.0, a recipe or a technology may have a form for each difficulty.
  def at_difficulty: . + (.[$difficulty] // .normal // .expensive // {});

  def is_recycling: IN(.category, .categories[]?; "recycling");

  INDEX(.technology[]? | at_difficulty | .effects[]?.recipe | values; .) as $unlocked

| ($items[], (.fluid[]? | .type = "fluid") | select(.parameter | not) | {item: id}),

  ( .recipe[] | at_difficulty
    | if .parameter then {skipped: "a blueprint's parameter, which is no recipe", name}
      elif .hidden and .enabled == false and ($unlocked[.name] | not) and (is_recycling | not) then
        {skipped: "a hidden recipe that no technology unlocks", name},
        { assumption: "hidden-recipes", name,
          text: "No script unlocks these hidden recipes",
          remedy: "Add any that players can use in a recipe table" }
      else
        [.ingredients[]? | ingredient | select(.count != 0)] as $inputs
        | {recipe: .name, inputs: $inputs, outputs: products, intended: ($inputs == [])}
      end
    | select(.outputs != []) ),

  ( $items[]
    | def becomes($verb; outputs): {recipe: "\($verb)_\(.name)", inputs: [.name], outputs: outputs};
      (select(.spoil_result) | becomes("spoil"; [.spoil_result])),
      (select(.burnt_result) | becomes("burn"; [.burnt_result])),
      (select(.plant_result) | becomes("grow"; $raw.plant[.plant_result].minable | products)),
      becomes("launch"; [(.rocket_launch_products // [.rocket_launch_product | values])[] | product])
    | select(.outputs != []) ),

  ( .resource[]? | .name as $name | .minable | values
    | { recipe: "mine_\($name)",
        # The fluid is stated for ten rounds of mining.
        inputs: [select(.required_fluid and .fluid_amount > 0)
                 | {type: "fluid", name: .required_fluid, amount: (.fluid_amount / 10)} | ingredient],
        outputs: products,
        intended: true }
    | select(.outputs != []) ),

  { assumption: "machines",
    text: "No machine, power, rocket, temperature or planet is needed, and there is no productivity, quality, boiler or script",
    remedy: "Add what matters in a recipe table" }
