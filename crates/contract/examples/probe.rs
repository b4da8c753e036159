//! Plays one long history, so that its state hash can be compared between platforms.
//!
//! It has signatures, refusals, draws, repeats and balances of several words. The tests run it
//! natively, and `cargo xtask contract` as WebAssembly.

use std::sync::{Arc, OnceLock};

use multiagent_contract::{Clause, Consent, Order, Party, Signer, SigningKey, State, Terms};
use multiagent_kernel::{
    AccountId, AssetId, Basket, Blueprint, Chance, Dice, Economy, Exchange, Holder, Quantity, Rate,
    RateId, Role, Rules, Step,
};

const ACCOUNTS: usize = 5;

/// The last account is a shop with a standing offer, and the first has no owner.
fn terms(keys: &[SigningKey]) -> Terms {
    let [gold, gem] =
        [0, 1].map(|asset| move |n: u64| Basket::from_iter([(AssetId::new(asset), n.into())]));
    let shop = AccountId::new(ACCOUNTS - 1);
    let anyone = || Holder::OneOf((0..ACCOUNTS).map(AccountId::new).collect());
    let chance = |weight: u64, prize| Chance { weight: weight.into(), produce: vec![prize] };
    let gamble = Rate {
        roles: vec![Role { consume: gem(1), ..Role::new(anyone()) }],
        outcomes: vec![chance(u64::MAX, gold(u64::MAX)), chance(u64::MAX / 3, gem(2))],
        ..Rate::default()
    };
    let rates = vec![
        Rate::trade(anyone(), anyone(), gem(1), gold(7)),
        Rate::trade(anyone(), Holder::Fixed(shop), gem(3), gold(1 << 40)),
        gamble,
    ];
    let opening = (0..2 * ACCOUNTS).map(|at| {
        (AccountId::new(at / 2), AssetId::new(at % 2), Quantity::ONE << [131, 67][at % 2])
    });
    let blueprint = Blueprint {
        accounts: ACCOUNTS,
        asset_caps: vec![None; 2],
        opening: opening.collect(),
        rates,
        ..Blueprint::default()
    };
    let clause = |name: &str, offers| Clause { name: name.into(), offers, ..Clause::default() };
    Terms {
        rules: Arc::new(Rules::new(blueprint).expect("it is a model")),
        ledger: "probe".into(),
        version: "1".into(),
        accounts: (0..ACCOUNTS).map(|at| at.to_string()).collect(),
        clauses: vec![
            clause("trade", vec![]),
            clause("buy", vec![Party::Account(shop)]),
            clause("gamble", vec![]),
        ],
        owners: (1..ACCOUNTS).map(|at| (AccountId::new(at), keys[at].verifying_key())).collect(),
        closed: Default::default(),
        timekeeper: Default::default(),
    }
}

/// The hash of the last state, and how many of the orders were accepted.
pub(crate) fn play() -> ([u8; 32], usize) {
    let keys: Vec<_> = (0..ACCOUNTS).map(|at| SigningKey::from_bytes(&[at as u8; 32])).collect();
    let terms = terms(&keys);
    let (mut state, mut accepted) = (State::new(Economy::open(terms.rules.clone())), 0);
    for turn in 0..600 {
        let mut dice = Dice::new(1, 9, turn);
        let mut below =
            |most: usize| usize::try_from(dice.below(&most.into())).expect("it is small");
        let rate = below(3);
        let accounts =
            (0..if rate == 0 { 2 } else { 1 }).map(|_| AccountId::new(below(ACCOUNTS))).collect();
        let units =
            if rate == 2 { Quantity::ONE } else { Quantity::from(1 + below(9)) << below(66) };
        let mut step = Step::Exchange(Exchange {
            rate: RateId::new(rate),
            accounts,
            units,
            outcome: None,
            chosen: Vec::new(),
        });
        if below(6) == 0 {
            step = Step::Repeat { times: (1 + below(40)).into(), steps: vec![step] };
        }
        let signers = terms.signers(&step).expect("nothing is closed");
        let nonces: Vec<_> = signers.into_iter().map(|it| (it, state.nonce(it))).collect();
        let message = terms.message(&step, nonces.iter().copied());
        let consents = nonces.into_iter().map(|(account, nonce)| {
            let key = &keys[if below(12) == 0 { 0 } else { account.index() }];
            (account, Consent { nonce, signature: key.sign(message.bytes()) })
        });
        let order = Order { step, consents: consents.collect() };
        accepted += usize::from(state.step(&terms, &order, |_| Some(7 << 90)).is_ok());
    }
    (state.hash(), accepted)
}

/// One byte of that hash.
#[allow(unsafe_code, reason = "a host finds it by this name, which nothing else has")]
#[unsafe(no_mangle)]
pub extern "C" fn state_hash(at: usize) -> u8 {
    static HASH: OnceLock<[u8; 32]> = OnceLock::new();
    HASH.get_or_init(|| play().0)[at]
}
