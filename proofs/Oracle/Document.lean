import Lean.Data.Json
import Multiagent.Machine

/-! Reads the JSON of a model, as evidence holds it. Every account has a slot for every asset. -/

namespace Oracle

open Lean Multiagent

abbrev Read := Except String

def items (json : Json) (key : String) : List Json :=
  ((json.getObjValAs? (Array Json) key).toOption.getD #[]).toList

def text (json : Json) (key : String) : Read String := json.getObjValAs? String key

def integer (json : Json) (key : String) : Read Int := do
  (← text json key).toInt?.elim (throw s!"`{key}` is no number") pure

def amount (json : Json) (key : String) : Read Nat := Int.toNat <$> integer json key

/-- A field that may be left out. -/
def given {α : Type} (read : Json → String → Read α) (json : Json) (key : String) : Read (Option α) :=
  if json.getObjValD key |>.isNull then pure none else some <$> read json key

def position (names : List String) (name : String) : Read Nat :=
  (names.idxOf? name).elim (throw s!"`{name}` is not declared") pure

def namesOf (json : Json) (key : String) : Read (List String) := (items json key).mapM (text · "name")

structure Names where
  player : String
  accounts : List String
  assets : List String
  rates : List String
  invariants : List String
  isTimed : Bool

namespace Names

def read (json : Json) : Read Names :=
  return ⟨← text json "player", ← namesOf json "accounts", ← namesOf json "assets",
    ← namesOf json "rates", ← namesOf json "invariants", (← given amount json "turns").isSome⟩

/-- The account and the asset of each slot, and last the clock. -/
def places (names : Names) : Array (Option (Nat × Nat)) :=
  let held := (List.range names.accounts.length).flatMap fun account =>
    (List.range names.assets.length).map fun asset => some (account, asset)
  (held ++ if names.isTimed then [none] else []).toArray

def owner (names : Names) (json : Json) : Read String := return (← given text json "of").getD names.player

def place (names : Names) (json : Json) : Read (Nat × Nat) :=
  return (← position names.accounts (← names.owner json), ← position names.assets (← text json "asset"))

end Names

def readGuard (json : Json) : Read Guard := do
  match ← text json "op" with
  | "gte" => .atLeast <$> amount json "value"
  | "lte" => .atMost <$> amount json "value"
  | _ => .exactly <$> amount json "value"

def readRate (names : Names) (json : Json) : Read Rate := do
  unless (items json "outcomes").isEmpty do throw "chance is not modelled"
  -- An amount of zero says nothing, so it does not make its account a party.
  let goods key := (items json key).filterM fun good => return (← amount good "amount") ≠ 0
  let (consume, produce, keep) := (← goods "consume", ← goods "produce", ← goods "keep")
  let role (name : String) (holder : Holder) : Read Role := do
    let effects ← names.assets.toArray.mapM fun asset => do
      let here (list : List Json) :=
        list.filterM fun it => return (← names.owner it) == name && (← text it "asset") == asset
      let total list := return (← (← here list).mapM (amount · "amount")).sum
      return ⟨← total consume, ← total produce, ← total keep, ← (← here (items json "guards")).mapM readGuard⟩
    return ⟨holder, (effects.getD · {})⟩
  let open' ← (items json "roles").mapM fun it => do
    role (← text it "name") (.oneOf (← (items it "accounts").mapM fun name => do
      position names.accounts (← name.getStr?)))
  let parties ← (consume ++ produce ++ keep ++ items json "guards").mapM names.owner
  let fixed ← (names.accounts.zipIdx.filter (·.1 ∈ parties)).mapM fun it => role it.1 (.fixed it.2)
  let invariants key := (items json key).mapM fun name => do position names.invariants (← name.getStr?)
  return ⟨open' ++ fixed, ← invariants "mints", ← invariants "burns", json.getObjValD "intended" == true⟩

/-- What holds for as long as an end of play does not. -/
def readEnd (json : Json) : Read Guard := do
  match ← readGuard json with
  | .atLeast (value + 1) => return .atMost value
  | .atMost value => return .atLeast (value + 1)
  | _ => throw "only `>=` and `<=` may end play here"

def here {α : Type} (list : List (Option (Nat × Nat) × α)) (place : Option (Nat × Nat)) : List α :=
  (list.filter (·.1 == place)).map (·.2)

def readModel (names : Names) (json : Json) : Read (Model names.places.size) := do
  let places := names.places
  let holdings key := (items json "accounts").zipIdx.flatMapM fun (account, at') =>
    (items account key).mapM fun it =>
      return (some (at', ← position names.assets (← text it "asset")), ← amount it "amount")
  let (holds, caps) := (← holdings "holds", ← holdings "caps")
  let maxima ← (items json "assets").mapM (given amount · "max")
  let turns := (← given amount json "turns").getD 0
  let ends ← (items json "ends").mapM fun it => return (some (← names.place it), ← readEnd it)
  let invariants ← (items json "invariants").mapM fun invariant => do
    let weights ← (items invariant "weights").mapM fun it =>
      return (some (← names.place it), ← integer it "weight")
    return fun x => (here weights places[x]).sum
  return {
    place := (places[·])
    opening := fun x => ((here ((none, turns) :: holds) places[x]).sum : Nat)
    cap := fun x => places[x].bind fun (_, asset) => (here caps places[x] ++ (maxima.getD asset none).toList).min?
    rates := ← (items json "rates").mapM (readRate names)
    invariants
    provided := fun x => here ends places[x]
  }

end Oracle
