//! One libFuzzer binary for all targets, since each would take a minute to link. `FUZZ_TARGET`
//! names the target, and its seeds are written to the folder `FUZZ_CORPUS`.

#![no_main]

use std::{env, fs, path::PathBuf, sync::LazyLock};

use multiagent_fuzz::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("FUZZ_TARGET").expect("`cargo xtask fuzz` names the target");
    TARGETS.iter().find(|target| target.name == name).expect("there is such a target")
});

fn sow() {
    let Some(corpus) = env::var_os("FUZZ_CORPUS").map(PathBuf::from) else { return };
    for (at, seed) in (TARGET.seeds)().iter().enumerate() {
        fs::write(corpus.join(format!("seed-{at}")), seed).expect("the folder can be written");
    }
}

libfuzzer_sys::fuzz_target!(init: sow(), |input: &[u8]| {
    (TARGET.run)(input);
});
