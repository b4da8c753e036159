import Multiagent.Sum

/-!
`allow`, by rents. Whatever paces play is a resource that firings lease for a while:

- a worker is one unit, leased for as long as a firing takes;
- a rate of the clock's is one unit, leased for its period each time that it fires;
- goods that come later are tied up until they arrive, and only so many can be at once.

If no firing adds more value than the rent of its leases, play earns no more than the rent of
everything, all of the time.
-/

namespace Multiagent

variable {k : Nat}

/-- A firing, with what it leases of each of `k` resources. -/
structure Job (k : Nat) where
  start : Nat
  /-- The value that it adds. -/
  adds : Int
  units : Fin k → Nat
  lasts : Fin k → Nat

/-- How much of a resource is leased during one millisecond. -/
def load (jobs : List (Job k)) (r : Fin k) (time : Nat) : Nat :=
  (jobs.map fun job => if job.start ≤ time ∧ time < job.start + job.lasts r then job.units r else 0).sum

/-- The same, over every millisecond before one. -/
def used (jobs : List (Job k)) (r : Fin k) (time : Nat) : Nat :=
  (jobs.map fun job => job.units r * min (time - job.start) (job.lasts r)).sum

variable {jobs : List (Job k)}

theorem used_succ (r : Fin k) (time : Nat) : used jobs r (time + 1) = used jobs r time + load jobs r time := by
  induction jobs with
  | nil => rfl
  | cons job rest ih =>
    simp only [used, load, List.map_cons, List.sum_cons] at ih ⊢
    split
    · rw [show min (time + 1 - job.start) (job.lasts r) = min (time - job.start) (job.lasts r) + 1 by omega]
      grind
    · rw [show min (time + 1 - job.start) (job.lasts r) = min (time - job.start) (job.lasts r) by omega]
      omega

theorem used_le {r : Fin k} {supply : Nat} (fits : ∀ time, load jobs r time ≤ supply) (time : Nat) :
    used jobs r time ≤ time * supply := by
  induction time with
  | zero => clear fits; induction jobs <;> simp_all [used]
  | succ time ih => have := fits time; grind [used_succ]

theorem sum_mul (c : Int) (f : Fin k → Int) : sum (fun r => c * f r) = c * sum f := by
  induction k with
  | zero => simp [sum]
  | succ k ih => simp only [sum, ih, Int.mul_add]

/-- The firings up to `time` add at most `time` times the rent of all resources, and a constant for the
leases that have not run out. -/
theorem allow_sound {rent supply : Fin k → Nat} {time longest : Nat}
    (begun : ∀ job ∈ jobs, job.start ≤ time ∧ ∀ r, job.lasts r ≤ longest)
    (fits : ∀ r time, load jobs r time ≤ supply r)
    (priced : ∀ job ∈ jobs, job.adds ≤ sum fun r => rent r * (job.units r * job.lasts r : Nat)) :
    (jobs.map (·.adds)).sum ≤ (time + longest : Nat) * sum fun r => rent r * supply r := by
  have paid : (jobs.map (·.adds)).sum ≤ sum fun r => rent r * used jobs r (time + longest) := by
    clear fits
    induction jobs with
    | nil => simp [used, sum_zero]
    | cons job rest ih =>
      have whole r : min (time + longest - job.start) (job.lasts r) = job.lasts r := by
        obtain ⟨_, lasts⟩ := begun job (by simp)
        have := lasts r
        omega
      simp only [used, List.map_cons, List.sum_cons, whole, Int.natCast_add, Int.mul_add, sum_add]
      exact Int.add_le_add (priced job (by simp)) (ih (by grind) (by grind))
  rw [← sum_mul]
  refine Int.le_trans paid (sum_le_sum fun r => ?_)
  have := Int.ofNat_le.2 (Nat.mul_le_mul_left (rent r) (used_le (fits r) (time + longest)))
  grind

end Multiagent
