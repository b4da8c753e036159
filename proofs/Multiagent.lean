import Multiagent.Replay
import Multiagent.Invariants
import Multiagent.Composition
import Multiagent.Prices
