//! Telling a game's files apart by what is in them.

use super::{factorio, lists, settings, worth};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// `worth.yml` or `shops.yml`.
    Yaml,
    /// EssentialsX's `config.yml`.
    Settings,
    Items,
    Recipes,
    Flattening,
    Numbers,
    Aliases,
    Accepted,
    Factorio,
}

impl Kind {
    /// `None` for a file that is no game's. The extension is in lower case.
    pub(crate) fn of(extension: &str, text: &str) -> Option<Self> {
        match extension {
            "econ" | "pnml" => None,
            "json" => Self::of_json(text),
            "csv" | "tsv" => Self::of_table(text),
            "yml" | "yaml" => {
                Self::of_json(text).or_else(|| Self::of_yaml(text)).or(Some(Self::Yaml))
            }
            _ if text.trim_start().starts_with(['{', '[', '<']) => Self::of_json(text),
            _ => Self::of_yaml(text).or_else(|| Self::of_table(text)),
        }
    }

    /// For Minecraft's, the first key is enough: a rulebook has none of these.
    fn of_json(text: &str) -> Option<Self> {
        let text = text.trim_start();
        if let Some(list) = text.strip_prefix('[') {
            let first = list.trim_start().strip_prefix('{')?.split('}').next()?;
            let keys = ["\"name\"", "\"id\"", "\"displayName\""];
            return keys.iter().any(|key| first.contains(key)).then_some(Self::Items);
        }
        if text.starts_with('{') && factorio::is_data(text) {
            return Some(Self::Factorio);
        }
        match text.strip_prefix('{')?.trim_start().strip_prefix('"')?.split_once('"')?.0 {
            "blocks" | "items" => Some(Self::Flattening),
            key => key.parse::<u64>().ok().map(|_| Self::Recipes),
        }
    }

    fn of_yaml(text: &str) -> Option<Self> {
        let keys = text.split(['\n', '\r']).filter_map(|line| line.split_once(':'));
        let mut keys = keys.map(|(key, _)| key.trim_matches(['\'', '"']));
        let prices = |key: &str| {
            worth::is_root(key) || matches!(key.trim_start(), "buy-price" | "sell-price")
        };
        if keys.clone().any(prices) {
            return Some(Self::Yaml);
        }
        keys.any(settings::is_root).then_some(Self::Settings)
    }

    fn of_table(text: &str) -> Option<Self> {
        (lists::header(text, lists::ALIASES).map(|_| Self::Aliases))
            .or_else(|| lists::header(text, lists::ACCEPTED).map(|_| Self::Accepted))
            .or_else(|| lists::numbers_delimiter(text).map(|_| Self::Numbers))
    }

    pub(super) fn description(self) -> &'static str {
        match self {
            Self::Yaml => "a plugin's worth.yml or shops.yml",
            Self::Settings => "EssentialsX's config.yml",
            Self::Items => "minecraft-data's items.json",
            Self::Recipes => "minecraft-data's recipes.json",
            Self::Flattening => "minecraft-data's legacy.json",
            Self::Numbers => "a list of Bukkit's old names and numbers",
            Self::Aliases => "a table of aliases",
            Self::Accepted => "a table of accepted assumptions",
            Self::Factorio => "Factorio's recipes",
        }
    }

    /// The kinds that it is of no use without: any one of each list.
    pub(super) fn needs(self) -> &'static [&'static [Self]] {
        match self {
            Self::Yaml | Self::Factorio => &[],
            Self::Items => &[&[Self::Recipes]],
            Self::Recipes => &[&[Self::Items]],
            Self::Flattening => &[&[Self::Items], &[Self::Yaml]],
            Self::Numbers => &[&[Self::Flattening]],
            Self::Aliases | Self::Settings => &[&[Self::Yaml]],
            Self::Accepted => &[&[Self::Yaml, Self::Recipes, Self::Factorio]],
        }
    }
}
