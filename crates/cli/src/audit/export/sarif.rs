//! Findings as SARIF 2.1.0.
//!
//! Code scanning shows results and hides notifications, so every doubt is a result too. Only a run
//! that is clear can have none.

use std::{
    env, fs,
    path::{Component, Path, PathBuf},
};

use multiagent::{AuditReport, Conclusion, Loop, Status, Verdict};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};

use super::{
    Run,
    wording::{self, Allowance, Place, SCOPE},
};
use crate::terminal::printable;

/// GitHub refuses a run with more.
const MOST_RESULTS: usize = 25_000;
/// Fixes that one message offers.
const FIXES: usize = 3;
/// All but the unreserved characters of RFC 3986.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

struct Rule {
    id: &'static str,
    level: &'static str,
    title: &'static str,
    meaning: &'static str,
    help: &'static str,
}

const LOOP: Rule = Rule {
    id: "loop",
    level: "error",
    title: "A loop makes something from nothing",
    meaning: "Some steps raise the target and use up nothing but limits. They were replayed exactly.",
    help: "Change one of the prices that the message names, then audit again.",
};
const MAX_GAIN: Rule = Rule {
    id: "max-gain",
    level: "error",
    title: "More can be gained than is allowed",
    meaning: "Steps that were replayed gain more than --max-gain allows.",
    help: "The text report and --html show the steps.",
};
const UNDECIDED: Rule = Rule {
    id: "undecided",
    level: "warning",
    title: "The audit left a question open",
    meaning: "Something was neither found nor ruled out, so this is no all-clear.",
    help: "The text report and --html show what was tried.",
};
const STOPPED: Rule = Rule {
    id: "stopped",
    level: "warning",
    title: "The audit stopped early",
    meaning: "A limit or an interrupt ended the audit, so it may have missed something.",
    help: "Raise the limit that the message names, and audit again.",
};
const HIDDEN: Rule = Rule {
    id: "hidden-loop",
    level: "warning",
    title: "A loop could be hidden",
    meaning: "Some kind of loop was neither found nor ruled out.",
    help: "The text report and --html show what was tried.",
};
const UNREVIEWED: Rule = Rule {
    id: "unreviewed",
    level: "warning",
    title: "The model is not reviewed",
    meaning: "Nobody has vouched for this version of the model, so every result is provisional.",
    help: "Check the model against the real rules, then run `multiagent review`.",
};
const ASSUMPTION: Rule = Rule {
    id: "open-assumption",
    level: "warning",
    title: "An assumption is open",
    meaning: "The model takes something for granted, so every result is provisional.",
    help: "Confirm the assumption, or change the model so that it is not needed.",
};
const RULES: [Rule; 7] = [LOOP, MAX_GAIN, UNDECIDED, STOPPED, HIDDEN, UNREVIEWED, ASSUMPTION];

pub(super) fn log(run: &Run) -> String {
    let log = Log { run, root: root() };
    let rules = RULES.map(|rule| {
        json!({
            "id": rule.id,
            "shortDescription": { "text": rule.title },
            "fullDescription": { "text": rule.meaning },
            "help": { "text": format!("{} {SCOPE}", rule.help) },
            "defaultConfiguration": { "level": rule.level },
        })
    });
    let driver = json!({
        "name": "multiagent", "semanticVersion": env!("CARGO_PKG_VERSION"), "rules": rules,
    });
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": driver },
            "invocations": [{ "executionSuccessful": run.stop().is_none() }],
            "columnKind": "unicodeCodePoints",
            "results": log.results(),
            "properties": {
                "conclusion": run.conclusion,
                "status": run.status(),
                "modelVersion": run.model.version(),
            },
        }],
    });
    format!("{log:#}\n")
}

struct Log<'a> {
    run: &'a Run<'a>,
    root: PathBuf,
}

