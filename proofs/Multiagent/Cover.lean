import Multiagent.Stock

/-!
A cover: constant moves such that each firing's change is a mix of them. Prices under which no move
adds value then hold for every firing, whatever its formulas come to.
-/

namespace Multiagent

variable {n : Nat}

/-- A change of each slot. A corner's may be a fraction. -/
abbrev Change (n : Nat) := Fin n → Rat

def worth : {n : Nat} → (prices change : Change n) → Rat
  | 0, _, _ => 0
  | _ + 1, prices, change => prices 0 * change 0 + worth (prices ·.succ) (change ·.succ)

theorem worth_mix (prices c d : Change n) (a b : Rat) :
    worth prices (fun x => a * c x + b * d x) = a * worth prices c + b * worth prices d := by
  induction n with
  | zero => simp only [worth]; grind
  | succ n ih => simp only [worth, ih]; grind

/-- It is a sum of moves, each with a weight of 0 or more. -/
inductive Mix (moves : List (Change n)) : Change n → Prop
  | nothing : Mix moves fun _ => 0
  | move {c} : c ∈ moves → Mix moves c
  | both {c d} {a b : Rat} :
    0 ≤ a → 0 ≤ b → Mix moves c → Mix moves d → Mix moves fun x => a * c x + b * d x

variable {moves : List (Change n)} {prices : Change n}

theorem Mix.adds_nothing {c} (mix : Mix moves c) (priced : ∀ it ∈ moves, worth prices it ≤ 0) :
    worth prices c ≤ 0 := by
  induction mix with
  | nothing => have := worth_mix prices prices prices 0 0; grind
  | move listed => exact priced _ listed
  | both a b _ _ c d =>
    have := Rat.mul_le_mul_of_nonneg_left c a
    have := Rat.mul_le_mul_of_nonneg_left d b
    rw [worth_mix]
    grind

/-- No play adds value, with the goods that are on their way counted in. -/
theorem cover_sound {m : Timed n} {w : World n} (reaches : m.Reaches w)
    (covers : ∀ f, m.MayFire f → Mix moves fun x => (f.effects x).delta)
    (priced : ∀ it ∈ moves, worth prices it ≤ 0) :
    worth prices (w.stock ·) ≤ worth prices (m.opening ·) := by
  refine reaches.by_firings.keeps (holds := fun s => worth prices (s ·) ≤ _) Rat.le_refl ?_
  rintro s _ below ⟨f, fires, rfl⟩
  have := (covers f fires).adds_nothing priced
  have adds := worth_mix prices (s ·) (fun x => (f.effects x).delta) 1 1
  simp only [Rat.one_mul, ← Rat.intCast_add] at adds
  grind

/-! ## Corners

The unknowns of a formula are numbered, and called atoms. Each lies between two ends. -/

abbrev Atoms := Nat → Rat

def Atoms.set (point : Atoms) (atom : Nat) (value : Rat) : Atoms :=
  fun it => if it = atom then value else point it

/-- The change moves in a straight line as this atom does, as where no term has it twice. -/
def IsAffineIn (change : Atoms → Change n) (atom : Nat) : Prop :=
  ∀ (point : Atoms) (u v t : Rat), change (point.set atom ((1 - t) * u + t * v))
    = fun x => (1 - t) * change (point.set atom u) x + t * change (point.set atom v) x

/-- A point, with each of some atoms moved to either of its ends. -/
def corners (low high point : Atoms) : List Nat → List Atoms
  | [] => [point]
  | atom :: rest =>
    corners low high (point.set atom (low atom)) rest ++ corners low high (point.set atom (high atom)) rest

theorem exists_share {low high x : Rat} (above : low ≤ x) (below : x ≤ high) :
    ∃ t, 0 ≤ t ∧ t ≤ 1 ∧ x = (1 - t) * low + t * high := by
  by_cases same : low = high
  · exact ⟨0, by grind, by grind, by grind⟩
  have : 0 ≤ (high - low)⁻¹ := Rat.le_of_lt (Rat.inv_pos.2 (by grind))
  have := Rat.mul_nonneg (show 0 ≤ x - low by grind) this
  have := Rat.mul_nonneg (show 0 ≤ high - x by grind) ‹0 ≤ (high - low)⁻¹›
  have : (high - low) * (high - low)⁻¹ = 1 := Rat.mul_inv_cancel _ (by grind)
  exact ⟨(x - low) * (high - low)⁻¹, by grind, by grind, by grind⟩

