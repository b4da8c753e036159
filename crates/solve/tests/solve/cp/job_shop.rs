//! One job shop in the many ways that it can be spelled.

use multiagent_kernel::Integer;

use crate::cp::sketch::{Case, Sketch};

/// For each job, the machine and the duration of each operation.
type Shop = Vec<Vec<(usize, usize)>>;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Jobs {
    /// A rate waits one unit of time.
    Wait,
    /// An operation runs a unit of time at each firing.
    Units,
    /// An operation starts at any time after its job is ready.
    StartLater,
    /// An operation leaves its job ready at any time after its end.
    EndLater,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Finish {
    /// One rate for each time takes every job, and pays that time.
    Together,
    /// A clock pays for each tick, and one rate for each time takes it and every job.
    Clock,
    /// Each job retires alone, at a time that the clock shows.
    Retire,
    /// Each tick of the clock frees the machines for one unit of time.
    Release,
}

#[derive(Clone, Copy, Debug)]
struct Spelling {
    horizon: usize,
    jobs: Jobs,
    finish: Finish,
    machine_tokens: bool,
    capped: bool,
}

fn spell(shop: &Shop, spelling: Spelling) -> Case {
    let Spelling { horizon, jobs, finish, machine_tokens, capped } = spelling;
    let (mut sketch, steps) = (Sketch::default(), shop[0].len());
    let sum = |goods: &mut dyn Iterator<Item = String>| goods.collect::<Vec<_>>().join(" + ");
    let busy = |m: usize, from: usize, to: usize| match machine_tokens {
        true => (format!("machine{m}_{from}"), format!("machine{m}_{to}")),
        false => (sum(&mut (from..to).map(|t| format!("free{m}_{t}"))), String::new()),
    };
    for (m, t) in (0..steps).flat_map(|m| (0..horizon).map(move |t| (m, t))) {
        if machine_tokens {
            sketch
                .open(&format!("machine{m}_0"))
                .rate(&format!("machine{m}_{t} -> machine{m}_{}", t + 1));
        } else if finish != Finish::Release {
            sketch.open(&format!("free{m}_{t}"));
        }
    }
    for (j, job) in shop.iter().enumerate() {
        let ready = |k: usize, t: usize| format!("ready{j}_{k}_{t}");
        sketch.open(&ready(0, 0));
        for (k, t) in (0..=steps).flat_map(|k| (0..horizon).map(move |t| (k, t))) {
            let waits = match jobs {
                Jobs::Wait | Jobs::Units => true,
                Jobs::StartLater => k == steps,
                Jobs::EndLater => k == 0,
            };
            if waits {
                sketch.rate(&format!("{} -> {}", ready(k, t), ready(k, t + 1)));
            }
            let Some(&(m, d)) = job.get(k).filter(|(_, d)| t + d <= horizon) else { continue };
            let mut work = |from: String, to: String, (taken, given): (String, String)| {
                sketch.rate(&format!("{from} + {taken} -> {to} + {given}"));
            };
            let whole = || busy(m, t, t + d);
            match jobs {
                Jobs::Wait => work(ready(k, t), ready(k + 1, t + d), whole()),
                Jobs::StartLater => {
                    (0..=t).for_each(|u| work(ready(k, u), ready(k + 1, t + d), whole()))
                }
                Jobs::EndLater => {
                    (t + d..=horizon).for_each(|u| work(ready(k, t), ready(k + 1, u), whole()))
                }
                Jobs::Units => {
                    let run = |u| match u {
                        0 => ready(k, t),
                        _ if u == d => ready(k + 1, t + d),
                        _ => format!("run{j}_{k}_{t}_{u}"),
                    };
                    (0..d).for_each(|u| work(run(u), run(u + 1), busy(m, t + u, t + u + 1)));
                }
            }
        }
    }
    sketch.open("clock0").minimize("makespan");
    for t in 1..=horizon {
        let done = |j| format!("ready{j}_{steps}_{t}");
        let all = sum(&mut (0..shop.len()).map(done));
        let tick = format!("clock{} -> clock{t} + makespan", t - 1);
        match finish {
            Finish::Together => _ = sketch.rate(&format!("{all} -> finished + {t} makespan")),
            Finish::Clock => _ = sketch.rate(&tick).rate(&format!("{all} + clock{t} -> finished")),
            Finish::Retire => {
                sketch.rate(&tick);
                (0..shop.len()).for_each(|j| {
                    _ = sketch.rate(&format!("{} -> done{j} keep clock{t}", done(j)))
                });
            }
            Finish::Release => {
                sketch.rate(&format!(
                    "{tick} + {}",
                    sum(&mut (0..steps).map(|m| format!("free{m}_{}", t - 1)))
                ));
                (0..shop.len()).for_each(|j| _ = sketch.rate(&format!("{} -> done{j}", done(j))));
            }
        }
    }
    match finish {
        Finish::Together | Finish::Clock => sketch.goal("finished"),
        Finish::Retire | Finish::Release => {
            sketch.goal(&sum(&mut (0..shop.len()).map(|j| format!("done{j}"))))
        }
    };
    if capped {
        sketch.cap_all_but("makespan");
    }
    sketch.build()
}

fn spellings(horizon: usize) -> Vec<Spelling> {
    let mut all = Vec::new();
    for jobs in [Jobs::Wait, Jobs::Units, Jobs::StartLater, Jobs::EndLater] {
        for finish in [Finish::Together, Finish::Clock, Finish::Retire, Finish::Release] {
            for (machine_tokens, capped) in
                [(false, false), (false, true), (true, false), (true, true)]
            {
                if !(machine_tokens && finish == Finish::Release) {
                    all.push(Spelling { horizon, jobs, finish, machine_tokens, capped });
                }
            }
        }
    }
    all
}

/// The least makespan, by trying every order in which operations can be dispatched.
fn dispatch(shop: &Shop, jobs: &[(usize, usize)], machines: &[usize]) -> usize {
    let tries = jobs.iter().enumerate().filter_map(|(j, &(k, ready))| {
        let &(m, d) = shop[j].get(k)?;
        let (mut jobs, mut machines) = (jobs.to_vec(), machines.to_vec());
        machines[m] = ready.max(machines[m]) + d;
        jobs[j] = (k + 1, machines[m]);
        Some(dispatch(shop, &jobs, &machines))
    });
    tries.min().unwrap_or_else(|| *machines.iter().max().unwrap())
}

#[test]
fn every_spelling_of_a_small_shop_gives_its_least_makespan() {
    for (spelling, seed) in spellings(20).into_iter().zip(0..) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let job = |_| {
            let mut job: Vec<_> = (0..3).map(|m| (m, rng.usize(1..4))).collect();
            rng.shuffle(&mut job);
            job
        };
        let shop: Shop = (0..3).map(job).collect();
        let least = dispatch(&shop, &[(0, 0); 3], &[0; 3]);
        assert_eq!(spell(&shop, spelling).optimum(), Integer::from(least), "{spelling:?}");
    }
}

fn ft06() -> Shop {
    let text = std::fs::read_to_string(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../../shared/jobshop/ft06.txt"
    ));
    let job = |line: &str| {
        let numbers: Vec<usize> = line.split_whitespace().map(|it| it.parse().unwrap()).collect();
        numbers.chunks(2).map(|pair| (pair[0], pair[1])).collect()
    };
    text.unwrap().lines().filter(|line| !line.starts_with('#')).skip(1).map(job).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn it_proves_55_for_ft06_however_it_is_spelled() {
    for spelling in spellings(60).into_iter().step_by(13) {
        assert_eq!(spell(&ft06(), spelling).optimum(), Integer::from(55), "{spelling:?}");
    }
}
