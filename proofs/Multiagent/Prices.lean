import Multiagent.Price
import Multiagent.Loops

/-!
The `prices` certificate. No rate adds value but the intended ones, so the target gains no more
than the other slots can lose, and than those rates bring in.
-/

namespace Multiagent

variable {n : Nat}

abbrev Prices (n : Nat) := Fin n → Price

namespace Prices

def value (p : Prices n) (s : State n) : Int := sum fun x => (p x).worth (s x)

/-- The most value that one firing of a move adds. -/
def added (p : Prices n) (ranges : Ranges n) (move : Move n) : Int :=
  sum fun x => (p x).rise (ranges.before move x) (move x).delta

/-- The most value that the slots other than the target can lose. -/
def spare (p : Prices n) (m : Model n) (ranges : Ranges n) (target : Fin n) : Int :=
  sum fun x => if x = target then 0 else (p x).worth (m.opening x) - (p x).least (ranges x)

/-- The most that one firing of a rate adds, in units of the target, rounded up. -/
def income (p : Prices n) (reach : Reach n) (target : Fin n) (rate : Nat) : Int :=
  let unit := (p target).each
  let moves := reach.live.filter (·.1 == rate)
  highest (0 :: moves.map fun it => (p.added reach.ranges it.2 + unit - 1) / unit)

def Hold (p : Prices n) (m : Model n) (reach : Reach n) (target : Fin n) : Prop :=
  0 < (p target).each ∧ (p target).levels = [] ∧ (∀ x, (reach.ranges x).Holds (p x).each)
    ∧ ∀ it ∈ reach.live, p.added reach.ranges it.2 ≤ 0 ∨ m.isIntended it.1

instance (p : Prices n) (m reach target) : Decidable (p.Hold m reach target) := by
  unfold Hold; infer_instance

variable {p : Prices n} {m : Model n} {claim : Ceilings n} {reach : Reach n} {target : Fin n}

theorem income_unintended {rate} (hold : p.Hold m reach target) (h : m.isIntended rate = false) :
    p.income reach target rate = 0 := by
  refine highest_eq List.mem_cons_self fun value mem => ?_
  simp only [List.mem_cons, List.mem_map, List.mem_filter] at mem
  obtain rfl | ⟨it, ⟨live, same⟩, rfl⟩ := mem
  · exact Int.le_refl 0
  have := hold.2.2.2 it live
  exact Int.le_of_lt_add_one (Int.ediv_lt_of_lt_mul hold.1 (by grind))

theorem value_le {fired s} (opens : m.Valid m.opening) (checked : claim.check m = some reach)
    (unit : 0 < (p target).each) (h : m.Reaches fired s) :
    p.value s ≤ p.value m.opening + (fired.map (p.income reach target)).sum * (p target).each := by
  induction h with
  | opening => simp
  | @step fired s t rate _ b reaches bound fires ih =>
    obtain ⟨within, live⟩ := Ceilings.sound opens checked reaches
    have rises : p.value t - p.value s ≤ p.added reach.ranges (m.move b) := by
      rw [value, value, ← sum_sub, fires.eq]
      exact sum_le_sum fun x =>
        Price.le_rise (Range.has_meet.2 ⟨within x, fires.admits (reaches.valid opens) x⟩) _
    have paid : (p.added reach.ranges (m.move b) + (p target).each - 1) / (p target).each
        ≤ p.income reach target rate := le_highest (List.mem_cons_of_mem _
      (List.mem_map.2 ⟨_, List.mem_filter.2 ⟨live bound fires, by simp⟩, rfl⟩))
    have := Int.lt_mul_of_ediv_lt unit (Int.lt_add_one_of_le paid)
    simp only [List.map_cons, List.sum_cons]
    grind

