//! Random walks through random models, with the kernel and the reference side by side.

use fastrand::Rng;
use multiagent_evidence::Document;
use multiagent_kernel::{Economy, Exchange, Receipt, SlotId, Step};
use multiagent_model::Model;
use multiagent_testkit::{
    Firing, Reference, Shape, Slot, State, exchange_of, random_document, state_of, steps_of,
    to_econ,
};

/// One reachable state of one model.
pub(crate) struct Scene<'a> {
    /// As it was generated, so that the reference owes nothing to `Model::new` either.
    pub(crate) document: &'a Document,
    pub(crate) model: &'a Model,
    pub(crate) reference: Reference<'a>,
    pub(crate) economy: Economy,
    pub(crate) state: State<'a>,
    /// How the walk came here.
    pub(crate) history: Vec<Receipt>,
    seed: u64,
}

/// Checks up to eight states of each of `models` models. A failure prints its model and state.
pub(crate) fn for_each_scene(models: u64, check: impl FnMut(&Scene<'_>, &mut Rng)) {
    for_each_scene_of(
        &[Shape::wild(), Shape::small(), Shape::wild(), Shape::shop()],
        models,
        check,
    );
}

/// The same for models with formulas and time, or for as many as `MODELS` says.
pub(crate) fn for_each_varying_scene(models: u64, check: impl FnMut(&Scene<'_>, &mut Rng)) {
    let models = std::env::var("MODELS").map_or(models, |count| count.parse().unwrap());
    for_each_scene_of(&[Shape::timed(), Shape::varying(), Shape::timed()], models, check);
}

fn for_each_scene_of(shapes: &[Shape], models: u64, mut check: impl FnMut(&Scene<'_>, &mut Rng)) {
    for (seed, shape) in (0..models).zip(shapes.iter().cycle()) {
        let document = random_document(seed, shape);
        let model = Model::new(document.clone())
            .unwrap_or_else(|fault| panic!("{fault}: {}", to_econ(&document)));
        let reference = Reference::new(&document);
        let (economy, state, history) = (model.open().supposing(), reference.opening(), Vec::new());
        let mut scene =
            Scene { document: &document, model: &model, reference, economy, state, history, seed };
        let mut rng = Rng::with_seed(!seed);
        for _ in 0..8 {
            scene.assert_at(&scene.economy, &scene.state);
            check(&scene, &mut rng);
            let Some(firing) = rng.choice(scene.reference.enabled(&scene.state)) else { break };
            scene.state = scene.reference.fire(&scene.state, &firing).unwrap();
            for (exchange, _) in Step::totals(&steps_of(&model, &firing)) {
                scene.history.push(scene.economy.apply(exchange).unwrap());
            }
        }
    }
}

impl<'a> Scene<'a> {
    pub(crate) fn exchange(&self, firing: &Firing<'_>, units: u64) -> Exchange {
        exchange_of(self.model, firing, units)
    }

    /// Every firing, enabled or not, once as a single and once as a batch.
    pub(crate) fn proposals(&self, rng: &mut Rng) -> Vec<(Firing<'a>, u64)> {
        let both = |firing: &Firing<'a>| [(firing.clone(), 1), (firing.clone(), rng.u64(2..=6))];
        self.reference.firings().flat_map(both).collect()
    }

    /// Where some single firings in a row lead from `state`, by the reference.
    pub(crate) fn singles(
        &self,
        state: &State<'a>,
        firing: &Firing<'a>,
        units: u64,
    ) -> Option<State<'a>> {
        (0..units).try_fold(state.clone(), |state, _| self.reference.fire(&state, firing))
    }

    /// The same as a batch, which must also hold all that it consumes at the start.
    pub(crate) fn batch(
        &self,
        state: &State<'a>,
        firing: &Firing<'a>,
        units: u64,
    ) -> Option<State<'a>> {
        let mut touches = self.reference.touches(firing)?.iter();
        let funded = touches.all(|(&at, it)| state.balance(at) >= &it.consume * units + &it.keep);
        self.singles(state, firing, units).filter(|_| funded)
    }

    pub(crate) fn slot(&self, (account, asset): Slot<'_>) -> SlotId {
        let names = self.model.names();
        let (account, asset) = (names.account(account).unwrap(), names.asset(asset).unwrap());
        self.model.rules().slot_of(account, asset).unwrap()
    }

    #[track_caller]
    pub(crate) fn assert_at(&self, economy: &Economy, state: &State<'a>) {
        let turn = if self.document.turns.is_some() { state.turn } else { 0 };
        assert_eq!(state_of(self.model, economy), State { turn, ..state.clone() });
    }
}

impl Drop for Scene<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("seed {}, at {:?}, of:\n{}", self.seed, self.state, to_econ(self.document));
        }
    }
}

/// Fails unless a random test met a kind of case often enough to say anything about it.
#[track_caller]
pub(crate) fn assert_covered(kind: &str, count: usize) {
    assert!(count >= 50, "only {count} cases of: {kind}");
}
