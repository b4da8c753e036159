import Multiagent.Formula
import Multiagent.Machine

/-!
The machine with formulas and time. Its rates are already bound, and have no outcomes.

Formulas turn a rate into a constant firing, which is then checked as in `Multiagent.Machine`.
Time passes a millisecond at a time, where the kernel skips to the next thing that is due.
-/

namespace Multiagent

variable {n : Nat}

inductive Variable (n : Nat)
  | balance (slot : Fin n)
  | room (slot : Fin n)
  | chosen (position : Nat)

/-- What a formula gives an amount or a duration to. -/
inductive Part (n : Nat)
  | consume (slot : Fin n)
  | produce (slot : Fin n)
  | keep (slot : Fin n)
  | set (slot : Fin n)
  | takes
  | after
deriving DecidableEq

/-- A bound rate. -/
structure Law (n : Nat) where
  /-- For what it mints and burns. -/
  rate : Rate
  constant : Bound n
  /-- The least and the most of each number. -/
  choose : List (Formula (Variable n) × Formula (Variable n))
  conditions : List (Formula (Variable n))
  parts : List (Part n × Formula (Variable n))
  /-- An account, or the house. -/
  worker : Option Nat

/-- What a law comes to in one state. -/
structure Firing (n : Nat) where
  effects : Bound n
  /-- The part of what it produces that comes only once both durations have passed. -/
  late : Fin n → Nat
  takes : Nat
  after : Nat

/-- A state with its clock. -/
structure World (n : Nat) where
  held : State n
  now : Nat := 0
  /-- Workers, and until when they are busy. -/
  busy : List (Option Nat × Nat) := []
  /-- Goods, and when they arrive. -/
  coming : List (Nat × (Fin n → Nat)) := []

def sent (coming : List (Nat × (Fin n → Nat))) (x : Fin n) : Nat := (coming.map (·.2 x)).sum

/-- What is held, with what is on its way. Caps, invariants and prices count this. -/
def World.stock (w : World n) : State n := fun x => w.held x + sent w.coming x

structure Timed (n : Nat) extends Model n where
  /-- What anybody may fire. -/
  laws : List (Law n)
  /-- What the clock fires, and how often, in the order of the names. -/
  timers : List (Nat × Law n)
  /-- What a wait asks for and does: a turn, and that play is not over. -/
  waiting : Law n
  /-- Whether one worker fires every law. -/
  isSolo : Bool
  /-- When the clock ends play. -/
  closes : Option Nat

def partsOf {α : Type} (parts : List (Part n × α)) (part : Part n) : List α :=
  (parts.filter (·.1 = part)).map (·.2)

/-- The firing of a law whose parts have these amounts. -/
def Law.fill (law : Law n) (held : State n) (amounts : List (Part n × Nat)) : Firing n :=
  let total part := (partsOf amounts part).sum
  let plain x : Effect := {
    consume := (law.constant x).consume + total (.consume x)
    produce := (law.constant x).produce + total (.produce x)
    keep := (law.constant x).keep + total (.keep x)
    guards := (law.constant x).guards }
  let before := (List.finRange n).map fun x => (x, (held x).toNat)
  { effects := fun x => match partsOf amounts (.set x) with
      | [] => plain x
      | value :: _ => {
        consume := (before.lookup x).getD 0
        produce := value
        guards := .atLeast ((plain x).consume + (plain x).keep) :: (plain x).guards }
    late := fun x =>
      if total .takes + total .after = 0 ∨ partsOf amounts (.set x) ≠ [] then 0 else (plain x).produce
    takes := total .takes
    after := total .after }

namespace Timed

def read (m : Timed n) (w : World n) (chosen : List Nat) : Variable n → Int
  | .balance x => w.held x
  | .room x => ((m.cap x).getD 0 : Nat) - w.stock x
  | .chosen position => (chosen.getD position 0 : Nat)

/-- What a law comes to, unless a number is out of range, a condition fails or an amount is none. -/
def resolve (m : Timed n) (w : World n) (law : Law n) (chosen : List Nat) : Option (Firing n) :=
  let read := m.read w chosen
  let isInRange := chosen.length = law.choose.length ∧ (chosen.zip law.choose).all fun (it, least, most) =>
    (least.value read).any (· ≤ (it : Rat)) && (most.value read).any ((it : Rat) ≤ ·)
  if isInRange ∧ law.conditions.all fun it => (it.value read).any (· ≠ 0) then
    Option.map (law.fill w.held) (law.parts.mapM fun it => (Formula.amount read it.2).map (it.1, ·))
  else none

