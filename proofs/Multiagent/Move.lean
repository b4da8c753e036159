import Multiagent.Machine

/-! A move is a bound rate in flat form: for each slot, a range to be in and an amount to add. -/

namespace Multiagent

variable {n : Nat}

structure Range where
  floor : Int
  ceiling : Option Int
deriving DecidableEq

namespace Range

def Has (r : Range) (held : Int) : Prop := r.floor ≤ held ∧ ∀ most ∈ r.ceiling, held ≤ most

instance (r : Range) (held : Int) : Decidable (r.Has held) := by unfold Has; infer_instance

def meet (a b : Range) : Range := ⟨max a.floor b.floor, a.ceiling.merge min b.ceiling⟩

def shift (r : Range) (d : Int) : Range := ⟨r.floor + d, r.ceiling.map (· + d)⟩

theorem has_meet {a b : Range} {held} : (a.meet b).Has held ↔ a.Has held ∧ b.Has held := by
  rcases a with ⟨_, _ | _⟩ <;> rcases b with ⟨_, _ | _⟩ <;> simp [Has, meet] <;> omega

theorem has_shift {r : Range} {d held} : (r.shift d).Has held ↔ r.Has (held - d) := by
  rcases r with ⟨_, _ | _⟩ <;> simp [Has, shift] <;> omega

theorem Has.floor {r : Range} {held} (h : r.Has held) : r.Has r.floor := by
  grind [Has]

/-- From zero to a cap. -/
def upTo (cap : Option Nat) : Range := ⟨0, cap.map Int.ofNat⟩

theorem has_upTo {cap held} : (upTo cap).Has held ↔ 0 ≤ held ∧ ∀ most ∈ cap, held ≤ (most : Nat) := by
  cases cap <;> simp [Has, upTo]

end Range

structure Term where
  admits : Range
  delta : Int
deriving DecidableEq

abbrev Move (n : Nat) := Fin n → Term

def Move.fire (move : Move n) (s : State n) : Option (State n) :=
  if ∀ x, (move x).admits.Has (s x) then some fun x => s x + (move x).delta else none

def Guard.range : Guard → Range
  | atLeast value => ⟨value, none⟩
  | atMost value => ⟨0, some value⟩
  | exactly value => ⟨value, some value⟩

/-- Baskets, guards and the cap, folded into one range. -/
def Effect.term (e : Effect) (cap : Option Nat) : Term :=
  let room := if 0 < e.delta then cap.map fun (most : Nat) => most - e.delta else none
  ⟨e.guards.foldr (·.range.meet ·) ⟨e.consume + e.keep, room⟩, e.delta⟩

theorem has_guards {guards : List Guard} {r : Range} {held} (h : 0 ≤ held) :
    (guards.foldr (·.range.meet ·) r).Has held ↔ r.Has held ∧ ∀ guard ∈ guards, guard.Admits held := by
  induction guards with
  | nil => simp
  | cons guard rest ih =>
    have : guard.range.Has held ↔ guard.Admits held := by
      cases guard <;> simp [Guard.range, Guard.Admits, Range.Has] <;> omega
    simp only [List.foldr, Range.has_meet, ih, this, List.forall_mem_cons]
    grind

namespace Model

def move (m : Model n) (b : Bound n) : Move n := fun x => (b x).term (m.cap x)

/-- A move does just what a firing of its bound rate does. -/
theorem fires_iff_move {m : Model n} {b s t} (valid : m.Valid s) :
    m.Fires b s t ↔ (m.move b).fire s = some t := by
  have slot (x) : (m.move b x).admits.Has (s x) ↔ (b x).consume + (b x).keep ≤ s x
      ∧ (∀ guard ∈ (b x).guards, guard.Admits (s x))
      ∧ ∀ cap ∈ m.cap x, s x + (b x).delta ≤ (cap : Nat) := by
    have := (valid x).2
    simp only [move, Effect.term, has_guards (valid x).1]
    cases h : m.cap x <;> simp_all [Range.Has] <;> grind
  simp only [Move.fire, slot, Option.ite_none_right_eq_some, Option.some.injEq]
  constructor
  · intro fires
    cases fires.eq
    exact ⟨fun x => ⟨(fires x).1, (fires x).2.1, (fires x).2.2.2⟩, rfl⟩
  · rintro ⟨h, rfl⟩ x
    exact ⟨(h x).1, (h x).2.1, by simp only [move, Effect.term, Effect.delta]; omega, (h x).2.2⟩

theorem Fires.admits {m : Model n} {b s t} (h : m.Fires b s t) (valid : m.Valid s) (x) :
    (m.move b x).admits.Has (s x) :=
  (Option.ite_none_right_eq_some.1 ((fires_iff_move valid).1 h)).1 x

/-- Whether any valid state admits a move. -/
def Fits (m : Model n) (move : Move n) : Prop :=
  ∀ x, let r := (move x).admits.meet (.upTo (m.cap x)); r.Has r.floor

instance (m : Model n) (move) : Decidable (m.Fits move) := by unfold Fits; infer_instance

/-- Every binding of every rate that any state would accept, with the position of its rate. -/
def net (m : Model n) : List (Nat × Move n) :=
  m.rates.zipIdx.flatMap fun (law, rate) =>
    (choices law.roles).filterMap fun accounts =>
      (m.bind rate accounts).bind fun b => if m.Fits (m.move b) then some (rate, m.move b) else none

/-- The net leaves no firing out. -/
theorem mem_net {m : Model n} {rate accounts b s t} (bound : m.bind rate accounts = some b)
    (valid : m.Valid s) (fires : m.Fires b s t) : (rate, m.move b) ∈ m.net := by
  obtain ⟨law, found, chosen, -⟩ := bind_eq_some bound
  have fits : m.Fits (m.move b) := fun x =>
    (Range.has_meet.2 ⟨fires.admits valid x, Range.has_upTo.2 (valid x)⟩).floor
  refine List.mem_flatMap.2 ⟨(law, rate), List.mem_zipIdx_iff_getElem?.2 found, ?_⟩
  exact List.mem_filterMap.2 ⟨accounts, chosen, by simp [bound, fits]⟩

end Model

end Multiagent
