import Multiagent.Move
import Multiagent.Batch

/-! Moves form a monoid, and a composite applies exactly when its parts do in turn. -/

namespace Multiagent

variable {n : Nat}

def Term.andThen (a b : Term) : Term := ⟨a.admits.meet (b.admits.shift (-a.delta)), a.delta + b.delta⟩

namespace Move

def identity : Move n := fun _ => ⟨⟨0, none⟩, 0⟩

def andThen (a b : Move n) : Move n := fun x => (a x).andThen (b x)

/-- It admits no negative balance, and leads to none. -/
def Solvent (a : Move n) : Prop := ∀ x, 0 ≤ (a x).admits.floor ∧ 0 ≤ (a x).admits.floor + (a x).delta

theorem Solvent.andThen {a b : Move n} (ha : a.Solvent) (hb : b.Solvent) : (a.andThen b).Solvent :=
  fun x => by
    have := ha x
    have := hb x
    simp only [Move.andThen, Term.andThen, Range.meet, Range.shift]
    omega

theorem identity_andThen {a : Move n} (h : a.Solvent) : identity.andThen a = a := by
  funext x
  have := h x
  simp only [andThen]
  generalize a x = term at *
  rcases term with ⟨⟨_, _ | _⟩, _⟩ <;> simp_all [identity, Term.andThen, Range.meet, Range.shift] <;> omega

theorem andThen_identity {a : Move n} (h : a.Solvent) : a.andThen identity = a := by
  funext x
  have := h x
  simp only [andThen]
  generalize a x = term at *
  rcases term with ⟨⟨_, _ | _⟩, _⟩ <;> simp_all [identity, Term.andThen, Range.meet, Range.shift] <;> omega

theorem andThen_assoc (a b c : Move n) : (a.andThen b).andThen c = a.andThen (b.andThen c) := by
  funext x
  simp only [andThen]
  rcases a x with ⟨⟨_, _ | _⟩, _⟩ <;> rcases b x with ⟨⟨_, _ | _⟩, _⟩ <;> rcases c x with ⟨⟨_, _ | _⟩, _⟩
    <;> simp [Term.andThen, Range.meet, Range.shift] <;> omega

theorem fire_identity {s : State n} (h : ∀ x, 0 ≤ s x) : identity.fire s = some s := by
  simp [fire, identity, Range.Has, h]

theorem fire_andThen (a b : Move n) (s : State n) :
    (a.andThen b).fire s = (a.fire s).bind b.fire := by
  simp only [fire, andThen, Term.andThen, Range.has_meet, Range.has_shift, Int.sub_neg, forall_and]
  by_cases first : ∀ x, (a x).admits.Has (s x) <;> simp [first, fire, Int.add_assoc]

/-- A move and then `k` more of it, in a time that does not depend on `k`. -/
def again (a : Move n) (k : Nat) : Move n := fun x =>
  ⟨(a x).admits.meet ((a x).admits.shift (-(k * (a x).delta))), (k + 1) * (a x).delta⟩

theorem again_zero (a : Move n) : a.again 0 = a := by
  funext x
  simp only [again]
  rcases a x with ⟨⟨_, _ | _⟩, _⟩ <;> simp [Range.meet, Range.shift]

/-- So a repeat is valid exactly when its first pass and its last are. -/
theorem again_succ (a : Move n) (k : Nat) : a.again (k + 1) = (a.again k).andThen a := by
  funext x
  simp only [again, andThen]
  have := between (Nat.le_succ k) (a x).delta
  generalize a x = term at *
  rcases term with ⟨⟨_, _ | _⟩, d⟩ <;> simp [Term.andThen, Range.meet, Range.shift, Int.add_mul] at * <;> omega

end Move

namespace Model

variable {m : Model n} {s : State n}

theorem move_solvent (b : Bound n) : (m.move b).Solvent := fun x => by
  have least (guards : List Guard) (r : Range) : r.floor ≤ (guards.foldr (·.range.meet ·) r).floor := by
    induction guards <;> simp only [List.foldr, Range.meet] at * <;> omega
  simp only [move, Effect.term]
  generalize (if 0 < (b x).delta then _ else _) = room
  have := least (b x).guards ⟨(b x).consume + (b x).keep, room⟩
  simp only [Effect.delta] at *
  omega

/-- The composite of some bound rates. -/
def compose (m : Model n) : List (Bound n) → Move n
  | [] => .identity
  | b :: rest => (m.move b).andThen (m.compose rest)

/-- Single firings of some bound rates, in turn. -/
def FiresInTurn (m : Model n) : List (Bound n) → State n → State n → Prop
  | [], s, t => s = t
  | b :: rest, s, u => ∃ t, m.Fires b s t ∧ m.FiresInTurn rest t u

theorem composition_sound {parts} {u : State n} (valid : m.Valid s) :
    (m.compose parts).fire s = some u ↔ m.FiresInTurn parts s u := by
  induction parts generalizing s with
  | nil => simp [compose, FiresInTurn, Move.fire_identity fun x => (valid x).1]
  | cons b rest ih =>
    simp only [compose, FiresInTurn, Move.fire_andThen, Option.bind_eq_some_iff, ← fires_iff_move valid]
    exact exists_congr fun t => and_congr_right fun fires => ih fires.valid

end Model

end Multiagent
