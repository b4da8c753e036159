/-! Formulas, and what they come to. A formula may have no value. No limit on size is modelled. -/

namespace Multiagent

inductive Operator
  | add | multiply | min | max | subtract | divide | modulo | power | atLeast | equal
  | abs | floor | ceil | round | root
  | lookup (table : List (List Rat × Rat))

inductive Formula (V : Type)
  | number (value : Rat)
  | variable (name : V)
  | apply (operator : Operator) (operands : List (Formula V))
  /-- Only the branch that is taken needs a value. -/
  | branch (condition yes no : Formula V)

/-- The nearest whole number, with halves away from zero. -/
def round (x : Rat) : Int := if x < 0 then (x - 1 / 2).ceil else (x + 1 / 2).floor

def Operator.value : Operator → List Rat → Option Rat
  | .add, x :: rest => some (rest.foldl (· + ·) x)
  | .multiply, x :: rest => some (rest.foldl (· * ·) x)
  | .min, all => all.min?
  | .max, all => all.max?
  | .subtract, [x, y] => some (x - y)
  | .divide, [x, y] => if y = 0 then none else some (x / y)
  | .modulo, [x, y] => if y = 0 then none else some (x - (x / y).floor * y)
  | .power, [x, y] => if y.den ≠ 1 ∨ x = 0 ∧ y < 0 then none else some (x ^ y.num)
  | .atLeast, [x, y] => some (if y ≤ x then 1 else 0)
  | .equal, [x, y] => some (if x = y then 1 else 0)
  | .abs, [x] => some (if x < 0 then -x else x)
  | .floor, [x] => some x.floor
  | .ceil, [x] => some x.ceil
  | .round, [x] => some (Multiagent.round x)
  | .root, [x] => if x < 0 then none else some x.floor.toNat.sqrt
  | .lookup table, keys => table.lookup keys
  | _, _ => none

variable {V : Type}

mutual

def Formula.value (read : V → Int) : Formula V → Option Rat
  | .number value => some value
  | .variable name => some (read name)
  | .apply operator operands => (Formula.values read operands).bind operator.value
  | .branch condition yes no =>
    (condition.value read).bind fun holds => if holds = 0 then no.value read else yes.value read

def Formula.values (read : V → Int) : List (Formula V) → Option (List Rat)
  | [] => some []
  | first :: rest => (first.value read).bind fun x => (Formula.values read rest).map (x :: ·)

end

/-- Its value, where that is a whole number of 0 or more. -/
def Formula.amount (read : V → Int) (formula : Formula V) : Option Nat :=
  (formula.value read).bind fun x => if x.den = 1 ∧ 0 ≤ x then some x.num.toNat else none

end Multiagent
