//! All the errors of the files at once. Each line that must have one ends in `#!`.

use multiagent_formats::Options;
use multiagent_model::Error;

use crate::readers::{POTION_SHOP, read_texts};

fn all(error: &Error) -> Vec<&Error> {
    [error].into_iter().chain(error.others()).collect()
}

/// The errors must be on just the marked lines, and all but the first in their order.
#[track_caller]
fn refused(marked: &[(&str, &str)]) -> Error {
    let texts: Vec<_> = marked.iter().map(|(_, text)| text.replace("#!", "")).collect();
    let files: Vec<_> = marked.iter().zip(&texts).map(|(it, text)| (it.0, &**text)).collect();
    let error = read_texts(&files, &Options::default()).unwrap_err();
    let mut due = Vec::new();
    for (name, text) in marked {
        let lines = (1..).zip(text.lines()).filter(|(_, line)| line.ends_with("#!"));
        due.extend(lines.map(|(number, _)| (*name, number)));
    }
    let found: Vec<_> =
        all(&error).iter().map(|it| (it.file().unwrap(), it.line().unwrap())).collect();
    let first = due.iter().position(|place| *place == found[0]);
    due[..=first.unwrap_or(0)].rotate_right(1);
    assert_eq!(found, due, "{error:#?}");
    assert!(!error.unlisted() && error.others().iter().all(|it| it.others().is_empty()));
    error
}

#[test]
fn each_statement_has_its_own_fault_of_syntax() {
    let first = "currency gold\nrate a: gold => egg#!\nasset egg ham#!\nrtae b: egg -> gold#!\n\
                 rtae c: egg -> gold#!\nrate d: egg -> gold\ngoal gold = 3#!";
    let error = refused(&[("a.econ", first), ("b.econ", "account me 5 gold#!\nrate e egg#!")]);
    assert_eq!((error.file(), error.line()), (Some("a.econ"), Some(2)));
}

#[test]
fn each_statement_has_its_own_unknown_name() {
    refused(&[(
        "a.econ",
        "currency gold\nasset egg\ngoal glod >= 3#!\naccount me: 5 glod#!\nrate a: me.gold -> eg#!\n\
         rate b: egg => gold#!\nrate c(n) for n in 1..9: n ham -> gold#!\nrate d: egg -> 0.5 gold#!",
    )]);
    let rates =
        "rate a: eg -> money#!\nrate b: egg -> money\nrate c(n) for n in 1..99: n ham -> egg#!";
    refused(&[("a.econ", rates), ("p.csv", "item,buy,sell\negg,5,3")]);
}

#[test]
fn no_fault_is_reported_that_another_causes() {
    for text in [
        "currency gold\nasset egg max#!\nrate a: egg -> gold",
        "currency gold\nasset egg max 0.5#!\nrate a: egg -> gold",
        "currency gold\nrate a: gold ->#!\n2 gold\nkeep gold\nwhen gold >= 1\nrate b: gold -> gold",
        "currency gold\nlte n = 3#!\nrate a: n gold -> gold",
        "currency gold\nlet n = 1 / 0#!\nlet m = n + 1\nrate a: m gold -> gold",
        "currency gold\ntable t(a, b):#!\nx, 1\ny, 2\nrate r(a) for t(a, b): b gold -> gold",
        "currency gold\naccount s(n) for n in 1..2: glod#!\nrate a: s(1).gold -> gold",
    ] {
        refused(&[("a.econ", text)]);
    }
}

#[test]
fn each_row_has_its_own_fault_and_names_its_cell() {
    let prices =
        "item,buy,sell\na,five,3#!\nb,5,3\n\"c\"x,5,3#!\nd,5,-3#!\ne,1,200,3#!\n\"f,5,3#!\n,5,3#!";
    let recipes = "recipe,inputs,outputs\nr,a,#!\ns,a,b\nt,3,b#!";
    let error = refused(&[("p.csv", prices), ("a.econ", "rate x#!"), ("r.csv", recipes)]);
    let places = all(&error).into_iter().filter_map(|it| it.message().split_once(": "));
    let due = [
        "cell B2 (buy)",
        "row 4",
        "cell C5 (sell)",
        "cell D6",
        "row 7",
        "cell A8 (item)",
        "cell C2 (outputs)",
        "cell B4 (inputs)",
    ];
    assert_eq!(places.map(|(place, _)| place).collect::<Vec<_>>(), due);
}

#[test]
fn rows_that_disagree_with_others_are_all_reported() {
    refused(&[("p.csv", "item,buy,sell\na,5,3\na,5,4#!\nb,1,1\nb,1,2#!")]);
    refused(&[("p.csv", "item,buy,sell\na,5,3\nb,1,000,#!\nc,5,3\nd,5,3\ne,2,000,#!")]);
    refused(&[("r.csv", "recipe,inputs,outputs\nr,egg,ham\ns,2 kg egg,pie#!\nt,2 kg ham,pie#!")]);
    refused(&[("a.csv", "item,price#!\na,5"), ("b.csv", "item,buy,sell\na,?,#!")]);
}

#[test]
fn the_files_of_table_statements_are_all_reported() {
    let model = "currency gold\ntable t(a, b) from \"t.csv\"\ntable u(a, b) from \"u.csv\"";
    refused(&[("a.econ", model), ("t.csv", "a,b\n1#!\n1,2\n1,2,3#!"), ("u.csv", "a,b\n#REF!,2#!")]);
    let broken = "currency gold\ntable t(a, b) form \"t.csv\"#!";
    let error = read_texts(&[("a.econ", broken), ("t.csv", "a,b\n1,2")], &Options::default());
    assert_eq!(all(&error.unwrap_err()).len(), 2);
}

#[test]
fn each_unknown_name_of_a_rulebook_has_its_path() {
    let text = POTION_SHOP
        .replace("\"stamp\": \"1", "\"stomp\": \"1")
        .replace("\"stamp\": \"-", "\"stump\": \"-");
    let error = read_texts(&[("a.json", &text)], &Options::default()).unwrap_err();
    assert!(error.others()[0].message().starts_with("$.actions[2].effects.stump: "), "{error:?}");
}

#[test]
fn fifty_errors_are_listed_and_no_more() {
    let kinds = [
        ("a.econ", "", "rate\n"),
        ("a.econ", "", "rate r: x -> x\n"),
        ("p.csv", "item,buy,sell\n", "a,?,\n"),
    ];
    for (name, head, line) in kinds {
        for (count, unlisted) in [(50, false), (51, true), (100_000, true)] {
            let text = head.to_owned() + &line.repeat(count);
            let error = read_texts(&[(name, &text)], &Options::default()).unwrap_err();
            assert_eq!((error.others().len(), error.unlisted()), (49, unlisted), "{count} {line}");
        }
    }
}