impl Log<'_> {
    /// The gravest come first, since the list may have to be cut.
    fn results(&self) -> Vec<Value> {
        let (run, mut results) = (self.run, Vec::new());
        results
            .extend(run.stop().map(|it| self.result(&STOPPED, &[], &wording::stopped(it), None)));
        if !run.model.is_reviewed() {
            results.push(self.result(&UNREVIEWED, &[], UNREVIEWED.meaning, None));
        }
        results.extend(run.unsettled().map(|it| self.result(&UNDECIDED, &["", "left"], &it, None)));
        let loops = run.loops();
        let (accepted, new): (Vec<_>, Vec<_>) = loops.iter().partition(|it| !it.is_finding());
        let unlisted = [&new, &accepted].map(|it| it.len().saturating_sub(MOST_RESULTS));
        let of_loop = |found: &&&Loop| self.one_loop(found);
        results.extend(new.iter().take(MOST_RESULTS).map(of_loop));
        run.reports.iter().for_each(|report| self.doubts(report, &mut results));
        let warnings = run.warnings().iter().map(|it| format!("{it}."));
        results.extend(warnings.map(|text| self.result(&HIDDEN, &["", &text], &text, None)));
        results.extend(run.open_assumptions().iter().map(|it| {
            let text = format!("The assumption {} is open: {}", it.id(), it.text());
            self.result(&ASSUMPTION, &[it.id()], &text, None)
        }));
        if results.is_empty() && run.conclusion != Conclusion::Clear {
            results.push(self.result(&UNDECIDED, &[], UNDECIDED.meaning, None));
        }
        results.extend(accepted.iter().take(MOST_RESULTS).map(of_loop));
        let due = results.len() + unlisted[0] + unlisted[1];
        if due > MOST_RESULTS {
            results.truncate(MOST_RESULTS - 1);
            let text =
                format!("{} more results are left out; --json has them.", due - results.len());
            results.insert(0, self.result(&UNDECIDED, &["", "left out"], &text, None));
        }
        results
    }

    fn doubts(&self, report: &AuditReport, results: &mut Vec<Value>) {
        let target = report.target();
        let mut add = |rule, about, text: &str| {
            results.push(self.result(rule, &[target, about], text, None));
        };
        let warnings: Vec<_> = report.warnings().iter().map(|it| format!("{it}.")).collect();
        warnings.iter().for_each(|text| add(&HIDDEN, text, text));
        // A baseline can make a report clear whatever its verdict.
        if report.conclusion() == Conclusion::Clear {
            return;
        }
        match wording::allowance(report) {
            Some((Allowance::Passed, text)) if report.conclusion() == Conclusion::Finding => {
                add(&MAX_GAIN, "", &text)
            }
            Some((Allowance::Open, text)) => add(&UNDECIDED, "max-gain", &text),
            _ => {}
        }
        if report.verdict() == Verdict::Unknown {
            add(
                &UNDECIDED,
                "",
                &format!("{}. This is no all-clear.", wording::answer(report, wording::number)),
            );
        } else if !report.loops().is_empty() && !report.is_complete() {
            add(
                &UNDECIDED,
                "",
                &format!("More loops may gain {target} than those that are listed."),
            );
        }
    }

    fn one_loop(&self, found: &Loop) -> Value {
        let mut text = format!("A loop through {} gains {}", found.payer(), wording::pace(found));
        text += &wording::obstacles(found.withheld()).map_or(", forever.".to_owned(), |reasons| {
            format!(". It is not shown to repeat forever, because {reasons}.")
        });
        if !found.needs().is_empty() || !found.limited_by().is_empty() {
            text += &format!(" {}.", wording::story(self.run.model, found));
        }
        let fixes = &found.fixes()[..found.fixes().len().min(FIXES)];
        let mut related = Vec::new();
        for (at, fix) in fixes.iter().enumerate() {
            let change = format!(
                "{} {}",
                fix.rate(),
                wording::repricing(found.target(), found.decimals(), fix, wording::number)
            );
            let place = Place::of_fix(fix);
            let cited = place.map(|it| format!(" ({})", it.text())).unwrap_or_default();
            text += &format!(" {} {change}{cited}.", if at == 0 { "Let" } else { "Or let" });
            related.extend(place.map(|place| {
                let message = message(&format!("Let {change}."));
                json!({ "id": at + 1, "physicalLocation": self.location(place), "message": message })
            }));
        }
        if self.run.status() != Status::Definitive {
            text += " This is provisional.";
        }
        let place = found.location().map(Place::of_location);
        let place = place.or_else(|| fixes.iter().find_map(Place::of_fix));
        let mut result = self.result(&LOOP, &[found.target(), found.id()], &text, place);
        result["partialFingerprints"]["loopId/v1"] = found.id().into();
        result["relatedLocations"] = related.into();
        if !found.is_finding() {
            result["level"] = "note".into();
            result["suppressions"] = json!([{ "kind": "external", "status": "accepted" }]);
        }
        result["properties"] = json!({
            "target": found.target(),
            "gain": found.gain(),
            "basis": found.basis(),
            "decimals": found.decimals(),
            "endless": found.is_endless(),
            "needs": found.needs(),
            "limitedBy": found.limited_by(),
        });
        result
    }

    /// `identity` tells it from others of its rule. With no place, it is about the whole model.
    fn result(&self, rule: &Rule, identity: &[&str], text: &str, place: Option<Place>) -> Value {
        let file = self.run.inputs.first().map(|it| it.to_string_lossy()).unwrap_or_default();
        let place = place.unwrap_or(Place { file: &file, line: None, column: None, cell: None });
        json!({
            "ruleId": rule.id,
            "level": rule.level,
            "message": message(text),
            "locations": [{ "physicalLocation": self.location(place) }],
            // GitHub reads no other key. Left to itself it would hash the line, price and all.
            "partialFingerprints": { "primaryLocationLineHash": fingerprint(rule, identity) },
            "suppressions": [],
        })
    }

    fn location(&self, place: Place) -> Value {
        let (line, column) = (place.line.unwrap_or(1).max(1), place.column.unwrap_or(1).max(1));
        json!({
            "artifactLocation": { "uri": uri(Path::new(place.file), &self.root) },
            "region": { "startLine": line, "startColumn": column, "endLine": line },
        })
    }
}

