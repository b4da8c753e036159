//! The language is jq's, with exact numbers.

use multiagent_formats::run_on;
use serde_json::Value;

use super::files;

const INPUT: &str = r#"{"a":[3,1,2],"o":{"x":1,"y":{"z":2}},"s":"Iron Ore, 12","n":null,"r":[{"id":"b","v":2},{"id":"a","v":5},{"id":"b","v":1}]}"#;

#[track_caller]
fn assert_gives(program: &str, expected: &str) {
    let outputs = run_on(&format!(".data | {program}"), &files(&[("a.json", INPUT)])[0]);
    let outputs = outputs.unwrap_or_else(|error| panic!("{program}: {error}"));
    assert_eq!(outputs, serde_json::from_str::<Vec<Value>>(expected).unwrap(), "{program}");
}

/// The outputs are those of jq itself.
#[test]
fn programs_give_what_jq_gives() {
    for (program, expected) in [
        (r#".a | sort, min, max, add, reverse, length"#, r#"[[1,2,3],1,3,6,[2,1,3],3]"#),
        (r#".a[1:], .a[-1], .a[7], .s[0:4], .n.deep"#, r#"[[1,2],2,null,"Iron",null]"#),
        (
            r#".o | keys, to_entries[0], has("x"), [paths]"#,
            r#"[["x","y"],{"key":"x","value":1},true,[["x"],["y"],["y","z"]]]"#,
        ),
        (
            r#".o * {y: {w: 3}}, .o + {x: 9}, (.o | del(.y.z))"#,
            r#"[{"x":1,"y":{"z":2,"w":3}},{"x":9,"y":{"z":2}},{"x":1,"y":{}}]"#,
        ),
        (r#".o.y.z += 1 | .o.fresh.leaf = 4 | .o"#, r#"[{"x":1,"y":{"z":3},"fresh":{"leaf":4}}]"#),
        (r#".a |= map(. * 2) | .a - [2]"#, r#"[[6,4]]"#),
        (
            r#".r | group_by(.id) | map({id: .[0].id, v: (map(.v) | add)})"#,
            r#"[[{"id":"a","v":5},{"id":"b","v":3}]]"#,
        ),
        (
            r#".r | unique_by(.id), sort_by(.v)[0], INDEX(.id).b"#,
            r#"[[{"id":"a","v":5},{"id":"b","v":2}],{"id":"b","v":1},{"id":"b","v":1}]"#,
        ),
        (r#"reduce .r[] as {id: $id, v: $v} ({}; .[$id] += $v)"#, r#"[{"b":3,"a":5}]"#),
        (r#"[foreach .a[] as $x (0; . + $x)]"#, r#"[[3,4,6]]"#),
        (
            r#".s | split(", "), ascii_downcase, ltrimstr("Iron "), test("ore"; "i")"#,
            r#"[["Iron Ore","12"],"iron ore, 12","Ore, 12",true]"#,
        ),
        (
            r#".s | capture("(?<name>.*), (?<n>[0-9]+)"), gsub("[aeiou]"; "_"), [scan("[A-Z]")]"#,
            r#"[{"name":"Iron Ore","n":"12"},"Ir_n Or_, 12",["I","O"]]"#,
        ),
        (
            r#".s | sub("(?<w>[A-Z][a-z]+)"; "<\(.w)>"), [splits(",? ")], index("Ore")"#,
            r#"["<Iron> Ore, 12",["Iron","Ore","12"],5]"#,
        ),
        (r#".n // "none", (.a[] | select(. > 5)) // "none""#, r#"["none","none"]"#),
        (r#"try error("no") catch ., (.s | tonumber)? // 0"#, r#"["no",0]"#),
        (r#"[.. | numbers] | add"#, r#"[17]"#),
        (r#"[limit(2; .a[])], first(.a[]), [range(0; 7; 3)]"#, r#"[[3,1],3,[0,3,6]]"#),
        (r#".a | map(tostring) | join("-")"#, r#"["3-1-2"]"#),
        (r#".o | with_entries(.key |= ascii_upcase) | tojson"#, r#"["{\"X\":1,\"Y\":{\"z\":2}}"]"#),
        (
            r#"[.a, [.a]] | flatten | contains([1, 2]), any(. > 2), all(. > 2)"#,
            r#"[true,true,false]"#,
        ),
        (
            r#"[null, true, 0, "", [], {}] | reverse | sort | map(type)"#,
            r#"[["null","boolean","number","string","array","object"]]"#,
        ),
        (r#"7 % 3, -7 % 3, (7 / 2 | floor, ceil, round)"#, r#"[1,-1,3,4,4]"#),
        (
            r#"def fact: if . < 2 then 1 else . * (. - 1 | fact) end; .a | map(fact)"#,
            r#"[[6,1,2]]"#,
        ),
        (
            r#".o | getpath(["y", "z"]), setpath(["y", "z"]; 0), map_values(type)"#,
            r#"[2,{"x":1,"y":{"z":0}},{"x":"number","y":"object"}]"#,
        ),
        (r#".a[0] | IN(1, 3), "x\(. + 1)""#, r#"[true,"x4"]"#),
        (r#"[[1, 2], [3]] | transpose"#, r#"[[[1,3],[2,null]]]"#),
        (r#"label $out | .a[] | if . == 2 then break $out else . end"#, r#"[3,1]"#),
    ] {
        assert_gives(program, expected);
    }
}

#[test]
fn numbers_are_exact() {
    assert_gives("0.1 + 0.2 == 0.3, 1 / 3 * 3, 1.1e1", "[true, 1, 11]");
    assert_gives("9007199254740993 + 2 | tostring", r#"["9007199254740995"]"#);
    assert_gives("29 / 48 * 48, pow(10; -2)", "[29, 0.01]");
}

#[test]
fn a_number_serves_as_a_key() {
    assert_gives(r#"{"7": "egg"}[7], ({} | .[7] = 1 | keys)"#, r#"["egg", ["7"]]"#);
}

/// A copy of the map for each entry would pass the limit on steps.
#[test]
fn a_map_grows_in_place() {
    assert_gives("reduce range(50000) as $at ({}; .[$at] += [$at]) | length", "[50000]");
    assert_gives("[range(50000) | {(.): 1}] | add | length", "[50000]");
    assert_gives("reduce range(50000) as $at ([]; . + [$at]) | length", "[50000]");
}
