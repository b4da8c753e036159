import Multiagent.Run
import Multiagent.Varying

/-!
Time moves goods, and makes none. With what is on its way counted in, a play changes the balances by
the constant firings that its laws come to, and in no other way.
-/

namespace Multiagent

variable {n : Nat} {m : Timed n} {w w' : World n} {law : Law n} {chosen : List Nat}

namespace Timed

/-- Everything that is ever fired, by anybody or by the clock. -/
def book (m : Timed n) : List (Law n) := m.waiting :: m.laws ++ m.timers.map (m.fitted ·.2)

/-- A law of the book comes to this firing, in some state that allows it. -/
def MayFire (m : Timed n) (f : Firing n) : Prop :=
  ∃ law ∈ m.book, ∃ w chosen, m.resolve w law chosen = some f ∧ m.Allows w f

/-- The two smallest things that happen. -/
def Moves (m : Timed n) (w w' : World n) : Prop :=
  w' = w.advance ∨ ∃ law ∈ m.book, ∃ chosen, m.start w law chosen = some w'

/-- No balance is negative, and each slot has room for all that is on its way to it. -/
def Sound (m : Timed n) (w : World n) : Prop :=
  ∀ x, 0 ≤ w.held x ∧ ∀ cap ∈ m.cap x, w.stock x ≤ (cap : Nat)

theorem strike_moves {timers} (own : ∀ it ∈ timers, it ∈ m.timers) : Run m.Moves w (m.strike w timers) := by
  induction timers generalizing w with
  | nil => exact .refl
  | cons timer rest ih =>
    refine Run.trans ?_ (ih fun it mem => own it (List.mem_cons_of_mem _ mem))
    split
    · cases starts : m.start w (m.fitted timer.2) [] with
      | none => exact .refl
      | some w' =>
        have listed : m.fitted timer.2 ∈ m.book :=
          List.mem_append_right _ (List.mem_map.2 ⟨timer, own _ List.mem_cons_self, rfl⟩)
        exact Run.refl.next (.inr ⟨_, listed, [], starts⟩)
    · exact .refl

theorem pass_moves (span : Nat) : Run m.Moves w (m.pass w span) := by
  induction span generalizing w with
  | zero => exact .refl
  | succ span ih => exact ((strike_moves fun _ => id).next (.inl rfl)).trans ih

theorem Reaches.moves (h : m.Reaches w) : Run m.Moves { held := m.opening } w := by
  induction h with
  | opening => exact .refl
  | fire _ listed fires ih =>
    simp only [Timed.fire, Option.ite_none_left_eq_some, Option.map_eq_some_iff] at fires
    obtain ⟨-, _, starts, rfl⟩ := fires
    exact (ih.next (.inr ⟨_, by simp [book, listed], _, starts⟩)).trans (pass_moves _)
  | wait _ waits ih =>
    simp only [Timed.wait, Option.bind_eq_some_iff, Option.map_eq_some_iff] at waits
    obtain ⟨_, -, _, starts, rfl⟩ := waits
    exact (ih.next (.inr ⟨_, by simp [book], _, starts⟩)).trans (pass_moves _)

theorem advance_stock : w.advance.stock = w.stock := by
  funext x
  have split (coming : List (Nat × (Fin n → Nat))) : sent coming x
      = sent (coming.filter (·.1 ≤ w.now + 1)) x + sent (coming.filter (w.now + 1 < ·.1)) x := by
    induction coming <;> grind [sent]
  have := split w.coming
  simp only [World.stock, World.advance]
  omega

theorem late_le_produce {f} (h : m.resolve w law chosen = some f) (x) : f.late x ≤ (f.effects x).produce := by
  simp only [resolve, Option.ite_none_right_eq_some, Option.map_eq_some_iff] at h
  obtain ⟨-, amounts, -, rfl⟩ := h
  simp only [Law.fill]
  cases partsOf amounts (.set x) <;> grind

theorem start_eq_some (h : m.start w law chosen = some w') :
    ∃ f, m.resolve w law chosen = some f ∧ m.Allows w f ∧ m.Lawful law.rate f.effects
      ∧ (∀ x, 0 ≤ w'.held x) ∧ w'.stock = fun x => w.stock x + (f.effects x).delta := by
  simp only [start, Option.bind_eq_some_iff, Option.ite_none_right_eq_some, Option.some.injEq] at h
  obtain ⟨f, resolves, ⟨-, lawful, allows⟩, rfl⟩ := h
  refine ⟨f, resolves, allows, lawful, fun x => ?_, funext fun x => ?_⟩
  · have := late_le_produce resolves x
    have := (allows x).1.1
    simp only [Effect.delta]
    omega
  · simp only [World.stock]
    split
    · have : f.late x = 0 := by simp_all
      omega
    · simp only [sent, List.map_cons, List.sum_cons]
      omega

/-- Goods that arrive never pass a cap, and no formula leaves a balance negative. -/
theorem Reaches.sound (h : m.Reaches w) (opens : m.Valid m.opening) : m.Sound w := by
  refine h.moves.keeps (fun x => by simpa [World.stock, sent] using opens x) ?_
  rintro w w' sound (rfl | ⟨law, -, chosen, starts⟩) x
  · rw [advance_stock]
    exact ⟨Int.add_nonneg (sound x).1 (by omega), (sound x).2⟩
  · obtain ⟨f, -, allows, -, held, stock⟩ := start_eq_some starts
    exact ⟨held x, stock ▸ (allows x).2⟩

/-- The stock changes by firings alone. -/
theorem Reaches.by_firings (h : m.Reaches w) :
    Run (fun s t => ∃ f, m.MayFire f ∧ t = fun x => s x + (f.effects x).delta) m.opening w.stock := by
  refine h.moves.keeps (holds := fun w => Run _ m.opening w.stock) ?_ ?_
  · have : ({ held := m.opening } : World n).stock = m.opening := by funext x; simp [World.stock, sent]
    exact this.symm ▸ .refl
  · rintro w w' run (rfl | ⟨law, listed, chosen, starts⟩)
    · rwa [advance_stock]
    · obtain ⟨f, resolves, allows, -, -, stock⟩ := start_eq_some starts
      exact run.next ⟨f, ⟨law, listed, w, chosen, resolves, allows⟩, stock⟩

end Timed

end Multiagent