/// The repository that the command runs in, or else its folder.
fn root() -> PathBuf {
    let here = env::current_dir().and_then(fs::canonicalize).unwrap_or_default();
    here.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&here).to_owned()
}

/// A relative reference to the file behind any link, which is the one that a repository holds.
fn uri(file: &Path, root: &Path) -> String {
    let real = fs::canonicalize(file).ok().and_then(|real| pathdiff::diff_paths(real, root));
    let parts = real.as_deref().unwrap_or(file).components();
    let parts = parts.filter(|part| matches!(part, Component::Normal(_) | Component::ParentDir));
    let parts = parts.map(|it| percent_encode(it.as_os_str().as_encoded_bytes(), RESERVED));
    parts.map(|it| it.to_string()).collect::<Vec<_>>().join("/")
}

/// Text in which nothing is read as a placeholder (section 3.11.5) or a link (section 3.11.6).
fn message(text: &str) -> Value {
    let mut escaped = String::new();
    for c in printable(text).chars() {
        match c {
            '{' | '}' => escaped.push(c),
            '[' | ']' | '\\' => escaped.push('\\'),
            _ => {}
        }
        escaped.push(c);
    }
    json!({ "text": escaped })
}

/// FNV-1a, which must never change: alerts are tracked by it.
fn fingerprint(rule: &Rule, identity: &[&str]) -> String {
    let bytes = [&rule.id].into_iter().chain(identity).flat_map(|it| it.bytes().chain([0xff]));
    let hash = bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    format!("{hash:016x}:1")
}
