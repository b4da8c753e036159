import Multiagent.Run

/-! Amounts that compound: a barrier that holds them down, and a pass that they keep going. -/

namespace Multiagent

variable {σ : Type}

/-- A step may multiply how far the worth is below 0, and by any factor, but it cannot cross 0. -/
theorem barrier_sound {step : σ → σ → Prop} {worth : σ → Rat} {opening s : σ}
    (run : Run step opening s) (opens : worth opening ≤ 0)
    (held : ∀ s t, step s t → ∃ k, 0 ≤ k ∧ worth t ≤ k * worth s) : worth s ≤ 0 :=
  run.keeps (holds := (worth · ≤ 0)) opens fun s t below last => by
    obtain ⟨k, positive, _⟩ := held s t last
    have := Rat.mul_le_mul_of_nonneg_left below positive
    grind

/-- Firings in a row. Each has its numbers chosen, and may be refused. -/
def playAll (s : σ) : List (σ → Option σ) → Option σ
  | [] => some s
  | fire :: rest => (fire s).bind (playAll · rest)

variable {n : Nat} {grows : Fin n → Prop} {target : (Fin n → Int) → Int}

/-- The second has no less in the slots that grow, and the same in all others. -/
def Richer (grows : Fin n → Prop) (s t : Fin n → Int) : Prop := ∀ x, s x = t x ∨ grows x ∧ s x ≤ t x

/-- From any richer state than the one that it found, each firing is still accepted, leaves a richer
state than it did, and adds no less to the target. -/
def OnlyGains (grows : Fin n → Prop) (target : (Fin n → Int) → Int) (s : Fin n → Int) :
    List ((Fin n → Int) → Option (Fin n → Int)) → Prop
  | [] => True
  | fire :: rest => ∀ t ∈ fire s, OnlyGains grows target t rest ∧ ∀ s', Richer grows s s' →
    ∃ t' ∈ fire s', Richer grows t t' ∧ target t - target s ≤ target t' - target s'

variable {pass : List ((Fin n → Int) → Option (Fin n → Int))} {s t : Fin n → Int}

theorem OnlyGains.again {s'} (h : OnlyGains grows target s pass) (plays : playAll s pass = some t)
    (richer : Richer grows s s') :
    ∃ t' ∈ playAll s' pass, Richer grows t t' ∧ target t - target s ≤ target t' - target s' := by
  induction pass generalizing s s' with
  | nil => cases plays; exact ⟨s', rfl, richer, by omega⟩
  | cons fire rest ih =>
    obtain ⟨u, fires, plays⟩ := Option.bind_eq_some_iff.1 plays
    obtain ⟨u', fires', richer, _⟩ := (h u fires).2 s' richer
    obtain ⟨t', plays', richer, _⟩ := ih (h u fires).1 plays richer
    exact ⟨t', Option.bind_eq_some_iff.2 ⟨u', fires', plays'⟩, richer, by omega⟩

/-- Such a pass, if it leaves a richer state, repeats for ever, and never gains less than at first. -/
theorem compounding_repeats (h : OnlyGains grows target s pass) (plays : playAll s pass = some t)
    (richer : Richer grows s t) (k : Nat) :
    ∃ u ∈ playAll s (List.replicate k (playAll · pass)),
      target s + k * (target t - target s) ≤ target u := by
  suffices ∀ s', Richer grows s s' → ∃ u ∈ playAll s' (List.replicate k (playAll · pass)),
      target s' + k * (target t - target s) ≤ target u from this s fun _ => .inl rfl
  induction k with
  | zero => exact fun s' _ => ⟨s', rfl, by omega⟩
  | succ k ih =>
    intro s' start
    obtain ⟨t', first, ends, _⟩ := h.again plays start
    obtain ⟨u, others, _⟩ := ih t' fun x => by have := richer x; have := ends x; grind
    exact ⟨u, Option.bind_eq_some_iff.2 ⟨t', first, others⟩, by grind⟩

end Multiagent
