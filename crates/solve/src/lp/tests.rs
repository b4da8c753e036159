//! Every answer is checked by its own certificate, and the floats are held against the exact simplex.

use multiagent_kernel::Unwatched;

use super::*;

fn solve(program: &Program) -> Solution {
    program.maximize(&mut Effort::UNLIMITED.clone(), &Budget::new(&Unwatched)).unwrap()
}

fn program(limits: &[i64], columns: &[(i64, &[i64])]) -> Program {
    let mut program = Program::default();
    limits.iter().for_each(|&limit| _ = program.row(limit.into()));
    for (gain, uses) in columns {
        program.column((*gain).into(), uses.iter().map(|&it| it.into()).enumerate().collect());
    }
    program
}

/// What some columns gain, and use of each row.
fn totals(program: &Program, amounts: &[(usize, Ratio)]) -> (Ratio, Vec<Ratio>) {
    let (mut gain, mut used) = (Ratio::ZERO, vec![Ratio::ZERO; program.limits.len()]);
    for (column, amount) in amounts {
        assert!(*amount > Ratio::ZERO);
        gain += amount * &program.columns[*column].gain;
        for (row, each) in &program.columns[*column].uses {
            used[*row] += amount * each;
        }
    }
    (gain, used)
}

/// The optimum, or nothing for a ray, once the proof that comes with either has been checked.
fn checked(program: &Program, solution: Solution) -> Option<Ratio> {
    match solution {
        Solution::Ray(ray) => {
            let (gain, used) = totals(program, &ray);
            assert!(gain > Ratio::ZERO && used.iter().all(|it| *it <= Ratio::ZERO));
            None
        }
        Solution::Optimal(Optimum { gain, amounts, prices }) => {
            let (reached, used) = totals(program, &amounts);
            let mut worth = Ratio::ZERO;
            for ((used, limit), price) in used.iter().zip(&program.limits).zip(&prices) {
                assert!(*used <= limit.clone().into());
                worth += price * limit;
            }
            assert_eq!((&reached, &worth), (&gain, &gain));
            assert_priced(program, &prices);
            Some(gain)
        }
        Solution::GaveUp => panic!("the effort was unlimited"),
    }
}

fn assert_priced(program: &Program, prices: &[Ratio]) {
    assert!(prices.iter().all(|price| *price >= Ratio::ZERO));
    for column in &program.columns {
        let uses = column.uses.iter().map(|(row, each)| &prices[*row] * each);
        assert!(uses.fold(Ratio::ZERO, |sum, it| sum + it) >= column.gain.clone().into());
    }
}

/// Goods with hidden values, and trades and recipes at break-even or near it. Some recipes can be
/// undone, some goods are in stock, and now and then a column gains by the least that it can.
fn economy(seed: u64) -> Program {
    let mut rng = fastrand::Rng::with_seed(seed);
    let (goods, unit) = (rng.usize(8..24), Integer::from(10).pow([0, 3, 18][seed as usize % 3]));
    let values: Vec<_> = (0..goods).map(|_| &unit * rng.i32(5..60)).collect();
    let mut program = Program::default();
    (0..goods).for_each(|_| _ = program.row(rng.i32(-40..9).max(0).into()));
    for _ in 0..4 * goods {
        let good = |rng: &mut fastrand::Rng| (rng.usize(0..goods), Integer::from(rng.i32(-3..=3)));
        let uses: Vec<_> = (0..rng.usize(1..5)).map(|_| good(&mut rng)).collect();
        let even: Integer = uses.iter().map(|(row, each)| &values[*row] * each).sum();
        if rng.u8(0..12) == 0 {
            program.column(-&even, uses.iter().map(|(row, each)| (*row, -each)).collect());
            program.column(even, uses);
        } else {
            let loss =
                [&unit * rng.i32(0..9), Integer::ZERO][usize::from(rng.u8(0..4) == 0)].clone();
            program.column(even - loss + u8::from(rng.usize(0..goods) == 0), uses);
        }
    }
    program
}

