//! How the caller loads a file that a model names. This crate never touches the disk.

use std::{fmt, io, panic::RefUnwindSafe, sync::Arc};

use crate::File;

type Load = dyn Fn(&str, &str) -> io::Result<File> + Send + Sync + RefUnwindSafe;

/// Loads the file of a `table … from` statement. Only copies of one loader are equal.
#[derive(Clone)]
pub struct Loader(Arc<Load>);

impl Loader {
    /// The function is given the name of the `.econ` file, and the path as that file writes it.
    pub fn new(
        load: impl Fn(&str, &str) -> io::Result<File> + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        Self(Arc::new(load))
    }

    pub(crate) fn load(&self, model: &str, path: &str) -> io::Result<File> {
        self.0(model, path)
    }
}

impl PartialEq for Loader {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Loader {}

impl fmt::Debug for Loader {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Loader")
    }
}
