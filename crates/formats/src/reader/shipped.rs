//! The readers that come with the product. Of two that would take a file, the earlier does.

macro_rules! readers {
    ($($name:literal,)*) => {
        &[$((concat!("readers/", $name), include_str!(concat!("../../../../readers/", $name))),)*]
    };
}

/// The path and the text of each.
pub(super) const SHIPPED: &[(&str, &str)] = readers![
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
