import Multiagent.Sum

/-!
The machine, twice. `Fires` says what one firing is, and is all that the claims are stated in.
`apply` is the kernel's way to check many firings at once, and can be run.

A model has `n` slots. Accounts and assets are numbers, and a rate is its position in the book.
-/

namespace Multiagent

variable {n : Nat}

abbrev State (n : Nat) := Fin n → Int

inductive Guard
  | atLeast (value : Nat)
  | atMost (value : Nat)
  | exactly (value : Nat)

def Guard.Admits : Guard → Int → Prop
  | atLeast value, held => value ≤ held
  | atMost value, held => held ≤ value
  | exactly value, held => held = value

instance (guard : Guard) (held : Int) : Decidable (guard.Admits held) := by
  cases guard <;> unfold Guard.Admits <;> infer_instance

/-- What one firing asks of one slot, and does to it. -/
structure Effect where
  consume : Nat := 0
  produce : Nat := 0
  keep : Nat := 0
  guards : List Guard := []

def Effect.delta (e : Effect) : Int := e.produce - e.consume

inductive Holder
  | fixed (account : Nat)
  | oneOf (accounts : List Nat)

structure Role where
  holder : Holder
  /-- The effect on each asset of the account that plays it. -/
  effect : Nat → Effect

structure Rate where
  roles : List Role
  mints : List Nat
  burns : List Nat
  intended : Bool

structure Model (n : Nat) where
  /-- The account and the asset of a slot. The clock has neither. -/
  place : Fin n → Option (Nat × Nat)
  opening : State n
  cap : Fin n → Option Nat
  rates : List Rate
  /-- Each is a weight for every slot. -/
  invariants : List (Fin n → Int)
  /-- What must hold before every firing. Play is over once one of these fails. -/
  provided : Fin n → List Guard

/-- A rate with an account for each role. -/
abbrev Bound (n : Nat) := Fin n → Effect

/-- Every way to name accounts for the roles that are not fixed. -/
def choices : List Role → List (List Nat)
  | [] => [[]]
  | ⟨.fixed _, _⟩ :: rest => choices rest
  | ⟨.oneOf set, _⟩ :: rest => set.flatMap fun account => (choices rest).map (account :: ·)

/-- The account of each role, with its effects. -/
def casting : List Role → List Nat → List (Nat × (Nat → Effect))
  | ⟨.fixed account, effect⟩ :: rest, named => (account, effect) :: casting rest named
  | ⟨.oneOf _, effect⟩ :: rest, account :: named => (account, effect) :: casting rest named
  | _, _ => []

namespace Model

/-- No balance is negative or above its cap. -/
def Valid (m : Model n) (s : State n) : Prop := ∀ x, 0 ≤ s x ∧ ∀ cap ∈ m.cap x, s x ≤ (cap : Nat)

instance (m : Model n) (s : State n) : Decidable (m.Valid s) := by unfold Valid; infer_instance

def effects (m : Model n) (cast : List (Nat × (Nat → Effect))) : Bound n := fun x =>
  match m.place x with
  | none => { consume := 1 }
  | some (account, asset) =>
    let e := ((cast.lookup account).map (· asset)).getD {}
    { e with guards := e.guards ++ m.provided x }

/-- It raises only the invariants that the rate mints, and lowers only those that it burns. -/
def Lawful (m : Model n) (rate : Rate) (b : Bound n) : Prop :=
  ∀ it ∈ m.invariants.zipIdx,
    let change := dot it.1 fun x => (b x).delta
    (0 < change → it.2 ∈ rate.mints) ∧ (change < 0 → it.2 ∈ rate.burns)

instance (m : Model n) (rate b) : Decidable (m.Lawful rate b) := by unfold Lawful; infer_instance

def bind (m : Model n) (rate : Nat) (accounts : List Nat) : Option (Bound n) :=
  m.rates[rate]?.bind fun law =>
    let cast := casting law.roles accounts
    if accounts ∈ choices law.roles ∧ (cast.map (·.1)).Nodup ∧ m.Lawful law (m.effects cast)
    then some (m.effects cast) else none

