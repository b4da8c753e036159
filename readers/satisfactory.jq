# Satisfactory, as Satisfactory Tools exports it: data1.0.json and its kin.
module {
  name: "Satisfactory",
  files: {versions: {glob: "*.json", has: "(?s)\"recipes\"\\s*:\\s*\\{.*\"producedIn\"\\s*:"}}
};

( $versions[]
  # Several files are several versions of the game, whose items must not mix.
  | (if ($versions | length) == 1 then "" else .path | sub("\\.\\w+$"; "/") end) as $version
  | def id: if $version == "" then . else $version + . end;
    def goods: map({item: (.item | id), count: (.amount | tonumber)});
    .data
  | ((.items, .buildings)[]? | {item: (.className | id), label: .name}),
    ( .recipes[]
      | { recipe: (.className | id),
          inputs: (.ingredients | goods),
          outputs: (.products | goods),
          intended: (.ingredients == []) } )
),

{ assumption: "machines",
  text: "No machine, power or time is needed, no Somersloop doubles a product, and no generator leaves waste",
  remedy: "Add what matters in a recipe table" }