#[test]
fn floats_lead_to_what_the_exact_simplex_finds() {
    let (budget, effort) = (Budget::new(&Unwatched), &mut { Effort::UNLIMITED });
    let (mut optima, mut rays, mut by_floats) = (0, 0, 0);
    for seed in 0..240 {
        let mut program = economy(seed);
        let plain = checked(&program, program.simplex(effort, &budget).unwrap());
        // It is taken for so large that the exact simplex gets no turn before the floats.
        program.entries += MIDDLING;
        assert_eq!(checked(&program, solve(&program)), plain, "seed {seed}");
        let at_once = large::at_once(&program, effort, &budget).unwrap();
        assert_eq!(checked(&program, at_once), plain, "seed {seed}");
        match Cone::new(program.clone()).solve(effort, &budget).unwrap() {
            Verdict::Priced(prices) => {
                // The exact simplex has no use for so fine a unit.
                by_floats += usize::from((&prices.unit % (1u64 << 48)) == 0);
                assert_priced(&program, &prices.into_ratios());
                optima += 1;
            }
            Verdict::Rays(found) => {
                found.into_iter().for_each(|ray| _ = checked(&program, Solution::Ray(ray.mix)));
                rays += 1;
            }
            Verdict::GaveUp => panic!("the effort was unlimited"),
        }
    }
    assert!(optima > 60 && rays > 60 && by_floats > 40, "{optima}, {rays} and {by_floats}");
}

#[test]
fn a_changed_cone_answers_as_a_new_one_does() {
    let (budget, effort) = (Budget::new(&Unwatched), &mut { Effort::UNLIMITED });
    for seed in 0..40 {
        let (mut rng, mut program) = (fastrand::Rng::with_seed(seed), economy(3 * seed));
        program.entries += MIDDLING;
        let (mut cone, mut left) =
            (Cone::new(program.clone()), Vec::from_iter(0..program.columns.len()));
        for _ in 0..6 {
            let column = rng.usize(0..program.columns.len());
            let row = rng.bool().then(|| rng.usize(0..program.limits.len()));
            cone.set(column, row, rng.i32(-2..=2).into());
            cone.set_in_play(left.remove(rng.usize(0..left.len())), false);
            let plain = cone.program().part(&left, &[]).program.simplex(effort, &budget).unwrap();
            let has_rays = matches!(cone.test(effort, &budget).unwrap(), Verdict::Rays(_));
            assert_eq!(has_rays, matches!(plain, Solution::Ray(_)), "seed {seed}");
        }
    }
}

#[test]
fn every_answer_comes_with_its_own_proof() {
    let (mut optima, mut rays) = (0, 0);
    for seed in 0..1500 {
        let mut rng = fastrand::Rng::with_seed(seed);
        // Past what a float can hold, or so large that it cannot tell neighbours apart.
        let size = Integer::from(10).pow([0, 0, 18, 400][seed as usize % 4]);
        let number = |rng: &mut fastrand::Rng| &size * rng.i32(-4..=6) + rng.i32(-1..=1);
        let mut program = Program::default();
        let rows = rng.usize(0..7);
        (0..rows).for_each(|_| _ = program.row(rng.i32(-9..9).max(0).into()));
        for _ in 0..rng.usize(0..9) {
            let used: Vec<_> = (0..rows).filter(|_| rng.u8(0..4) > 0).collect();
            let uses = used.into_iter().map(|row| (row, number(&mut rng))).collect();
            program.column(number(&mut rng), uses);
        }
        match checked(&program, solve(&program)) {
            Some(_) => optima += 1,
            None => rays += 1,
        }
    }
    assert!(optima > 400 && rays > 400, "{optima} optima and {rays} rays");
}

