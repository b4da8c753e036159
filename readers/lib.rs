//! The readers that come with `multiagent`.

macro_rules! readers {
    ($($name:literal,)*) => {
        &[$((concat!("readers/", $name), include_str!($name)),)*]
    };
}

/// The path and the text of each. Of two that would take a file, the earlier does.
pub const SHIPPED: &[(&str, &str)] = readers![
    "economyshopgui.jq",
    "shopguiplus.jq",
    "minecraft.jq",
    "rathena.jq",
    "cataclysm.jq",
    "factorio.jq",
    "factoriolab.jq",
    "satisfactory.jq",
    "factorio-calculator.jq",
];
