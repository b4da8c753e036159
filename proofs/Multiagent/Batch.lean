import Multiagent.Machine

/-! A batch equals its single firings, though the kernel tests only the first and the last. -/

namespace Multiagent

variable {n : Nat} {m : Model n} {b : Bound n} {s t : State n}

theorem Guard.admits_between {guard : Guard} {held d : Int} {j k : Nat} (h : j ≤ k)
    (first : guard.Admits held) (last : guard.Admits (held + k * d)) :
    guard.Admits (held + j * d) := by
  have := between h d
  cases guard <;> simp only [Admits] at * <;> omega

/-- Whatever allows a batch allows a shorter one, if the balance is within its cap. -/
theorem Effect.Allows.shorter {e : Effect} {cap held} {j k : Nat} (h : e.Allows cap k held)
    (le : j ≤ k) (within : ∀ most ∈ cap, held ≤ (most : Nat)) : e.Allows cap j held := by
  obtain ⟨enough, guards, room⟩ := h
  refine ⟨?_, fun guard mem => ?_, fun most mem => ?_⟩
  · have : (j : Int) * e.consume ≤ k * e.consume :=
      Int.mul_le_mul_of_nonneg_right (by omega) (by omega)
    omega
  · obtain ⟨first, last⟩ := guards guard mem
    exact ⟨first, Guard.admits_between (by omega) first last⟩
  · have := between le e.delta
    have := within most mem
    have := room most mem
    omega

namespace Model

theorem FiresTimes.eq {k} (h : m.FiresTimes b s k t) : t = fun x => s x + k * (b x).delta := by
  induction h with
  | zero => simp
  | succ _ fires ih => rw [fires.eq, ih]; grind

theorem firesTimes_of_allows {k} (valid : m.Valid s) (h : ∀ x, (b x).Allows (m.cap x) k (s x)) :
    m.FiresTimes b s k fun x => s x + k * (b x).delta := by
  induction k with
  | zero => simpa using FiresTimes.zero
  | succ k ih =>
    refine .succ (ih fun x => (h x).shorter (by omega) (valid x).2) fun x => ?_
    obtain ⟨enough, guards, room⟩ := h x
    have : (0 : Int) ≤ k * (b x).produce := Int.mul_nonneg (by omega) (by omega)
    refine ⟨?_, fun guard mem => (guards guard mem).2, ?_, room⟩ <;>
      simp only [Effect.delta, Int.natCast_succ, Int.add_mul, Int.mul_sub] at enough ⊢ <;> omega

theorem FiresTimes.first {k} (h : m.FiresTimes b s k t) (some : 0 < k) : ∃ u, m.Fires b s u := by
  induction h with
  | zero => omega
  | succ before fires ih =>
    cases before with
    | zero => exact ⟨_, fires⟩
    | succ => exact ih (by omega)

/-- The kernel accepts an exchange exactly when all that it consumes and keeps is there at the
start and each of its single firings would be accepted, and it ends where they do. -/
theorem batch_eq_firings {e : Exchange} (valid : m.Valid s) : m.apply s e = some t ↔
    ∃ b, m.bind e.rate e.accounts = some b ∧ 0 < e.units
      ∧ (∀ x, (e.units : Int) * (b x).consume + (b x).keep ≤ s x) ∧ m.FiresTimes b s e.units t := by
  rw [apply_eq_some]
  refine exists_congr fun b => and_congr_right fun _ => and_congr_right fun some => ⟨?_, ?_⟩
  · rintro ⟨allows, rfl⟩
    exact ⟨fun x => (allows x).1, firesTimes_of_allows valid allows⟩
  · rintro ⟨enough, firings⟩
    obtain ⟨_, first⟩ := firings.first some
    have ends := firings.eq
    refine ⟨fun x => ?_, ends⟩
    generalize e.units = k at *
    cases firings with
    | zero => omega
    | succ before last =>
      obtain ⟨_, guards, _, room⟩ := last x
      rw [before.eq] at guards
      rw [ends] at room
      exact ⟨enough x, fun guard mem => ⟨(first x).2.1 guard mem, guards guard mem⟩, room⟩

/-- So no plan leads anywhere that single firings do not. -/
theorem Reaches.play {fired plan} (opens : m.Valid m.opening) (h : m.Reaches fired s)
    (plays : m.play s plan = some t) : ∃ fired, m.Reaches fired t := by
  induction plan generalizing s fired with
  | nil => cases plays; exact ⟨_, h⟩
  | cons e rest ih =>
    obtain ⟨u, applies, plays⟩ := Option.bind_eq_some_iff.1 plays
    obtain ⟨b, bound, -, -, firings⟩ := (batch_eq_firings (h.valid opens)).1 applies
    have longer {k u} (firings : m.FiresTimes b s k u) : ∃ fired, m.Reaches fired u := by
      induction firings with
      | zero => exact ⟨_, h⟩
      | succ _ fires ih => exact ih.elim fun _ reaches => ⟨_, reaches.step bound fires⟩
    exact (longer firings).elim fun _ reaches => ih reaches plays

end Model

end Multiagent
