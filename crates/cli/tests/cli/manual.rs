//! The README and the manual: their commands run, their outputs are true, and their links lead somewhere.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use crate::{Desk, Ran, copy};

/// The files that a page takes the reader to have, and what stands in for each.
const READERS_OWN: &[(&str, &str)] = &[
    ("prices.csv", "examples/smithy/prices.csv"),
    ("recipes.csv", "examples/smithy/recipes.csv"),
    ("economy.xlsx", "crates/formats/tests/samples/libreoffice/bakery.xlsx"),
    ("net.pnml", "crates/formats/tests/samples/workshop.pnml"),
    ("worth.yml", "crates/formats/tests/samples/game/worth.yml"),
    ("recipes.json", "crates/formats/tests/samples/game/recipes.json"),
    ("items.json", "crates/formats/tests/samples/game/items.json"),
    ("bakery.econ", "crates/cli/tests/cli/outside/bakery.econ"),
    ("bakery.sol", "crates/cli/tests/cli/outside/cbc.sol"),
];
const MORE_OF_THEIRS: &[(&str, &str)] = &[
    (
        "game.econ",
        "let hero_chance = 1%\nlet daily_gems = 50\ncurrency gems\nasset hero\nturns 4\n\
         rate day: nothing -> daily_gems gems + one of { hero_chance: hero, (1 - hero_chance): nothing }\n",
    ),
    (
        "factorio-space-age.json",
        r#"{"items": [], "recipes": [{"key": "smelt", "ingredients": [{"name": "ore", "amount": 1}],
            "results": [{"name": "plate", "amount": 1}]}]}"#,
    ),
    ("aliases.csv", "alias,item\n"),
    ("smelting.csv", "recipe,inputs,outputs\nchar,oak_log,stick\n"),
    ("accepted.csv", "assumption,name,why\nsmelting,,see smelting.csv\n"),
];

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.chain(["README.md", "examples/README.md"].map(|it| root().join(it)));
    let pages = pages.filter(|path| path.extension().is_some_and(|it| it == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn shell(desk: &Desk, line: &str) -> Ran {
    let binaries = Path::new(env!("CARGO_BIN_EXE_multiagent")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.args(["-c", line]).current_dir(&desk.0).env("PATH", path).env("HOME", desk.path(""));
    shell.env_remove("CLICOLOR_FORCE").output().unwrap().into()
}

/// The commands of a block, each with the lines that it is said to print first.
fn commands(block: &str) -> Vec<(String, String)> {
    let block = block.replace("\\\n", "").replace("cargo run --release --", "multiagent");
    let mut commands: Vec<(String, String)> = Vec::new();
    let mut is_output = false;
    for line in block.lines().skip(1) {
        if let Some(typed) = line.strip_prefix("$ ") {
            commands.push((typed.to_owned(), String::new()));
            is_output = true;
        } else if is_output {
            commands.last_mut().unwrap().1 += &format!("{line}\n");
        } else if line.contains("multiagent interpret") {
            // It would call a language model, so only its flags are checked.
            commands.push((format!("{line} --help"), String::new()));
        } else if line.starts_with("multiagent ") || line.contains("| multiagent ") {
            commands.push((line.to_owned(), String::new()));
        }
    }
    commands
}

#[test]
fn every_command_runs_and_prints_what_its_page_says() {
    let (mut count, mut wrong) = (0, Vec::new());
    for (path, page) in pages() {
        for commands in
            page.split("```").skip(1).step_by(2).map(commands).filter(|it| !it.is_empty())
        {
            let desk = Desk::new();
            copy(&root().join("examples"), &desk, "examples");
            READERS_OWN.iter().for_each(|(name, from)| copy(&root().join(from), &desk, name));
            MORE_OF_THEIRS.iter().for_each(|(name, text)| desk.write(name, text));
            for (line, printed) in commands {
                let ran = shell(&desk, &line);
                if ![0, 1, 3].contains(&ran.code) || !ran.stdout.starts_with(&printed) {
                    wrong.push(format!("{}: {line}\n{}{}", path.display(), ran.stdout, ran.stderr));
                }
                count += 1;
            }
        }
    }
    assert!(count > 30 && wrong.is_empty(), "of {count}:\n{}", wrong.join("\n"));
}

#[test]
fn every_link_leads_to_a_file_and_to_a_heading_in_it() {
    let anchor = |heading: &str| -> String {
        let heading = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        heading.chars().filter(|it| it.is_alphanumeric() || "-_".contains(*it)).collect()
    };
    let (mut count, mut broken) = (0, Vec::new());
    for (path, page) in pages() {
        let prose: String = page.split("```").step_by(2).collect();
        let links = prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let text = fs::read_to_string(&file).unwrap_or_default();
            let mut headings = text.lines().filter(|line| line.starts_with('#')).map(anchor);
            if !file.exists() || !heading.is_empty() && !headings.any(|it| it == heading) {
                broken.push(format!("{}: {link}", path.display()));
            }
            count += 1;
        }
    }
    assert!(count > 100 && broken.is_empty(), "of {count}: {broken:#?}");
}

#[test]
fn each_shell_gets_completions_for_the_commands_and_their_flags() {
    let desk = Desk::new();
    for name in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let Ran { code, stdout, .. } = desk.run(&format!("completions {name}"));
        assert!(
            code == 0 && stdout.contains("simulate") && stdout.contains("write-mended"),
            "{name}"
        );
    }
    let typed = "COMP_WORDS=(multiagent audit --write-m); COMP_CWORD=2; _multiagent multiagent --write-m audit";
    let line =
        format!("bash -c 'eval \"$(multiagent completions bash)\"; {typed}; echo $COMPREPLY'");
    assert_eq!(shell(&desk, &line).stdout, "--write-mended\n");
}

#[test]
fn the_readme_shows_its_example_and_all_that_an_audit_of_it_prints() {
    let readme = fs::read_to_string(root().join("README.md")).unwrap();
    let blocks: Vec<_> = readme.split("```").skip(1).step_by(2).collect();
    let rules = |text: &str| -> Vec<String> {
        text.lines().filter(|it| !it.is_empty() && !it.starts_with('#')).map(Into::into).collect()
    };
    let example = fs::read_to_string(root().join("examples/shop.econ")).unwrap();
    assert_eq!(rules(blocks[1]), rules(&example));

    let (desk, [(line, printed)]) = (Desk::new(), commands(blocks[2]).try_into().unwrap());
    copy(&root().join("examples"), &desk, "examples");
    assert_eq!(shell(&desk, &line).stdout, printed);
}
