//! The verifier, and the readers of all else that is kept or typed beside a model.

use std::sync::LazyLock;

use multiagent::{
    Amount, AuditOptions, Baseline, Conclusion, ExploreOptions, File, Mcts, Model, Proposal,
    ReadOptions, Receipt, Reviews, SimulateOptions, Step, attest, audit, explore, merge,
    replay_solution, simulate, verify,
};
use serde_json::Value;

use crate::{accepted, bundle, limits, seeds};

/// The version is made right, or a change of the model would get no further than that. The
/// digest is compared last, so the whole claim is checked before it.
pub(crate) fn evidence(input: &[u8]) -> bool {
    let versioned = serde_json::from_slice(input).ok().and_then(|mut json: Value| {
        let document = serde_json::from_value(json.get("model")?.clone()).ok()?;
        json["version"] = multiagent_model::Model::new(document).ok()?.version().into();
        serde_json::to_vec(&json).ok()
    });
    let Some(report) = accepted(verify(versioned.as_deref().unwrap_or(input), &limits())) else {
        return false;
    };
    serde_json::to_string(&report).unwrap();
    assert!(!report.reason().unwrap_or_default().contains(char::is_control), "{report:?}");
    report.conclusion() != Conclusion::Finding
}

pub(crate) static MODELS: LazyLock<[Model; 3]> = LazyLock::new(|| {
    let paths = [
        "examples/shop.econ",
        "crates/multiagent/tests/samples/stall.econ",
        "crates/cli/tests/cli/outside/bakery.econ",
    ];
    paths.map(|path| Model::read([seeds::file(path)], &ReadOptions::new()).unwrap())
});

/// Its states hold goods on their way, a rate of the clock's and the odds of a draw.
pub(crate) static TIMED: LazyLock<Model> = LazyLock::new(|| {
    Model::read([seeds::file("fuzz/models/bank.econ")], &ReadOptions::new()).unwrap()
});

pub(crate) fn others(input: &[u8]) -> bool {
    bundle::split(input).first().and_then(other).is_some()
}

/// The name of the file says what it is.
fn other(file: &File) -> Option<()> {
    let ([shop, stall, bakery], text) = (&*MODELS, String::from_utf8_lossy(file.bytes()));
    let timed = file.name().strip_prefix("timed ");
    let stall = timed.map_or(stall, |_| &TIMED);
    match timed.unwrap_or(file.name()) {
        "baseline" => {
            let baseline = accepted(Baseline::read(file))?;
            Baseline::read(&File::new("again", baseline.to_json())).unwrap();
            accepted(audit(shop, &AuditOptions::new().baseline(baseline).limits(limits())))
                .map(drop)
        }
        "review" => {
            let reviews = accepted(Reviews::read(file))?;
            let again = Reviews::read(&File::new("again", reviews.to_string())).unwrap();
            assert_eq!(again.vouches_for(shop), reviews.vouches_for(shop));
            Some(())
        }
        "totals" => serde_json::to_string(&accepted(merge(stall, std::slice::from_ref(file)))?)
            .ok()
            .map(drop),
        "search.econ" => {
            let statistics = accepted(Model::read([file.clone()], &ReadOptions::new()))?;
            accepted(accepted(Mcts::resume(stall, &statistics))?.run(2, &limits())).map(drop)
        }
        "solution" => accepted(replay_solution(bakery, file, &limits())).map(drop),
        "snapshot" => {
            let economy = accepted(stall.resume(&serde_json::from_str(&text).ok()?))?;
            economy.applicable_exchanges().for_each(|it| drop(economy.assess(&it).unwrap()));
            Some(())
        }
        "receipts" => stall.open().replay(&serde_json::from_str::<Vec<Receipt>>(&text).ok()?).ok(),
        "steps" => {
            let steps: Vec<Step> = serde_json::from_str(&text).ok()?;
            accepted(attest(shop, &Proposal::cycle(&[], &steps, None), &limits())).map(drop)
        }
        "always" => accepted(explore(bakery, &ExploreOptions::new().always(text).limits(limits())))
            .map(drop),
        "until" => {
            let options = SimulateOptions::runs(1).steps(5).until(text).limits(limits());
            accepted(simulate(stall, &options)).map(drop)
        }
        "slot" => accepted(shop.slot_name(&*text)).map(drop),
        _ => accepted(Amount::from_major(&text, 2)).or(accepted(text.parse())).map(drop),
    }
}
