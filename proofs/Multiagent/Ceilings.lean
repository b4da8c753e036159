import Multiagent.Move

/-!
Ceilings: ranges that no move leaves, and weighted sums that no move raises. The claim is checked
by induction, all at once, and tells which moves can never fire.
-/

namespace Multiagent

variable {n : Nat}

abbrev Ranges (n : Nat) := Fin n → Range

def Ranges.Have (ranges : Ranges n) (s : State n) : Prop := ∀ x, (ranges x).Has (s x)

/-- The balance at which a weight counts for least. It means nothing unless the range `Holds` it. -/
def Range.cheapest (r : Range) (weight : Int) : Int := if weight < 0 then r.ceiling.getD 0 else r.floor

/-- A negative weight needs a ceiling, or its sum would fall without end. -/
def Range.Holds (r : Range) (weight : Int) : Prop := weight < 0 → r.ceiling.isSome

instance (r : Range) (weight : Int) : Decidable (r.Holds weight) := by unfold Range.Holds; infer_instance

theorem Range.cheapest_le {r : Range} {weight held} (holds : r.Holds weight) (h : r.Has held) :
    weight * r.cheapest weight ≤ weight * held := by
  unfold cheapest
  split
  next negative =>
    obtain ⟨most, eq⟩ := Option.isSome_iff_exists.1 (holds negative)
    exact Int.mul_le_mul_of_nonpos_left (by omega) (by simpa [eq] using h.2 most eq)
  next => exact Int.mul_le_mul_of_nonneg_left h.1 (by omega)

theorem Range.Holds.meet {a : Range} {weight} (h : a.Holds weight) (b) : (a.meet b).Holds weight := by
  rcases a with ⟨_, _ | _⟩ <;> rcases b with ⟨_, _ | _⟩ <;> simp_all [Holds, Range.meet]

namespace Ranges

/-- The least that a weighted sum can be. -/
def least (ranges : Ranges n) (w : Fin n → Int) : Int := dot w fun x => (ranges x).cheapest (w x)

/-- Adds the ceilings that follow from a sum which is never above `most`. -/
def tighten (ranges : Ranges n) (w : Fin n → Int) (most : Int) : Option (Ranges n) :=
  let slack := most - ranges.least w
  if ∀ x, (ranges x).Holds (w x) then some fun x =>
    let r := ranges x
    if 0 < w x then r.meet ⟨r.floor, some (r.floor + slack / w x)⟩ else r
  else none

theorem Have.tighten {ranges tighter : Ranges n} {w s most} (h : ranges.Have s) (le : dot w s ≤ most)
    (eq : ranges.tighten w most = some tighter) : tighter.Have s := by
  simp only [Ranges.tighten, Option.ite_none_right_eq_some, Option.some.injEq] at eq
  obtain ⟨holds, rfl⟩ := eq
  intro x
  simp only
  split
  next positive =>
    have part := le_sum (f := fun y => w y * s y - w y * (ranges y).cheapest (w y))
      (fun y => Int.sub_nonneg_of_le (Range.cheapest_le (holds y) (h y))) x
    have cheapest : (ranges x).cheapest (w x) = (ranges x).floor := if_neg (by omega)
    rw [sum_sub, cheapest] at part
    have : s x - (ranges x).floor ≤ (most - ranges.least w) / w x :=
      Int.le_ediv_of_mul_le positive (by simp only [least, dot] at *; grind)
    exact Range.has_meet.2 ⟨h x, (h x).1, by simp; omega⟩
  next => exact h x

/-- The part of the ranges in which a move can fire. -/
def before (ranges : Ranges n) (move : Move n) : Ranges n := fun x => (ranges x).meet (move x).admits

end Ranges

def Range.Inside (a b : Range) : Prop :=
  b.floor ≤ a.floor ∧ ∀ most ∈ b.ceiling, a.ceiling.any (· ≤ most)

instance (a b : Range) : Decidable (a.Inside b) := by unfold Range.Inside; infer_instance

theorem Range.Inside.has {a b : Range} {held} (inside : a.Inside b) (h : a.Has held) : b.Has held := by
  rcases a with ⟨_, _ | _⟩ <;> rcases b with ⟨_, _ | _⟩ <;> simp_all [Inside, Has] <;> omega

/-- A claim about every reachable state. -/
structure Ceilings (n : Nat) where
  ranges : Fin n → Option Range
  weightings : List (Fin n → Int)

/-- What a true claim shows: a range for each slot, and the moves that were not shown to be dead. -/
structure Reach (n : Nat) where
  ranges : Ranges n
  live : List (Nat × Move n)

namespace Ceilings

def implied (opening : State n) (ranges : Ranges n) : List (Fin n → Int) → Option (Ranges n)
  | [] => some ranges
  | w :: rest => (ranges.tighten w (dot w opening)).bind (implied opening · rest)

