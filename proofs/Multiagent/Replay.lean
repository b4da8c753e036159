import Multiagent.Batch

/-! Replay is deterministic: a model and a list of exchanges leave nothing open. -/

namespace Multiagent.Model

variable {n : Nat} {m : Model n} {s t u : State n}

/-- A list of exchanges leads from one state to another, by single firings. -/
inductive History (m : Model n) : State n → List Exchange → State n → Prop
  | nil {s : State n} : History m s [] s
  | cons {s t u : State n} {e b rest} : m.bind e.rate e.accounts = some b →
    m.FiresTimes b s e.units t → History m t rest u → History m s (e :: rest) u

theorem replay_deterministic {log} (one : m.History s log t) (other : m.History s log u) :
    t = u := by
  induction one with
  | nil => cases other; rfl
  | cons bound firings _ ih =>
    obtain _ | ⟨bound', firings', rest⟩ := other
    cases bound.symm.trans bound'
    exact ih (firings.eq.trans firings'.eq.symm ▸ rest)

theorem FiresTimes.valid {b k} (h : m.FiresTimes b s k t) (valid : m.Valid s) : m.Valid t := by
  cases h with
  | zero => exact valid
  | succ _ fires => exact fires.valid

/-- What the kernel replays is that one history. -/
theorem history_of_play {log} (valid : m.Valid s) (plays : m.play s log = some t) :
    m.History s log t := by
  induction log generalizing s with
  | nil => cases plays; exact .nil
  | cons e rest ih =>
    obtain ⟨u, applies, plays⟩ := Option.bind_eq_some_iff.1 plays
    obtain ⟨b, bound, -, -, firings⟩ := (batch_eq_firings valid).1 applies
    exact .cons bound firings (ih (firings.valid valid) plays)

end Multiagent.Model
