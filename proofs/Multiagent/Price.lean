import Multiagent.Ceilings

/-! What one slot is worth, and the bounds on that over a range of any length. -/

namespace Multiagent

/-- So much for each unit, and a bonus at some levels. -/
structure Price where
  each : Int := 0
  levels : List (Int × Int) := []
deriving DecidableEq

/-- The first number from `start` upwards that is not special, after at most `fuel` that are. -/
def firstPlain (special : List Int) : (fuel : Nat) → (start : Int) → Int
  | 0, start => start
  | fuel + 1, start => if start ∈ special then firstPlain special fuel (start + 1) else start

theorem firstPlain_le {special fuel start held} (le : start ≤ held) (plain : held ∉ special) :
    start ≤ firstPlain special fuel start ∧ firstPlain special fuel start ≤ held := by
  induction fuel generalizing start with
  | zero => simpa [firstPlain]
  | succ fuel ih =>
    have := @ih (start + 1)
    grind [firstPlain]

def highest (values : List Int) : Int := values.max?.getD 0

theorem le_highest {values : List Int} {value} (mem : value ∈ values) : value ≤ highest values := by
  unfold highest
  cases eq : values.max? with
  | none => simp_all
  | some _ => exact (List.max?_eq_some_iff.1 eq).2 value mem

theorem highest_eq {values : List Int} {top} (mem : top ∈ values) (le : ∀ value ∈ values, value ≤ top) :
    highest values = top := by
  rw [highest, List.max?_eq_some_iff.2 ⟨mem, le⟩, Option.getD_some]

def lowest (values : List Int) : Int := values.min?.getD 0

theorem lowest_le {values : List Int} {value} (mem : value ∈ values) : lowest values ≤ value := by
  unfold lowest
  cases eq : values.min? with
  | none => simp_all
  | some _ => exact (List.min?_eq_some_iff.1 eq).2 value mem

namespace Price

def worth (p : Price) (held : Int) : Int := p.each * held + (p.levels.lookup held).getD 0

def special (p : Price) : List Int := p.levels.map (·.1)

theorem worth_plain {p : Price} {held} (h : held ∉ p.special) : p.worth held = p.each * held := by
  have : p.levels.lookup held = none := by
    simp only [special] at h
    simp only [List.lookup_eq_none_iff]
    grind
  simp [worth, this]

/-- The most that a change raises the value, from any balance in a range. -/
def rise (p : Price) (r : Range) (delta : Int) : Int :=
  let special := p.special ++ p.special.map (· - delta)
  let plain := if r.Has (firstPlain special special.length r.floor) then [p.each * delta] else []
  highest (plain ++ (special.filter (r.Has ·)).map fun held => p.worth (held + delta) - p.worth held)

theorem le_rise {p : Price} {r : Range} {held} (h : r.Has held) (delta) :
    p.worth (held + delta) - p.worth held ≤ p.rise r delta := by
  refine le_highest (List.mem_append.2 ?_)
  by_cases mem : held ∈ p.special ++ p.special.map (· - delta)
  · exact .inr (List.mem_map.2 ⟨held, List.mem_filter.2 ⟨mem, decide_eq_true h⟩, rfl⟩)
  · have found (fuel) : r.Has (firstPlain (p.special ++ p.special.map (· - delta)) fuel r.floor) := by
      have := firstPlain_le (fuel := fuel) h.1 mem
      exact ⟨this.1, fun most eq => Int.le_trans this.2 (h.2 most eq)⟩
    have here : held ∉ p.special := fun it => mem (List.mem_append_left _ it)
    have there : held + delta ∉ p.special := fun it =>
      mem (List.mem_append_right _ (List.mem_map.2 ⟨_, it, by omega⟩))
    refine .inl ?_
    rw [if_pos (found _), worth_plain here, worth_plain there]
    grind

/-- The cheapest balance with no bonus, if it is in the range at all. -/
def cheapestPlain (p : Price) (r : Range) : Int :=
  if p.each < 0 then -firstPlain (p.special.map (-·)) p.special.length (-r.ceiling.getD 0)
  else firstPlain p.special p.special.length r.floor

/-- The least value in a range. -/
def least (p : Price) (r : Range) : Int :=
  let plain := if r.Has (p.cheapestPlain r) then [p.each * p.cheapestPlain r] else []
  lowest (plain ++ (p.special.filter (r.Has ·)).map p.worth)

theorem least_le {p : Price} {r : Range} {held} (holds : r.Holds p.each) (h : r.Has held) :
    p.least r ≤ p.worth held := by
  by_cases mem : held ∈ p.special
  · exact lowest_le (List.mem_append_right _
      (List.mem_map.2 ⟨held, List.mem_filter.2 ⟨mem, decide_eq_true h⟩, rfl⟩))
  suffices r.Has (p.cheapestPlain r) ∧ p.each * p.cheapestPlain r ≤ p.each * held by
    rw [worth_plain mem]
    exact Int.le_trans (lowest_le (by simp [this.1])) this.2
  unfold cheapestPlain
  split
  next negative =>
    obtain ⟨most, eq⟩ := Option.isSome_iff_exists.1 (holds negative)
    have := firstPlain_le (special := p.special.map (-·)) (fuel := p.special.length)
      (Int.neg_le_neg (h.2 most eq)) (by grind)
    have := h.1
    simp only [Range.Has, eq, Option.getD_some, Option.mem_def, Option.some.injEq, forall_eq']
    exact ⟨by omega, Int.mul_le_mul_of_nonpos_left (by omega) (by omega)⟩
  next =>
    have := firstPlain_le (fuel := p.special.length) h.1 mem
    exact ⟨⟨this.1, fun most eq => Int.le_trans this.2 (h.2 most eq)⟩,
      Int.mul_le_mul_of_nonneg_left this.2 (by omega)⟩

end Price

end Multiagent