#[test]
fn beales_example_does_not_cycle() {
    let columns: [(i64, &[i64]); 4] = [
        (75, &[25, 50, 0]),
        (-15000, &[-6000, -9000, 0]),
        (2, &[-4, -2, 1]),
        (-600, &[900, 300, 0]),
    ];
    let Solution::Optimal(optimum) = solve(&program(&[0, 0, 1], &columns)) else { panic!() };
    assert_eq!(optimum.gain, Ratio::from(5));
}

#[test]
fn what_is_reached_when_the_effort_ends_is_a_solution() {
    let mut partial = 0;
    for seed in 0..40 {
        let mut program = economy(3 * seed);
        program.entries += MIDDLING;
        let Some(most) = checked(&program, solve(&program)) else { continue };
        for effort in [3_000, 10_000, 30_000, 100_000, 300_000] {
            let (mut reached, budget) = (Vec::new(), Budget::new(&Unwatched));
            let solution = program.approach(&mut reached, &mut Effort(effort), &budget).unwrap();
            let (gain, used) = totals(&program, &reached);
            assert!(
                used.iter().zip(&program.limits).all(|(used, limit)| *used <= limit.clone().into())
            );
            assert!(gain <= most && gain == program.gain_of(&reached));
            partial += usize::from(solution == Solution::GaveUp && !gain.is_zero());
        }
    }
    assert!(partial > 0);
}

#[test]
fn it_gives_up_when_the_effort_is_spent() {
    let solution = program(&[1], &[(1, &[1])]).maximize(&mut Effort(1), &Budget::new(&Unwatched));
    assert_eq!(solution, Ok(Solution::GaveUp));
}

/// The limits are so large that one more of a row, or one unit of a column, leaves the optimum its shape.
#[test]
fn an_appraisal_gives_what_solving_again_does() {
    let (budget, effort) = (Budget::new(&Unwatched), &mut { Effort::UNLIMITED });
    let (large, mut compared, mut surprising) = (Integer::from(10).pow(15), 0, 0);
    let is_near = |a: f64, b: f64| (a - b).abs() <= 1e-6 * (1.0 + b.abs());
    for seed in 0..90 {
        let mut program = economy(3 * seed);
        if seed % 2 == 0 {
            program.limits.fill(Integer::ZERO);
        }
        program.limits.iter_mut().for_each(|limit| *limit *= &large);
        let Solution::Optimal(optimum) = solve(&program) else { continue };
        let appraisal = match seed % 2 {
            0 => Appraisal::of_cone(&program, &vec![true; program.width()], optimum.prices.clone()),
            _ => Appraisal::of_optimum(&program, &optimum, effort),
        };
        let more = |changed: &Program| checked(changed, solve(changed)).unwrap() - &optimum.gain;
        for row in 0..program.limits.len() {
            let mut richer = program.clone();
            richer.limits[row] += 1u8;
            let (worth, plain) = (appraisal.worth(row, effort, &budget).unwrap(), more(&richer));
            assert!(is_near(worth.unwrap(), plain.to_f64_fast()), "seed {seed}, row {row}");
            surprising += usize::from(plain != optimum.prices[row]);
        }
        for column in (0..program.width()).step_by(7) {
            // A copy that may be used once, and that pays so well that it is.
            let (mut forced, bonus) = (program.clone(), Integer::from(10).pow(12));
            let (Column { gain, mut uses }, once) =
                (program.columns[column].clone(), forced.row(1.into()));
            uses.push((once, Integer::ONE));
            forced.column(gain + &bonus, uses);
            let plain = more(&forced);
            match appraisal.loss_of(&[(column, Ratio::ONE)], effort, &budget).unwrap() {
                Loss::Of(loss) => {
                    let plain = (Ratio::from(bonus) - plain).to_f64_fast();
                    assert!(is_near(loss, plain), "seed {seed}, column {column}: {loss}, {plain}");
                    compared += 1;
                }
                loss => assert_eq!((loss, plain), (Loss::Endless, Ratio::ZERO), "seed {seed}"),
            }
        }
    }
    assert!(compared > 150 && surprising > 50, "{compared} and {surprising}");
}