theorem gain_le {fired s} (opens : m.Valid m.opening) (checked : claim.check m = some reach)
    (hold : p.Hold m reach target) (h : m.Reaches fired s) :
    s target - m.opening target
      ≤ p.spare m reach.ranges target / (p target).each + (fired.map (p.income reach target)).sum := by
  obtain ⟨unit, plain, holds, -⟩ := hold
  have total := value_le opens checked unit h
  have lost : sum (fun x => if x = target then 0 else (p x).worth (m.opening x) - (p x).worth (s x))
      ≤ p.spare m reach.ranges target := sum_le_sum fun x => by
    have := Price.least_le (holds x) ((Ceilings.sound opens checked h).1 x)
    split <;> omega
  have split := sum_split (fun x => (p x).worth (m.opening x) - (p x).worth (s x)) target
  have linear (held) : (p target).worth held = (p target).each * held := by simp [Price.worth, plain]
  rw [sum_sub, linear, linear] at split
  refine Int.le_add_of_sub_right_le (Int.le_ediv_of_mul_le unit ?_)
  simp only [value] at total
  grind

end Prices

/-- What a `prices` certificate shows. -/
structure Proved where
  /-- The most that the target ever rises above its start. -/
  bound : Option Int
  /-- Where there are prices: the most that it gains for free, and with one firing of each rate. -/
  fair : Option (Int × (Nat → Int))

namespace Model

/-- The verifier's check. There may be no prices where the ceilings give the target one. -/
def checkPrices (m : Model n) (target : Fin n) (claim : Ceilings n) (prices : Option (Prices n)) :
    Option Proved :=
  (claim.check m).bind fun reach =>
    let room := (reach.ranges target).ceiling.map (· - m.opening target)
    match prices with
    | none => if room.isSome then some ⟨room, none⟩ else none
    | some p =>
      if p.Hold m reach target then
        let free := p.spare m reach.ranges target / (p target).each
        let closed := ∀ rate < m.rates.length, p.income reach target rate = 0
        some ⟨room.merge min (if closed then some free else none), (free, p.income reach target)⟩
      else none

variable {m : Model n} {target : Fin n} {claim : Ceilings n} {prices : Option (Prices n)}
  {proved : Proved} {fired : List Nat} {s : State n}

theorem Reaches.rate_lt (h : m.Reaches fired s) : ∀ rate ∈ fired, rate < m.rates.length := by
  induction h with
  | opening => simp
  | step _ bound _ ih =>
    have := bind_eq_some bound
    grind

/-- The verdict `bounded`: no reachable state has the target more than the bound above its start. -/
theorem prices_bounded {bound} (opens : m.Valid m.opening)
    (checked : m.checkPrices target claim prices = some proved) (eq : proved.bound = some bound)
    (h : m.Reaches fired s) : s target - m.opening target ≤ bound := by
  obtain ⟨reach, ceilings, checked⟩ := Option.bind_eq_some_iff.1 checked
  have capped := ((Ceilings.sound opens ceilings h).1 target).2
  cases prices with
  | none => cases top : (reach.ranges target).ceiling <;> simp [top] at checked capped; grind
  | some p =>
    simp only [Option.ite_none_right_eq_some, Option.some.injEq] at checked
    obtain ⟨hold, rfl⟩ := checked
    have gain := p.gain_le opens ceilings hold h
    by_cases closed : ∀ rate < m.rates.length, p.income reach target rate = 0
    · rw [List.map_congr_left fun rate mem => closed rate (h.rate_lt rate mem)] at gain
      have : (fired.map fun _ => (0 : Int)).sum = 0 := by simp [List.map_const']
      rw [if_pos closed] at eq
      cases top : (reach.ranges target).ceiling <;> simp [top] at eq capped <;> omega
    · rw [if_neg closed] at eq
      cases top : (reach.ranges target).ceiling <;> simp [top] at eq capped; omega

/-- The verdict `fair`: beyond a fixed amount, all gain is the income of intended firings. -/
theorem prices_fair {free income} (opens : m.Valid m.opening)
    (checked : m.checkPrices target claim prices = some proved) (eq : proved.fair = some (free, income))
    (h : m.Reaches fired s) :
    s target - m.opening target ≤ free + (fired.map income).sum
      ∧ ∀ rate, m.isIntended rate = false → income rate = 0 := by
  obtain ⟨reach, ceilings, checked⟩ := Option.bind_eq_some_iff.1 checked
  cases prices with
  | none => grind
  | some p =>
    simp only [Option.ite_none_right_eq_some, Option.some.injEq] at checked
    obtain ⟨hold, rfl⟩ := checked
    cases eq
    exact ⟨p.gain_le opens ceilings hold h, fun _ => Prices.income_unintended hold⟩

end Model

end Multiagent
