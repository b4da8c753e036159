/-! Any number of steps of any kind. The certificates for formulas and time are stated over these. -/

namespace Multiagent

/-- Steps lead from one state to another. -/
inductive Run {σ : Type} (step : σ → σ → Prop) (s : σ) : σ → Prop
  | refl : Run step s s
  | next {t u} : Run step s t → step t u → Run step s u

variable {σ : Type} {step : σ → σ → Prop} {s t u : σ}

theorem Run.trans (first : Run step s t) (second : Run step t u) : Run step s u := by
  induction second with
  | refl => exact first
  | next _ last ih => exact ih.next last

/-- What holds at the start, and no step breaks, holds at the end. -/
theorem Run.keeps {holds : σ → Prop} (run : Run step s t) (opens : holds s)
    (kept : ∀ t u, holds t → step t u → holds u) : holds t := by
  induction run with
  | refl => exact opens
  | next _ last ih => exact kept _ _ ih last

end Multiagent
