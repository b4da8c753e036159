import Multiagent.Run

/-! Prices that move with a stock: a curve over its levels, and a pool of two reserves. -/

namespace Multiagent

/-! ## Curves -/

/-- A trade from one level of the stock to another, and all the money that has been gained so far. -/
def Trades (pays : Int → Int → Rat → Prop) (before after : Int × Rat) : Prop :=
  pays before.1 after.1 (after.2 - before.2)

variable {pays : Int → Int → Rat → Prop} {due : Int → Rat} {opening level : Int} {money : Rat}

/-- If no trade gains more than it adds to what is due at a level, no play has gained more than that. -/
theorem curve_due (run : Run (Trades pays) (opening, 0) (level, money)) (opens : due opening = 0)
    (settled : ∀ s t gain, pays s t gain → due s + gain ≤ due t) : money ≤ due level :=
  run.keeps (holds := fun it => it.2 ≤ due it.1) (by grind) fun _ _ _ trade => by
    have := settled _ _ _ trade
    grind

/-- So no play does better than a shop with one fixed price. -/
theorem curve_fair {price : Rat} (run : Run (Trades pays) (opening, 0) (level, money))
    (opens : due opening = 0) (settled : ∀ s t gain, pays s t gain → due s + gain ≤ due t)
    (below : ∀ s, due s ≤ price * (s - opening)) : money ≤ price * (level - opening) :=
  Rat.le_trans (curve_due run opens settled) (below level)

/-- And no round trip pays. -/
theorem curve_round_trip (run : Run (Trades pays) (opening, 0) (opening, money))
    (opens : due opening = 0) (settled : ∀ s t gain, pays s t gain → due s + gain ≤ due t) :
    money ≤ 0 :=
  opens ▸ curve_due run opens settled

/-! ## Pools -/

theorem square_le_square {a b : Nat} (h : a * a ≤ b * b) : a ≤ b :=
  Nat.le_of_not_lt fun less => Nat.not_le.2 (Nat.mul_self_lt_mul_self less) h

/-- A hyperbola lies above its tangent. -/
theorem above_tangent {x y x₀ y₀ : Nat} (h : x₀ * y₀ ≤ x * y) : 2 * (x₀ * y₀) ≤ x * y₀ + y * x₀ := by
  refine square_le_square ?_
  have := Nat.mul_le_mul_left (x₀ * y₀) h
  have := Int.sq_nonneg (x * y₀ - y * x₀)
  grind

/-- If no trade lowers the product of two reserves, they are always worth at least what they opened
with, at the opening price. -/
theorem pool_fair {trade : Nat × Nat → Nat × Nat → Prop} {x y x₀ y₀ : Nat}
    (run : Run trade (x₀, y₀) (x, y)) (stocked : 0 < x₀ ∧ 0 < y₀)
    (kept : ∀ s t, trade s t → s.1 * s.2 ≤ t.1 * t.2) : 2 ≤ (x : Rat) / x₀ + y / y₀ := by
  have product := run.keeps (holds := fun it => x₀ * y₀ ≤ it.1 * it.2) (Nat.le_refl _)
    fun s t above step => Nat.le_trans above (kept s t step)
  have tangent := Rat.natCast_le_natCast.2 (above_tangent product)
  have left : (0 : Rat) < x₀ := Rat.natCast_pos.2 stocked.1
  have right : (0 : Rat) < y₀ := Rat.natCast_pos.2 stocked.2
  refine Rat.le_of_mul_le_mul_right ?_ (Rat.mul_pos left right)
  rw [show ((x : Rat) / x₀ + y / y₀) * (x₀ * y₀) = x * y₀ + y * x₀ by grind]
  simp only [Rat.natCast_mul, Rat.natCast_add, Rat.natCast_ofNat] at tangent
  grind

/-- A swap of `paid` that rounds down never lowers the product. Of what is paid, `counted / whole` counts,
and the rest is a fee. -/
theorem swap_keeps_product (x y paid : Nat) {counted whole : Nat} (fee : counted ≤ whole) :
    x * y ≤ (x + paid) * (y - y * counted * paid / (whole * x + counted * paid)) := by
  generalize taken : y * counted * paid / (whole * x + counted * paid) = out
  have down : out * (whole * x + counted * paid) ≤ y * counted * paid := taken ▸ Nat.div_mul_le_self _ _
  have short : out * (x + paid) ≤ y * paid := by
    rcases Nat.eq_zero_or_pos counted with rfl | positive
    · simp [← taken]
    have := Nat.mul_le_mul_right (out * x) fee
    exact Nat.le_of_mul_le_mul_left (by grind) positive
  rw [Nat.mul_sub]
  grind

/-- Terms, each a coefficient and the unknowns that it multiplies. -/
def polynomial (point : Nat → Rat) : List (Rat × List Nat) → Rat
  | [] => 0
  | (coefficient, unknowns) :: rest => unknowns.foldr (point · * ·) coefficient + polynomial point rest

/-- This is how the verifier sees that a product, or a barrier, never moves the wrong way. -/
theorem polynomial_nonneg {point : Nat → Rat} {terms : List (Rat × List Nat)}
    (coefficients : ∀ term ∈ terms, 0 ≤ term.1) (unknowns : ∀ it, 0 ≤ point it) :
    0 ≤ polynomial point terms := by
  induction terms with
  | nil => exact Rat.le_refl
  | cons term rest ih =>
    refine Rat.add_nonneg ?_ (ih (by grind))
    induction term.2 with
    | nil => exact coefficients term (by simp)
    | cons it _ others => exact Rat.mul_nonneg (unknowns it) others

end Multiagent