/-- Moves that cover the corners of a box cover all of it. An atom with no end is left out of the
box, and each term that has one is then a ray: a move that `Mix.both` takes any amount of. -/
theorem corners_cover {change : Atoms → Change n} {low high point : Atoms} {box : List Nat}
    (affine : ∀ atom ∈ box, IsAffineIn change atom)
    (inside : ∀ atom ∈ box, low atom ≤ point atom ∧ point atom ≤ high atom)
    (covered : ∀ corner ∈ corners low high point box, Mix moves (change corner)) :
    Mix moves (change point) := by
  induction box generalizing point with
  | nil => exact covered point (by simp [corners])
  | cons atom rest ih =>
    obtain ⟨above, below⟩ := inside atom (by simp)
    obtain ⟨t, least, most, share⟩ := exists_share above below
    have line := affine atom (by simp) point (low atom) (high atom) t
    rw [← share, show point.set atom (point atom) = point by funext it; grind [Atoms.set]] at line
    rw [line]
    refine .both (by grind) least (ih ?_ ?_ ?_) (ih ?_ ?_ ?_) <;> grind [Atoms.set, corners]

/-! ## Rounding

A rounded amount is the exact one with an error, which is an atom like any other. -/

/-- Where an amount is a multiple of `1 / d`, rounding down takes at most `1 - 1 / d` from it. -/
theorem floor_error (k : Int) {d : Nat} (positive : 0 < d) :
    ∃ t : Rat, 0 ≤ t ∧ t ≤ 1 - 1 / d ∧ ((k : Rat) / d).floor = k / d - t := by
  have whole : (0 : Rat) < d := Rat.natCast_pos.2 positive
  have below := Rat.floor_le ((k : Rat) / d)
  have short := Rat.lt_floor_add_one ((k : Rat) / d)
  generalize ((k : Rat) / d).floor = down at below short ⊢
  rw [Rat.div_lt_iff whole, ← Rat.intCast_natCast, ← Rat.intCast_mul, Rat.intCast_lt_intCast] at short
  have gap := Rat.intCast_le_intCast.2 (Int.add_one_le_of_lt short)
  have := Rat.mul_le_mul_of_nonneg_right gap (Rat.le_of_lt (Rat.inv_pos.2 whole))
  rw [Rat.intCast_mul, Rat.intCast_natCast, Rat.mul_assoc, Rat.mul_inv_cancel _ (by grind)] at this
  simp only [Rat.intCast_add, Rat.intCast_one] at this
  exact ⟨k / d - down, by grind, by grind, by grind⟩

/-- Rounding up adds at most as much. -/
theorem ceil_error (k : Int) {d : Nat} (positive : 0 < d) :
    ∃ t : Rat, 0 ≤ t ∧ t ≤ 1 - 1 / d ∧ ((k : Rat) / d).ceil = k / d + t := by
  obtain ⟨t, least, most, down⟩ := floor_error (-k) positive
  rw [show ((-k : Int) : Rat) / d = -(k / d) by grind] at down
  exact ⟨t, least, most, by rw [Rat.ceil_eq_neg_floor_neg, Rat.intCast_neg, down]; grind⟩

/-- Rounding to the nearest moves any amount by at most a half. -/
theorem round_error (x : Rat) : x - 1 / 2 ≤ round x ∧ round x ≤ x + 1 / 2 := by
  have := Rat.floor_le (x + 1 / 2)
  have := Rat.lt_floor_add_one (x + 1 / 2)
  have := Rat.floor_le (-(x - 1 / 2))
  have := Rat.lt_floor_add_one (-(x - 1 / 2))
  simp only [round, Rat.ceil_eq_neg_floor_neg, Rat.intCast_add, Rat.intCast_one] at *
  generalize (x + 1 / 2).floor = up at *
  generalize (-(x - 1 / 2)).floor = down at *
  split
  · rw [Rat.intCast_neg]; grind
  · grind

end Multiagent
