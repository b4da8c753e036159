use serde_json::json;

use crate::Desk;

/// A search that nothing but a limit ends.
const ENDLESS: &str = "search shop.econ --reviewed --highest --depth 1000000000";

#[test]
fn each_limit_ends_a_search_undecided_and_names_its_flag() {
    let desk = Desk::new();
    desk.write("shop.econ", crate::SHOP.replace("15 gold", "1000 gold"));
    for (flag, value, stop) in [
        ("--max-states", "1000", "states"),
        ("--max-seconds", "0.05", "time"),
        ("--max-memory", "1M", "memory"),
        ("--max-memory", "65536", "memory"),
        ("--max-digits", "3", "digits"),
    ] {
        let line = format!("{ENDLESS} {flag} {value}");
        let (code, report) = desk.json(&line);
        assert_eq!(
            (code, &report["stop"], &report["outcome"]),
            (3, &json!(stop), &json!("stopped"))
        );
        assert!(desk.run(&line).stdout.contains(&format!("raise it with {flag}")));
    }
}

#[test]
fn a_stopped_search_keeps_what_it_found_and_its_evidence_holds() {
    let desk = Desk::new();
    let (_, report) = desk.json(&format!("{ENDLESS} --max-states 5000 --evidence e.json"));
    assert_ne!(report["gain"], "0");
    let (code, verified) = desk.json("verify e.json");
    assert_eq!((code, &verified["claim"]["outcome"]), (0, &json!("stopped")));
}

#[test]
fn threads_do_not_change_the_report() {
    let desk = Desk::new();
    let with =
        |threads| desk.json(&format!("search shop.econ --highest --depth 80 --threads {threads}"));
    assert_eq!(with(1), with(3));
}

#[test]
fn a_limit_that_stops_verify_decides_nothing() {
    let desk = Desk::new();
    desk.run("search shop.econ --reviewed --highest --depth 12 --evidence e.json");
    let (code, report) = desk.json("verify e.json --max-states 3");
    assert_eq!((code, &report["stop"], &report["valid"]), (3, &json!("states"), &json!(false)));
}

#[test]
fn the_time_limit_stops_reading() {
    let desk = Desk::new();
    // Expanding this takes several seconds, and ends in a refusal.
    let slow = "rate r@(a, b) for a in 1..4000, b in 1..4000 where a * b < 0: nothing -> gold\n";
    let rates: String = (0..99).map(|at| slow.replace('@', &at.to_string())).collect();
    desk.write("slow.econ", format!("currency gold\n{rates}"));
    for (command, field, value) in [
        ("audit --evidence e.json", "verdict", json!("unknown")),
        ("search --highest --depth 1", "outcome", json!("stopped")),
        ("solve", "outcome", json!("stopped")),
        ("explore", "complete", json!(false)),
        ("simulate", "runs", json!(0)),
    ] {
        let (code, report) = desk.json(&format!("{command} slow.econ --max-seconds 0"));
        assert_eq!((code, &report["stop"], &report[field]), (3, &json!("time"), &value));
        assert!(report["version"].is_null() && !desk.path("e.json").exists());
    }
}

/// The exit code and the report after Ctrl-C. Standard input is a pipe that never ends.
#[cfg(target_os = "linux")]
fn interrupted(line: &str) -> (i32, serde_json::Value) {
    use std::{
        fs,
        process::{Command, Stdio},
        thread,
        time::Duration,
    };

    let desk = Desk::new();
    let mut child = desk.command(&format!("{line} --json")).stdin(Stdio::piped()).spawn().unwrap();
    let _open = child.stdin.take();
    let catches_interrupt = || {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let mask = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
        u128::from_str_radix(mask.trim(), 16).unwrap() & 0b10 != 0
    };
    let ready = (0..3000).any(|_| {
        thread::sleep(Duration::from_millis(10));
        catches_interrupt()
    });
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert!(ready);
    crate::Ran::from(child.wait_with_output().unwrap()).json()
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_stops_reading() {
    for command in ["audit", "explore", "solve", "simulate", "verify"] {
        let (code, report) = interrupted(&format!("{command} /dev/stdin"));
        assert_eq!((code, &report["stop"]), (3, &json!("interrupt")), "{command}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_ends_with_a_report_and_no_claim() {
    let (code, report) = interrupted(&format!("{ENDLESS} --max-states 9999999999"));
    assert_eq!((code, &report["stop"]), (3, &json!("interrupt")));
    assert_eq!(report["outcome"], "stopped");
}