/-- The balances allow a firing, and there is room for its goods beside those on their way. -/
def Allows (m : Timed n) (w : World n) (f : Firing n) : Prop :=
  ∀ x, (f.effects x).Allows none 1 (w.held x)
    ∧ ∀ cap ∈ m.cap x, w.stock x + (f.effects x).delta ≤ (cap : Nat)

instance (m : Timed n) (w f) : Decidable (m.Allows w f) := by unfold Allows; infer_instance

/-- What a firing does at once. -/
def start (m : Timed n) (w : World n) (law : Law n) (chosen : List Nat) : Option (World n) :=
  (m.resolve w law chosen).bind fun f =>
    if m.closes.all (w.now < ·) ∧ m.Lawful law.rate f.effects ∧ m.Allows w f then some { w with
      held := fun x => w.held x + (f.effects x).delta - f.late x
      busy := if f.takes = 0 then w.busy else (law.worker, w.now + f.takes) :: w.busy
      coming := if (List.finRange n).all (f.late · = 0) then w.coming
        else (w.now + f.takes + f.after, f.late) :: w.coming }
    else none

/-- A law of the clock's gives only what fits under each cap. -/
def fitted (m : Timed n) (law : Law n) : Law n :=
  let capped := (List.finRange n).filter (m.cap · |>.isSome)
  let total part (constant : Nat) := Formula.apply .add (.number constant :: partsOf law.parts part)
  let fit x wanted freed := Formula.apply .min [wanted, .apply .add [.variable (.room x), freed]]
  let gifts := capped.map fun x => (Part.produce x,
    fit x (total (.produce x) (law.constant x).produce) (total (.consume x) (law.constant x).consume))
  { law with
    constant := fun x => if x ∈ capped then { law.constant x with produce := 0 } else law.constant x
    parts := gifts ++ law.parts.filterMap fun
      | it@(.produce x, _) => if x ∈ capped then none else some it
      | it@(.set x, value) => some (if x ∈ capped then (.set x, fit x value (.variable (.balance x))) else it)
      | it => some it }

/-- A millisecond passes: goods arrive, and workers are freed. -/
def _root_.Multiagent.World.advance (w : World n) : World n where
  now := w.now + 1
  held := fun x => w.held x + sent (w.coming.filter (·.1 ≤ w.now + 1)) x
  busy := w.busy.filter (w.now + 1 < ·.2)
  coming := w.coming.filter (w.now + 1 < ·.1)

/-- Before that, the clock fires each of some laws that is due, and skips one that is refused. -/
def strike (m : Timed n) (w : World n) : List (Nat × Law n) → World n
  | [] => w
  | (period, law) :: rest =>
    m.strike (if (w.now + 1) % period = 0 then (m.start w (m.fitted law) []).getD w else w) rest

def pass (m : Timed n) (w : World n) : Nat → World n
  | 0 => w
  | span + 1 => m.pass (m.strike w m.timers).advance span

def nextDate (m : Timed n) (w : World n) : Option Nat :=
  let strikes := m.timers.map fun (period, _) => (w.now / period + 1) * period
  List.min? (strikes ++ w.busy.map Prod.snd ++ w.coming.map Prod.fst)

/-- One firing. A lone worker's time passes with it. -/
def fire (m : Timed n) (w : World n) (law : Law n) (chosen : List Nat) : Option (World n) :=
  if (w.busy.lookup law.worker).isSome then none else (m.start w law chosen).map fun w =>
    m.pass w (if m.isSolo then (w.busy.lookup law.worker).getD 0 - w.now else 0)

/-- Time passes until the next thing is due, or play ends. -/
def wait (m : Timed n) (w : World n) : Option (World n) :=
  (m.nextDate w).bind fun date => (m.start w m.waiting []).map fun w =>
    m.pass w (min date (m.closes.getD date) - w.now)

/-- Firings and waits lead here from the opening state. -/
inductive Reaches (m : Timed n) : World n → Prop
  | opening : Reaches m { held := m.opening }
  | fire {w w' law chosen} : Reaches m w → law ∈ m.laws → m.fire w law chosen = some w' → Reaches m w'
  | wait {w w'} : Reaches m w → m.wait w = some w' → Reaches m w'

end Timed

end Multiagent
