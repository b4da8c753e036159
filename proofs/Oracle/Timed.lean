import Multiagent.Varying
import Oracle.Document

/-! Reads the formulas and the times of a model, and plays it. -/

namespace Oracle

open Lean Multiagent

def readFraction (json : Json) : Read Rat := do
  match ((← json.getStr?).splitOn "/").map String.toInt? with
  | [some whole] => return whole
  | [some above, some below] => return above / below
  | _ => throw s!"{json} is no number"

def operators : List (String × Operator) := [
  ("add", .add), ("multiply", .multiply), ("min", .min), ("max", .max), ("subtract", .subtract),
  ("divide", .divide), ("mod", .modulo), ("power", .power), ("gte", .atLeast), ("eq", .equal),
  ("abs", .abs), ("floor", .floor), ("ceil", .ceil), ("round", .round), ("root", .root)]

partial def readFormula {V : Type} (readVariable : Json → Read V) (json : Json) : Read (Formula V) := do
  let inner := readFormula readVariable
  match json with
  | .str _ => .number <$> readFraction json
  | .arr ⟨[.str "if", condition, yes, no]⟩ => return .branch (← inner condition) (← inner yes) (← inner no)
  | .arr ⟨.str "lookup" :: .arr rows :: keys⟩ =>
    let table ← rows.toList.mapM fun row => do
      let cells ← (← row.getArr?).toList.mapM readFraction
      return (cells.dropLast, cells.getLastD 0)
    return .apply (.lookup table) (← keys.mapM inner)
  | .arr ⟨.str name :: operands⟩ =>
    let some operator := operators.lookup name | throw s!"`{name}` is no operator"
    return .apply operator (← operands.mapM inner)
  | _ => .variable <$> readVariable json

/-- A rate, with these accounts in its roles. -/
def readLaw (names : Names) (m : Model names.places.size) (json : Json) (accounts : List Nat) :
    Read (Law names.places.size) := do
  let (rate, cast) := (← readRate names json, (← namesOf json "roles").zip accounts)
  let account name := (cast.lookup name).elim (position names.accounts name) pure
  let slot (key : String) (outer : Json) : Read (Fin names.places.size) := do
    let json ← outer.getObjVal? key
    let place := (← account (← names.owner json), ← position names.assets (← text json "asset"))
    (names.places.finIdxOf? (some place)).elim (throw "there is no such slot") pure
  let chosen ← namesOf json "choose"
  let formula (outer : Json) key := readFormula (json := outer.getObjValD key) fun it =>
    Variable.balance <$> slot "balance" it <|> .room <$> slot "room" it
      <|> do .chosen <$> position chosen (← text it "chosen")
  let (conditions, others) := (items json "formulas").partition (·.getObjValD "part" == Json.str "when")
  let parts ← others.mapM fun it => do
    let part ← match it.getObjValD "part" with
      | .str "takes" => pure Part.takes
      | .str "after" => pure .after
      | part => .consume <$> slot "consume" part <|> .produce <$> slot "produce" part
        <|> .keep <$> slot "keep" part <|> .set <$> slot "set" part
    return (part, ← formula it "formula")
  let duration key : Read (Formula _) :=
    return .number ((← given amount ((json.getObjValD "timing").getObjValD "work") key).getD 0 : Nat)
  return {
    rate
    constant := m.effects (casting rate.roles accounts)
    choose := ← (items json "choose").mapM fun it => return (← formula it "least", ← formula it "most")
    conditions := ← conditions.mapM (formula · "formula")
    parts := (.takes, ← duration "takes") :: (.after, ← duration "after") :: parts
    worker := ← (← given text json "by").mapM account
  }

/-- `bindings` names each rate that anybody may fire, with the accounts of its roles. -/
def readTimed (names : Names) (json : Json) (bindings : List Json) : Read (Timed names.places.size) := do
  let (byClock, ends) := (items json "ends").partition (·.getObjValD "asset" == Json.str "time")
  let m ← readModel names (json.setObjVal! "ends" (toJson ends))
  let (rates, timing) := (items json "rates", fun rate : Json => rate.getObjValD "timing")
  let laws ← bindings.mapM fun it => do
    let accounts ← (items it "accounts").mapM fun name => do position names.accounts (← name.getStr?)
    readLaw names m (rates.getD (← position names.rates (← text it "rate")) .null) accounts
  let timers ← rates.filterMapM fun rate => do
    (← given amount (timing rate) "every").mapM fun period => do
      let law ← readLaw names m rate []
      -- The clock takes no turn.
      let constant x := if (m.place x).isSome then law.constant x else {}
      return (← text rate "name", period, { law with constant })
  let workers ← (rates.filter fun it => timing it != .str "wait" && (timing it |>.getObjValD "every").isNull).flatMapM
    fun rate => pure <| match (items rate "roles").find? (·.getObjValD "name" == rate.getObjValD "by") with
      | some role => items role "accounts"
      | none => [rate.getObjValD "by"]
  return { m with
    laws
    timers := (timers.mergeSort (·.1 ≤ ·.1)).map (·.2)
    waiting := ← readLaw names m .null []
    isSolo := workers.eraseDups.length ≤ 1
    closes := (← byClock.mapM (amount · "value")).min?
  }

/-- Each step names a law by its position, or else waits. -/
def playTimed {n : Nat} (m : Timed n) (w : World n) : List Json → Read (Option (World n))
  | [] => pure w
  | step :: rest => do
    let next ← match (step.getObjValAs? Nat "law").toOption.bind (m.laws[·]?) with
      | some law => m.fire w law <$> (items step "chosen").mapM (·.getNat?)
      | none => pure (m.wait w)
    next.elim (pure none) (playTimed m · rest)

end Oracle
