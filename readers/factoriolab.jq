# FactorioLab's data.json, for Factorio and its mods, Dyson Sphere Program and other factory games.
module {
  name: "FactorioLab",
  files: {games: {glob: "*.json", has: "(?s)\"recipes\"\\s*:\\s*\\[.*\"out\"\\s*:\\s*\\{"}}
};

# An amount is a number, or a text such as "5", "1/3" or "1 1/3".
def number:
  if isnumber then .
  else (capture("^ *((?<whole>\\d+) +)?(?<above>-?[\\d.]+)( */ *(?<below>[1-9]\\d*))? *$")?
        | (.above | tonumber) / (.below // 1 | tonumber) + (.whole // 0 | tonumber))
       // fail(.; "an amount must be a number or a fraction")
  end;

# The export writes two thirds as 0.66666666666667, and that last digit would make a loop of
# a fair trade. So a recipe is run as often as it takes to make its amounts short decimals.
def rounded($unit): (. * $unit | round) / $unit;
def is_short: . - rounded(1000000) | -0.00000000001 < . and . < 0.00000000001;
def batch:
  map(select(. != floor))
  | first(range(1; 1000) as $runs | select(all(. * $runs | is_short)) | $runs) // 1;

# The layouts of 2022, 2023 and today each mark a kind of recipe in their own way.
def flagged($flag): any(.flags[]?; . == $flag);
def is_research: .isTechnology or flagged("technology");
def is_mining($drills):
  .mining or .isMining or flagged("mining") or (.cost and any(.producers[]?; $drills[.]));

# Several files are several games, whose items must not mix: each gets its folder's name.
def folder: if .name == "data" then .path | split("/")[-2] // "data" else .name end;
($games | map(folder) | unique | length) as $folders

| ( $games[]
  | (if ($games | length) == 1 then "" elif ($games | length) == $folders then folder + "/"
     else .path + "/" end) as $game
  | def id: if $game == "" then . else $game + . end;
    .data
  | INDEX(.items[]? | select(.factory.mining or .machine.mining); .id) as $drills
  | (.items[]? | select(.technology | not) | {item: (.id | id), label: .name}),

    ( .recipes[]
      | if is_research then {skipped: "research, which gives no item", name: .id}
        elif .out and all(.out[]; . == 0) then
          {skipped: "a recipe that gives nothing", name: .id},
          # The calculator works out the amounts of these from the power that is drawn.
          ( select(.out != {})
            | { assumption: "burnt-fuel", name: .id,
                text: "These recipes, whose amounts are written as 0, give no spent fuel",
                remedy: "Add them in a recipe table" } )
        else
          ((.in // {}) | map_values(number)) as $in
          | ((.out // {(.id): 1}) | map_values(number)) as $out
          | ([$in[], $out[]] | batch) as $runs
          # An amount below 0 belongs to the other side.
          | def goods($sign):
              to_entries[] | select(.value * $sign > 0)
              | {item: (.key | id), count: (.value * $sign * $runs | rounded(1000000000))};
            [($in | goods(1)), ($out | goods(-1))] as $inputs
          | { recipe: (.id | id),
              inputs: $inputs,
              outputs: [($out | goods(1)), ($in | goods(-1))],
              intended: ($inputs == [] or is_mining($drills)) }
        end )
),

{ assumption: "machines",
  text: "No machine, power or time is needed, there is no productivity or quality, and a product that comes by chance comes as its average",
  remedy: "Add what matters in a recipe table" }
