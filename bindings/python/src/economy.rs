//! An economy to step and fork.

use multiagent::{Exchange, Step};
use pyo3::prelude::*;

use crate::{failure::Failure, model::Model, parse, to_json, wait::wait};

#[pyclass(module = "multiagent_economy._engine")]
pub(crate) struct Economy(multiagent::Economy);

#[pymethods]
impl Economy {
    #[new]
    fn new(model: &Model, seed: u128) -> Self {
        Self(model.0.open_with_seed(seed))
    }

    fn fork(&self) -> Self {
        Self(self.0.fork())
    }

    fn balance(&self, slot: &str) -> Result<String, Failure> {
        Ok(self.0.balance(slot)?.to_string())
    }

    fn balances(&self, player: Option<&str>) -> Result<String, Failure> {
        Ok(to_json(&match player {
            Some(player) => self.0.view(player)?.balances(),
            None => self.0.balances(),
        }))
    }

    fn time(&self) -> Option<String> {
        self.0.time().map(|time| time.to_string())
    }

    fn due(&self, player: Option<&str>) -> Result<String, Failure> {
        Ok(to_json(&match player {
            Some(player) => self.0.view(player)?.due(),
            None => self.0.due(),
        }))
    }

    fn ends(
        &self,
        py: Python<'_>,
        exchange: &str,
        number: &str,
    ) -> Result<Option<(String, String)>, Failure> {
        let exchange = parse(exchange)?;
        let range = py.detach(|| self.0.range(&exchange, number))?;
        Ok(range.map(|range| (range.start().to_string(), range.end().to_string())))
    }

    fn goal_holds(&self) -> Result<bool, Failure> {
        let goal = self.0.model().goal();
        Ok(!goal.is_empty() && self.0.matches(&goal)?)
    }

    fn applicable(&self, py: Python<'_>, player: Option<&str>) -> Result<String, Failure> {
        py.detach(|| {
            Ok(to_json(&match player {
                Some(player) => self.0.view(player)?.applicable_exchanges().collect::<Vec<_>>(),
                None => self.0.applicable_exchanges().collect(),
            }))
        })
    }

    fn assess(&self, exchange: &str) -> Result<String, Failure> {
        Ok(to_json(&[self.0.assess(&parse(exchange)?)?]))
    }

    /// The receipt of a firing, and then that of the outcome of each of its draws.
    fn apply(&mut self, exchange: &str) -> Result<String, Failure> {
        let mut receipts = vec![self.0.apply(&parse::<Exchange>(exchange)?)?];
        while let Some(drawn) = self.0.pending_outcome() {
            receipts.push(self.0.apply(&drawn)?);
        }
        Ok(to_json(&receipts))
    }

    /// Where a plan leads. A draw that it ends with is settled.
    fn after(&self, py: Python<'_>, plan: String) -> PyResult<Self> {
        let mut economy = self.0.fork();
        wait(py, move |_| {
            economy.run(&parse::<Vec<Step>>(&plan)?)?;
            while let Some(drawn) = economy.pending_outcome() {
                economy.apply(&drawn)?;
            }
            Ok(Self(economy))
        })
    }

    fn snapshot(&self) -> String {
        to_json(&self.0.snapshot())
    }

    #[staticmethod]
    fn resume(model: &Model, snapshot: &str) -> Result<Self, Failure> {
        Ok(Self(model.0.resume(&parse(snapshot)?)?))
    }
}