/-- Neither the ranges nor a weighting rule the move out. -/
def MayFire (claim : Ceilings n) (m : Model n) (ranges : Ranges n) (move : Move n) : Prop :=
  (∀ x, (ranges.before move x).Has (ranges.before move x).floor)
    ∧ ∀ w ∈ claim.weightings, (ranges.before move).least w ≤ dot w m.opening

instance (claim : Ceilings n) (m ranges move) : Decidable (claim.MayFire m ranges move) := by
  unfold MayFire; infer_instance

def KeptBy (claim : Ceilings n) (ranges : Ranges n) (move : Move n) : Prop :=
  (∀ x, ∀ r ∈ claim.ranges x, ((ranges.before move x).shift (move x).delta).Inside r)
    ∧ ∀ w ∈ claim.weightings, dot w (fun x => (move x).delta) ≤ 0

instance (claim : Ceilings n) (ranges move) : Decidable (claim.KeptBy ranges move) := by
  unfold KeptBy; infer_instance

def check (claim : Ceilings n) (m : Model n) : Option (Reach n) :=
  let stated x := (claim.ranges x).getD (.upTo (m.cap x))
  (implied m.opening stated claim.weightings).bind fun ranges =>
    let live := m.net.filter fun it => claim.MayFire m ranges it.2
    if (∀ x, ∀ r ∈ claim.ranges x, 0 ≤ r.floor ∧ r.Has (m.opening x))
      ∧ (∀ w ∈ claim.weightings, ∀ x, (ranges x).Holds (w x))
      ∧ ∀ it ∈ live, claim.KeptBy ranges it.2
    then some ⟨ranges, live⟩ else none

theorem have_implied {opening s : State n} {ranges tighter : Ranges n} {weightings}
    (h : ranges.Have s) (le : ∀ w ∈ weightings, dot w s ≤ dot w opening)
    (eq : implied opening ranges weightings = some tighter) : tighter.Have s := by
  induction weightings generalizing ranges with
  | nil => cases eq; exact h
  | cons w rest ih =>
    obtain ⟨_, first, eq⟩ := Option.bind_eq_some_iff.1 eq
    exact ih (h.tighten (le w (by simp)) first) (fun w mem => le w (by simp [mem])) eq

/-- Every reachable state is within the ranges, and every firing from it is a live move. -/
theorem sound {claim : Ceilings n} {m : Model n} {reach fired s} (opens : m.Valid m.opening)
    (checked : claim.check m = some reach) (h : m.Reaches fired s) :
    reach.ranges.Have s ∧ ∀ {rate accounts b t}, m.bind rate accounts = some b → m.Fires b s t →
      (rate, m.move b) ∈ reach.live := by
  simp only [check, Option.bind_eq_some_iff, Option.ite_none_right_eq_some, Option.some.injEq] at checked
  obtain ⟨ranges, implies, ⟨starts, holds, kept⟩, rfl⟩ := checked
  let Claimed (s : State n) := m.Valid s ∧ (∀ x, ∀ r ∈ claim.ranges x, r.Has (s x))
    ∧ ∀ w ∈ claim.weightings, dot w s ≤ dot w m.opening
  have within {s} (h : Claimed s) : ranges.Have s := by
    refine have_implied (fun x => ?_) h.2.2 implies
    cases eq : claim.ranges x with
    | none => exact Range.has_upTo.2 (h.1 x)
    | some r => exact h.2.1 x r eq
  have before {s b t} (h : Claimed s) (fires : m.Fires b s t) : (ranges.before (m.move b)).Have s :=
    fun x => Range.has_meet.2 ⟨within h x, fires.admits h.1 x⟩
  have live {s rate accounts b t} (h : Claimed s) (bound : m.bind rate accounts = some b)
      (fires : m.Fires b s t) :
      (rate, m.move b) ∈ m.net.filter fun it => claim.MayFire m ranges it.2 := by
    refine List.mem_filter.2 ⟨Model.mem_net bound h.1 fires, decide_eq_true ⟨?_, fun w mem => ?_⟩⟩
    · exact fun x => (before h fires x).floor
    · exact Int.le_trans (sum_le_sum fun x =>
        Range.cheapest_le ((holds w mem x).meet _) (before h fires x)) (h.2.2 w mem)
  suffices Claimed s from ⟨within this, live this⟩
  induction h with
  | opening => exact ⟨opens, fun x r mem => (starts x r mem).2, fun _ _ => Int.le_refl _⟩
  | step _ bound fires ih =>
    obtain ⟨stays, falls⟩ := kept _ (live ih bound fires)
    refine ⟨fires.valid, fun x r mem => (stays x r mem).has (Range.has_shift.2 ?_), fun w mem => ?_⟩
    · simpa [fires.eq, Model.move, Effect.term] using before ih fires x
    · have := falls w mem
      have := ih.2.2 w mem
      simp only [fires.eq, dot_add, Model.move, Effect.term] at *
      omega

end Ceilings

end Multiagent
