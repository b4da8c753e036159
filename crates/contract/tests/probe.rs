//! The history that is also played as WebAssembly.

#[path = "../examples/probe.rs"]
#[allow(unreachable_pub, reason = "it is the export of the example")]
mod probe;

#[test]
fn the_history_ends_in_the_recorded_state() {
    let (hash, accepted) = probe::play();
    assert!((200..500).contains(&accepted), "{accepted}");
    assert_eq!(
        hash.map(|byte| format!("{byte:02x}")).concat(),
        include_str!("probe.sha256").trim()
    );
}