/-- One firing leads from `s` to `t`. -/
def Fires (m : Model n) (b : Bound n) (s t : State n) : Prop :=
  ∀ x, (b x).consume + (b x).keep ≤ s x
    ∧ (∀ guard ∈ (b x).guards, guard.Admits (s x))
    ∧ t x = s x - (b x).consume + (b x).produce
    ∧ ∀ cap ∈ m.cap x, t x ≤ (cap : Nat)

/-- So many firings in a row lead from one state to another. -/
inductive FiresTimes (m : Model n) (b : Bound n) (s : State n) : Nat → State n → Prop
  | zero : FiresTimes m b s 0 s
  | succ {k t u} : FiresTimes m b s k t → m.Fires b t u → FiresTimes m b s (k + 1) u

/-- Firings of these rates, the latest first, lead from the opening state to a state. -/
inductive Reaches (m : Model n) : List Nat → State n → Prop
  | opening : Reaches m [] m.opening
  | step {fired s t rate accounts b} :
    Reaches m fired s → m.bind rate accounts = some b → m.Fires b s t → Reaches m (rate :: fired) t

end Model

structure Exchange where
  rate : Nat
  accounts : List Nat
  units : Nat

/-- The kernel's test of one slot. It looks at the first firing and the last, and no other. -/
def Effect.Allows (e : Effect) (cap : Option Nat) (units : Nat) (held : Int) : Prop :=
  (units : Int) * e.consume + e.keep ≤ held
    ∧ (∀ guard ∈ e.guards, guard.Admits held ∧ guard.Admits (held + (units - 1 : Nat) * e.delta))
    ∧ ∀ most ∈ cap, held + units * e.delta ≤ (most : Nat)

instance (e : Effect) (cap units held) : Decidable (e.Allows cap units held) := by
  unfold Effect.Allows; infer_instance

namespace Model

def apply (m : Model n) (s : State n) (e : Exchange) : Option (State n) :=
  (m.bind e.rate e.accounts).bind fun b =>
    if 0 < e.units ∧ ∀ x, (b x).Allows (m.cap x) e.units (s x)
    then some fun x => s x + e.units * (b x).delta else none

def play (m : Model n) (s : State n) : List Exchange → Option (State n)
  | [] => some s
  | e :: rest => (m.apply s e).bind fun t => m.play t rest

variable {m : Model n} {s t : State n}

theorem apply_eq_some {e : Exchange} : m.apply s e = some t ↔
    ∃ b, m.bind e.rate e.accounts = some b ∧ 0 < e.units
      ∧ (∀ x, (b x).Allows (m.cap x) e.units (s x)) ∧ t = fun x => s x + e.units * (b x).delta := by
  simp only [apply, Option.bind_eq_some_iff]
  grind

theorem bind_eq_some {rate accounts b} (h : m.bind rate accounts = some b) :
    ∃ law, m.rates[rate]? = some law ∧ accounts ∈ choices law.roles ∧ m.Lawful law b := by
  simp only [bind, Option.bind_eq_some_iff] at h
  grind

theorem play_append (first second : List Exchange) :
    m.play s (first ++ second) = (m.play s first).bind (m.play · second) := by
  induction first generalizing s <;> simp_all [play, Option.bind_assoc]

theorem Fires.eq {b} (h : m.Fires b s t) : t = fun x => s x + (b x).delta := by
  funext x
  have := (h x).2.2.1
  simp only [Effect.delta]
  omega

theorem Fires.valid {b} (h : m.Fires b s t) : m.Valid t := fun x => by
  obtain ⟨_, _, _, capped⟩ := h x
  exact ⟨by omega, capped⟩

theorem Reaches.valid {fired} (h : m.Reaches fired s) (opens : m.Valid m.opening) : m.Valid s := by
  cases h with
  | opening => exact opens
  | step _ _ fires => exact fires.valid

end Model

end Multiagent
