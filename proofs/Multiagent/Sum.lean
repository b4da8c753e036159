/-! Sums over all slots, and the little arithmetic that the proofs need of them. -/

namespace Multiagent

variable {n : Nat}

def sum : {n : Nat} → (Fin n → Int) → Int
  | 0, _ => 0
  | _ + 1, f => f 0 + sum fun x => f x.succ

theorem sum_zero : sum (fun _ : Fin n => 0) = 0 := by
  induction n <;> simp_all [sum]

theorem sum_add (f g : Fin n → Int) : sum (fun x => f x + g x) = sum f + sum g := by
  induction n with
  | zero => rfl
  | succ n ih => simp only [sum, ih]; omega

theorem sum_sub (f g : Fin n → Int) : sum (fun x => f x - g x) = sum f - sum g := by
  induction n with
  | zero => rfl
  | succ n ih => simp only [sum, ih]; omega

theorem sum_le_sum {f g : Fin n → Int} (h : ∀ x, f x ≤ g x) : sum f ≤ sum g := by
  induction n with
  | zero => exact Int.le_refl 0
  | succ n ih => exact Int.add_le_add (h 0) (ih fun x => h x.succ)

theorem sum_split (f : Fin n → Int) (y : Fin n) :
    sum f = f y + sum fun x => if x = y then 0 else f x := by
  induction n with
  | zero => exact y.elim0
  | succ n ih =>
    cases y using Fin.cases with
    | zero => simp [sum, Fin.succ_ne_zero]
    | succ y =>
      have := ih (fun x => f x.succ) y
      simp only [sum, Fin.succ_inj, (Fin.succ_ne_zero y).symm, if_false]
      omega

theorem le_sum {f : Fin n → Int} (h : ∀ x, 0 ≤ f x) (y : Fin n) : f y ≤ sum f := by
  have : sum (fun _ : Fin n => 0) ≤ sum fun x => if x = y then 0 else f x :=
    sum_le_sum fun x => by split <;> simp [h]
  rw [sum_zero] at this
  rw [sum_split f y]
  omega

/-- A weighted sum of balances. -/
def dot (weights balances : Fin n → Int) : Int := sum fun x => weights x * balances x

theorem dot_add (w s d : Fin n → Int) : dot w (fun x => s x + d x) = dot w s + dot w d := by
  simp only [dot, Int.mul_add, sum_add]

/-- A point on a line lies between the two ends. -/
theorem between {j k : Nat} (h : j ≤ k) (d : Int) :
    0 ≤ j * d ∧ j * d ≤ k * d ∨ k * d ≤ j * d ∧ j * d ≤ 0 := by
  have hj : (0 : Int) ≤ j := by omega
  have hk : (j : Int) ≤ k := by omega
  rcases Int.le_total 0 d with hd | hd
  · exact .inl ⟨Int.mul_nonneg hj hd, Int.mul_le_mul_of_nonneg_right hk hd⟩
  · exact .inr ⟨Int.mul_le_mul_of_nonpos_right hk hd, Int.mul_nonpos_of_nonneg_of_nonpos hj hd⟩

end Multiagent
