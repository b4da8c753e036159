//! Writers: a model as text that the readers read back as the same economy.
