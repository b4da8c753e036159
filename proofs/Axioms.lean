import Lean
import Multiagent

/-! Fails if anything here rests on more than Lean's own three axioms, as an unfinished proof does. -/

open Lean in
run_meta do
  let standard := [``propext, ``Classical.choice, ``Quot.sound]
  for (name, _) in (← getEnv).constants do
    if (`Multiagent).isPrefixOf name then
      for used in ← collectAxioms name do
        unless standard.contains used do throwError "`{name}` rests on `{used}`"
