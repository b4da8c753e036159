local npc = { name = "Mira", position = { x = 12, y = 40 } }

npc.shop = {
  { itemName = "rope", buy = 50, sell = 15 },
  { itemName = "torch", buy = 2 },
  -- { itemName = "ruby", buy = 1 },
  { itemName = "lamp oil", buy = 20, sell = 4 },
}
