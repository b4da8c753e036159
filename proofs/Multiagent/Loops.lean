import Multiagent.Batch

/-!
The `cycle` and `surplus` certificates. If no slot falls over a pass, and each one that rises is
uncapped and only ever asked to hold enough, then whatever allowed a pass allows the next.
-/

namespace Multiagent

variable {n : Nat}

inductive Certificate
  | cycle
  | surplus
deriving DecidableEq

def Guard.isAtLeast : Guard → Bool
  | atLeast _ => true
  | _ => false

/-- Some steps, so many times over. -/
def passes (k : Nat) (pass : List Exchange) : List Exchange := (List.replicate k pass).flatten

namespace Model

def isIntended (m : Model n) (rate : Nat) : Bool := m.rates[rate]?.any (·.intended)

/-- More in this slot can never be in the way of these steps. -/
def Harmless (m : Model n) (steps : List Exchange) (x : Fin n) : Prop :=
  m.cap x = none ∧ ∀ e ∈ steps, ∀ b ∈ m.bind e.rate e.accounts, ∀ guard ∈ (b x).guards, guard.isAtLeast

instance (m : Model n) (steps x) : Decidable (m.Harmless steps x) := by unfold Harmless; infer_instance

/-- The verifier's check of a loop: its certificate, and what each pass gains. A clock falls with
every firing, so a model with one gets no certificate. -/
def checkLoop (m : Model n) (target : Fin n) (setup pass : List Exchange) : Option (Certificate × Int) :=
  (m.play m.opening setup).bind fun s => (m.play s pass).bind fun t =>
    if s target < t target ∧ (∀ x, t x = s x ∨ s x < t x ∧ m.Harmless pass x)
      ∧ ∀ e ∈ pass, m.isIntended e.rate = false
    then some (if ∀ x, x ≠ target → t x = s x then .cycle else .surplus, t target - s target)
    else none

variable {m : Model n} {s t : State n} {target : Fin n} {setup pass : List Exchange} {gain : Int}

theorem play_with_more {more : State n} (h : ∀ x, more x = 0 ∨ 0 ≤ more x ∧ m.Harmless pass x)
    (plays : m.play s pass = some t) :
    m.play (fun x => s x + more x) pass = some fun x => t x + more x := by
  induction pass generalizing s with
  | nil => cases plays; rfl
  | cons e rest ih =>
    obtain ⟨u, applies, plays⟩ := Option.bind_eq_some_iff.1 plays
    refine Option.bind_eq_some_iff.2 ⟨_, ?_, ih (fun x => by grind [Harmless]) plays⟩
    obtain ⟨b, bound, some, allows, rfl⟩ := apply_eq_some.1 applies
    refine apply_eq_some.2 ⟨b, bound, some, fun x => ?_, by grind⟩
    obtain same | ⟨rises, uncapped, lower⟩ := h x
    · simpa [same] using allows x
    obtain ⟨enough, guards, -⟩ := allows x
    refine ⟨by omega, fun guard mem => ?_, by simp [uncapped]⟩
    have kind := lower e (by simp) b bound guard mem
    have := guards guard mem
    cases guard <;> simp [Guard.isAtLeast, Guard.Admits] at kind this ⊢
    omega

/-- After the set-up, the pass can be played any number of times. Each time the target rises by
the gain, and nothing falls. Under `cycle`, nothing else changes at all. -/
theorem loop_repeats {certificate} (h : m.checkLoop target setup pass = some (certificate, gain)) :
    0 < gain ∧ ∃ s, m.play m.opening setup = some s ∧ ∀ k : Nat, ∃ t,
      m.play s (passes k pass) = some t ∧ t target = s target + k * gain ∧ (∀ x, s x ≤ t x)
        ∧ (certificate = .cycle → ∀ x, x ≠ target → t x = s x) := by
  simp only [checkLoop, Option.bind_eq_some_iff, Option.ite_none_right_eq_some, Option.some.injEq,
    Prod.mk.injEq] at h
  obtain ⟨s, starts, t, plays, ⟨rises, harmless, -⟩, rfl, rfl⟩ := h
  have grows (k : Nat) (x) : 0 ≤ k * (t x - s x) :=
    Int.mul_nonneg (by omega) (by have := harmless x; omega)
  refine ⟨by omega, s, starts, fun k => ⟨fun x => s x + k * (t x - s x), ?_, rfl, ?_, ?_⟩⟩
  · induction k with
    | zero => simp [passes, play]
    | succ k ih =>
      have next := play_with_more (more := fun x => k * (t x - s x))
        (fun x => (harmless x).imp (by simp +contextual) fun h => ⟨grows k x, h.2⟩) plays
      simp only [passes, List.replicate_succ', List.flatten_append, play_append] at ih ⊢
      simp only [ih, Option.bind_some, List.flatten_singleton, next]
      grind
  · intro x
    have := grows k x
    simp only
    omega
  · intro cycle x other
    split at cycle <;> simp_all

/-- So the target passes any amount. -/
theorem loop_unbounded {certificate} (opens : m.Valid m.opening)
    (h : m.checkLoop target setup pass = some (certificate, gain)) (amount : Int) :
    ∃ fired s, m.Reaches fired s ∧ amount < s target := by
  obtain ⟨pays, s, starts, repeats⟩ := loop_repeats h
  let k := (amount - s target + 1).toNat
  obtain ⟨t, plays, gained, -⟩ := repeats k
  obtain ⟨_, ready⟩ := Reaches.opening.play opens starts
  obtain ⟨_, reaches⟩ := ready.play opens plays
  have : (k : Int) * 1 ≤ k * gain := Int.mul_le_mul_of_nonneg_left (by omega) (by omega)
  exact ⟨_, t, reaches, by omega⟩

end Model

end Multiagent
