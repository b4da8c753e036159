import Multiagent
import Oracle.Timed

/-!
Runs the definitions that the theorems are about, for `crates/audit/tests/audit` to compare with the
kernel and the verifier. Each line of input is a model and questions, and each question gets a line.
-/

namespace Oracle

open Lean Multiagent

variable (names : Names)

abbrev Slot := Fin names.places.size

/-- The clock is the slot with no asset. -/
def readSlot (json : Json) : Read (Slot names) := do
  let place ← given (fun json _ => names.place json) json "asset"
  (names.places.finIdxOf? place).elim (throw "there is no such slot") pure

/-- A function of slots, from entries that each name one. -/
def readTable {α : Type} (entries : List Json) (read : Json → Read α) : Read (Slot names → Option α) := do
  let table ← entries.mapM fun it => return (← readSlot names it, ← read it)
  return (table.lookup ·)

/-- A repeat is written out, so that the kernel's way to skip passes is held against all of them. -/
partial def readPlan (steps : List Json) : Read (List Exchange) :=
  steps.flatMapM fun step => do
    if let some times ← given amount step "repeat" then
      return passes times (← readPlan (items step "steps"))
    let accounts ← (items step "accounts").mapM fun it => do position names.accounts (← it.getStr?)
    return [⟨← position names.rates (← text step "rate"), accounts, ← amount step "units"⟩]

def readCeilings (json : Json) : Read (Ceilings names.places.size) := do
  let ranges ← readTable names (items json "ranges") fun it =>
    return ⟨← integer it "floor", ← given integer it "ceiling"⟩
  let weightings ← (items json "weightings").mapM fun it => do
    let weights ← readTable names (items it "weights") (integer · "weight")
    return fun x => (weights x).getD 0
  return ⟨ranges, weightings⟩

def readPrices (entries : List Json) : Read (Option (Prices names.places.size)) := do
  let prices ← readTable names entries fun it =>
    return ⟨← integer it "each", ← (items it "levels").mapM fun level =>
      return (← integer level "level", ← integer level "bonus")⟩
  return if entries.isEmpty then none else some fun x => (prices x).getD {}

def spaced (numbers : List Int) : String := " ".intercalate (numbers.map toString)

def showState {n : Nat} : Option (State n) → String
  | some s => "state " ++ spaced (List.ofFn s)
  | none => "refused"

/-- The balances, the same with what is on its way, the time, and the next date on which anything is due. -/
def showWorld {n : Nat} (m : Timed n) : Option (World n) → String
  | some w => s!"{showState (some w.held)} {showState (some w.stock)} at {w.now} next {(m.nextDate w).getD 0}"
  | none => "refused"

def answer (m : Model names.places.size) (question : Json) : Read String := do
  let plan key := readPlan names (items question key)
  let target := readSlot names (question.getObjValD "target")
  match ← text question "ask" with
  | "play" => return showState (m.play m.opening (← plan "steps"))
  | "compose" =>
    let parts := (← plan "steps").mapM fun e => m.bind e.rate e.accounts
    let start := m.play m.opening (← plan "setup")
    return showState (parts.bind fun parts => start.bind (m.compose parts).fire)
  | "loop" =>
    return match m.checkLoop (← target) (← plan "setup") (← plan "steps") with
      | some (.cycle, gain) => s!"cycle {gain}"
      | some (.surplus, gain) => s!"surplus {gain}"
      | none => "uncertified"
  | "prices" =>
    let (claim, prices) := (← readCeilings names question, ← readPrices names (items question "prices"))
    return match m.checkPrices (← target) claim prices with
      | some ⟨some bound, _⟩ => s!"bounded {bound}"
      | some ⟨none, some (_, income)⟩ => "fair " ++ spaced ((List.range m.rates.length).map income)
      | _ => "rejected"
  | other => throw s!"`{other}` is no question"

def answers (line : String) : Read (List String) := do
  let json ← Json.parse line
  let names ← Names.read (json.getObjValD "model")
  if let .ok bindings := json.getObjValAs? (List Json) "bindings" then
    let m ← readTimed names (json.getObjValD "model") bindings
    return ← (items json "questions").mapM fun question =>
      showWorld m <$> playTimed m { held := m.opening } (items question "steps")
  let m ← readModel names (json.getObjValD "model")
  unless m.Valid m.opening do throw "the opening state is not valid, which the theorems assume"
  (items json "questions").mapM (answer names m)

end Oracle

def main (files : List String) : IO Unit := do
  for file in files do
    for line in ← IO.FS.lines file do
      (← IO.ofExcept (Oracle.answers line)).forM IO.println
