import Multiagent.Machine

/-! An invariant rises only by a rate that mints it, and falls only by one that burns it. -/

namespace Multiagent.Model

variable {n : Nat} {m : Model n} {s : State n} {fired : List Nat} {i : Nat} {weights : Fin n → Int}

theorem invariant_changes_as_declared (declared : m.invariants[i]? = some weights)
    (h : m.Reaches fired s) :
    (dot weights m.opening < dot weights s → ∃ rate ∈ fired, ∃ law ∈ m.rates[rate]?, i ∈ law.mints)
    ∧ (dot weights s < dot weights m.opening → ∃ rate ∈ fired, ∃ law ∈ m.rates[rate]?, i ∈ law.burns) := by
  induction h with
  | opening => simp
  | step _ bound fires ih =>
    obtain ⟨law, found, -, lawful⟩ := bind_eq_some bound
    have := lawful (weights, i) (List.mem_zipIdx_iff_getElem?.2 declared)
    rw [fires.eq, dot_add]
    grind

theorem invariant_preserved (declared : m.invariants[i]? = some weights)
    (closed : ∀ law ∈ m.rates, i ∉ law.mints ∧ i ∉ law.burns) (h : m.Reaches fired s) :
    dot weights s = dot weights m.opening := by
  have := invariant_changes_as_declared declared h
  grind

end Multiagent.Model
