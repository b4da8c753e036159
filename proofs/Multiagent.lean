import Multiagent.Replay
import Multiagent.Invariants
import Multiagent.Composition
import Multiagent.Prices
import Multiagent.Cover
import Multiagent.Markets
import Multiagent.Growth
import Multiagent.Allow
