//! How users name things: with strings, or with types of their own.

use std::{borrow::Cow, fmt::Debug};

/// The name of an asset, an account, a rate, a role or an invariant.
///
/// Strings and integers are names. For your own enum, an empty `impl` names each value as `Debug` prints it.
///
/// ```
/// use multiagent::Name;
///
/// #[derive(Debug)]
/// enum Asset { Gold, Sword(u8) }
/// impl Name for Asset {}
///
/// assert_eq!(Asset::Gold.name(), "Gold");
/// assert_eq!(Asset::Sword(3).name(), "Sword(3)");
/// ```
pub trait Name: Debug {
    /// The name in reports and in evidence. Two values with one name are one thing.
    fn name(&self) -> Cow<'_, str> {
        format!("{self:?}").into()
    }
}

impl Name for str {
    fn name(&self) -> Cow<'_, str> {
        self.into()
    }
}

impl Name for String {
    fn name(&self) -> Cow<'_, str> {
        self.into()
    }
}

macro_rules! named_as_printed {
    ($($kind:ty)*) => {$(impl Name for $kind {})*};
}
named_as_printed!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize crate::Amount);

impl<T: Name + ?Sized> Name for &T {
    fn name(&self) -> Cow<'_, str> {
        (**self).name()
    }
}

pub(crate) fn text(name: impl Name) -> String {
    name.name().into_owned()
}

/// One asset in one account.
///
/// Write `Gold` for the player's gold, and `(Shop, Gold)` for the shop's. Inside a
/// [`Rate`](crate::Rate), a role can stand in place of the account. Once a model is built, the
/// string `"shop.gold"` names the shop's gold too, unless an asset has that very name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    pub(crate) of: Option<String>,
    pub(crate) asset: String,
}

impl<Asset: Name> From<Asset> for Slot {
    fn from(asset: Asset) -> Self {
        Self { of: None, asset: text(asset) }
    }
}

impl<Account: Name, Asset: Name> From<(Account, Asset)> for Slot {
    fn from((account, asset): (Account, Asset)) -> Self {
        Self { of: Some(text(account)), asset: text(asset) }
    }
}
